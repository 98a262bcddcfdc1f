"""Branch and bound for the prize-collecting arborescence, after Leitner et al. 2018.

Each part of the problem gets a bound by dual ascent, and a tree from the arcs that the ascent used up. What
is left of the costs then shows which arcs no better tree can hold, and which nodes it must. Bound and cut
repeat while the part shrinks; then it is split on a node. The problem is NP-hard, but on biological networks
the first bound is within a fraction of one arc, and a few rounds leave little but the optimum.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from time import monotonic
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.reconstruction.arborescence.branching import anchored, split
from cellwiring.engine.reconstruction.arborescence.heuristics import Tree, good_tree
from cellwiring.engine.reconstruction.arborescence.kernels.ascent import ascend, new_ascent
from cellwiring.engine.reconstruction.arborescence.kernels.graph import ROOT
from cellwiring.engine.reconstruction.arborescence.problem import Problem, Solution

TOLERANCE = 1e-9
"""Objectives that differ by less than this share count as equal."""
CORE_ARCS = 4
"""The core of a part has this many arcs for each arc of a good tree."""
CORE_PARTS = 6
"""How many parts of a core are searched."""
SHRINKING = 0.9
"""A part is bounded again while a round leaves less than this share of its arcs."""
QUEUED_ARCS = 10_000_000
"""With more arcs than this in waiting parts, the search goes depth first, which adds hardly any."""


class Part(NamedTuple):
    bound: float
    serial: int
    problem: Problem


def solve(
    problem: Problem,
    *,
    time_limit: float | None = None,
    parts: int | None = None,
    below: float = math.inf,
    on_progress: Callable[[float, float], None] | None = None,
) -> Solution:
    """The best tree, or the best one found in `time_limit` seconds or in so many `parts`.

    With `parts=1` this is a quick heuristic, which still gives a bound. Trees that cost `below` or more are
    not sought. `on_progress` gets the objective and the bound so far.
    """
    search = _Search(problem, math.inf if time_limit is None else monotonic() + time_limit, below)
    bound = 0.0
    for done, bound in enumerate(search.explore(problem, cores=True), 1):
        if on_progress:
            on_progress(search.objective, bound)
        if done == parts:
            break
    return Solution(np.sort(search.arcs), search.objective, min(bound, search.objective))


class _Search:
    def __init__(self, problem: Problem, end: float, below: float) -> None:
        self.arcs: Offsets = np.empty(0, np.int64)
        self.objective = problem.objective(self.arcs)
        self._end, self._below, self._random = end, below, np.random.default_rng(0)
        self._serials = count(0, -1)
        self._size = int(problem.arcs.max(initial=0)) + 1

    def explore(self, problem: Problem, *, cores: bool) -> Iterator[float]:
        """Search part after part, and after each give the least objective that any tree can still have."""
        waiting: list[Part] = []
        stack = self._parts(problem.paid, self._opening(problem))
        while True:
            if stack or waiting:
                part = stack.pop() if stack else heapq.heappop(waiting)
                if part.bound <= self._cutoff(part.problem):
                    stack += self._parts(*self._tighten(part, cores))
                if len(waiting) * len(part.problem.cost) < QUEUED_ARCS:
                    while len(stack) > (not cores or next(self._serials) % int(__import__('os').environ.get('D',1)) > 0):
                        heapq.heappush(waiting, stack.pop(0))
            yield min([self.objective, self._below, *(part.bound for part in stack + waiting[:1])])
            if not (stack or waiting) or monotonic() >= self._end:
                return

    def _parts(self, bound: float, problems: list[Problem | None]) -> list[Part]:
        return [Part(bound, next(self._serials), problem) for problem in problems if problem]

    def _opening(self, problem: Problem) -> list[Problem | None]:
        """Find a first tree, with arcs made shorter by some of the prize that they lead to."""
        lengths = problem.cost - np.minimum(problem.cost, problem.prize[problem.graph.head]) / 2
        tree = self._offer(problem, good_tree(problem, lengths, problem.stakes > 0, self._random))
        if problem.symmetric and len(tree.arcs):
            return anchored(problem, tree)
        return [problem]

    def _offer(self, problem: Problem, tree: Tree) -> Tree:
        if tree.objective < self.objective * (1 - TOLERANCE):
            self.arcs, self.objective = problem.arcs[tree.arcs], tree.objective
        return tree

    def _cutoff(self, problem: Problem) -> float:
        """The highest objective that a tree of this part can have, if it is better than the best one."""
        best = min(self.objective, self._below)
        margin = max(best * TOLERANCE, 1e-300)
        if not problem.unit:
            return best - 2 * margin
        base = problem.paid
        return base + math.floor((best - 2 * margin - base) / problem.unit) * problem.unit + margin

    def _best_arcs(self, problem: Problem) -> Flags:
        flags = np.zeros(self._size, np.bool_)
        flags[self.arcs] = True
        return flags[problem.arcs]

    def _tighten(self, part: Part, cores: bool) -> tuple[float, list[Problem | None]]:
        """A part's bound, and what is left of it to search, the likeliest last."""
        bound, _, problem = part
        for turn in count():
            guide = self._best_arcs(problem) & bool(turn % 2)
            work = new_ascent(problem.cost, problem.stakes)
            bias = 1 + 0.3 * self._random.random(len(problem.prize))
            least = problem.paid + ascend(problem.graph, work, guide, bias, self._cutoff(problem) - problem.paid)
            if least > self._cutoff(problem):
                return least, []
            bound, gap = max(bound, least), self._cutoff(problem) - least
            root = np.where(np.arange(len(problem.prize)) == ROOT, 0, np.inf)
            near = problem.distances(work.slack, root, forward=True, limit=gap)
            far = problem.distances(work.slack, np.where(problem.stakes > 0, 0, np.inf), forward=False, limit=gap)
            excess = near[problem.graph.tail] + work.slack + far[problem.graph.head]
            wanted = (problem.stakes > 0) & (near <= 0)
            tree = self._offer(problem, good_tree(problem, work.slack + problem.cost / 16, wanted, self._random))
            if cores and bound <= self._cutoff(problem):
                self._search_core(problem, excess, tree)
            gap = self._cutoff(problem) - least
            if bound > self._cutoff(problem):
                return bound, []
            smaller = problem.keeping(excess <= gap, problem.required | (work.prize > gap))
            if smaller is None:
                return bound, []
            if monotonic() >= self._end:
                return bound, [smaller]
            if turn and len(smaller.cost) >= SHRINKING * len(problem.cost):
                break
            problem = smaller
        if problem.symmetric:
            return bound, anchored(problem, tree)
        return bound, split(problem, tree, excess)

    def _search_core(self, problem: Problem, excess: Floats, tree: Tree) -> None:
        """Look for a better tree among the arcs that would add least to the bound."""
        size = CORE_ARCS * max(len(tree.arcs), 10)
        if 2 * size > np.count_nonzero(excess < np.inf):
            return
        arcs = (excess <= np.partition(excess, size)[size]) | self._best_arcs(problem)
        arcs[tree.arcs] = True
        if core := problem.keeping(arcs):
            for _ in zip(range(CORE_PARTS), self.explore(replace(core, symmetric=False), cores=False)):
                pass
