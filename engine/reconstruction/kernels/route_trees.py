"""Kernel: the route through an edge, along the trees of best paths from receptors and to regulators."""

from typing import NamedTuple

from cellwiring.engine.arrays import Flags, Indices, Offsets
from cellwiring.engine.jit import kernel, step
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths

MIN_HOPS = 2
"""As in LocPL, a direct edge is no path: it cannot follow the flow."""


class Trees(NamedTuple):
    tail: Indices
    head: Indices
    before: Indices
    """For each protein, the edge into it on its best path from a receptor; -1 at the roots."""
    after: Indices
    """Likewise, the edge out of it on its best path to a regulator."""


class Inward(NamedTuple):
    """Sets of compartments, as bits. A route may only pass to where its signal can still go."""

    places: Offsets
    """For each protein, where it may be."""
    onward: Offsets
    """For each set, all that it can reach."""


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
def choose(
    trees: Trees,
    inward: Inward,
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
        held = inward.places[trees.tail[route[0]]]
        for part in route[:hops]:
            held = inward.onward[held] & inward.places[trees.head[part]]
            fits &= held != 0 and seen[trees.head[part]] != edge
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
def spell(trees: Trees, chosen: Offsets, paths: Paths) -> None:
    for index in range(len(chosen)):
        start = paths.offsets[index]
        hops, _ = _route(trees, chosen[index], paths.edges[start + 1 :])
        paths.nodes[start] = trees.tail[paths.edges[start + 1]]
        for place in range(start + 1, start + hops + 1):
            paths.nodes[place] = trees.head[paths.edges[place]]
