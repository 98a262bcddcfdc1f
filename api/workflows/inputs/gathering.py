"""From the names that a user gives to the data that a method's `Inputs` ask for, in the network's ids."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args, get_type_hints

from cellwiring import engine, loader, queries
from cellwiring.api.workflows.inputs.context import Context
from cellwiring.api.workflows.inputs.curated import CuratedNames, other_pathways
from cellwiring.api.workflows.inputs.gene_lists import GeneList, Genes, choose_from_genes, listed_genes
from cellwiring.api.workflows.inputs.measured import MEASUREMENTS, Strongest, measured_values
from cellwiring.api.workflows.inputs.selection import INTERACTOME, Cuts, EndNames, Selection, Sources, select
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.options import REQUIRED, Declared, File, Option, Options, built, declared
from cellwiring.engine.reconstruction.flow import FLOWS, MEMBRANE_TO_NUCLEUS, Flow
from cellwiring.engine.reconstruction.method import Ends, Uses
from cellwiring.loader.kind import DATASET_KINDS


@dataclass(frozen=True, kw_only=True)
class FlowOptions(Options):
    flow: Annotated[
        str | None,
        Option(
            "The signal's way through the cell. By default, the first.",
            choices=lambda: list(FLOWS),
            advanced=True,
        ),
    ] = None
    flow_file: Annotated[File | None, Option("A flow of your own, in TOML.", advanced=True)] = None

    def chosen(self) -> Flow:
        if self.flow is not None and self.flow_file is not None:
            raise InputError("Give either `flow` or `flow_file`; not both.")
        if self.flow_file is not None:
            return loader.read_flow(Path(self.flow_file).expanduser())
        return MEMBRANE_TO_NUCLEUS if self.flow is None else FLOWS[self.flow]


@dataclass(frozen=True, kw_only=True)
class ComppiOptions(Options):
    comppi: Annotated[
        str | None,
        Option(
            "Loaded ComPPI interactions to filter by. Not needed while there is one set.",
            names="comppi",
            advanced=True,
        ),
    ] = None
    computed_filter: Annotated[
        bool,
        Option(
            "Compute the filter from the localization scores, though ComPPI interactions are loaded.",
            advanced=True,
        ),
    ] = False


class Need(NamedTuple):
    """One field of a method's `Inputs`."""

    name: str
    kind: Any
    """A kind of dataset, `Ends` or `Flow`."""
    implied: bool
    optional: bool


_BROUGHT: dict[Any, tuple[type[Options], ...]] = {
    "interactome": (Cuts,),
    "localization": (),
    "comppi": (ComppiOptions,),
    "curated": (CuratedNames,),
    "measurements": (Strongest,),
    "pkn": (),
    Ends: (EndNames, Genes),
    Flow: (FlowOptions,),
}
"""The options of the inputs that need more than a name. Any other kind brings its `Part`."""


def _needs(inputs: type[Any]) -> Iterator[Need]:
    hints = get_type_hints(inputs, include_extras=True)
    for field in fields(inputs):
        uses = next((mark for mark in get_args(hints[field.name]) if isinstance(mark, Uses)), None)
        kind = uses.kind if uses else Ends if hints[field.name] == Ends | None else hints[field.name]
        yield Need(field.name, kind, bool(uses and uses.implied), field.default is not MISSING)


def _takes_genes(needs: list[Need]) -> bool:
    """Whether a plain list of genes may stand for its measurements."""
    kinds = [need.kind for need in needs]
    return "measurements" in kinds and "interactome" in kinds and Ends not in kinds


def input_options(inputs: type[Any]) -> Iterator[Declared]:
    needs = list(_needs(inputs))
    for need in needs:
        default = None if need.optional or need.implied else REQUIRED
        if need.kind == "interactome":
            yield Declared(need.name, str, INTERACTOME, REQUIRED)
        elif need.kind == "measurements":
            yield Declared(need.name, str, MEASUREMENTS, None if _takes_genes(needs) else default)
            yield from declared(GeneList) if _takes_genes(needs) else ()
        elif need.kind == "localization":
            if all(other.kind != "interactome" for other in needs):
                yield from (option for option in declared(Cuts) if option.name == "localization")
        elif need.kind == "pkn" or need.kind not in _BROUGHT:
            yield Declared(need.name, str, Option(f"The loaded {need.kind}.", names=need.kind), default)
        for group in _BROUGHT[need.kind] if need.kind in _BROUGHT else _part(need.kind):
            yield from declared(group)


