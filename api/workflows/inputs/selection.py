"""Checking the options that choose a part of an interactome against the graph."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from cellwiring import engine, loader, queries
from cellwiring.engine.errors import InputError, NoRouteError, NotFoundError, listing, suggestion
from cellwiring.engine.name_lists import names, readings, split_names
from cellwiring.engine.options import File, Names, Option, Options
from cellwiring.loader.kind import DATASET_KINDS, DatasetKind

MAX_HOPS = 100
_BOTH_ENDS = "Give at least one protein each to `receptors` and `regulators`."
INTERACTOME = Option("A loaded interactome.", names="interactome")


@dataclass(frozen=True, kw_only=True)
class EndNames(Options):
    pathway: Annotated[
        str | None, Option("A loaded pathway, for its receptors and regulators.", names="pathway")
    ] = None
    receptors: Annotated[
        Names | None, Option("Where paths start, in place of a pathway.", names="protein")
    ] = None
    regulators: Annotated[
        Names | None, Option("Where paths end, in place of a pathway.", names="protein")
    ] = None
    receptors_file: Annotated[File | None, Option("A file of receptors, one a line.", advanced=True)] = None
    regulators_file: Annotated[File | None, Option("A file of regulators, one a line.", advanced=True)] = None
    within_hops: Annotated[
        int | None,
        Option(
            "Cut: keep edges on a receptor-to-regulator route of at most this many edges.",
            1,
            MAX_HOPS,
            advanced=True,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class Cuts(Options):
    """The options that say which part of an interactome to work on. They combine."""

    localization: Annotated[
        str | None,
        Option(
            "Loaded localization scores. Not needed while there is one set.",
            names="localization",
            advanced=True,
        ),
    ] = None
    min_weight: Annotated[
        float | None, Option("Cut: keep edges of at least this weight.", 0, 1, advanced=True)
    ] = None
    proteins: Annotated[
        Names | None, Option("Cut: keep only these proteins.", names="protein", advanced=True)
    ] = None
    proteins_file: Annotated[
        File | None, Option("Cut: keep only the proteins in this file, a tissue say.", advanced=True)
    ] = None
    compartments: Annotated[
        Names | None, Option("Cut: keep proteins found in one of these compartments.", advanced=True)
    ] = None
    min_localization: Annotated[
        float | None, Option("Cut: keep proteins with this score in a compartment.", 0, 1, advanced=True)
    ] = None


@dataclass
class Sources:
    """What a run should record of the datasets that it takes."""

    graph: "queries.Graph"
    used: list["queries.Entry"] = field(default_factory=list, kw_only=True)
    parameters: dict[str, Any] = field(default_factory=dict, kw_only=True)
    notices: list[str] = field(default_factory=list, kw_only=True)

    def use(self, dataset: "queries.Entry", role: str | None = None) -> "queries.Entry":
        if all(dataset.id != other.id for other in self.used):
            self.used.append(dataset)
        self.parameters[role or dataset.kind] = dataset.name
        return dataset

    def take(self, dataset: "queries.Entry", part: Options | None = None, *, role: str | None = None) -> Any:
        """Its content, as its kind extracts it."""
        self.parameters |= vars(part) if part else {}
        return (DATASET_KINDS.get(dataset.kind) or DatasetKind).extract(
            self.graph, self.use(dataset, role), part
        )

    def find_localization(self, name: str | None, remedy: str) -> "queries.Entry":
        if not (dataset := queries.find_or_only(self.graph, "localization", name)):
            made_up = [entry.name for entry in queries.entries(self.graph, "localization")]
            raise NotFoundError(
                f"No localization is loaded. Run `cellwiring load localization FILE`, or {remedy}."
                + "".join(
                    f" The demo's made-up scores count only if you give `localization` {n}." for n in made_up
                )
            )
        return dataset


@dataclass
class Selection(Sources):
    """A part of an interactome."""

    interactome: "queries.Entry"
    cut: "queries.Cut"
    ends: tuple[list[str], list[str]] | None = None
    """Receptors and regulators."""
    within_hops: int | None = None
    present: set[str] = field(default_factory=set)
    """The interactome's proteins that the names met so far may stand for."""
    cuts: dict[str, "queries.Cut"] = field(default_factory=dict)
    """The parts of `cut`, each under the options that asked for it."""
    relationships: "queries.Relationships | None" = None
    """Those that `extract` last met."""

    def extract(self, *, evidence: bool = False) -> "engine.Interactome":
        graph, interactome, cut = self.graph, self.interactome, self.cut
        if self.ends is None or self.within_hops is None:
            found = queries.extract_cut(graph, interactome, cut, evidence=evidence)
        else:
            found = queries.extract_routes(
                graph, interactome, cut, self.ends, self.within_hops, evidence=evidence
            )
        network, self.relationships = found
        return network

    def narrow(self, options: str, cut: "queries.Cut") -> None:
        self.cuts[options] = cut
        lists = [set(part.proteins) for part in self.cuts.values() if part.proteins is not None]
        weight = max(part.min_weight for part in self.cuts.values())
        self.cut = queries.Cut(weight, set.intersection(*lists) if lists else None)

    def blame_cuts(self, search: Callable[["engine.Interactome"], object]) -> None:
        """When `search` found no route: name the cuts that removed it, or give the whole network's reason."""
        parts = {options: replace(self, cut=cut, within_hops=None) for options, cut in self.cuts.items()}
        if self.within_hops is not None:
            parts[f"`within_hops` {self.within_hops}"] = replace(self, cut=queries.Cut())
        if not parts:
            return
        search(queries.extract_subgraph(self.graph, self.interactome, queries.Cut()))
        fatal = []
        for options, part in parts.items():
            try:
                search(part.extract())
            except NoRouteError:
                fatal.append(options)
        named = " and ".join(fatal or parts)
        cause = (
            f"the cut {named} removes"
            if len(fatal) == 1
            else f"the cuts {named} {'each' if fatal else 'together'} remove"
        )
        ends = {protein for ids in self.ends or () for protein in ids} & self.present
        lost = [] if self.cut.proteins is None else sorted(ends.difference(self.cut.proteins))
        raise NoRouteError(
            f"There is no route left: {self.interactome.name!r} has some, but {cause} them all. "
            + (f"These ends are cut too: {listing(lost)}. " if lost else "")
            + "Loosen the cut, or leave it out."
        ) from None

    def matcher(self, network: "engine.Interactome") -> "queries.Matcher":
        return queries.Matcher(self.graph, self.interactome, network.proteins, self.notices, self.used)

    def split(self, given: Names) -> list[str]:
        """As `names`, but a comma in the name of a protein stays."""
        pieces = names(given)
        if not isinstance(given, str) or "," not in given or all(self._candidates(pieces).values()):
            return pieces
        known = {name for name, ids in self._candidates(set(readings(given)) - {""}).items() if ids}
        return names(split_names(given, known))

    def typed(self, given: Names) -> list[str]:
        """The ids of names that the user typed. Each must stand for one protein of the interactome."""
        if not (names := self.split(given)):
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
        found = queries.candidates(self.graph, self.interactome, names)
        self.present.update(*found.values())
        return found

    def _notice_ambiguous(self, found: dict[str, list[str]]) -> None:
        if torn := [f"{name} ({' or '.join(ids)})" for name, ids in sorted(found.items()) if len(ids) > 1]:
            self.notices.append(f"Skipped names that stand for several proteins: {listing(torn)}.")

    def _hint(self, name: str) -> str:
        ids = queries.extract_subgraph(self.graph, self.interactome, queries.Cut()).proteins
        symbols = queries.symbols_of(self.graph, ids)
        if hint := suggestion(name, [*ids, *symbols.values()]):
            return hint
        if len(symbols) > len(ids) / 2:
            return " Use its id or its gene symbol."
        return " Use the ids of its file, or load gene symbols with `cellwiring load identifiers FILE`."


