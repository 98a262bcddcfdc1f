"""Ranking the paths from receptors to transcriptional regulators."""

from typing import Annotated, Unpack

from cellwiring import engine, queries
from cellwiring.api.options import Help, InteractomeName, NewName, Replace, Scope
from cellwiring.api.reconstruction_run import ReconstructionRun
from cellwiring.api.results import announced, run_properties
from cellwiring.api.selection import Selection, select
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.paths.choices import Method, check_search
from cellwiring.queries.reporting import progress


def reconstruct(
    *,
    interactome: InteractomeName,
    name: NewName,
    k: Annotated[int, Help("How many paths to find.", "-k")] = 100,
    method: Annotated[Method, Help("locpl filters edges and orders ties by localization.")] = "locpl",
    comppi: Annotated[
        str | None, Help("Loaded ComPPI interactions for locpl's filter. Not needed while there is one set.")
    ] = None,
    computed_filter: Annotated[
        bool,
        Help("Compute locpl's filter from the localization scores, though ComPPI interactions are loaded."),
    ] = False,
    replace: Replace = False,
    **scope: Unpack[Scope],
) -> ReconstructionRun:
    """Rank the k best paths from receptors to regulators, and store them."""
    check_search(k, method)
    if comppi is not None and (computed_filter or method != "locpl"):
        raise InputError("--comppi is for the locpl method, and cannot go with --computed-filter.")
    chosen = select(interactome, scope)
    graph = chosen.graph
    queries.check_name(graph, "run", name, replace=replace)
    receptors, regulators, absent = _present_ends(chosen)

    with progress("Extracting"):
        localization = filtering = None
        if method == "locpl" or scope.get("localization") is not None:
            scores = chosen.localization(scope.get("localization"), "pass --method pathlinker")
            localization = queries.extract_localization(graph, scores)
        if method == "locpl":
            filtering = None if computed_filter else _comppi_interactions(chosen, comppi)
            chosen.parameters["comppi_filter"] = "computed" if filtering is None else "loaded"
        network = chosen.extract()
    with progress("Ranking paths (the first run compiles the search)", k) as show:
        result = engine.reconstruct(
            network,
            receptors,
            regulators,
            k=k,
            method=method,
            localization=localization,
            comppi=filtering,
            on_progress=show,
        )
    properties = run_properties("reconstruction", method, [*chosen.notices, *result.notices])
    properties |= {"k": k, "skipped": sorted([*absent, *result.skipped]), **chosen.parameters}
    with queries.new_entry(graph, "run", name, properties, replace=replace, used=chosen.used) as draft:
        queries.store_reconstruction(draft, result)
    return announced(ReconstructionRun(graph, queries.Entry(draft.properties)))


def _present_ends(chosen: Selection) -> tuple[list[str], list[str], list[str]]:
    """The receptors and the regulators that the interactome has, and those of either that it lacks."""
    if chosen.ends is None:
        raise InputError("Name a --pathway, or give --receptors and --regulators.")
    receptors, regulators = chosen.ends
    known = queries.members(chosen.graph, chosen.interactome, receptors + regulators)
    for role, ids in (("receptors", receptors), ("regulators", regulators)):
        absent = [protein for protein in ids if protein not in known]
        if absent == ids:
            raise NoRouteError(
                f"There is no route: the interactome {chosen.interactome.name!r} has none of the {role} "
                f"({listing(ids, 5)}). Check that both use the same kind of id."
            )
        if absent:
            chosen.notices.append(f"Skipped {role} that the interactome lacks: {listing(absent, 50)}.")
    lacking = sorted({*receptors, *regulators}.difference(known))
    return [p for p in receptors if p in known], [p for p in regulators if p in known], lacking


def _comppi_interactions(chosen: Selection, name: str | None) -> "engine.Interactome | None":
    dataset = queries.find_or_only(chosen.graph, "comppi", name)
    return queries.extract_subgraph(chosen.graph, chosen.use(dataset), queries.Cut()) if dataset else None
