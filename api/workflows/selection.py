"""Checking the options that choose a part of an interactome against the graph."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cellwiring import engine, loader, queries
from cellwiring.api.options import Scope, check_range, names
from cellwiring.engine.errors import InputError, NotFoundError, listing, suggestion

MAX_HOPS = 100


@dataclass
class Selection:
    """A part of an interactome, with what a run should record of how it was chosen."""

    graph: "queries.Graph"
    interactome: "queries.Entry"
    cut: "queries.Cut"
    ends: tuple[list[str], list[str]] | None = None
    """Receptors and regulators."""
    within_hops: int | None = None
    used: list["queries.Entry"] = field(default_factory=list)
    parameters: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    present: set[str] = field(default_factory=set)
    """The interactome's proteins that the names met so far may stand for."""

    def extract(self, *, evidence: bool = False) -> "engine.Interactome":
        graph, interactome, cut = self.graph, self.interactome, self.cut
        if self.ends is None or self.within_hops is None:
            return queries.extract_subgraph(graph, interactome, cut, evidence=evidence)
        return queries.extract_routes(graph, interactome, cut, self.ends, self.within_hops, evidence=evidence)

    def use(self, dataset: "queries.Entry") -> "queries.Entry":
        if all(dataset.id != other.id for other in self.used):
            self.used.append(dataset)
        self.parameters[dataset.kind] = dataset.name
        return dataset

    def matcher(self, network: "engine.Interactome") -> "queries.Matcher":
        return queries.Matcher(self.graph, self.interactome, network.proteins, self.notices, self.used)

    def find_localization(self, name: str | None, remedy: str) -> "queries.Entry":
        if not (dataset := queries.find_or_only(self.graph, "localization", name)):
            raise NotFoundError(
                f"No localization is loaded. Run `cellwiring load localization FILE`, or {remedy}."
            )
        return dataset

    def typed(self, names: list[str]) -> list[str]:
        """The ids of names that the user typed. Each must stand for one protein of the interactome."""
        if not names:
            raise InputError("An option that takes proteins was given none. Name at least one protein.")
        found = self._candidates(names)
        if unknown := [name for name in names if not found[name]]:
            raise NotFoundError(
                f"The interactome {self.interactome.name!r} has no protein {listing(map(repr, unknown))}."
                + self._hint(unknown[0])
            )
        if torn := [name for name in names if len(found[name]) > 1]:
            raise InputError(
                f"{torn[0]!r} may be {' or '.join(found[torn[0]])}. Name the one you mean by its id."
            )
        return sorted({found[name][0] for name in names})

    def resolved(self, names: Collection[str], what: str = "the listed proteins") -> list[str]:
        """The ids of those names from a file that stand for one protein. The rest get notices."""
        found = self._candidates(names)
        self._notice_ambiguous(found)
        if absent := sorted(name for name, ids in found.items() if not ids):
            self.notices.append(f"The interactome lacks {len(absent):,} of {what}: {listing(absent)}.")
        return sorted({ids[0] for ids in found.values() if len(ids) == 1})

    def respelled(self, *lists: Collection[str]) -> list[list[str]]:
        """Each list as by `resolved`, but the rest stay as they are, for the caller to report."""
        found = self._candidates({name for names in lists for name in names})
        self._notice_ambiguous(found)
        ids = {name: options[0] if len(options) == 1 else name for name, options in found.items()}
        return [sorted({ids[name] for name in names}) for names in lists]

    def _candidates(self, names: Collection[str]) -> dict[str, list[str]]:
        from cellwiring.queries.datasets.identifiers import candidates

        found = candidates(self.graph, self.interactome, names)
        self.present.update(*found.values())
        return found

    def _notice_ambiguous(self, found: dict[str, list[str]]) -> None:
        if torn := [f"{name} ({' or '.join(ids)})" for name, ids in sorted(found.items()) if len(ids) > 1]:
            self.notices.append(f"Skipped names that stand for several proteins: {listing(torn)}.")

    def _hint(self, name: str) -> str:
        from cellwiring.queries.datasets.identifiers import symbols_of

        ids = queries.extract_subgraph(self.graph, self.interactome, queries.Cut()).proteins
        symbols = symbols_of(self.graph, ids)
        if hint := suggestion(name, [*ids, *symbols.values()]):
            return hint
        if len(symbols) > len(ids) / 2:
            return " Use its id or its gene symbol."
        return " Use the ids of its file, or load gene symbols with `cellwiring load identifiers FILE`."