def select(
    graph: "queries.Graph", interactome: str, scope: Cuts, ends: EndNames, *, measured: bool = False
) -> Selection:
    """With `measured` proteins to go to, receptors need no regulators."""
    numbers = {
        "min_weight": scope.min_weight,
        "min_localization": scope.min_localization,
        "within_hops": ends.within_hops,
    }
    dataset = queries.find(graph, "interactome", interactome)
    if dataset.properties.get("costs") and scope.min_weight:
        raise InputError(f"The weights of {interactome!r} are costs: `min_weight` would cut the best edges.")
    selection = Selection(graph, dataset, queries.Cut(), within_hops=ends.within_hops, parameters=numbers)
    if weight := scope.min_weight:
        selection.narrow(f"`min_weight` {weight:g}", queries.Cut(min_weight=weight))
    selection.use(dataset)
    if (localization := scope.localization) is not None:
        selection.use(queries.find(graph, "localization", localization))
    _choose_ends(selection, ends, open_ended=measured and ends.within_hops is None)
    _choose_proteins(selection, scope)
    _choose_compartments(selection, scope)
    if selection.within_hops is not None and selection.ends is None:
        raise InputError("`within_hops` needs a `pathway`, or `receptors` and `regulators`.")
    return selection


def _choose_ends(selection: Selection, scope: EndNames, *, open_ended: bool) -> None:
    pathway, receptors, regulators = scope.pathway, scope.receptors, scope.regulators
    named = (receptors, regulators, scope.receptors_file, scope.regulators_file)
    if not (given := any(ends is not None for ends in named)) and pathway is None:
        return
    if pathway is not None:
        if given:
            raise InputError("Give either `pathway`, or `receptors` and `regulators`; not both.")
        dataset = selection.use(queries.find(selection.graph, "pathway", pathway))
        starts, stops = selection.respelled(*queries.extract_ends(selection.graph, dataset))
        selection.ends = starts, stops
        if lacking := [
            role for role, ids in zip(("receptor", "regulator"), selection.ends, strict=True) if not ids
        ]:
            raise InputError(f"The pathway {pathway!r} has no {lacking[0]}. Mark one in its node file.")
        return
    endless = regulators is None and not scope.regulators_file
    if (receptors is None and not scope.receptors_file) or (endless and not open_ended):
        raise InputError(_BOTH_ENDS)
    selection.ends = (
        _end(selection, "receptors", receptors, scope.receptors_file),
        [] if endless else _end(selection, "regulators", regulators, scope.regulators_file),
    )


