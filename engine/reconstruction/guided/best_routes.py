"""The paths of `guided`: for each edge, the likeliest receptor-to-regulator route through it, best first.

That route follows a tree of best paths from the receptors to the edge, and one from the edge to the
regulators. An edge adds no path if its route repeats a protein, goes back against the flow, or was already
given. An interaction is explained only in the direction in which its route is likelier.

A route's score is the product of its edges' chances, taking the odds of the 300th best edge as even, and of
exp(-0.01) for each step. A step outwards, as to a ligand, multiplies it by exp(-5 x). Here x, from 0 to 1, is
how far the protein's score at the flow's start exceeds its best further in, plus how far its partners' mean
score there exceeds theirs in mid-flow.
"""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.flow import Flow
from cellwiring.engine.reconstruction.guided.protein_features import relative_to_rank
from cellwiring.engine.reconstruction.kernels.path_arrays import TIE, Paths
from cellwiring.engine.reconstruction.kernels.route_trees import Inward, Trees, choose, spell
from cellwiring.engine.reconstruction.walks import adjacency

EVEN_ODDS = 300
"""The rank of the edge whose odds are taken to be even."""
STEP_COST = 0.01
OUTWARD_COST = 5.0
"""For a step to a protein that lies wholly at the flow's start, as a ligand does."""


def best_first(odds: Floats, count: int) -> Offsets:
    """The positions of the highest values, at least `count` if there are so many. Ties keep their order."""
    if count >= len(odds):
        return np.argsort(-odds, kind="stable")
    best = np.flatnonzero(odds >= np.partition(odds, -count)[-count])
    return best[np.argsort(-odds[best], kind="stable")]


def inward_in(flow: Flow, scores: Floats, receptors: Flags) -> Inward:
    """A protein is where it has a score, or anywhere if it has none. A receptor is at the flow's start."""
    sets, moves = np.arange(1 << len(flow.compartments)), flow.move_bits()
    onward = sets.copy()
    for _ in moves:
        for here, there in enumerate(moves):
            onward |= (onward >> here & 1) * there
    places = (scores > 0) @ (1 << np.arange(len(moves)))
    places[places == 0] = sets[-1]
    places[receptors] = 1 << flow.compartments.index(flow.start)
    return Inward(places, onward)


def anywhere(size: int) -> Inward:
    return Inward(np.ones(size, np.int64), np.arange(2))


def step_costs(network: Interactome, odds: Floats, outwardness: Floats | None) -> Floats:
    """-ln of each edge's chance to be in the pathway, from its log-odds; and more for an outward step."""
    costs: Floats = np.logaddexp(0, -relative_to_rank(odds, EVEN_ODDS)) + STEP_COST
    return costs if outwardness is None else costs + OUTWARD_COST * outwardness.take(network.head)


def best_routes(
    network: Interactome,
    usable: Flags,
    ends: tuple[Flags, Flags],
    costs: Floats,
    inward: Inward,
    max_hops: int | None,
    k: int,
) -> tuple[Paths, Floats]:
    """The first k paths, and the cost of each."""
    ahead = np.repeat(inward.onward[inward.places], network.out_degrees) & inward.places.take(network.head)
    costs = np.where(usable & (ahead > 0), costs, np.inf)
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
    total = np.repeat(near, network.out_degrees) + costs + far.take(network.head)
    candidates = np.flatnonzero(total < np.inf)

    def likelier_way(edges: Offsets) -> Offsets:
        key = network.head[edges].astype(np.int64) * size + network.tail[edges]
        back = np.searchsorted(keys, key).clip(max=len(keys) - 1)
        return edges.compress((keys[back] != key) | (total[edges] <= total[back] + TIE))

    tried, chosen, lengths = k, np.empty(k, np.int64), np.empty(k, np.int64)
    while True:
        tried *= 3
        ranked = candidates[best_first(-total[candidates], tried)]
        scratch = np.empty(2 * size + 1, np.int32), np.full(size, -1), np.zeros(len(costs), np.bool_)
        count = choose(trees, inward, likelier_way(ranked), max_hops or size, scratch, chosen, lengths)
        if count == k or len(ranked) == len(candidates):
            break
    offsets = np.append(0, np.cumsum(lengths[:count]))
    paths = Paths(offsets, np.empty(offsets[-1], np.int32), np.full(offsets[-1], -1, np.int32))
    spell(trees, chosen[:count], paths)
    return paths, total[chosen[:count]]