def _part(kind: str) -> tuple[type[Options], ...]:
    plugin = DATASET_KINDS.get(kind)
    return (plugin.Part,) if plugin and plugin.Part else ()


def check_inputs(inputs: type[Any], given: Mapping[str, Any]) -> None:
    for option in input_options(inputs):
        option.check(given.get(option.name))
        if option.required and given.get(option.name) is None:
            raise InputError(f"Give `{option.name}`. {option.option.help}")


class Gathering:
    """One method's inputs. `sources` keeps what the run should record of them."""

    def __init__(self, graph: "queries.Graph", method: "engine.Method", given: Mapping[str, Any]) -> None:
        self._method, self._given = method, given
        self._needs, self._context = list(_needs(method.Inputs)), built(Context, given)
        named = {need.kind: given.get(need.name) for need in self._needs}
        self.selection = (
            select(
                graph,
                name,
                built(Cuts, given),
                built(EndNames, given),
                measured=named.get("measurements") is not None,
            )
            if (name := named.get("interactome")) is not None
            else None
        )
        self.sources: Sources = self.selection or Sources(graph)
        self._network = self.selection.interactome if self.selection else None
        if self._network is None and "pkn" in named:
            self._network = queries.find_or_only(graph, "pkn", named["pkn"])

    def data(self, network: "engine.Interactome | None" = None, *, in_context: bool = True) -> Any:
        """With this network in place of the selected one, if it is given."""
        values = {need.name: self._ends(need) for need in self._needs if need.kind is Ends}
        if network is None and self.selection is not None:
            network = self.selection.extract()
        data = self._method.Inputs(
            **values, **{n.name: self._fetch(n, network) for n in self._needs if n.kind is not Ends}
        )
        if not (in_context and self._context.given):
            return data
        if self._network is None:
            raise InputError(f"This method has no network for {self._context.given} to cut.")
        return self._context.applied(self.sources, self._network, data, self._method.named(data))

    def blame(self, search: Callable[[Any], object]) -> None:
        """When `search` found no route in the data: name what removed it, if the whole network has one."""
        if self._context.given:
            try:
                search(self.data(in_context=False))
            except NoRouteError:
                pass
            else:
                raise NoRouteError(
                    f"There is no route left: the network has some, but none after {self._context.given}."
                ) from None
        if self.selection:
            self.selection.blame_cuts(lambda network: search(self.data(network, in_context=False)))

    def _fetch(self, need: Need, network: Any) -> Any:
        if need.kind == "interactome":
            return network
        if need.kind is Flow:
            return built(FlowOptions, self._given).chosen()
        if need.kind == "localization":
            return self._localization(need, network)
        if need.kind == "curated":
            return self._curated(network)
        if need.kind == "comppi":
            return self._comppi(network)
        if need.kind == "measurements":
            return self._measurements(need)
        name, graph = self._given.get(need.name), self.sources.graph
        if name is None and not need.implied:
            return None
        if (dataset := queries.find_or_only(graph, need.kind, name)) is None:
            if need.optional:
                return None
            raise InputError(f"No {need.kind} is loaded. Run `cellwiring load {need.kind} FILE`.")
        if need.kind == "pkn":
            if gates := dataset.properties["and_gates"]:
                self.sources.notices.append(
                    f"Read each input of the PKN's AND gates ({gates:,}) as a link of its own."
                )
            return queries.extract_signed(graph, self.sources.use(dataset, need.name))
        parts = [built(group, self._given) for group in _part(need.kind)]
        content = self.sources.take(dataset, *parts, role=need.name)
        return self._matched(dataset, content, network)

    def _measurements(self, need: Need) -> "engine.ProteinValues | None":
        name, part, genes = (
            self._given.get(need.name),
            built(Strongest, self._given),
            built(GeneList, self._given),
        )
        listed = self.selection if _takes_genes(self._needs) and genes.listed else None
        if name is not None:
            if listed:
                raise InputError(f"Give either `{need.name}` or `genes`; not both.")
            return measured_values(
                self.sources, self._network, name, part, role=need.name, joint=self._method.joint_samples
            )
        if part != Strongest():
            raise InputError(f"`sample` and `top` have no effect without `{need.name}`.")
        if listed:
            return engine.ProteinValues.listing(listed_genes(listed, genes))
        if not need.optional:
            raise InputError(f"Give `{need.name}`, or a plain list of `genes`.")
        return None

    def _matched(self, dataset: "queries.Entry", content: Any, network: Any) -> Any:
        if self._network is None or not hasattr(content, "renamed"):
            return content
        if self.selection is None:
            return content.renamed(
                queries.match_names(self.sources.graph, self._network, content.proteins).ids
            )
        return self.selection.matcher(network).in_own_ids(dataset, content)

    def _localization(self, need: Need, network: Any) -> "engine.Localization | None":
        """Optional scores that were not asked for are taken only if the network's proteins have any."""
        name, sources = self._given.get("localization"), self.sources
        # Only routes between ends are ranked by them. Other methods merely show them.
        ranks_by_it = any(other.kind is Ends for other in self._needs)
        optional = need.optional and all(
            self._given.get(o) is None for o in ("localization", "flow", "flow_file")
        )
        if optional and not need.implied:
            return None
        if optional and not queries.find_or_only(sources.graph, "localization", None):
            sources.notices += ["No localization is loaded, so edges are ranked without it."] * ranks_by_it
            return None
        dataset = sources.find_localization(
            name, "leave out the flow" if need.optional else "pass `method` pathlinker"
        )
        scores: engine.Localization = self._matched(
            dataset, queries.extract_localization(sources.graph, dataset), network
        )
        proteins = None if network is None else network.proteins
        if proteins is None and self._network is not None:
            proteins = list(queries.names_in(sources.graph, self._network))
        if optional and proteins is not None and not scores.scores_of(proteins).any():
            lack = "edges are ranked without any" if ranks_by_it else "routes have no compartments"
            sources.notices.append(f"No protein has a localization score, so {lack}.")
            return None
        sources.use(dataset)
        return scores

    def _curated(self, network: Any) -> "engine.Curated | None":
        """They are not among the datasets `used`, where a run has only its own pathway."""
        if (chosen := self.selection) is None:
            raise TypeError("A method that takes curated pathways must use an interactome.")
        ends = [protein for role in chosen.ends or () for protein in role]
        own, asked = chosen.parameters.get("pathway"), built(CuratedNames, self._given).curated
        entries, curated = other_pathways(chosen.matcher(network), own, ends, asked)
        chosen.parameters |= {"curated": [e.name for e in entries], "curated_ids": [e.id for e in entries]}
        return curated

    def _comppi(self, network: Any) -> Any:
        asked, sources = built(ComppiOptions, self._given), self.sources
        if asked.comppi is not None and asked.computed_filter:
            raise InputError("`comppi` cannot go with `computed_filter`.")
        dataset = (
            None if asked.computed_filter else queries.find_or_only(sources.graph, "comppi", asked.comppi)
        )
        sources.parameters["comppi_filter"] = "computed" if dataset is None else "loaded"
        return dataset and self._matched(dataset, sources.take(dataset), network)

    def _ends(self, need: Need) -> Ends | None:
        """The receptors and the regulators that the interactome has."""
        if (chosen := self.selection) is None:
            raise TypeError("A method that takes `Ends` must use an interactome.")
        genes = built(Genes, self._given)
        if "genes" not in chosen.parameters:
            choose_from_genes(chosen, genes)
        if chosen.ends is None:
            if need.optional:
                return None
            raise InputError("Name a `pathway`, or give `receptors` and `regulators`, or `genes`.")
        receptors, regulators = (
            _present(chosen, *pair) for pair in zip(("receptors", "regulators"), chosen.ends, strict=True)
        )
        absent = sorted({*chosen.ends[0], *chosen.ends[1]}.difference(chosen.present))
        return Ends(receptors, regulators, absent, genes.plain, " and ".join(chosen.cuts))


def _present(chosen: Selection, role: str, ids: list[str]) -> list[str]:
    absent = [protein for protein in ids if protein not in chosen.present]
    if ids and absent == ids:
        raise NoRouteError(
            f"There is no route: the interactome {chosen.interactome.name!r} has none of the {role} "
            f"({listing(ids, 5)}). Check that both use the same kind of id."
        )
    if absent:
        chosen.notices.append(f"Skipped {role} that the interactome lacks: {listing(absent, 50)}.")
    return [protein for protein in ids if protein in chosen.present]
