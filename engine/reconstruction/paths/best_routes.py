"""The paths of `guided`: for each edge in rank order, the likeliest receptor-to-regulator route through it.

That route follows a tree of best paths from the receptors to the edge, and one from the edge to the
regulators. An edge adds no path if its route repeats a protein, or was already given for a better edge.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.jit import kernel, step
from cellwiring.engine.reconstruction.paths.ranked import Paths
from cellwiring.engine.reconstruction.walks import adjacency

EVEN_ODDS = 300
"""The rank of the edge whose odds are taken to be even."""
STEP_COST = 0.01
MIN_HOPS = 2
"""As in LocPL, a direct edge is no path: it cannot follow the flow."""


class Trees(NamedTuple):
    tail: Indices
    head: Indices
    before: Indices
    """For each protein, the edge into it on its best path from a receptor; -1 at the roots."""
    after: Indices
    """Likewise, the edge out of it on its best path to a regulator."""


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
            count = _choose(trees, ranked, max_hops or size, scratch, chosen, lengths)
            if count == k or len(ranked) == len(candidates):
                break
        offsets = np.append(0, np.cumsum(lengths[:count]))
        paths = Paths(offsets, np.empty(offsets[-1], np.int32), np.full(offsets[-1], -1, np.int32))
        _spell(trees, chosen[:count], paths)
        return paths, chosen[:count]

    return first


@step
def _route(trees: Trees, edge: int, out: Indices) -> tuple[int, int]:
    """Write the edges of the route through `edge`. Return their number, and the position of that edge."""
    position, back = 0, trees.before[trees.tail[edge]]
    while back >= 0:
        position, back = position + 1, trees.before[trees.tail[back]]
    out[position], hops = edge, position + 1
    for place in range(position, 0, -1):
        out[place - 1] = trees.before[trees.tail[out[place]]]
    while trees.after[trees.head[out[hops - 1]]] >= 0:
        out[hops], hops = trees.after[trees.head[out[hops - 1]]], hops + 1
    return hops, position


@kernel
def _choose(
    trees: Trees,
    ranked: Offsets,
    max_hops: int,
    scratch: tuple[Indices, Offsets, Flags],
    chosen: Offsets,
    lengths: Offsets,
) -> int:
    """Fill `chosen` with the edges that add a path, and `lengths` with its proteins. Return their number."""
    (route, seen, given), count = scratch, 0
    for edge in ranked:
        if count == len(chosen):
            break
        if given[edge]:
            continue
        hops, position = _route(trees, edge, route)
        seen[trees.tail[route[0]]], fits = edge, MIN_HOPS <= hops <= max_hops
        for part in route[:hops]:
            fits &= seen[trees.head[part]] != edge
            seen[trees.head[part]] = edge
        # A neighbouring edge has the same route as long as the edges between them lie on its tree too.
        for place in range(position, 0, -1):
            if trees.after[trees.tail[route[place]]] != route[place]:
                break
            given[route[place - 1]] = True
        for place in range(position, hops - 1):
            if trees.before[trees.head[route[place]]] != route[place]:
                break
            given[route[place + 1]] = True
        if fits:
            chosen[count], lengths[count], count = edge, hops + 1, count + 1
    return count


@kernel
def _spell(trees: Trees, chosen: Offsets, paths: Paths) -> None:
    for index in range(len(chosen)):
        start = paths.offsets[index]
        hops, _ = _route(trees, chosen[index], paths.edges[start + 1 :])
        paths.nodes[start] = trees.tail[paths.edges[start + 1]]
        for place in range(start + 1, start + hops + 1):
            paths.nodes[place] = trees.head[paths.edges[place]]
