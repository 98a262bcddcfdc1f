"""Good trees, without proof."""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets
from cellwiring.engine.reconstruction.arborescence.bounds import Bound
from cellwiring.engine.reconstruction.arborescence.kernels.graph import NONE, ROOT
from cellwiring.engine.reconstruction.arborescence.kernels.heap import empty_heap
from cellwiring.engine.reconstruction.arborescence.kernels.moves import Terms, improve
from cellwiring.engine.reconstruction.arborescence.kernels.trees import Growth, grow, prune
from cellwiring.engine.reconstruction.arborescence.problem import Problem

MOVABLE = 3
"""Local search tries this many nodes for each prized one."""


class Tree(NamedTuple):
    arcs: Offsets
    objective: float
    contested: int
    """A node that it would have held together with its rival, or NONE."""


def first_tree(problem: Problem) -> Tree:
    """A tree by arcs that are made shorter by some of the prize that they lead to."""
    lengths = problem.cost - np.minimum(problem.cost, problem.prize.take(problem.graph.head)) / 2
    return _good_tree(problem, lengths, problem.stakes > 0, np.empty(0, np.int32))


def tight_tree(problem: Problem, bound: Bound, random: np.random.Generator) -> Tree:
    """A tree that keeps close to the arcs without slack."""
    wanted = (problem.stakes > 0) & (bound.near <= 0)
    nodes = random.permutation(np.arange(1, len(wanted), dtype=np.int32))
    likeliest = np.argsort((bound.near + bound.far)[nodes], kind="stable")[: MOVABLE * wanted.sum()]
    return _good_tree(problem, bound.slack + problem.cost / 16, wanted, nodes[likeliest])


def _good_tree(problem: Problem, lengths: Floats, wanted: Flags, movable: Indices) -> Tree:
    """Join the wanted nodes by paths that are short in `lengths`, and keep the branches that pay.

    Then the `movable` nodes are added or dropped, while that helps. Of two rivals, the one that leads to
    less is banned, the largest conflicts first, and the tree is grown again. The tree may lack a required
    node: it is a solution of the whole problem, if not of this part.
    """
    allowed, contested = np.ones(len(wanted), np.bool_), NONE
    while True:
        growth, gain = _grown(problem, lengths, wanted & allowed, allowed)
        nodes = np.flatnonzero(growth.held & (problem.rival != NONE) & growth.held[problem.rival])
        if not len(nodes):
            break
        worth, others = np.where(problem.required, np.inf, gain), problem.rival[nodes]
        weaker = nodes[(worth[nodes] < worth[others]) | (worth[nodes] == worth[others]) & (nodes > others)]
        weaker = weaker[np.argsort(-gain[weaker], kind="stable")]
        allowed[weaker[: 1 + len(weaker) // 3]] = False
        contested = problem.rival[weaker[0]] if contested == NONE else contested
    terms = Terms(problem.cost, problem.prize, problem.rival)
    while True:
        while improve(problem.graph, terms, growth, movable):
            pass
        tree = Tree(_arcs(growth), problem.objective(_arcs(growth)), contested)
        growth, _ = _grown(problem, problem.cost, growth.held, growth.held)
        if problem.objective(_arcs(growth)) >= tree.objective:
            return tree


def _grown(problem: Problem, lengths: Floats, wanted: Flags, allowed: Flags) -> tuple[Growth, Floats]:
    """The pruned tree, and what the branch at each node collects beyond its cost."""
    size, gain = len(wanted), problem.prize.copy()
    heap, tree = empty_heap(size), Growth(np.zeros(size, np.bool_), *np.zeros((2, size), np.int32))
    heap.key[~allowed] = 0
    count = grow(problem.graph, lengths, wanted, int(wanted.sum() - wanted[ROOT]), tree, heap)
    prune(problem.graph, problem.cost, gain, tree, count)
    return tree, gain


def _arcs(tree: Growth) -> Offsets:
    return tree.entry[1:][tree.held[1:]].astype(np.int64)
