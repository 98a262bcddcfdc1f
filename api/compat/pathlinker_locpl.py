"""`pathlinker` and `locpl`, with the flags of the original tools."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cellwiring import engine, loader
from cellwiring.api.results.saving import holds, writable_folder, write_beside, write_whole
from cellwiring.engine.errors import CellwiringError, InputError, NoRouteError, listing
from cellwiring.engine.options import (
    Declared,
    File,
    Option,
    built,
    checked,
    declared,
)
from cellwiring.engine.reconstruction.path_options import MAX_PATHS, OF_PAGERANK, PathOptions, WeightOptions
from cellwiring.queries.progress import log, progress

Network = Annotated[File, Option("Directed edges: tail, head and weight.", positional=True)]
NodeTypes = Annotated[
    File, Option("Nodes, each with its type: source or receptor; target, tr or tf.", positional=True)
]
K = Annotated[int, Option("How many paths to find.", 1, MAX_PATHS, flags="-k --k-param")]
Prefix = Annotated[
    str | None, Option("How the files' names start. By default out; for locpl, out_.", flags="-o --output")
]
MaxWeight = Annotated[float | None, Option("Cap weights at this value. No edge is dropped.", above=0)]


_FLAGS = {
    "additive": "--no-log-transform",
    "inner_receptors": "--allow-mult-sources",
    "inner_regulators": "--allow-mult-targets",
    "include_ties": "--include-tied-paths",
    "largest_component": "--largest-connected-component",
    "pagerank": "--PageRank",
    "restart": "-q --q-param",
    "epsilon": "-e --epsilon",
    "max_iterations": "--max-iters",
}
_NEEDS_THE_GRAPH = re.compile(r"(?<=\.) [A-Z][^.]*`(?:cellwiring )?load [a-z]+[^.]*\.")
"""A sentence that advises one of the `load` commands."""


def _flags() -> Iterator[Declared]:
    """Our options, as the original tools spell them."""
    for own in (*declared(WeightOptions), *declared(PathOptions)[1:]):
        about = own.option.help
        yield replace(own, option=replace(own.option, help=about, flags=_FLAGS.get(own.name)))


def _reworded(message: str) -> str:
    """In the terms of commands that have no database."""
    message = message.replace("`costs`", "`additive`").replace(
        "`method` pathlinker", "`cellwiring pathlinker`"
    )
    return _NEEDS_THE_GRAPH.sub("", message)


@contextmanager
def _reworded_errors() -> Iterator[None]:
    try:
        yield
    except CellwiringError as error:
        error.args = (_reworded(str(error)),)
        raise


@_reworded_errors()
@checked
def pathlinker(
    network: Network,
    node_types: NodeTypes,
    *,
    k: K = 100,
    prefix: Prefix = None,
    write_paths: Annotated[bool, Option("Write the paths, beside the ranked edges.")] = False,
    max_weight: MaxWeight = None,
    **flags: Annotated[Any, _flags],
) -> dict[str, Any]:
    """Stand in for PathLinker's run.py, with no database."""
    from cellwiring.api.compat.original_files import pathlinker_files

    start = _start(prefix, "out")
    result = _search(network, node_types, _method(engine.PathLinker, k, flags), max_weight)
    return _written(
        result, start, pathlinker_files(result, k, with_paths=write_paths), named=prefix is not None
    )


@_reworded_errors()
@checked
def locpl(
    network: Network,
    node_types: NodeTypes,
    com_ppi: Annotated[
        File, Option("ComPPI's interactions; or - to compute the filter from the scores.", positional=True)
    ],
    node_loc_scores: Annotated[File, Option("Each protein's score in each compartment.", positional=True)],
    *,
    k: K = 100,
    prefix: Prefix = None,
    write_paths: Annotated[bool, Option("Also write the paths and edges in PathLinker's formats.")] = False,
    max_weight: MaxWeight = None,
    **flags: Annotated[Any, _flags],
) -> dict[str, Any]:
    """Stand in for LocPL's Loc_PL_run.py, with no database."""
    from cellwiring.api.compat.original_files import locpl_files, pathlinker_files

    start, method = _start(prefix, "out_"), _method(engine.LocPL, k, flags)
    data = {"localization": _noted(loader.read_localization(Path(node_loc_scores).expanduser()))}
    if str(com_ppi) != "-":
        data["comppi"] = _noted(loader.read_comppi_interactions(Path(com_ppi).expanduser()))
    result = _search(network, node_types, method, max_weight, **data)
    files = locpl_files(result, method) | (
        pathlinker_files(result, k, with_paths=True) if write_paths else {}
    )
    return _written(result, start, files, named=prefix is not None)


def _start(prefix: str | None, default: str) -> str:
    start = default if prefix is None else prefix
    writable_folder(Path(f"{start}k").parent)
    return start


def _method(kind: type[Any], k: int, flags: dict[str, Any]) -> Any:
    """The originals take the walk's settings without --PageRank, so here that earns only a notice."""
    idle = [] if flags.get("pagerank") else [flags.pop(name, None) for name in OF_PAGERANK]
    if any(value is not None for value in idle):
        log.warning("Without --PageRank, -q, -e and --max-iters have no effect.")
    return built(kind, flags, k=k)


def _search(
    network: File, node_types: File, method: Any, max_weight: float | None, **data: Any
) -> "engine.RankedPaths":
    unbounded = method.additive or method.pagerank
    Declared("max_weight", float, Option("", 1e-9, 1e300 if unbounded else 1), None).check(max_weight)
    with progress("Reading"):
        nodes = loader.read_pathway(Path(node_types).expanduser())
        if not nodes.content.receptors and not nodes.content.regulators:
            raise InputError(f"No node of {node_types} has a type. Write source or target after each end.")
        ends = _noted(nodes)
        edges = _noted(
            loader.read_pathlinker_network(Path(network).expanduser(), costs=unbounded, max_weight=max_weight)
        )
    edges = replace(edges, costs=False)  # the flags alone say what the weights are, as in the originals
    for role, ids in (("sources", ends.receptors), ("targets", ends.regulators)):
        if ids and not edges.flags(ids).any():
            raise NoRouteError(
                f"The network ({listing(edges.proteins, 2)}) has none of the {role} "
                f"({listing(sorted(ids), 5)}). Check that both files use the same kind of id."
            )
    inputs = method.Inputs(interactome=edges, ends=engine.Ends(ends.receptors, ends.regulators), **data)
    with progress("Ranking paths", method.k) as show:
        result: engine.RankedPaths = method.rank(inputs, show)
    for notice in result.notices:
        log.warning("%s", _reworded(notice))
    return result


def _noted(reading: "loader.Reading[Any]") -> Any:
    for notice in reading.notices:
        log.warning("%s", _reworded(notice))
    return reading.content


def _written(
    result: "engine.RankedPaths", start: str, texts: dict[str, str], *, named: bool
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