def _end(selection: Selection, role: str, given: Names | None, file: File | None) -> list[str]:
    """Each name that is typed must be known. Those of a file may be absent, as those of a pathway may."""
    if isinstance(given, PathLike):
        given, file = None, given
    typed = selection.split([] if given is None else given)
    if not typed and not file:
        raise InputError(_BOTH_ENDS)
    if len(typed) == 1 and typed[0].lower().endswith((".txt", ".tsv", ".csv", ".xlsx", ".gz")):
        raise InputError(f"`{role}` takes the names of proteins. Give a file as `{role}_file`.")
    ids = selection.typed(typed) if typed else []
    if file:
        reading = loader.read_protein_list(Path(file).expanduser())
        selection.notices += reading.notices
        ids += selection.respelled(reading.content)[0]
    return sorted(set(ids))


def _choose_proteins(selection: Selection, scope: Cuts) -> None:
    typed, file = scope.proteins, scope.proteins_file
    if typed is None and file is None:
        return
    kept = [] if typed is None else selection.split(typed)
    if file is not None:
        reading = loader.read_protein_list(Path(file).expanduser())
        kept = names([*kept, *reading.content])
        selection.notices += reading.notices
    if isinstance(typed, str):
        selection.typed(typed)
    present = selection.resolved(kept, "the proteins to keep")
    if not present:
        raise InputError(
            f"The interactome has none of the proteins to keep ({listing(kept, 3)}). Check their ids."
        )
    selection.narrow("`proteins`" if file is None else "`proteins_file`", queries.Cut(proteins=present))
    selection.parameters["kept_proteins"] = present


def _choose_compartments(selection: Selection, scope: Cuts) -> None:
    given, min_score = scope.compartments, scope.min_localization
    if given is None and min_score is None:
        return
    dataset = selection.find_localization(scope.localization, "leave out the cut by compartment")
    selection.use(dataset)
    from cellwiring.engine.data.localization import parts_of

    stored = dataset.properties["compartments"]
    known = {name.casefold(): name for name in (*stored, "ExtMem") if parts_of(name, stored)}
    wanted = names(list(known) if given is None else given)
    if unknown := [name for name in wanted or [""] if name.casefold() not in known]:
        raise NotFoundError(f"There is no compartment {unknown[0]!r}. Choose from {listing(known.values())}.")
    compartments = sorted({part for name in wanted for part in parts_of(known[name.casefold()], stored)})
    graph = selection.graph
    network = queries.extract_subgraph(graph, selection.interactome, queries.Cut())
    located = queries.extract_localization(graph, dataset)
    located = selection.matcher(network).in_own_ids(dataset, located)
    best = located.scores_in(network.proteins, compartments).max(axis=1)
    options = [] if given is None else [f"`compartments` {','.join(wanted)}"]
    options += [] if min_score is None else [f"`min_localization` {min_score:g}"]
    inside = set(network.proteins[(best > 0) & (best >= (min_score or 0))])
    selection.narrow(" ".join(options), queries.Cut(proteins=inside))
    selection.parameters["compartments"] = compartments
