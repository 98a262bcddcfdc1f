"""The categorical Bayesian network of least AIC, given which values the experiment forced."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

import numpy as np

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.integration import Claim
from cellwiring.engine.logic.network import Gate, Input
from cellwiring.engine.logic.observations import Observations

MAX_PARENTS = 3
MAX_EXACT = 18
"""The most readouts for which every acyclic network is considered. Memory doubles with each one."""
MAX_PARENT_SETS = 2_000_000
_MISSING = 2

Parents = tuple[int, ...]
Scores = dict[Parents, float]


def bayesian(observed: Observations) -> Iterator[Claim]:
    """The edges of the best network, each scored by the log-likelihood that it gains, less parameters."""
    variables, readouts = len(observed.names), range(observed.designed, len(observed.names))
    if len(readouts) * comb(variables, MAX_PARENTS) > MAX_PARENT_SETS:
        raise InputError(
            f"Bayesian inference on {variables:,} variables needs more than {MAX_PARENT_SETS:,} sets of "
            "parents. Use --infer feed, aracne or clr."
        )
    levels = categories(observed)
    scores = {child: parent_scores(observed, levels, child) for child in readouts}
    for child, parents in best_parents(scores).items():
        rows = (levels[:, child] != _MISSING) & ~observed.inhibited[:, child]
        known = np.where(levels[rows] == _MISSING, 0.5, levels[rows])
        design = np.column_stack([known[:, list(parents)], np.ones(len(known))])
        slopes = np.linalg.lstsq(design, known[:, child], rcond=None)[0]
        for parent, slope in zip(parents, slopes, strict=False):
            source = Input(observed.names[parent], -1 if slope < -1e-9 else 1)
            gain = scores[child][parents] - scores[child][tuple(p for p in parents if p != parent)]
            yield Claim(Gate(observed.names[child], (source,)), gain)


def categories(observed: Observations) -> np.ndarray:
    """0 for low or inhibited, 1 for above 0.5, and 2 for missing."""
    levels = np.where(np.isnan(observed.values), _MISSING, observed.values > 0.5)
    return np.where(observed.inhibited, 0, levels)


def parent_scores(observed: Observations, levels: np.ndarray, child: int) -> Scores:
    """Log-likelihood less parameters for each set of parents, where the child is measured and not forced.

    A parent's missing value is a category of its own, so that all sets are judged on the same conditions.
    """
    columns = levels[(levels[:, child] != _MISSING) & ~observed.inhibited[:, child]].T
    others = [v for v in range(len(columns)) if v != child]
    scores: Scores = {}
    for width in range(min(MAX_PARENTS, len(others)) + 1):
        sets = np.array(list(combinations(others, width)), np.int64).reshape(comb(len(others), width), width)
        cells = np.arange(len(sets))[:, None]
        for place in range(width):
            cells = cells * 3 + columns[sets[:, place]]
        counts = np.bincount((cells * 2 + columns[child]).ravel(), minlength=len(sets) * 3**width * 2)
        counts = counts.reshape(len(sets), 3**width, 2)
        totals = counts.sum(axis=2)
        likelihood = _x_log_x(counts).sum(axis=(1, 2)) - _x_log_x(totals).sum(axis=1)
        parameters = np.maximum(np.count_nonzero(totals, axis=1), 2**width)
        scores.update(
            zip(map(tuple, sets.tolist()), np.round(likelihood - parameters, 9).tolist(), strict=True)
        )
    return scores


def best_parents(scores: dict[int, Scores]) -> dict[int, Parents]:
    """The acyclic choice with the highest sum of scores. Variables without scores have no parents."""
    ranked = {
        child: [
            ({p for p in parents if p in scores}, parents, options[parents])
            for parents in sorted(options, key=lambda parents: (-options[parents], len(parents), parents))
            if options[parents] > options[()] or not parents
        ]
        for child, options in scores.items()
    }

    def choose(order: Sequence[int]) -> dict[int, Parents]:
        chosen: dict[int, Parents] = {}
        for child in order:
            chosen[child] = next(parents for needed, parents, _ in ranked[child] if chosen.keys() >= needed)
        return chosen

    def total(order: Sequence[int]) -> float:
        return round(sum(scores[child][parents] for child, parents in choose(order).items()), 9)

    if len(scores) <= MAX_EXACT:
        return choose(_best_order(ranked))
    order = list(scores)
    while True:  # move one variable at a time to its best place, until none gains
        before = total(order)
        for child in scores:
            rest = [other for other in order if other != child]
            order = max([order, *([*rest[:at], child, *rest[at:]] for at in range(len(order)))], key=total)
        if total(order) <= before:
            return choose(order)


def _best_order(ranked: dict[int, list[tuple[set[int], Parents, float]]]) -> list[int]:
    """Dynamic programming over the subsets of variables (Silander and Myllymaki 2006)."""
    children = list(ranked)
    bit = {child: 1 << place for place, child in enumerate(children)}
    within = np.full((len(children), 1 << len(children)), -np.inf)
    for row, options in zip(within, ranked.values(), strict=True):
        for needed, _, score in reversed(options):
            row[sum(bit[parent] for parent in needed)] = score
        for member in bit.values():
            halves = row.reshape(-1, 2, member)
            np.maximum(halves[:, 1], halves[:, 0], out=halves[:, 1])

    subsets = np.arange(within.shape[1])
    sizes = sum((subsets & member > 0 for member in bit.values()), np.zeros_like(subsets))
    best, last = np.where(subsets == 0, 0, -np.inf), np.zeros_like(subsets)
    for size in range(len(children)):
        layer = subsets[sizes == size]
        for place, member in enumerate(bit.values()):
            rest = layer[layer & member == 0]
            extended = best[rest] + within[place, rest]
            gains = extended > best[rest | member] + 1e-10
            best[rest[gains] | member], last[rest[gains] | member] = extended[gains], place

    order, left = [], len(subsets) - 1
    while left:
        order.append(children[last[left]])
        left ^= bit[order[-1]]
    return order[::-1]


def _x_log_x(counts: np.ndarray) -> np.ndarray:
    products: np.ndarray = counts * np.log(np.maximum(counts, 1))
    return products
