"""Ranking the paths from receptors to transcriptional regulators."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

from cellwiring import engine, queries
from cellwiring.api import path_options as option
from cellwiring.api.gene_lists import choose_from_genes
from cellwiring.api.options import File, Help, InteractomeName, Names, NewName, Replace, Scope
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.stored import announced, run_properties
from cellwiring.api.workflows.batch.delegation import computed
from cellwiring.api.workflows.selection import Selection, select
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.reconstruction.path_options import FlowName, Method, Rules, check_search
from cellwiring.queries.progress import progress


def reconstruct(
    *,
    interactome: InteractomeName,
    name: NewName,
    k: Annotated[int, Help("How many paths to find.", "-k")] = 100,
    method: Annotated[
        Method | None,
        Help("How to rank. By default locpl, or pathlinker to connect a plain list of genes."),
    ] = None,
    comppi: Annotated[
        str | None, Help("Loaded ComPPI interactions for locpl's filter. Not needed while there is one set.")
    ] = None,
    computed_filter: Annotated[
        bool,
        Help("Compute locpl's filter from the localization scores, though ComPPI interactions are loaded."),
    ] = False,
    flow: Annotated[
        FlowName | None, Help("The signal's way through the cell. By default, the first.")
    ] = None,
    flow_file: Annotated[File | None, Help("A flow of your own, in TOML.")] = None,
    genes: Annotated[Names | None, Help("Connect these genes to each other, in place of a pathway.")] = None,
    genes_file: Annotated[File | None, Help("Likewise, the genes in this file.")] = None,
    receptor_list: Annotated[File | None, Help("Known receptors: start at the genes among them.")] = None,
    regulator_list: Annotated[File | None, Help("Known regulators: end at the genes among them.")] = None,
    max_hops: option.MaxHops = None,
    edge_penalty: Annotated[float, Help(option.EDGE_PENALTY)] = Rules.edge_penalty,
    additive: Annotated[bool, Help(option.ADDITIVE)] = False,
    inner_receptors: Annotated[
        bool | None,
        Help(
            f"{option.INNER_RECEPTORS} Only guided does by default.", "--inner-receptors/--no-inner-receptors"
        ),
    ] = None,
    inner_regulators: Annotated[
        bool | None, Help(f"{option.INNER_REGULATORS} Likewise.", "--inner-regulators/--no-inner-regulators")
    ] = None,
    include_ties: Annotated[bool, Help(option.INCLUDE_TIES)] = False,
    largest_component: Annotated[bool, Help(option.LARGEST_COMPONENT)] = False,
    pagerank: Annotated[bool, Help(option.PAGERANK)] = False,
    restart: Annotated[float, Help(option.RESTART)] = Rules.restart,
    epsilon: Annotated[float, Help(option.EPSILON)] = Rules.epsilon,
    max_iterations: Annotated[int, Help(option.MAX_ITERATIONS)] = Rules.max_iterations,
    success_probability: Annotated[
        float, Help("color-coding: the least chance that a spur search finds its best path.")
    ] = Rules.success_probability,
    seed: Annotated[int, Help("color-coding: the seed of the colourings.")] = Rules.seed,
    top_edges: Annotated[
        int, Help("guided: how many edges to rank, besides those of the paths.")
    ] = Rules.top_edges,
    replace: Replace = False,
    **scope: Unpack[Scope],
) -> ReconstructionRun:
    """Rank the k best paths from receptors to regulators, and store them."""
    connecting = (genes is not None or genes_file is not None) and receptor_list is regulator_list is None
    method = method or ("pathlinker" if connecting else "locpl")
    if connecting and False in (inner_receptors, inner_regulators):
        raise InputError("A path between genes both leaves and enters one, so genes may always be inner.")
    rules = Rules(
        edge_penalty=edge_penalty,
        additive=additive,
        inner_receptors=connecting or inner_receptors,
        inner_regulators=connecting or inner_regulators,
        include_ties=include_ties,
        largest_component=largest_component,
        max_hops=max_hops,
        pagerank=pagerank,
        restart=restart,
        epsilon=epsilon,
        max_iterations=max_iterations,
        success_probability=success_probability,
        seed=seed,
        top_edges=top_edges,
    )
    check_search(k, method, rules)
    if comppi is not None and (computed_filter or method != "locpl"):
        raise InputError("--comppi is for the locpl method, and cannot go with --computed-filter.")
    if scope.get("within_hops") is not None and (rules.inner_receptors or rules.inner_regulators):
        raise InputError(
            "--within-hops cuts the routes through inner receptors and regulators. Use --max-hops."
        )
    model = _flow(flow, flow_file)
    chosen = select(interactome, scope)
    graph = chosen.graph
    if chosen.interactome.properties.get("costs") and not additive:
        if method == "guided":
            raise InputError(f"The weights of {interactome!r} are costs, and guided needs probabilities.")
        rules = dataclasses.replace(rules, additive=True)
    queries.check_name(graph, "run", name, replace=replace)
    choose_from_genes(chosen, genes, genes_file, receptor_list, regulator_list)
    receptors, regulators, absent = _present_ends(chosen)

    with progress("Extracting"):
        network, filtering = chosen.extract(), None
        asked = any(given is not None for given in (flow, flow_file, scope.get("localization")))
        localization = _localization(chosen, network, method, scope.get("localization"), asked)
        if method == "locpl":
            filtering = None if computed_filter else _comppi_interactions(chosen, network, comppi)
            chosen.parameters["comppi_filter"] = "computed" if filtering is None else "loaded"
    with progress("Ranking paths", k) as show:
        result = computed(
            engine.reconstruct,
            network,
            receptors,
            regulators,
            k=k,
            method=method,
            localization=localization,
            comppi=filtering,
            flow=model,
            rules=rules,
            on_progress=show,
        )
    properties = run_properties("reconstruction", method, [*chosen.notices, *result.notices])
    properties |= {"k": k, "skipped": sorted([*absent, *result.skipped]), **chosen.parameters}
    properties |= rules.settled_for(method).bearing_on(method)
    content = partial(queries.store_reconstruction, result=result)
    entry = queries.store(graph, "run", name, properties, content, replace=replace, used=chosen.used)
    return announced(ReconstructionRun(graph, entry))


def _flow(name: FlowName | None, file: File | None) -> "engine.Flow":
    from cellwiring.engine.reconstruction.flow import FLOWS, MEMBRANE_TO_NUCLEUS
    from cellwiring.loader.formats.flow import read_flow

    if name is not None and file is not None:
        raise InputError("Give either --flow or --flow-file; not both.")
    if file is not None:
        return read_flow(Path(file).expanduser())
    if name is not None and name not in FLOWS:
        raise InputError(f"There is no flow {name!r}. Choose from {listing(FLOWS)}, or give --flow-file.")
    return MEMBRANE_TO_NUCLEUS if name is None else FLOWS[name]


def _localization(
    chosen: Selection, network: "engine.Interactome", method: Method, name: str | None, asked: bool
) -> "engine.Localization | None":
    """Unless asked to, pathlinker takes no scores, and guided only such as the network's proteins have."""
    if method == "pathlinker" and not asked:
        return None
    optional = method == "guided" and not asked
    if optional and not queries.find_or_only(chosen.graph, "localization", None):
        chosen.notices.append("No localization is loaded, so edges are ranked without it.")
        return None
    remedy = "leave out the flow" if method in ("pathlinker", "guided") else "pass --method pathlinker"
    dataset = chosen.find_localization(name, remedy)
    scores = queries.extract_localization(chosen.graph, dataset)
    scores = chosen.matcher(network).in_own_ids(dataset, scores)
    if optional and not scores.scores_of(network.proteins).any():
        chosen.notices.append("No protein has a localization score, so edges are ranked without any.")
        return None
    chosen.use(dataset)
    return scores


def _present_ends(chosen: Selection) -> tuple[list[str], list[str], list[str]]:
    """The receptors and the regulators that the interactome has, and those of either that it lacks."""
    if chosen.ends is None:
        raise InputError("Name a --pathway, or give --receptors and --regulators, or --genes.")
    (receptors, regulators), known = chosen.ends, chosen.present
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


def _comppi_interactions(
    chosen: Selection, network: "engine.Interactome", name: str | None
) -> "engine.Interactome | None":
    if not (dataset := queries.find_or_only(chosen.graph, "comppi", name)):
        return None
    edges = queries.extract_subgraph(chosen.graph, chosen.use(dataset), queries.Cut())
    return chosen.matcher(network).in_own_ids(dataset, edges)
