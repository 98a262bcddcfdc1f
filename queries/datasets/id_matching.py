"""Matching a dataset to a network that calls the same proteins by other ids."""

from dataclasses import dataclass
from typing import TypeVar

from cellwiring.engine.arrays import Texts, positions
from cellwiring.engine.data.identifiers import are_accessions
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.localization import Localization
from cellwiring.engine.data.pathway import Curated
from cellwiring.engine.errors import listing
from cellwiring.queries.database.catalogue import Entry, entries
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.datasets.identifiers import known_names
from cellwiring.queries.datasets.subgraphs import members

Keyed = TypeVar("Keyed", Interactome, Localization, Curated)


@dataclass(frozen=True)
class Matcher:
    """For work on some `proteins` of a network. What a name stands for depends on the whole network alone."""

    graph: Graph
    network: Entry
    proteins: Texts
    notices: list[str]
    used: list[Entry]
    """Gets the identifiers, if they change anything."""

    def in_own_ids(self, dataset: Entry, content: Keyed) -> Keyed:
        """A dataset's scores or edges, with the network's ids for proteins that it calls otherwise."""
        places = positions(content.proteins, self.proteins)
        ids = self._renaming(dataset, content.proteins[places < 0])
        if ids and isinstance(content, Localization):  # a protein's own scores stand
            own = set(content.proteins)
            ids = {name: protein for name, protein in ids.items() if protein not in own}
        if ids:
            pairs = listing((f"{name} as {protein}" for name, protein in ids.items()), 3)
            self.notices.append(f"Found proteins of {dataset.name!r} in the network by other names: {pairs}.")
            self.used.extend(entry for entry in entries(self.graph, "identifiers") if entry not in self.used)
            content = content.renamed(ids)
            places = positions(content.proteins, self.proteins)
        shared = (places >= 0).sum()
        if 2 * shared < min(len(content.proteins), len(self.proteins)):
            self.notices.append(
                f"The network ({listing(self.proteins, 2)}) has only {shared:,} of the proteins of "
                f"{dataset.name!r} ({listing(content.proteins, 2)}). If their ids are of two kinds, load a "
                "mapping with `cellwiring load identifiers FILE`."
            )
        return content

    def _renaming(self, dataset: Entry, rest: Texts) -> dict[str, str]:
        """Synonyms do not count: RAC in a table of symbols is the GTPase, though it is a synonym of AKT1."""
        if len(rest) and 2 * are_accessions(self.proteins).sum() > len(self.proteins):
            rest = rest[~are_accessions(rest)]  # these are simply absent
        if not len(rest):
            return {}
        known = known_names(self.graph, rest).without_synonyms()
        near = {name for name, ids in known.among(rest, set(self.proteins).intersection).items() if ids}
        if not near or not (near := near.difference(members(self.graph, self.network, near))):
            return {}
        found = known.among(sorted(near), lambda ids: members(self.graph, self.network, ids))
        if torn := [f"{name} ({' or '.join(options)})" for name, options in found.items() if options[1:]]:
            self.notices.append(
                f"Skipped names in {dataset.name!r} that stand for several: {listing(torn, 5)}."
            )
        return {name: options[0] for name, options in found.items() if len(options) == 1}
