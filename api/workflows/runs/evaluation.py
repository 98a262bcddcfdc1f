"""Judging reconstructions by the members and known edges of their pathways: `evaluate` and `compare`."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from typing import Annotated, Any, Self

from cellwiring import engine, queries
from cellwiring.api.output.figures.choices import Image
from cellwiring.api.results.evaluation import EvaluationRun
from cellwiring.api.results.saving import writable_folder, write_beside, write_whole
from cellwiring.api.results.stored import Run
from cellwiring.api.workflows.execution import RunKind, Task
from cellwiring.api.workflows.inputs.curated import other_pathways
from cellwiring.api.workflows.inputs.measured import Strongest, measured_values
from cellwiring.api.workflows.inputs.selection import INTERACTOME, Sources
from cellwiring.api.workflows.output import figure_document, figure_names
from cellwiring.api.workflows.runs.reconstruction import Reconstruct
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import File, Names, NewName, Option, Replace, built, checked
from cellwiring.queries.progress import log, progress

MEASURED_GIVEN = 1_000
"""So many measured proteins count as given. A table of all genes would otherwise leave none to find."""

Plots = Annotated[File | None, Option("Draw the plots into this folder.", writes=True)]
Format = Annotated[Image | None, Option("The format of the plots. By default png.", advanced=True)]
Seed = Annotated[int, Option("The seed for sampling negatives.", 0, 2**63 - 1, advanced=True)]


@dataclass(frozen=True, kw_only=True)
class Evaluate(RunKind):
    """Judge reconstructions by their pathways' members and edges, compare them, and store the figures."""

    command, batched = "evaluate", False

    runs: Annotated[list[str], Option("One or more stored reconstructions.", names="run", positional=True)]
    name: Annotated[
        str, Option("The name to store it under. Without one, it replaces the last for these runs.")
    ] = ""
    pathway: Annotated[
        str | None, Option("Judge by this pathway, in place of each run's own.", names="pathway")
    ] = None
    seed: Seed = 0
    window: Annotated[
        int, Option("How many paths PosFrac is averaged over.", 1, 5_000_000, advanced=True)
    ] = 100
    plots: Plots = None
    plot_format: Format = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        runs = given.get("runs", ())
        if not (runs := list(dict.fromkeys([runs] if isinstance(runs, str) else runs))):
            raise InputError("Name at least one run to evaluate.")
        request = built(cls, given, runs=runs)
        if request.name in runs:
            raise InputError(
                f"The evaluation cannot take the name of {request.name!r}, which it judges. Choose another."
            )
        if request.plots is not None:
            writable_folder(request.plots)
        elif request.plot_format is not None:
            raise InputError("`plot_format` has no effect without `plots`. Name a folder for them.")
        return request

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        return EvaluationRun

    def perform(self) -> Run:
        result = RunKind.perform(self if self.name else self._named())
        if self.plots is None:
            return result
        folder, format = writable_folder(self.plots), self.plot_format or "png"
        with progress("Drawing"):
            files = {
                folder / f"{plot}.{format}": figure_document(result, plot, format=format).content
                for plot in figure_names(result)
            }
        if self.replace:
            write_whole(files)
        else:
            for path, content in files.items():
                write_beside(path, content)
        return result

    def _named(self) -> Self:
        """With a name that other runs do not share, even where theirs is too long to spell out."""
        graph = queries.open_graph()
        name = f"evaluation of {', '.join(queries.find(graph, 'run', run).name for run in self.runs)}"
        name = name if len(name) <= 100 else f"{name[:87]}... {sha256(name.encode()).hexdigest()[:8]}"
        old = queries.check_name(graph, "run", name, replace=True)
        renewed = old is not None and old.properties["job"] == "evaluation"
        return dataclasses.replace(self, name=name, replace=self.replace or renewed)

    def prepare(self, graph: "queries.Graph") -> Task:
        sources = Sources(graph)
        truth = cache(partial(self._truth, sources))
        with progress("Reading the runs"):
            rankings = [self._ranking(sources, queries.find(graph, "run", run), truth) for run in self.runs]
        properties = {"runs": self.runs, "pathway": self.pathway, "seed": self.seed, "window": self.window}
        compute = partial(engine.evaluate, seed=self.seed, window=self.window)
        return Task(compute, rankings, properties, sources.used, sources.notices, "Evaluating")

    def _ranking(self, sources: Sources, run: "queries.Entry", truths: Any) -> "engine.Ranking":
        about = run.properties
        if about["job"] != "reconstruction" or "interactome" not in about:
            raise InputError(
                f"The run {run.name!r} is not a reconstruction in an interactome, so it cannot be evaluated."
            )
        if not (pathway := self.pathway or about.get("pathway")):
            raise InputError(f"The run {run.name!r} was not made for a pathway. Name one with `pathway`.")
        pathway = queries.find(sources.graph, "pathway", pathway).name
        if pathway in about.get("curated", ()):
            raise InputError(
                f"The run {run.name!r} learned from {pathway!r}, so that cannot judge it. "
                "Reconstruct it again, with `curated` naming only other pathways, or none."
            )
        network, members, truth = truths(about["interactome"], pathway)
        proteins, given = network.proteins, network.flags(_given(sources.graph, run))
        sources.notices += [
            f"{run.name!r} is judged on a later version of {dataset.name!r} than it used."
            for dataset in sources.used
            if about.get(dataset.kind) == dataset.name
            and dataset.name in (about["interactome"], pathway)
            and dataset.properties["loaded_at"] > about["created_at"]
        ]
        ordered = (
            "last_tie_end" in about or (engine.METHODS.get(about["method"]) or engine.Method).ordered_ties
        )
        merit = queries.stored_merits(sources.graph, run, proteins)
        named = run.name, run.id, about["method"], about["interactome"], pathway
        paths, edges = (
            queries.stored_paths(sources.graph, run, proteins),
            queries.stored_edges(sources.graph, run, proteins),
        )
        return engine.Ranking(*named, members, merit, given, truth, *paths, ordered, edges)

    def _truth(self, sources: Sources, interactome: str, pathway: str) -> Any:
        """The interactome, and which of its proteins and of its pairs the pathway has."""
        graph = sources.graph
        whole, curated = (
            sources.use(queries.find(graph, *named))
            for named in (("interactome", interactome), ("pathway", pathway))
        )
        network, truth = queries.extract_subgraph(graph, whole, queries.Cut()), None
        matcher = queries.Matcher(graph, whole, network.proteins, sources.notices, sources.used)
        if curated.properties.get("interactions"):
            known = matcher.in_own_ids(curated, queries.extract_subgraph(graph, curated, queries.Cut()))
            truth, matcher = (
                engine.truth_of(network, known, self.seed),
                dataclasses.replace(matcher, notices=[]),
            )
        listed, roles = (engine.Curated.of(lists) for lists in queries.extract_members(graph, [curated]))
        listed, roles = (
            matcher.in_own_ids(curated, listed),
            dataclasses.replace(matcher, notices=[]).in_own_ids(curated, roles),
        )
        if truth is None and len(listed.proteins) == len(roles.proteins):
            raise InputError(
                f"The pathway {pathway!r} has no known edges to judge by, and no members but its receptors "
                "and regulators. Load it again with `edges`, or with its other members."
            )
        others = other_pathways(matcher, pathway, list(roles.proteins))[1]
        return network, engine.members_of(network, listed, others), truth

    def store(self, draft: "queries.Draft", result: Any) -> None:
        queries.store_evaluation(draft, result.assessments, result.comparisons)