def select(interactome: str, scope: Scope) -> Selection:
    if unknown := sorted(set(scope) - Scope.__optional_keys__):
        raise TypeError(
            f"There is no option {unknown[0]!r}.{suggestion(unknown[0], Scope.__optional_keys__)}"
        )
    numbers = {name: scope.get(name) for name in ("min_weight", "min_localization", "within_hops")}
    check_range("--min-weight", scope.get("min_weight"), 0, 1)
    check_range("--min-localization", scope.get("min_localization"), 0, 1)
    check_range("--within-hops", scope.get("within_hops"), 1, MAX_HOPS)
    graph = queries.open_graph()
    dataset = queries.find(graph, "interactome", interactome)
    if dataset.properties.get("costs") and scope.get("min_weight"):
        raise InputError(f"The weights of {interactome!r} are costs: --min-weight would cut the best edges.")
    cut = queries.Cut(min_weight=scope.get("min_weight") or 0.0)
    selection = Selection(graph, dataset, cut, within_hops=scope.get("within_hops"), parameters=numbers)
    selection.use(dataset)
    if (localization := scope.get("localization")) is not None:
        selection.use(queries.find(graph, "localization", localization))
    _choose_ends(selection, scope)
    _choose_proteins(selection, scope)
    _choose_compartments(selection, scope)
    if selection.within_hops is not None and selection.ends is None:
        raise InputError("--within-hops needs a --pathway, or --receptors and --regulators.")
    return selection


def _choose_ends(selection: Selection, scope: Scope) -> None:
    pathway, receptors, regulators = scope.get("pathway"), scope.get("receptors"), scope.get("regulators")
    if pathway is None and receptors is None and regulators is None:
        return
    if pathway is not None:
        if receptors is not None or regulators is not None:
            raise InputError("Give either --pathway, or --receptors and --regulators; not both.")
        dataset = selection.use(queries.find(selection.graph, "pathway", pathway))
        starts, stops = selection.respelled(*queries.extract_ends(selection.graph, dataset))
        selection.ends = starts, stops
        if lacking := [
            role for role, ids in zip(("receptor", "regulator"), selection.ends, strict=True) if not ids
        ]:
            raise InputError(f"The pathway {pathway!r} has no {lacking[0]}. Mark one in its node file.")
        return
    starts, stops = (names([] if ids is None else ids) for ids in (receptors, regulators))
    if not starts or not stops:
        raise InputError("Give at least one protein each to --receptors and --regulators.")
    selection.ends = selection.typed(starts), selection.typed(stops)


def _choose_proteins(selection: Selection, scope: Scope) -> None:
    typed, file = scope.get("proteins"), scope.get("proteins_file")
    if typed is None and file is None:
        return
    kept = [] if typed is None else names(typed)
    if file is not None:
        reading = loader.read_protein_list(Path(file).expanduser())
        kept = names([*kept, *reading.content])
        selection.notices += reading.notices
    if isinstance(typed, str):
        selection.typed(names(typed))
    present = selection.resolved(kept, "the proteins to keep")
    if not present:
        raise InputError(
            f"The interactome has none of the proteins to keep ({listing(kept, 3)}). Check their ids."
        )
    selection.cut = replace(selection.cut, proteins=present)
    selection.parameters["kept_proteins"] = present


def _choose_compartments(selection: Selection, scope: Scope) -> None:
    given, min_score = scope.get("compartments"), scope.get("min_localization")
    if given is None and min_score is None:
        return
    dataset = selection.find_localization(scope.get("localization"), "leave out the cut by compartment")
    selection.use(dataset)
    from cellwiring.engine.data.localization import parts_of

    stored = dataset.properties["compartments"]
    known = {name.casefold(): name for name in (*stored, "ExtMem") if parts_of(name, stored)}
    wanted = names(known if given is None else given)
    if unknown := [name for name in wanted or [""] if name.casefold() not in known]:
        raise NotFoundError(f"There is no compartment {unknown[0]!r}. Choose from {listing(known.values())}.")
    compartments = sorted({part for name in wanted for part in parts_of(known[name.casefold()], stored)})
    graph = selection.graph
    network = queries.extract_subgraph(graph, selection.interactome, queries.Cut())
    located = queries.extract_localization(graph, dataset)
    located = selection.matcher(network).in_own_ids(dataset, located)
    best = located.scores_in(network.proteins, compartments).max(axis=1)
    inside, listed = set(network.proteins[(best > 0) & (best >= (min_score or 0))]), selection.cut.proteins
    selection.cut = replace(selection.cut, proteins=inside if listed is None else inside.intersection(listed))
    selection.parameters["compartments"] = compartments
