"""The prize-collecting arborescence problem, and the parts into which a search splits it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets
from cellwiring.engine.reconstruction.arborescence.kernels.graph import NONE, ROOT, Graph, distances, index
from cellwiring.engine.reconstruction.arborescence.kernels.heap import empty_heap


class Solution(NamedTuple):
    arcs: Offsets
    """Positions among the arcs that the problem was made of, ascending."""
    objective: float
    lower_bound: float
    """No solution has a lower objective."""

    @property
    def proved(self) -> bool:
        return self.lower_bound >= self.objective


@dataclass(frozen=True, eq=False)
class Problem:
    """Find a tree of arcs out of node 0 that minimises their costs plus the prizes of the nodes left out."""

    graph: Graph
    cost: Floats
    prize: Floats
    rival: Indices
    """For each node, one that a tree may not hold with it, or NONE. Rivals name each other."""
    required: Flags
    arcs: Offsets
    """For each arc, its position among those that the problem was made of."""
    paid: float = 0.0
    """The prizes of the nodes that this part has lost."""
    symmetric: bool = False
    """Whether a branch of the root costs the same whichever of its prized nodes it hangs from."""

    @classmethod
    def of(
        cls,
        tail: Indices | Offsets,
        head: Indices | Offsets,
        cost: Floats,
        prize: Floats,
        *,
        rival: Indices | None = None,
        symmetric: bool = False,
    ) -> Self:
        """Costs and prizes are finite and not negative."""
        arcs = np.flatnonzero((head != ROOT) & (head != tail))
        arcs = arcs[np.argsort(head[arcs], kind="stable")]
        graph = _graph(tail[arcs].astype(np.int32), head[arcs].astype(np.int32), len(prize))
        rival = np.full(len(prize), NONE, np.int32) if rival is None else rival
        return cls(graph, cost[arcs], prize, rival, np.arange(len(prize)) == ROOT, arcs, symmetric=symmetric)

    @cached_property
    def stakes(self) -> Floats:
        """What it costs to leave each node out."""
        return np.where(self.required, np.inf, self.prize)

    @cached_property
    def unit(self) -> float:
        """An amount by whose multiples the objectives of any two trees differ, or 0 if none is plain."""
        unit = self.cost.min(where=self.cost > 0, initial=np.inf)
        for amounts in (self.prize[~self.required], self.cost):
            if unit == np.inf or np.abs(amounts / unit - np.rint(amounts / unit)).max(initial=0) > 1e-12:
                return 0.0
        return float(unit)

    def objective(self, tree: Offsets) -> float:
        """Of the tree that has these arcs."""
        lost = self.prize.copy()
        lost[ROOT] = lost[self.graph.head[tree]] = 0
        return float(self.paid + self.cost[tree].sum() + lost.sum())

    def distances(self, cost: Floats, start: Floats, *, forward: bool, limit: float) -> Floats:
        """The least sum of a node's `start` and a path from it, or else to it; infinite past `limit`."""
        heap = empty_heap(len(start))
        heap.key[:] = start
        distances(self.graph, cost, forward, limit, heap)
        return heap.key

    def keeping(self, arcs: Flags, required: Flags | None = None) -> Self | None:
        """The part with only the flagged arcs, which must reach the required nodes; None if it plainly cannot."""
        required = self.required if required is None else required
        kept = np.flatnonzero(arcs)
        tail, head = self.graph.tail[kept], self.graph.head[kept]
        nodes = np.zeros(len(required), np.bool_)
        nodes[ROOT] = nodes[head] = True
        nodes[self.rival[required & (self.rival != NONE)]] = False
        if (required & ~nodes).any():
            return None
        number = np.append(np.where(nodes, np.cumsum(nodes) - 1, NONE), NONE).astype(np.int32)
        inside = nodes[tail] & nodes[head]
        kept = kept[inside]
        return replace(
            self,
            graph=_graph(number[tail[inside]], number[head[inside]], int(nodes.sum())),
            cost=self.cost[kept],
            prize=self.prize[nodes],
            rival=number[self.rival[nodes]],
            required=required[nodes],
            arcs=self.arcs[kept],
            paid=self.paid + self.prize[~nodes].sum(),
        )


def _graph(tail: Indices, head: Indices, size: int) -> Graph:
    into, out = np.zeros((2, size + 1), np.int32)
    graph = Graph(tail, head, into, out, np.empty_like(tail))
    index(graph)
    return graph
