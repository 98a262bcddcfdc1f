"""The directed graph that the kernels work on, and shortest paths in it."""

from typing import NamedTuple

from cellwiring.engine.arrays import Floats, Indices
from cellwiring.engine.jit import kernel
from cellwiring.engine.reconstruction.arborescence.kernels.heap import Heap, pop, push

ROOT = 0
NONE = -1


class Graph(NamedTuple):
    """Arcs are sorted by head."""

    tail: Indices
    head: Indices
    into: Indices
    """The arcs into node v are those from into[v] up to into[v + 1]."""
    out: Indices
    """Likewise, the positions in `leaving` of the arcs out of it."""
    leaving: Indices


@kernel
def index(graph: Graph) -> None:
    """Fill `into` and `out`, which come as zeros, and `leaving`."""
    tail, head, into, out, leaving = graph
    for arc in range(len(tail)):
        into[head[arc] + 1] += 1
        out[tail[arc]] += 1
    for node in range(1, len(into)):
        into[node] += into[node - 1]
        out[node] += out[node - 1]
    for arc in range(len(tail) - 1, -1, -1):
        out[tail[arc]] -= 1
        leaving[out[tail[arc]]] = arc


@kernel
def distances(graph: Graph, cost: Floats, forward: bool, limit: float, heap: Heap) -> None:
    """Dijkstra's search from the nodes whose key is finite, along or against the arcs, up to `limit`."""
    distance = heap.key
    offsets, ends = (graph.out, graph.head) if forward else (graph.into, graph.tail)
    for node in range(len(distance)):
        if distance[node] <= limit:
            push(heap, node, distance[node])
    while heap.nodes[0]:
        node = pop(heap)
        for at in range(offsets[node], offsets[node + 1]):
            arc = graph.leaving[at] if forward else at
            further = distance[node] + cost[arc]
            if further <= limit and further < distance[ends[arc]]:
                push(heap, ends[arc], further)
