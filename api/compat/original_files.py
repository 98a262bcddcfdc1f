"""The files that PathLinker and LocPL write, each as its name after the prefix and its text.

docs/switching.md lists their columns. A sum that lies halfway between two printed values may differ from the
originals' in its last digit.
"""

from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Offsets
from cellwiring.engine.reconstruction.kernels.path_arrays import TIE
from cellwiring.engine.reconstruction.path_options import WeightOptions
from cellwiring.engine.reconstruction.paths.edge_costs import Weighing
from cellwiring.engine.reconstruction.paths.ranked import WEIGHT_FLOOR, RankedPaths


def pathlinker_files(result: RankedPaths, k: int, *, with_paths: bool) -> dict[str, str]:
    edges, files = result.ranked_edges(), _pagerank_files(result)
    columns = *_ends(result, edges.items), edges.rank.tolist(), result.score[edges.rank - 1].tolist()
    files[f"k-{k}-ranked-edges.txt"] = _text(
        "#tail\thead\tKSP index\tpath cost", "%s\t%s\t%d\t%.5e", *columns
    )
    if with_paths:
        rows = count(1), result.score.tolist(), _spelled(result, "|").to_pylist()
        files[f"k-{k}-paths.txt"] = _text("#KSP\tpath_length\tpath", "%d\t%.5e\t%s", *rows)
    return files


def locpl_files(result: RankedPaths, rules: WeightOptions) -> dict[str, str]:
    assert result.signaling is not None
    paths, edges = _spelled(result, "|").to_pylist(), result.ranked_edges()
    old, signaling = _ranks_before_untying(result, rules), result.signaling.score.tolist()
    columns = count(1), old.tolist(), result.score.tolist(), paths, signaling
    return _pagerank_files(result) | {
        "_untied-paths.txt": _text(
            "#New_k\tOld_k\tPath_Length\tPath\tSignaling_Score", "%d\t%d\t%f\t%s\t%f", *columns
        ),
        "_untied-ranked-edges.txt": _text(
            "#Tail\tHead\tk", "%s\t%s\t%d", *_ends(result, edges.items), edges.rank.tolist()
        ),
    }


def _ranks_before_untying(result: RankedPaths, rules: WeightOptions) -> Offsets:
    """Each path's rank in the order of `pathlinker`, after the direct edges that score at least as well."""
    assert result.tolls is not None
    weights = result.network.weight if result.pagerank is None else result.pagerank.flux
    steps, starts = result.paths, result.paths.offsets[:-1]
    free = Weighing(weights / rules.edge_penalty, rules.additive, None).costs <= TIE
    ones = np.add.reduceat(free[steps.edges] & (steps.edges >= 0), starts, dtype=np.int64)
    tolls = np.add.reduceat(result.tolls[steps.nodes], starts)
    keys = pa.table({"tie": result.tie_rank, "ones": ones, "tolls": tolls, "ids": _spelled(result, "\0")})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    direct = weights[result.direct] / rules.edge_penalty
    if rules.additive:
        ahead = np.searchsorted(np.sort(direct), result.score * (1 + TIE), side="right")
    else:
        ahead = np.searchsorted(np.sort(-direct.clip(WEIGHT_FLOOR)), -result.score * (1 - TIE), side="right")
    return np.argsort(order) + 1 + ahead


def _pagerank_files(result: RankedPaths) -> dict[str, str]:
    if (walk := result.pagerank) is None:
        return {}
    nodes, edges = (np.argsort(-values, kind="stable") for values in (walk.visits, walk.flux))
    return {
        "-node-pagerank.txt": _text(
            "#nodeID\tfinal", "%s\t%r", result.network.proteins[nodes], walk.visits[nodes].tolist()
        ),
        "-edge-fluxes.txt": _text(
            "#tail\thead\tedge_flux", "%s\t%s\t%.5e", *_ends(result, edges), walk.flux[edges].tolist()
        ),
    }


def _spelled(result: RankedPaths, separator: str) -> Any:
    """Each path's ids, joined in Arrow: a Python list for each would burden the garbage collector."""
    ids = pa.array(result.network.proteins, pa.large_string()).take(result.paths.nodes)
    paths = pa.LargeListArray.from_arrays(result.paths.offsets, ids)
    return pc.binary_join(paths, pa.scalar(separator, pa.large_string()))


def _ends(result: RankedPaths, edges: Offsets) -> tuple[list[str], list[str]]:
    network = result.network
    return network.proteins[network.tail[edges]].tolist(), network.proteins[network.head[edges]].tolist()


def _text(header: str, row: str, *columns: Iterable[Any]) -> str:
    return "\n".join([header, *(row % cells for cells in zip(*columns, strict=False)), ""])
