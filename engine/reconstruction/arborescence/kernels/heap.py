"""A binary heap of nodes, in which a node's key can be lowered."""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats, Indices
from cellwiring.engine.jit import subroutine


class Heap(NamedTuple):
    key: Floats
    """By node. It outlasts the node's stay in the heap."""
    nodes: Indices
    """From position 1. Position 0 holds their number."""
    place: Indices
    """By node: its position, or 0 if it is not in the heap."""


def empty_heap(size: int) -> Heap:
    return Heap(np.full(size, np.inf), np.zeros(size + 1, np.int32), np.zeros(size, np.int32))


@subroutine
def push(heap: Heap, node: int, key: float) -> None:
    """Add a node, or lower its key."""
    keys, nodes, place = heap
    at = place[node]
    if at == 0:
        at = nodes[0] = nodes[0] + 1
    while at > 1 and keys[nodes[at >> 1]] > key:
        nodes[at] = nodes[at >> 1]
        place[nodes[at]] = at
        at >>= 1
    keys[node], nodes[at], place[node] = key, node, at


@subroutine
def pop(heap: Heap) -> int:
    keys, nodes, place = heap
    first, last, size, at = nodes[1], nodes[nodes[0]], nodes[0] - 1, 1
    while 2 * at <= size:
        child = 2 * at
        if child < size and keys[nodes[child + 1]] < keys[nodes[child]]:
            child += 1
        if keys[nodes[child]] >= keys[last]:
            break
        nodes[at] = nodes[child]
        place[nodes[at]] = at
        at = child
    nodes[0], nodes[at], place[last] = size, last, at
    place[first] = 0
    return int(first)
