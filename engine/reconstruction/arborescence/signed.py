"""CARNIVAL's problem (Liu et al. 2019), with CORNETO's rules, as an arborescence.

Each protein is up, down or unchanged. One that changes is an input, or follows one chosen edge from another
that does, and the chosen edges hold no loop. A measured protein costs nothing if its sign is met, the size
of its value if it is unchanged, and twice that if it goes the other way. Each chosen edge has a cost too.

So each protein becomes two rival nodes, up and down, and each edge two arcs. The measured node has a prize,
the arcs into its rival cost as much more, and the root has an arc to each state that an input may take.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.reconstruction.arborescence.kernels.graph import NONE, ROOT
from cellwiring.engine.reconstruction.arborescence.problem import Problem


class Sample(NamedTuple):
    """By protein."""

    inputs: Floats
    """1 or -1 for an input of that state; 0.5 or -0.5 if it may have that state; 0 if either; else NaN."""
    measured: Floats
    """0 where there is no measurement."""


class States(NamedTuple):
    """The proteins that change in one sample."""

    proteins: Offsets
    sign: Offsets
    edge: Offsets
    """The chosen edge into each; -1 for an input."""


@dataclass(frozen=True, eq=False)
class SignedProblem:
    """One sample. Its costs are by item: first each edge, then each protein's use as an input."""

    problem: Problem
    """With the cost of wrong signs only."""
    item: Offsets
    """By arc."""
    state: Offsets
    """By arc: 2 * protein for an arc that puts it up, and one more for down."""
    edges: int
    reached: Flags
    """The proteins that an input leads to. Other measurements are no part of the objective."""

    @classmethod
    def of(cls, edges: SignedNetwork, sample: Sample) -> Self:
        (inputs, measured), size, count = sample, len(sample.inputs), len(edges.tail)
        fixed = np.abs(inputs) == 1
        free = np.flatnonzero(~fixed[edges.head] & (edges.tail != edges.head))
        up, down = np.flatnonzero(inputs >= 0), np.flatnonzero(inputs <= 0)
        source, target, flip = 2 * edges.tail[free], 2 * edges.head[free], edges.sign[free] < 0
        tail = np.concatenate([source + 1, source + 2, np.full(len(up) + len(down), ROOT)])
        state = np.concatenate([target + flip, target + ~flip, 2 * up, 2 * down + 1])
        item = np.concatenate([free, free, count + up, count + down])
        values = np.where(fixed, 0, measured)
        prize = np.append(0, np.column_stack([values, -values]).clip(0))
        rival = np.append(NONE, (np.arange(2 * size) ^ 1) + 1).astype(np.int32)
        whole = Problem.of(tail, state + 1, prize[rival[state + 1]], prize, rival=rival)

        near = whole.reached(whole.root, forward=True)
        reached = near[1::2] | near[2::2]
        whole = replace(whole, prize=prize * np.append(False, np.repeat(reached, 2)))
        far = whole.reached(whole.prize > 0, forward=False)
        problem = whole.keeping(near[whole.graph.tail] & far[whole.graph.head])
        against = 2 * np.abs(measured[fixed & (inputs * measured < 0)]).sum()
        renumbered = replace(problem, arcs=np.arange(len(problem.arcs)), paid=problem.paid + against)
        return cls(renumbered, item[problem.arcs], state[problem.arcs], count, reached)

    def costing(self, costs: Floats) -> Problem:
        """With these costs by item. An infinite one bans the item."""
        problem = replace(self.problem, cost=self.problem.cost + costs[self.item])
        usable = problem.cost < np.inf
        return problem if usable.all() else problem.keeping(usable)

    def states(self, arcs: Offsets) -> States:
        item, state = self.item[arcs], self.state[arcs]
        return States(state // 2, 1 - 2 * (state % 2), np.where(item < self.edges, item, -1))
