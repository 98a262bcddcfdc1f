"""A lower bound on a problem, and what it says of each arc and node."""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.reconstruction.arborescence.kernels.ascent import ascend, new_ascent
from cellwiring.engine.reconstruction.arborescence.problem import Problem

DISORDER = 0.3
"""Cuts within this share of each other's size may swap turns, so that each ascent rules out other arcs."""


class Bound(NamedTuple):
    """All but `value` are amounts by which a tree must exceed it. Those past the cutoff may be infinite."""

    value: float
    slack: Floats
    """By arc, for holding it. These add up along a path."""
    prize: Floats
    """By node, for leaving it out."""
    near: Floats
    """By node, for reaching it."""
    far: Floats
    """By node, for going on from it to one that is prized or required."""
    excess: Floats
    """By arc, for a whole path through it."""


def bound_of(
    problem: Problem, cutoff: float, random: np.random.Generator, guide: Flags | None = None
) -> Bound | None:
    """By dual ascent; None if it passes the cutoff. Given the arcs of a good tree, the better of two."""
    graph, ascents = problem.graph, []
    for by_nodes in (False,) if guide is None else (False, True):
        work, bias = (
            new_ascent(problem.cost, problem.stakes),
            1 + DISORDER * random.random(len(problem.prize)),
        )
        arcs = np.zeros(len(problem.cost), np.bool_) if guide is None else guide
        value = problem.paid + ascend(graph, work, arcs, by_nodes, bias, cutoff - problem.paid)
        if value > cutoff:
            return None
        ascents.append((value, work))
    value, work = max(ascents, key=lambda ascent: ascent[0])
    near, far = (
        problem.distances(work.slack, np.where(ends, 0, np.inf), forward=forward, limit=cutoff - value)
        for ends, forward in ((problem.root, True), (problem.stakes > 0, False))
    )
    excess = near.take(graph.tail) + work.slack + far.take(graph.head)
    return Bound(value, work.slack, work.prize, near, far, excess)