def _given(graph: "queries.Graph", run: "queries.Entry") -> list[str]:
    """The proteins that the user named, and the most changed of those measured."""
    about = run.properties
    given = [
        protein
        for role in ("receptors", "regulators", "genes", "skipped")
        for protein in about.get(role) or ()
    ]
    if name := about.get("measurements"):
        network, part = (
            queries.find(graph, "interactome", about["interactome"]),
            Strongest(sample=about["sample"], top=about.get("top")),
        )
        values = measured_values(
            Sources(graph), network, name, part, role="measurements", joint=True
        ).strongest(MEASURED_GIVEN)
        given += list(values.proteins[values.sizes_of(values.proteins) > 0])
    return given


@checked
def compare(
    *,
    interactome: Annotated[str, INTERACTOME],
    pathways: Annotated[
        Names | None, Option("Loaded pathways. By default, all that have known edges.")
    ] = None,
    name: NewName,
    methods: Annotated[
        Names | None, Option("The methods to compare. By default, all that rank paths.")
    ] = None,
    k: Annotated[int, Option("How many paths each finds.", flags="-k")] = 20_000,
    localization: Annotated[
        str | None, Option("Loaded localization scores, if there are several sets.")
    ] = None,
    comppi: Annotated[
        str | None, Option("Loaded ComPPI interactions for locpl, if there are several.")
    ] = None,
    computed_filter: Annotated[bool, Option("Compute locpl's filter from the localization scores.")] = False,
    seed: Seed = 0,
    plots: Plots = None,
    plot_format: Format = None,
    replace: Replace = False,
) -> Run:
    """Run each method on each pathway, as the LocPL paper does, and evaluate them together.

    The reconstructions are stored too, each as NAME-PATHWAY-METHOD.
    """
    graph = queries.open_graph()
    made_up = queries.find(graph, "interactome", interactome).properties.get("illustrative")
    judged = {
        e.name: e.properties for e in queries.entries(graph, "pathway") if e.properties.get("interactions")
    }
    if pathways is None:  # the demo's made-up edges judge nothing but the demo
        chosen = [pathway for pathway, about in judged.items() if made_up or not about.get("illustrative")]
    else:
        chosen = [queries.find(graph, "pathway", pathway).name for pathway in names(pathways)]
    unjudged = (queries.find(graph, "pathway", pathway) for pathway in chosen if pathway not in judged)
    bare = [
        e.name
        for e in unjudged
        if e.properties["proteins"] <= e.properties["receptors"] + e.properties["regulators"]
    ]
    if bare or not chosen:
        raise InputError(
            f"There are no known edges to judge by. Load {listing(bare) or 'a pathway'} with `edges`."
        )
    takers = {option.name: option.only for option in Reconstruct.options()}
    compared = [m for m in takers["k"] if m in takers["pathway"]] if methods is None else names(methods)
    if (comppi is not None or computed_filter) and takers["comppi"].keys().isdisjoint(compared):
        raise InputError(
            f"`comppi` and `computed_filter` are for {listing(takers['comppi'])}. Add it to `methods`."
        )
    shared = {"k": k, "localization": localization, "comppi": comppi, "computed_filter": computed_filter}
    plan = [
        Reconstruct.request(
            {"interactome": interactome, "pathway": pathway, "method": method, "replace": replace}
            | {"name": f"{name}-{pathway}-{method}"}
            | {option: value for option, value in shared.items() if method in takers[option]}
        )
        for pathway in chosen
        for method in compared
    ]
    judging = {"seed": seed, "plots": plots, "plot_format": plot_format, "name": name, "replace": replace}
    evaluation = Evaluate.request({"runs": [request.name for request in plan], **judging})
    for request in (evaluation, *plan):
        queries.check_name(graph, "run", request.name, replace=replace)
    for number, request in enumerate(plan, 1):
        log.info("Reconstructing %s (%d of %d)", request.name, number, len(plan))
        request.perform()
    return evaluation.perform()
