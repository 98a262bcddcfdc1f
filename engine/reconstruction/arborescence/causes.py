"""Which protein was perturbed? Each candidate is judged by the best network that it alone could cause."""

import heapq
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats, Offsets
from cellwiring.engine.reconstruction.arborescence.bounds import bound_of
from cellwiring.engine.reconstruction.arborescence.kernels.graph import ROOT
from cellwiring.engine.reconstruction.arborescence.search import TOLERANCE, Effort, solve
from cellwiring.engine.reconstruction.arborescence.signed import SignedProblem

ASCENTS = 4


class Causes(NamedTuple):
    """Best first."""

    proteins: Offsets
    sign: Offsets
    objective: Floats
    rank: Offsets
    """One more than the number of candidates that do better."""
    complete: bool
    """False if the deadline left some candidate untried or unproved."""


def rank_causes(sample: SignedProblem, costs: Floats, most: int, effort: Effort) -> Causes:
    """The best `most` of the inputs, and those that tie with the last, each in its better state.

    Candidates are tried in the order of their lower bounds, until none that is left could be among them.
    """
    problem = sample.costing(np.where(np.arange(len(costs)) < sample.edges, costs, 0))
    inner, nothing = problem.graph.tail != ROOT, problem.objective(np.empty(0, np.int64))
    entries = np.flatnonzero(~inner)
    # With a price on entry that no ascent can pay, a candidate's bound is that of the sets that lack it.
    priced, random = replace(problem, cost=problem.cost + ~inner * 2 * nothing), np.random.default_rng(0)
    least = np.zeros(len(entries))
    for _ in range(ASCENTS):
        if bound := bound_of(priced, 4 * nothing, random):
            least = np.maximum(least, bound.value + bound.slack[entries] - 2 * nothing)

    best: dict[int, tuple[float, int]] = {}
    margin, last, complete = nothing * TOLERANCE, np.inf, True
    for index in np.argsort(least, kind="stable"):
        if least[index] > min(last, nothing - 2 * margin) + margin:
            break
        if effort.deadline.passed:
            complete = False
            break
        arcs = inner.copy()
        arcs[entries[index]] = True
        found = solve(problem.keeping(arcs), Effort(effort.deadline), below=last + 8 * margin)
        complete &= not effort.deadline.passed
        protein, down = divmod(int(sample.state[problem.arcs[entries[index]]]), 2)
        if found.objective < best.get(protein, (nothing, 0))[0] - margin:
            best[protein] = found.objective, 1 - 2 * down
            if len(best) >= most:
                last = heapq.nsmallest(most, best.values())[-1][0]
    rows = sorted((value, protein, sign) for protein, (value, sign) in best.items() if value <= last + margin)
    objective, proteins, sign = np.array(rows).reshape(-1, 3).T
    rank = np.searchsorted(objective, objective - margin) + 1
    order = np.lexsort((proteins, rank))
    return Causes(
        proteins[order].astype(np.int64), sign[order].astype(np.int64), objective[order], rank[order], complete
    )
