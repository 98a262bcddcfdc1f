"""Kernel: the best way from every state to the sink, and each state's ways out, ranked on demand.

An arc is an edge together with the compartment that the signal is in after it. Its label holds its slack:
how much worse the best walk through it is than the best walk from its state. Walks may repeat proteins, so
these values bound those of simple paths from below, and equal them wherever the best walk is simple.
"""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets, Records
from cellwiring.engine.jit import kernel, step, subroutine
from cellwiring.engine.paths.flow import MAX_COMPARTMENTS
from cellwiring.engine.paths.labels import Label, compare_costs, label, load, pop, push, store
from cellwiring.engine.paths.results import TIE, WEIGHT_FLOOR
from cellwiring.engine.paths.signaling import Cell, transit
from cellwiring.engine.paths.trie import ROOT

END = -2
"""The node of the arc after a state's last."""
REST = -1
"""The node of a marker after a state's tight arcs. It bounds the others, which few searches need."""
COMPARTMENT_BITS = (MAX_COMPARTMENTS - 1).bit_length()
COMPARTMENT_MASK = (1 << COMPARTMENT_BITS) - 1

DISTANCE = np.dtype([("cost", "f8"), ("ones", "i4"), ("settled", "?")], align=True)
RANKING = np.dtype([("stop", "i8"), ("count", "i4"), ("unranked", "i4")], align=True)


class Edges(NamedTuple):
    """Edges grouped by one end: those of node u lie from `offsets[u]` to before `offsets[u + 1]`."""

    offsets: Offsets
    other: Indices
    cost: Floats


class Remaining(NamedTuple):
    distance: Records
    signal: Floats
    """Shape (nodes, compartments): the least signaling cost among the cheapest walks to the sink."""


class Arcs(NamedTuple):
    edges: Edges
    remaining: Remaining
    pool: Records
    rankings: Records
    """Two for each state: its tight arcs, then the others. Each is a heap sort in progress in the part of the
    pool that ends at `stop` (0 until first use): a heap of the unranked arcs, then the ranked, best last."""
    used: Offsets


@kernel
def lay_out(
    whole: Edges, usable: Flags, sources: Flags, targets: Flags, out: Edges, numbers: Indices
) -> None:
    """Copy the usable edges with their floored weights and old numbers, and add the source's and the sink's.

    An unusable edge is written and then overwritten, so `out` needs room for one edge more.
    """
    source, size = len(sources), 0
    for u in range(source):
        out.offsets[u] = size
        for edge in range(whole.offsets[u], whole.offsets[u + 1]):
            out.other[size], numbers[size] = whole.other[edge], edge
            out.cost[size] = max(whole.cost[edge], WEIGHT_FLOOR)
            size += usable[edge]
        out.other[size], out.cost[size], numbers[size] = source + 1, 1.0, -1
        size += targets[u]
    out.offsets[source] = size
    for v in range(source):
        out.other[size], out.cost[size], numbers[size] = v, 1.0, -1
        size += sources[v]
    out.offsets[source + 1] = out.offsets[source + 2] = size


@kernel
def reverse(edges: Edges, out: Edges) -> None:
    """Group the edges by their other end, by counting sort. `out.offsets` starts as zeros."""
    for v in edges.other:
        out.offsets[v] += 1
    for v in range(1, len(out.offsets)):
        out.offsets[v] += out.offsets[v - 1]
    for u in range(len(edges.offsets) - 1):
        for edge in range(edges.offsets[u], edges.offsets[u + 1]):
            v = edges.other[edge]
            place = out.offsets[v] = out.offsets[v] - 1
            out.other[place], out.cost[place] = u, edges.cost[edge]


@step
def is_one(cost: float) -> int:
    """1 for an edge whose weight ties with 1."""
    return 1 if cost <= TIE else 0


