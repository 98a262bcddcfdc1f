"""The prize-collecting Steiner forest of Omics Integrator (Tuncbag et al. 2016), as an arborescence.

A forest pays for its edges, for each of its trees, and for the prizes that it leaves out. Each edge becomes
two arcs, and a root gets an arc, at the cost of a tree, to each prized node.

Among N proteins, of which u has du partners, and with the hub penalty H:

    cost(u, v) = 1.5 - weight + H du dv / ((N - du - 1)(N - dv - 1) + du dv)

A loaded cost stands in for 1.5 - weight. Below 10,000 proteins the default H is 1,000 (N / 10,000)^2, as the
hub term would outweigh all else. A protein or an edge is ranked by the sum of the prizes on its branch.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets
from cellwiring.engine.reconstruction.arborescence.bounds import bound_of
from cellwiring.engine.reconstruction.arborescence.branching import anchored
from cellwiring.engine.reconstruction.arborescence.heuristics import first_tree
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
    one, other = degree.take(first), degree.take(second)
    terms: Floats = one * other / ((size - one - 1) * (size - other - 1) + one * other)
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
        head = np.concatenate([second + 1, first + 1, np.arange(1, size + 1, dtype=np.int32)])
        problem = Problem.of(tail, head, np.zeros(len(tail)), np.zeros(size + 1), symmetric=True)
        edge = np.concatenate([np.arange(len(first)), np.arange(len(first)), np.full(size, -1)])
        return cls(replace(problem, arcs=np.arange(len(problem.arcs))), edge[problem.arcs])

    def forest(self, cost: Floats, prize: Floats, tree_cost: float, effort: Effort) -> Forest:
        """`cost` is by edge and `prize` by node."""
        arcs, objective, bound = solve(self._problem(cost, prize, tree_cost), effort)
        graph = self.problem.graph
        nodes, parent = (ends[arcs].astype(np.int64) - 1 for ends in (graph.head, graph.tail))
        return Forest(nodes, parent, self.edge[arcs], objective, bound)

    def near_best(self, cost: Floats, prize: Floats, tree_cost: float, margin: float) -> Flags:
        """The edges whose use adds at most `margin` to a lower bound: those that noise can bring in."""
        problem, flags = self._problem(cost, prize, tree_cost), np.zeros(len(cost) + 1, np.bool_)
        ceiling = 2 * problem.objective(np.empty(0, np.int64)) + tree_cost + margin
        for part in anchored(problem, first_tree(problem))[-1:]:
            if part and (bound := bound_of(part, ceiling, np.random.default_rng(0))):
                flags[self.edge[part.arcs[bound.excess <= margin]]] = True
        return flags[:-1]

    def _problem(self, cost: Floats, prize: Floats, tree_cost: float) -> Problem:
        cost, prize = np.append(cost, tree_cost)[self.edge], np.append(0.0, prize)
        # Beyond an edge that costs as much as a tree, a new tree does as well.
        useful = np.where(self.edge < 0, (prize > 0).take(self.problem.graph.head), cost < tree_cost)
        return replace(self.problem, cost=cost, prize=prize).keeping(useful)
