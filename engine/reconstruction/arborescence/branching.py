"""Ways to split a problem in two. Each gives the likelier part last, and None for one that holds no tree."""

from dataclasses import replace

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.reconstruction.arborescence.bounds import Bound
from cellwiring.engine.reconstruction.arborescence.heuristics import Tree
from cellwiring.engine.reconstruction.arborescence.kernels.graph import NONE, ROOT
from cellwiring.engine.reconstruction.arborescence.problem import Problem


def anchored(problem: Problem, tree: Tree) -> list[Problem | None]:
    """Split a symmetric problem on a prized node: it is left out, or its branch may as well hang from it.

    This gives the arcs a direction, without which few can be ruled out.
    """
    tail, head, size = problem.graph.tail, problem.graph.head, len(problem.prize)
    entries = np.flatnonzero(tail == ROOT)
    if not len(entries):
        return []
    inner = tree.arcs[tail[tree.arcs] != ROOT]
    links = np.bincount(np.append(tail[inner], head[inner]), minlength=size)
    entry = entries[np.argmax((links * problem.prize)[head[entries]])]
    node, arcs = np.arange(size) == head[entry], head != head[entry]
    out = _out_with(problem, node)
    without = None if out[ROOT] else problem.requiring(problem.required, ~out[head])
    arcs[entry] = True
    return [without, replace(problem, symmetric=False).requiring(node, arcs)]


def _out_with(problem: Problem, nodes: Flags) -> Flags:
    """The nodes that no best tree holds without these: a path from them would cost less than its prize."""
    while True:
        start = np.where(nodes, -problem.prize, np.inf)
        more = nodes | (problem.distances(problem.cost, start, forward=False, limit=0.0) < 0)
        if more[ROOT] or (more == nodes).all():
            return more
        nodes = more


def split(problem: Problem, tree: Tree, bound: Bound) -> list[Problem | None]:
    """Split on a node, which is left out or required; or, if all are required, on an arc."""
    tail, head, size = problem.graph.tail, problem.graph.head, len(problem.prize)
    if problem.required.all():
        choices = np.flatnonzero(np.diff(problem.graph.into)[head] > 1)
        if not len(choices):
            return []
        arc = choices[np.argmin(bound.excess[choices])]
        this = np.arange(len(head)) == arc
        return [problem.requiring(problem.required, arcs) for arcs in (~this, this | (head != head[arc]))]
    node = tree.contested
    if node == NONE or problem.required[node]:
        children = np.bincount(tail[tree.arcs], minlength=size)
        tight = np.bincount(tail[bound.excess <= 0], minlength=size)
        node = int(np.argmax(np.where(problem.required, -1, children + tight)))
    return [problem.keeping(head != node), problem.requiring(np.arange(size) == node, head >= 0)]
