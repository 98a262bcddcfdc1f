"""`evaluate` and `compare`."""

from pathlib import Path
from typing import Annotated, get_args

from cellwiring import queries
from cellwiring.api.options import File, Help, InteractomeName, Names, NewName, Replace, names
from cellwiring.api.output.figures.choices import Image
from cellwiring.api.results.evaluation import EvaluationRun
from cellwiring.api.results.saving import writable_folder, write_beside, write_whole
from cellwiring.api.results.stored import announced, run_properties
from cellwiring.api.workflows.output import check_choice, figure_document, figure_names
from cellwiring.api.workflows.runs.reconstruction import reconstruct
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.reconstruction.path_options import MAX_PATHS, Method, check_count, check_search
from cellwiring.queries.progress import log, progress

Plots = Annotated[File | None, Help("Draw the plots into this folder.")]
Format = Annotated[Image | None, Help("The format of the plots. By default png.")]
Seed = Annotated[int, Help("The seed for sampling negatives and shuffling ties.")]


def evaluate(
    runs: Annotated[list[str], Help("One or more stored reconstructions.")],
    *,
    pathway: Annotated[str | None, Help("Judge by this pathway, in place of each run's own.")] = None,
    seed: Seed = 0,
    window: Annotated[int, Help("How many paths PosFrac is averaged over.")] = 100,
    plots: Plots = None,
    plot_format: Format = None,
    name: Annotated[
        str | None, Help("The name to store it under. Without one, it replaces the last for these runs.")
    ] = None,
    replace: Replace = False,
) -> EvaluationRun:
    """Judge reconstructions by their pathways' known edges, compare them, and store the figures."""
    from cellwiring.api.workflows import judging
    from cellwiring.queries.runs.evaluation import store_evaluation

    runs = list(dict.fromkeys([runs] if isinstance(runs, str) else runs))
    if not runs:
        raise InputError("Name at least one run to evaluate.")
    check_count("--window", window, 1, MAX_PATHS)
    folder = _checked(seed, plots, plot_format)
    graph = queries.open_graph()
    entries = [queries.find(graph, "run", run) for run in runs]
    overwrite = replace
    if name is None:
        name = _default_name(runs)
        old = queries.check_name(graph, "run", name, replace=True)
        replace |= old is not None and old.properties["job"] == "evaluation"
    elif name in runs:
        raise InputError(f"The evaluation cannot take the name of {name!r}, which it judges. Choose another.")
    queries.check_name(graph, "run", name, replace=replace)

    assessor = judging.Assessor(graph, seed, window)
    with progress("Evaluating"):
        found = judging.matched([assessor.assess(entry, pathway) for entry in entries], assessor.notices)
        found += judging.aggregates(found, assessor.notices)
        tests = judging.comparisons(found)
    properties = run_properties("evaluation", "evaluate", assessor.notices)
    properties |= {"runs": runs, "pathway": pathway, "seed": seed, "window": window}

    def content(draft: "queries.Draft") -> None:
        store_evaluation(draft, [part.row() for part in found], tests)

    entry = queries.store(
        graph, "run", name, properties, content, replace=replace, used=assessor.used.values()
    )
    result = EvaluationRun(graph, entry)
    if folder is not None:
        _draw(result, folder, plot_format or "png", overwrite=overwrite)
    return announced(result)


def compare(
    *,
    interactome: InteractomeName,
    pathways: Annotated[Names | None, Help("Loaded pathways. By default, all that have known edges.")] = None,
    name: NewName,
    methods: Annotated[Names | None, Help("The methods to compare. By default, all four.")] = None,
    k: Annotated[int, Help("How many paths each finds.", "-k")] = 20_000,
    localization: Annotated[
        str | None, Help("Loaded localization scores, if there are several sets.")
    ] = None,
    comppi: Annotated[str | None, Help("Loaded ComPPI interactions for locpl, if there are several.")] = None,
    computed_filter: Annotated[bool, Help("Compute locpl's filter from the localization scores.")] = False,
    seed: Seed = 0,
    plots: Plots = None,
    plot_format: Format = None,
    replace: Replace = False,
) -> EvaluationRun:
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
    if not chosen or set(chosen).difference(judged):
        lacking = listing(sorted(set(chosen).difference(judged))) or "a pathway"
        raise InputError(f"There are no known edges to judge by. Load {lacking} with --edges.")
    compared: list[Method] = list(get_args(Method)) if methods is None else names(methods)  # type: ignore[assignment]
    for method in compared:
        check_search(k, method)
    if (comppi is not None or computed_filter) and "locpl" not in compared:
        raise InputError("--comppi and --computed-filter are for locpl. Add it to --methods.")
    _checked(seed, plots, plot_format)
    plan = {f"{name}-{pathway}-{method}": (pathway, method) for pathway in chosen for method in compared}
    for planned in (name, *plan):
        queries.check_name(graph, "run", planned, replace=replace)
    for number, (run, (pathway, method)) in enumerate(plan.items(), 1):
        log.info("Reconstructing %s (%d of %d)", run, number, len(plan))
        reconstruct(
            interactome=interactome,
            pathway=pathway,
            localization=localization,
            method=method,
            comppi=comppi if method == "locpl" else None,
            computed_filter=computed_filter and method == "locpl",
            k=k,
            name=run,
            replace=replace,
        )
    return evaluate(list(plan), seed=seed, plots=plots, plot_format=plot_format, name=name, replace=replace)


def _checked(seed: int, plots: File | None, plot_format: Image | None) -> Path | None:
    """Check the options that both workflows take, and return the folder for the plots."""
    check_count("--seed", seed, 0, 2**63 - 1)
    if plot_format is not None:
        check_choice("--plot-format", plot_format, Image)
        if plots is None:
            raise InputError("--plot-format has no effect without --plots. Name a folder for them.")
    return None if plots is None else writable_folder(plots)


def _draw(result: EvaluationRun, folder: Path, format: Image, *, overwrite: bool) -> None:
    with progress("Drawing"):
        files = {
            folder / f"{plot}.{format}": figure_document(result, plot, format=format).content
            for plot in figure_names(result)
        }
    if overwrite:
        write_whole(files)
    else:
        for path, content in files.items():
            write_beside(path, content)


def _default_name(runs: list[str]) -> str:
    """One that other runs do not share, even where theirs is too long to spell out."""
    from hashlib import sha256

    name = f"evaluation of {', '.join(runs)}"
    return name if len(name) <= 100 else f"{name[:87]}... {sha256(name.encode()).hexdigest()[:8]}"
