"""The first k paths among those of at most so many edges.

The network is unrolled into layers, so that node `protein x layers + l` is the protein after l edges. Every
path there is short enough. The search bars all copies of a prefix's proteins, and the best way on from a
prefix never repeats a protein, as cutting the cycle out would make it both cheaper and shorter.
"""

from collections.abc import Callable

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.kernels.arcs import Routes
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths
from cellwiring.engine.reconstruction.kernels.signaling import Cell
from cellwiring.engine.reconstruction.paths.ranked import Beyond, Listing
from cellwiring.engine.reconstruction.paths.search import PathSearch, lay_out


def first_within(
    hops: int,
    network: Interactome,
    usable: Flags,
    ends: tuple[Flags, Flags],
    cell: Cell | None,
    costs: Floats,
    tolls: Offsets,
    k: int,
    beyond: Beyond,
    on_progress: Callable[[int], None] | None,
) -> Listing:
    """As `PathSearch.first`, for paths of at most `hops` edges."""
    (sources, targets), layers = ends, hops + 1
    numbers = np.flatnonzero(usable).astype(np.int32)
    tail, head = network.tail[numbers], network.head[numbers]
    to_go = np.where(targets, 0, layers)
    for distance in range(1, hops):
        to_go[tail[(to_go[head] < distance) & (to_go[tail] > distance)]] = distance
    after, here, levels = to_go[head], sources, []
    for layer in range(hops):
        levels.append(numbers[here[tail] & (layer + after < hops)])
        here = np.bincount(network.head[levels[-1]], minlength=len(here)) > 0

    edges = np.concatenate(levels)
    level = np.repeat(np.arange(hops, dtype=np.int32), [len(chosen) for chosen in levels])
    order = np.argsort(network.tail[edges] * layers + level, kind="stable")
    edges, level = edges[order], level[order]
    every = np.ones(len(edges), np.bool_)
    unrolled = Interactome(
        np.repeat(network.proteins, layers),
        network.tail[edges] * layers + level,
        network.head[edges] * layers + level + 1,
        network.weight[edges],
        every,
    )
    starts = np.outer(sources, np.arange(layers) == 0).ravel()
    if cell is not None:
        cell = cell._replace(costs=np.vstack([np.repeat(cell.costs[:-2], layers, axis=0), cell.costs[-2:]]))
    paid = np.append(np.repeat(tolls, layers), [0, 0])
    routes = Routes(lay_out(unrolled, costs[edges]), every, starts, np.repeat(targets, layers), paid)
    found, whole = PathSearch(routes, cell, layers).first(k, beyond, on_progress)
    paths = Paths(found.offsets, found.nodes // layers, np.append(edges, np.int32(-1))[found.edges])
    return Listing(paths, whole)
