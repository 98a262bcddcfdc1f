"""The prize-collecting Steiner forest of Omics Integrator (Tuncbag et al. 2016), as an arborescence.

A forest pays for its edges, for each of its trees, and for the prizes that it leaves out. Each edge becomes
two arcs, and a root gets an arc, at the cost of a tree, to each prized node.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Floats, Indices, Offsets
from cellwiring.engine.reconstruction.arborescence.problem import Problem
from cellwiring.engine.reconstruction.arborescence.search import Effort, solve


class Forest(NamedTuple):
    nodes: Offsets
    parent: Offsets
    """For each of the nodes, the next one towards the top of its tree; -1 at the top."""
    edge: Offsets
    """Likewise, the edge to that one."""
    objective: float
    lower_bound: float


def hub_terms(first: Indices, second: Indices, size: int) -> Floats:
    """For distinct pairs among `size` nodes, about the chance that degrees alone would join each."""
    degree = np.bincount(np.append(first, second), minlength=size).astype(np.float64)
    both = degree[first] * degree[second]
    terms: Floats = both / ((size - degree[first] - 1) * (size - degree[second] - 1) + both)
    return terms


@dataclass(frozen=True, eq=False)
class SteinerGraph:
    """An undirected graph, ready to be solved with any costs and prizes."""

    problem: Problem
    edge: Offsets
    """For each arc of the problem, its edge; -1 for those out of the root."""

    @classmethod
    def of(cls, first: Indices, second: Indices, size: int) -> Self:
        tail = np.concatenate([first + 1, second + 1, np.zeros(size, np.int32)])
        head = np.concatenate([second + 1, first + 1, np.arange(1, size + 1)])
        problem = Problem.of(tail, head, np.zeros(len(tail)), np.zeros(size + 1), symmetric=True)
        edge = np.concatenate([np.arange(len(first)), np.arange(len(first)), np.full(size, -1)])
        return cls(replace(problem, arcs=np.arange(len(problem.arcs))), edge[problem.arcs])

    def forest(self, cost: Floats, prize: Floats, tree_cost: float, effort: Effort) -> Forest:
        """`cost` is by edge and `prize` by node."""
        graph, prize = self.problem.graph, np.append(0.0, prize)
        cost = np.append(cost, tree_cost)[self.edge]
        # Beyond an edge that costs as much as a tree, a new tree does as well.
        useful = np.where(self.edge < 0, prize[graph.head] > 0, cost < tree_cost)
        problem = replace(self.problem, cost=cost, prize=prize).keeping(useful)
        arcs, objective, bound = solve(problem, effort)
        nodes, parent = (ends[arcs].astype(np.int64) - 1 for ends in (graph.head, graph.tail))
        return Forest(nodes, parent, self.edge[arcs], objective, bound)