@kernel
def measure_remaining(into: Edges, cell: Cell, remaining: Remaining, entries: Records, heap: Records) -> None:
    """Dijkstra's algorithm backwards from the sink, with the dynamic program run along its tight edges."""
    distance, signal = remaining
    sink, compartments = len(distance) - 1, len(cell.moves)
    distance[sink].cost = 0.0
    for c in range(compartments):
        signal[sink, c] = 0.0
    # The node goes in `slot`, as equally near ones may settle in any order, and sorting them takes time.
    size = push(entries, heap, 0, label(0.0, 0, 0.0, ROOT, 0, sink))
    while size:
        nearest, size = pop(entries, heap, size)
        v = nearest.slot
        if distance[v].settled:
            continue
        distance[v].settled = True
        for edge in range(into.offsets[v], into.offsets[v + 1]):
            u, cost = into.other[edge], nearest.cost + into.cost[edge]
            if cost > distance[u].cost + TIE:  # most edges, so they are turned away first
                continue
            ones = nearest.ones + is_one(into.cost[edge])
            order = compare_costs(cost, ones, distance[u].cost, distance[u].ones)
            if order > 0 or distance[u].settled:
                continue
            if order < 0:
                distance[u].cost, distance[u].ones = cost, ones
                size = push(entries, heap, size, label(cost, ones, 0.0, ROOT, 0, u))
            for c in range(compartments):
                best = np.inf if order < 0 else signal[u, c]
                for d in range(compartments):
                    best = min(best, transit(cell, u, c, v, d) + signal[v, d])
                signal[u, c] = best


@subroutine
def _gather(arcs: Arcs, cell: Cell, entries: Records, state: int, tight: bool) -> None:
    """Heap up the state's tight arcs and the marker, or else its other arcs."""
    edges, (distance, signal) = arcs.edges, arcs.remaining
    compartments = len(cell.moves)
    u, c = divmod(state, compartments)
    heap, size, least_other = arcs.pool[arcs.used[0] :], 0, np.inf
    for edge in range(edges.offsets[u], edges.offsets[u + 1]):
        v = edges.other[edge]
        slack = edges.cost[edge] + distance[v].cost - distance[u].cost
        if (slack <= TIE) != tight:
            least_other = min(least_other, slack)
        elif slack < np.inf:
            ones = is_one(edges.cost[edge]) + distance[v].ones - distance[u].ones
            for d in range(compartments):
                detour = transit(cell, u, c, v, d) + signal[v, d] - signal[u, c]
                if detour < np.inf:
                    size = push(
                        entries, heap, size, label(slack, ones, detour, ROOT, v, edge << COMPARTMENT_BITS | d)
                    )
    if tight and least_other < np.inf:
        size = push(entries, heap, size, label(least_other, -distance[u].ones, -signal[u, c], ROOT, REST, 0))
    arcs.used[0] += size
    ranking = arcs.rankings[2 * state + (0 if tight else 1)]
    ranking.stop, ranking.count, ranking.unranked = arcs.used[0], size, size


@step
def is_gathered(arcs: Arcs, state: int) -> bool:
    """Whether the arcs behind the state's marker are at hand, which makes the marker useless."""
    return bool(arcs.rankings[2 * state + 1].stop)


@step
def arc_at(arcs: Arcs, cell: Cell, entries: Records, state: int, position: int) -> Label:
    """The state's arc of that rank. Its `slot` holds the edge, then the compartment that it leads to."""
    for part in range(2):
        ranking = arcs.rankings[2 * state + part]
        if not ranking.stop:
            _gather(arcs, cell, entries, state, part == 0)
        if position < ranking.count:
            heap = arcs.pool[ranking.stop - ranking.count : ranking.stop]
            while ranking.count - ranking.unranked <= position:
                best, ranking.unranked = pop(entries, heap, ranking.unranked)
                store(heap, ranking.unranked, best)
            return load(heap, ranking.count - 1 - position)
        position -= ranking.count
    return label(np.inf, 0, 0.0, ROOT, END, 0)


@kernel
def mark_reachable(edges: Edges, start: int, reached: Flags, queue: Indices) -> None:
    """Breadth-first search. `reached` starts as all false."""
    reached[start], queue[0], size, done = True, start, 1, 0
    while done < size:
        for v in edges.other[edges.offsets[queue[done]] : edges.offsets[queue[done] + 1]]:
            if not reached[v]:
                reached[v], queue[size] = True, v
                size += 1
        done += 1
