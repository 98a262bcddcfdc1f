"""The paths of `guided`: for each edge in rank order, the likeliest receptor-to-regulator route through it.

That route follows a tree of best paths from the receptors to the edge, and one from the edge to the
regulators. An edge adds no path if its route repeats a protein, or was already given for a better edge.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths
from cellwiring.engine.reconstruction.kernels.route_trees import Trees, choose, spell
from cellwiring.engine.reconstruction.walks import adjacency

EVEN_ODDS = 300
"""The rank of the edge whose odds are taken to be even."""
STEP_COST = 0.01


def best_first(odds: Floats, count: int) -> Offsets:
    """The positions of the highest values, at least `count` if there are so many. Ties keep their order."""
    if count >= len(odds):
        return np.argsort(-odds, kind="stable")
    best = np.flatnonzero(odds >= np.partition(odds, -count)[-count])
    return best[np.argsort(-odds[best], kind="stable")]


def explain(
    network: Interactome, usable: Flags, ends: tuple[Flags, Flags], odds: Floats, max_hops: int | None
) -> Callable[[int], tuple[Paths, Offsets]]:
    """A function that gives the first k paths, and the edge that each explains. `odds` are logarithms."""
    even = np.partition(odds, -min(EVEN_ODDS, len(odds)))[-min(EVEN_ODDS, len(odds))]
    costs = np.log1p(np.exp(np.minimum(even - odds, 50.0))) + STEP_COST
    costs[~usable] = np.inf
    matrix, size = adjacency(network, costs), len(network.proteins)
    (near, previous, _), (far, following, _) = (
        dijkstra(graph, indices=np.flatnonzero(roots), min_only=True, return_predecessors=True)
        for graph, roots in zip((matrix, matrix.T.tocsr()), ends, strict=True)
    )
    keys, proteins = network.tail.astype(np.int64) * size + network.head, np.arange(size)
    before, after = (
        np.where(other < 0, -1, np.searchsorted(keys, key)).astype(np.int32)
        for other, key in (
            (previous, previous.astype(np.int64) * size + proteins),
            (following, proteins * size + following),
        )
    )
    trees = Trees(network.tail, network.head, before, after)
    routed = np.repeat(near < np.inf, network.out_degrees) & (far < np.inf).take(network.head)
    candidates = np.flatnonzero(usable & routed)

    def first(k: int) -> tuple[Paths, Offsets]:
        tried, chosen, lengths = k, np.empty(k, np.int64), np.empty(k, np.int64)
        while True:
            tried *= 2
            ranked = candidates[best_first(odds[candidates], tried)]
            scratch = np.empty(2 * size + 1, np.int32), np.full(size, -1), np.zeros(len(odds), np.bool_)
            count = choose(trees, ranked, max_hops or size, scratch, chosen, lengths)
            if count == k or len(ranked) == len(candidates):
                break
        offsets = np.append(0, np.cumsum(lengths[:count]))
        paths = Paths(offsets, np.empty(offsets[-1], np.int32), np.full(offsets[-1], -1, np.int32))
        spell(trees, chosen[:count], paths)
        return paths, chosen[:count]

    return first
