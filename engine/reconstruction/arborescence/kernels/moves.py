"""Local search: add a node to a tree, or drop one, wherever that pays."""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats, Indices
from cellwiring.engine.jit import kernel, subroutine
from cellwiring.engine.reconstruction.arborescence.kernels.graph import NONE, ROOT, Graph
from cellwiring.engine.reconstruction.arborescence.kernels.trees import Growth

LEAST_GAIN = 1e-9
"""As a share of the cost of the node's own arc."""


class Terms(NamedTuple):
    cost: Floats
    prize: Floats
    rival: Indices


@kernel
def improve(graph: Graph, terms: Terms, tree: Growth, nodes: Indices) -> int:
    """Try each of the nodes once, and return the number of moves. The tree's `order` becomes scratch."""
    moves = 0
    for node in nodes:
        if tree.held[node]:
            moves += _drop(graph, terms, tree, node)
        elif terms.rival[node] == NONE or not tree.held[terms.rival[node]]:
            moves += _add(graph, terms, tree, node)
    return moves


@subroutine
def _add(graph: Graph, terms: Terms, tree: Growth, node: int) -> int:
    """Hang the node from the tree, and from it each neighbour that it serves better."""
    (cost, prize, rival), (held, entry, moved) = terms, tree
    way_in = _cheapest_entry(graph, cost, tree, node, NONE)
    if way_in == NONE:
        return 0
    gain, count, last = prize[node] - cost[way_in], 0, NONE
    for at in range(graph.out[node], graph.out[node + 1]):
        arc = graph.leaving[at]
        head = graph.head[arc]
        saving = (cost[entry[head]] if held[head] else prize[head]) - cost[arc]
        if saving <= 0 or head == last:
            continue
        if not _below(graph, tree, graph.tail[way_in], head) if held[head] else rival[head] == NONE:
            gain, moved[count], count, last = gain + saving, arc, count + 1, head
    if gain <= LEAST_GAIN * cost[way_in]:
        return 0
    held[node], entry[node] = True, way_in
    for at in range(count):
        held[graph.head[moved[at]]], entry[graph.head[moved[at]]] = True, moved[at]
    return 1


@subroutine
def _drop(graph: Graph, terms: Terms, tree: Growth, node: int) -> int:
    """Hang the node's children from the rest of the tree."""
    (cost, prize, _), (held, entry, moved) = terms, tree
    gain, count = cost[entry[node]] * (1 - LEAST_GAIN) - prize[node], 0
    for at in range(graph.out[node], graph.out[node + 1]):
        arc = graph.leaving[at]
        if gain <= 0:
            return 0
        if held[graph.head[arc]] and entry[graph.head[arc]] == arc:
            other = _cheapest_entry(graph, cost, tree, graph.head[arc], node)
            if other == NONE:
                return 0
            gain, moved[count], count = gain + cost[arc] - cost[other], other, count + 1
    if gain <= 0:
        return 0
    held[node] = False
    for at in range(count):
        entry[graph.head[moved[at]]] = moved[at]
    return 1


@subroutine
def _cheapest_entry(graph: Graph, cost: Floats, tree: Growth, node: int, avoided: int) -> int:
    """The cheapest arc into the node from the tree, leaving aside the branch at `avoided`."""
    best, least = NONE, np.inf
    for arc in range(graph.into[node], graph.into[node + 1]):
        tail = graph.tail[arc]
        if cost[arc] < least and tree.held[tail] and not _below(graph, tree, tail, avoided):
            best, least = arc, cost[arc]
    return best


@subroutine
def _below(graph: Graph, tree: Growth, node: int, top: int) -> bool:
    while node != top and node != ROOT:
        node = graph.tail[tree.entry[node]]
    return node == top
