"""Dual ascent: a lower bound on the cost of every arborescence (Wong 1984; Leitner et al. 2018).

Take a set of nodes that holds a prized node but not the root. A tree either enters the set or loses the
prize. So one amount can be taken off that prize and off every arc into the set, and added to the bound.
The set is always the nodes that reach the prized one by arcs with nothing left.
Afterwards any tree costs at least the bound, plus what is left of its arcs and of the prizes that it loses.
"""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices
from cellwiring.engine.jit import kernel, step, subroutine
from cellwiring.engine.reconstruction.arborescence.kernels.graph import NONE, ROOT, Graph
from cellwiring.engine.reconstruction.arborescence.kernels.heap import Heap, empty_heap, pop, push

IDLE, ACTIVE, ROOTED = 0, 1, 2
PATIENCE = 1.25
"""A set keeps its turn until its cut is this many times the next one's."""
LARGE_CUT, FEW_STEPS, MANY_STEPS = 10_000, 8, 32
"""Among hubs a cut can hold much of the network. If it stays large for a few steps, the arcs that would last
for many more like those are parked, and charged later in one go."""


class Ascent(NamedTuple):
    slack: Floats
    """What is left of each arc's cost."""
    prize: Floats
    """What is left of each prize."""
    queue: Heap
    state: Indices
    waiter: Indices
    """The first node that waits for this one, whose set lies inside its own."""
    next_waiter: Indices
    inside: Indices
    """The last turn in which each node was in the set."""
    members: Indices
    cut: Indices
    parked: Indices
    joined: Floats
    """For each member, what the parked arcs owed when it joined."""


def new_ascent(cost: Floats, prize: Floats) -> Ascent:
    size = len(prize)
    state, inside, members = np.zeros((3, size), np.int32)
    waiter, next_waiter = np.full((2, size), NONE, np.int32)
    cut, parked = np.empty((2, len(cost)), np.int32)
    lists = state, waiter, next_waiter, inside, members, cut, parked
    return Ascent(cost.copy(), prize.copy(), empty_heap(size), *lists, np.empty(size))


@kernel
def ascend(graph: Graph, work: Ascent, guide: Flags, by_nodes: bool, bias: Floats, enough: float) -> float:
    """Return the bound, as soon as it passes `enough`.

    A cut waits if it holds several of the arcs in `guide`, a good tree, as it could not be tight for that
    tree. Otherwise the cut with the fewest arcs goes first, or with `by_nodes` the smallest set; neither
    order always gives the better bound. `bias` scales these sizes for each node, and so varies the order.
    """
    slack, prize, queue, state, waiter, next_waiter, inside, members, cut, _, joined = work
    tail, bound, turn = graph.tail, 0.0, 0
    for node in range(1, len(prize)):
        if prize[node] > 0:
            state[node] = ACTIVE
            push(queue, node, 0.0)
    state[ROOT] = ROOTED
    while queue.nodes[0] and bound <= enough:
        node, turn = pop(queue), turn + 1
        members[0], inside[node] = node, turn
        count, scanned, size, met, amount = 1, 0, 0, NONE, 0.0
        parked, steps, owed, margin, noted = 0, 0, 0.0, 0.0, 0
        while True:
            # Take the last amount off the cut, then add the arcs into the set's new members.
            for at in range(size):
                arc = np.uint32(cut[at])  # an unsigned index spares the check for a negative one
                slack[arc] -= amount
                if slack[arc] <= 0 and inside[tail[arc]] != turn:
                    members[count], inside[tail[arc]], count = tail[arc], turn, count + 1
            while scanned < count and prize[node] > 0:
                member, scanned = members[scanned], scanned + 1
                if member != node and state[member] != IDLE:
                    met = member
                    break
                for way in range(np.uint64(graph.into[member]), np.uint64(graph.into[member + 1])):
                    outside = inside[np.uint32(tail[way])] != turn
                    if slack[way] > 0:
                        cut[np.uint64(size)], size = way, size + outside
                    elif outside:
                        members[count], inside[tail[way]], count = tail[way], turn, count + 1
            for at in range(noted, count):
                joined[members[at]] = owed
            noted = count
            if met != NONE and state[met] == ACTIVE:
                state[node], next_waiter[node], waiter[met] = IDLE, waiter[met], node
                break
            if met != NONE or prize[node] <= 0:
                _retire(work, node, IDLE if met == NONE else ROOTED)
                break
            kept, crossings, amount = 0, 0, prize[node]
            for at in range(size):
                arc = np.uint32(cut[at])
                if inside[np.uint32(tail[arc])] != turn:
                    cut[np.uint64(kept)], kept, crossings = arc, kept + 1, crossings + guide[arc]
                    if slack[arc] < amount:
                        amount = slack[arc]
            if parked and owed + amount > margin:
                size, parked, amount = _unpark(graph, work, turn, parked, owed, kept), 0, 0.0
                continue
            if amount == np.inf:
                return np.inf
            size, score = kept, (count if by_nodes else kept + parked) * bias[node]
            if crossings > 1:
                score += (crossings - 1) * len(slack)
            if queue.nodes[0] and score > PATIENCE * queue.key[queue.nodes[1]]:
                push(queue, node, score)
                break
            prize[node] -= amount
            bound += amount
            steps, owed = steps + 1, owed + amount
            if not parked and size > LARGE_CUT and steps >= FEW_STEPS:
                steps, owed, margin = 0, amount, amount + MANY_STEPS * owed / steps
                parked = _park(work, guide, size, margin)
                size -= parked
        _unpark(graph, work, turn, parked, owed, 0)
    return bound


@subroutine
def _park(work: Ascent, guide: Flags, size: int, margin: float) -> int:
    """Take the arcs with more than `margin` left out of the cut, and return their number."""
    parked = 0
    for at in range(size):
        arc = work.cut[at]
        work.cut[at - parked] = work.parked[parked] = arc
        parked += work.slack[arc] > margin and not guide[arc]
    return parked


@subroutine
def _unpark(graph: Graph, work: Ascent, turn: int, parked: int, owed: float, size: int) -> int:
    """Charge the parked arcs, and put them back after `size` in the cut. Return its new size."""
    for at in range(parked):
        arc = work.cut[size + at] = work.parked[at]
        tail = graph.tail[arc]
        work.slack[arc] -= work.joined[tail] if work.inside[tail] == turn else owed
    return size + parked


@step
def _retire(work: Ascent, node: int, state: int) -> None:
    work.state[node], other = state, work.waiter[node]
    work.waiter[node] = NONE
    while other != NONE:
        work.state[other] = ACTIVE
        push(work.queue, other, 0.0)
        other = work.next_waiter[other]
