"""The filters by which a user chooses among the rows of any format of interactions."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.identifiers import ISOFORM
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.messages import file_error, shown
from cellwiring.loader.tables import Column, Table

TAXA = {
    "human": "9606",
    "mouse": "10090",
    "rat": "10116",
    "zebrafish": "7955",
    "fly": "7227",
    "worm": "6239",
    "yeast": "4932",
    "arabidopsis": "3702",
}
_STRAINS = {"559292": "4932", "284812": "4896", "83333": "562", "511145": "562", "316407": "562"}
"""Databases file budding yeast, fission yeast and E. coli under the species, or under a laboratory strain."""


@dataclass
class RowFilter:
    """The user's choice of rows. It remembers what it has met, to report on at the end."""

    organism: str | None = None
    evidence: Collection[str] | None = None
    exclude_evidence: Collection[str] | None = None
    min_weight: float | None = None
    fold_isoforms: bool = False
    accessions: Callable[[Collection[str]], Mapping[str, set[str]]] | None = None
    """If given, every id is replaced by its one accession."""
    _kinds: set[str] = field(default_factory=set)
    _taxa: set[str] = field(default_factory=set)
    _folded: bool = False
    _translated: dict[str, str] = field(default_factory=dict)

    def sift(self, table: Table, rows: EdgeRows) -> EdgeRows:
        """The rows, with more reasons to skip them."""
        skip, ends, evidence = dict(rows.skip), rows.ends, rows.evidence
        if self.organism is not None:
            if not rows.organisms:
                raise file_error(table.source, None, "the file names no organisms. Leave out `organism`.")
            wanted = [is_organism(column, self.organism) for column in rows.organisms]
            skip["another organism"] = ~(wanted[0] & wanted[-1])
        else:
            self._taxa.update(
                _STRAINS.get(t, t) for column in rows.organisms for t in column.texts.unique().to_pylist()
            )
        if self.evidence is not None or self.exclude_evidence is not None:
            if rows.evidence is None:
                raise file_error(table.source, None, "the file names no evidence. Leave out that filter.")
            evidence = rows.evidence.each(self._chosen_kinds)
            skip["other evidence"] = evidence.empty & (self.evidence is not None or ~rows.evidence.empty)
        if self.min_weight is not None:
            if rows.weight is None:
                raise file_error(table.source, None, "the file has no weights. Leave out `min_weight`.")
            skip["weight below the minimum"] = ~(rows.weight >= self.min_weight)
        if self.fold_isoforms and any(end.matches(ISOFORM).any() for end in ends):
            self._folded, ends = True, (ends[0].without_isoforms(), ends[1].without_isoforms())
        if self.accessions is not None:
            new = {name for end in ends for name in end.texts.to_pylist()}.difference(self._translated)
            self._translated |= {name: "\0".join(found) for name, found in self.accessions(new).items()}
            ends = ends[0].each(self._translated.__getitem__), ends[1].each(self._translated.__getitem__)
            skip["an id has no known accession"] = ends[0].empty | ends[1].empty
            skip["an id has several accessions"] = ends[0].matches(r"\x00") | ends[1].matches(r"\x00")
        return replace(rows, ends=ends, evidence=evidence, skip=skip)

    def notices(self, table: Table) -> list[str]:
        """Call this after the last chunk. It refuses a kind of evidence to keep that no row had."""
        known = {name for kind in self._kinds for name in _names(kind)}
        notices = []
        for option, names in ("`evidence`", self.evidence), ("`exclude_evidence`", self.exclude_evidence):
            for name in sorted(name for name in names or () if name.casefold() not in known):
                hint = suggestion(name, known) or f" The file has {listing(sorted(self._kinds), 5)}."
                message = f"has the evidence {shown(name)} that {option} names.{hint}"
                if option == "`evidence`":
                    raise file_error(table.source, None, f"no row {message}")
                notices.append(f"No row {message}")
        if len(taxa := sorted(self._taxa - {""})) > 1:
            notices.append(f"The file has several organisms: {listing(taxa, 5)}. Keep one with `organism`.")
        if self._folded:
            notices.append("Read isoforms and chains as their proteins; `keep_isoforms` keeps them apart.")
        return notices

    def _chosen_kinds(self, cell: str) -> str:
        kinds = [kind.strip() for kind in cell.split("|") if kind.strip()]
        self._kinds.update(kinds)

        def among(kind: str, names: Collection[str]) -> bool:
            return not _names(kind).isdisjoint(name.casefold() for name in names)

        wanted = kinds if self.evidence is None else [kind for kind in kinds if among(kind, self.evidence)]
        return "|".join(kind for kind in wanted if not among(kind, self.exclude_evidence or ()))


def is_organism(taxa: Column, organism: str) -> Flags:
    """The rows whose NCBI taxon is that of the organism, which is given by its number or its name."""
    if not re.fullmatch("[0-9]+", number := TAXA.get(organism.casefold(), organism)):
        raise InputError(
            f"`organism` {shown(organism)} is not known. Give an NCBI taxon, or {listing(TAXA)}."
        )
    return taxa.each(lambda taxon: _STRAINS.get(taxon, taxon)).matches(f"^{_STRAINS.get(number, number)}$")


def _names(kind: str) -> set[str]:
    """`MI:0018 (two hybrid)` also goes by its code and by its words."""
    match = re.fullmatch(r"(mi:[0-9]+) \((.*)\)", kind := kind.casefold())
    return {kind, *(match.groups() if match else ())}
