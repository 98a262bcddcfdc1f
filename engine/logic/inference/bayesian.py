"""The categorical Bayesian network of least AIC, given which values the experiment forced."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress, islice
from math import comb

import numpy as np

from cellwiring.engine.data.logic_network import Gate, Input
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.candidates.integration import Claim
from cellwiring.engine.logic.inference.observations import Observations

MAX_PARENTS = 3
MAX_EXACT = 18
"""The most readouts for which every acyclic network is considered. Memory doubles with each one."""
MAX_PARENT_SETS = 2_000_000
BATCH_CELLS = 500_000
_MISSING = 2

Parents = tuple[int, ...]
Scores = dict[Parents, float]


def bayesian(observed: Observations) -> Iterator[Claim]:
    """The edges of the best network, each scored by the log-likelihood that it gains, less parameters."""
    variables, readouts = len(observed.names), range(observed.designed, len(observed.names))
    if len(readouts) * comb(variables, MAX_PARENTS) > MAX_PARENT_SETS:
        raise InputError(
            f"Bayesian inference on {variables:,} variables needs more than {MAX_PARENT_SETS:,} sets of "
            "parents. Use `infer` feed, aracne or clr."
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
    Three parents that score no better than two of them can never be chosen, and are left out.
    """
    columns = levels[(levels[:, child] != _MISSING) & ~observed.inhibited[:, child]].T.astype(np.uint8)
    others = [v for v in range(len(columns)) if v != child]
    scores: Scores = {}
    of_pairs = np.full((len(columns), len(columns)), -np.inf)
    for width in range(MAX_PARENTS + 1):
        choices = combinations(others, width)
        while batch := list(islice(choices, 1 + BATCH_CELLS // (columns.shape[1] + 54))):
            sets = np.array(batch, np.int64)
            found = _penalised_likelihoods(columns, child, sets)
            if width == 2:
                of_pairs[tuple(sets.T)] = found
            if width == 3:
                gains = found > np.max([of_pairs[pair] for pair in combinations(sets.T, 2)], axis=0)
                batch, found = list(compress(batch, gains)), found[gains]
            scores.update(zip(batch, found.tolist(), strict=True))
    return scores


def _penalised_likelihoods(columns: np.ndarray, child: int, sets: np.ndarray) -> np.ndarray:
    count, width = sets.shape
    cells = columns[child]
    for place in range(width):
        cells = cells + columns[sets[:, place]] * (2 * 3**place)
    size = 2 * 3**width
    counts = np.bincount((cells + np.arange(count)[:, None] * size).ravel(), minlength=count * size)
    low, high = counts.reshape(count, -1, 2).transpose(2, 0, 1)
    x = np.arange(columns.shape[1] + 1)
    x_log_x = x * np.log(np.maximum(x, 1))
    likelihood = (x_log_x[low] + x_log_x[high] - x_log_x[low + high]).sum(axis=1)
    scores: np.ndarray = np.round(likelihood - np.maximum(np.count_nonzero(low + high, axis=1), 2**width), 9)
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
