"""`pathlinker` and `locpl`, with the flags of the original tools."""

from pathlib import Path
from typing import Annotated, Any, TypedDict, Unpack

from cellwiring import engine, loader
from cellwiring.api import path_options as option
from cellwiring.api.compat.messages import reworded, reworded_errors
from cellwiring.api.options import File, Help, check_range
from cellwiring.api.results.saving import holds, writable_folder, write_beside, write_whole
from cellwiring.engine.errors import NoRouteError, listing, suggestion
from cellwiring.engine.reconstruction.path_options import Method, Rules, check_search
from cellwiring.queries.progress import log, progress

Network = Annotated[File, Help("Directed edges: tail, head and weight.")]
NodeTypes = Annotated[File, Help("Nodes, each with its type: source or receptor; target, tr or tf.")]
K = Annotated[int, Help("How many paths to find.", "-k --k-param")]
Prefix = Annotated[
    str | None, Help("How the files' names start. By default out; for locpl, out_.", "-o --output")
]
MaxWeight = Annotated[float | None, Help("Cap weights at this value. No edge is dropped.")]


class Flags(TypedDict, total=False):
    """The `Rules`, as the original tools spell them."""

    additive: Annotated[bool, Help(option.ADDITIVE, "--no-log-transform")]
    edge_penalty: Annotated[float | None, Help(option.EDGE_PENALTY)]
    inner_receptors: Annotated[bool, Help(option.INNER_RECEPTORS, "--allow-mult-sources")]
    inner_regulators: Annotated[bool, Help(option.INNER_REGULATORS, "--allow-mult-targets")]
    include_ties: Annotated[bool, Help(option.INCLUDE_TIES, "--include-tied-paths")]
    largest_component: Annotated[bool, Help(option.LARGEST_COMPONENT, "--largest-connected-component")]
    pagerank: Annotated[bool, Help(option.PAGERANK, "--PageRank")]
    restart: Annotated[float | None, Help(f"{option.RESTART} By default {Rules.restart}.", "-q --q-param")]
    epsilon: Annotated[float | None, Help(f"{option.EPSILON} By default {Rules.epsilon}.", "-e --epsilon")]
    max_iterations: Annotated[
        int | None, Help(f"{option.MAX_ITERATIONS} By default {Rules.max_iterations}.", "--max-iters")
    ]
    max_hops: option.MaxHops


@reworded_errors()
def pathlinker(
    network: Network,
    node_types: NodeTypes,
    *,
    k: K = 100,
    prefix: Prefix = None,
    write_paths: Annotated[bool, Help("Write the paths, beside the ranked edges.")] = False,
    max_weight: MaxWeight = None,
    **flags: Unpack[Flags],
) -> dict[str, Any]:
    """Stand in for PathLinker's run.py, with no database."""
    from cellwiring.api.compat.original_files import pathlinker_files

    start = _start(prefix, "out")
    result = _search(network, node_types, "pathlinker", k, max_weight, _rules(flags))
    return _written(
        result, start, pathlinker_files(result, k, with_paths=write_paths), named=prefix is not None
    )


@reworded_errors()
def locpl(
    network: Network,
    node_types: NodeTypes,
    com_ppi: Annotated[File, Help("ComPPI's interactions; or - to compute the filter from the scores.")],
    node_loc_scores: Annotated[File, Help("Each protein's score in each compartment.")],
    *,
    k: K = 100,
    prefix: Prefix = None,
    write_paths: Annotated[bool, Help("Also write the paths and edges in PathLinker's formats.")] = False,
    max_weight: MaxWeight = None,
    **flags: Unpack[Flags],
) -> dict[str, Any]:
    """Stand in for LocPL's Loc_PL_run.py, with no database."""
    from cellwiring.api.compat.original_files import locpl_files, pathlinker_files

    start, rules = _start(prefix, "out_"), _rules(flags)
    data = {"localization": _noted(loader.read_localization(Path(node_loc_scores).expanduser()))}
    if str(com_ppi) != "-":
        data["comppi"] = _noted(loader.read_comppi_interactions(Path(com_ppi).expanduser()))
    result = _search(network, node_types, "locpl", k, max_weight, rules, **data)
    files = locpl_files(result, rules) | (pathlinker_files(result, k, with_paths=True) if write_paths else {})
    return _written(result, start, files, named=prefix is not None)


def _start(prefix: str | None, default: str) -> str:
    start = default if prefix is None else prefix
    writable_folder(Path(f"{start}k").parent)
    return start


def _rules(flags: Flags) -> Rules:
    """The originals take the walk's settings without --PageRank, so here that earns only a notice."""
    given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    if unknown := sorted(set(given) - Flags.__optional_keys__):
        raise TypeError(
            f"There is no option {unknown[0]!r}.{suggestion(unknown[0], Flags.__optional_keys__)}"
        )
    if idle := set(given).difference(Rules(**given).bearing_on("pathlinker")):
        log.warning("Without --PageRank, -q, -e and --max-iters have no effect.")
    return Rules(**{name: value for name, value in given.items() if name not in idle})


def _search(
    network: File,
    node_types: File,
    method: Method,
    k: int,
    max_weight: float | None,
    rules: Rules,
    **data: Any,
) -> "engine.Reconstruction":
    from cellwiring.loader.formats.pathlinker import read_pathlinker_network

    check_search(k, method, rules)
    unbounded = rules.additive or rules.pagerank
    check_range("--max-weight", max_weight, 1e-9, 1e300 if unbounded else 1)
    with progress("Reading"):
        ends = _noted(loader.read_pathway(Path(node_types).expanduser()))
        edges = _noted(
            read_pathlinker_network(Path(network).expanduser(), costs=unbounded, max_weight=max_weight)
        )
    for role, ids in (("sources", ends.receptors), ("targets", ends.regulators)):
        if ids and not edges.flags(ids).any():
            raise NoRouteError(
                f"The network ({listing(edges.proteins, 2)}) has none of the {role} "
                f"({listing(sorted(ids), 5)}). Check that both files use the same kind of id."
            )
    with progress("Ranking paths", k) as show:
        result = engine.reconstruct(
            edges, ends.receptors, ends.regulators, k=k, method=method, rules=rules, on_progress=show, **data
        )
    for notice in result.notices:
        log.warning("%s", reworded(notice))
    return result


def _noted(reading: "loader.Reading[Any]") -> Any:
    for notice in reading.notices:
        log.warning("%s", reworded(notice))
    return reading.content


def _written(
    result: "engine.Reconstruction", start: str, texts: dict[str, str], *, named: bool
) -> dict[str, Any]:
    """Scripts count on the originals' names, so if the user chose none, an old file is kept under another."""
    files = {Path(f"{start}{ending}").expanduser(): text.encode() for ending, text in texts.items()}
    for path, content in files.items():
        if not named and path.is_file() and not holds(path, content):
            kept = write_beside(path.with_stem(f"{path.stem}-old"), path.read_bytes())
            log.warning("The earlier %s is kept as %s.", path, kept)
    write_whole(files)
    summary = {"paths": len(result.score), "edges": len(result.ranked_edges().items)}
    if len(result.direct):
        ids, network = result.network.proteins, result.network
        direct = zip(ids[network.tail[result.direct]], ids[network.head[result.direct]], strict=True)
        return summary | {"direct_edges": list(map(list, direct)), "files": list(map(str, files))}
    return summary | {"files": list(map(str, files))}
