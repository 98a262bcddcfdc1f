"""Judging ranked proteins by a pathway's members; and edges and paths by its edges, as the LocPL paper does.

Direction is ignored: an edge is the number `lower end x proteins + higher end`.

Positives are the pathway's pairs that the interactome holds, and its other pairs are negatives. An edge has
the rank of its first path, or for `guided` its own.

- `protein_accuracy`: over the first 100 proteins, the sum of the precision at each member, over min(100,
  `hidden_members`). The run's receptors, regulators, genes and 1,000 largest measurements count as given.
- `accuracy`: over the first 2,000 distinct `pairs`, the sum of the precision at each positive, over all
  positives. A negative counts 50 x positives / negatives, so no sample is drawn.
- `matched_accuracy`: the same, over as many pairs as the shortest run on that pathway ranks.
- `path_accuracy`: the same, with edges ranked by their first path.
- `precision`, `recall`, `best_f1`: the end of the curve and its best F1, with 50 negatives sampled for each
  positive. All runs on a pathway and interactome share them.
- `posfrac`: the mean share of a path's edges that are positives.
- `partial_N`, `complete_N`: of the first N paths, those with a positive, and those with only positives.
- `tie_groups`, `tied_share`: the scores that several paths have, and the share of paths that have one.
- `largest_tie`, `first_tie`: the paths in the largest tie, and those with the best score.

A method's aggregate over several pathways adds up their positives and negatives at each rank; its accuracies
and PosFrac are means. The table `comparisons` has one-sided Mann-Whitney U tests, both ways round, on the F1
at each point of the curve and on the PosFrac of each window of paths.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets, positions
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.pathway import Curated
from cellwiring.engine.errors import InputError
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths

NEGATIVES_PER_POSITIVE = 50
PAIRS_JUDGED = 2_000
"""How many of the first pairs the accuracy looks at."""
PROTEINS_JUDGED = 100
WINDOW = 100
TOPS = (10, 100)
_SAME_IDS = (
    "Both must use the same kind of id. "
    "Or load a mapping between them with `cellwiring load identifiers FILE`."
)


class Ranked(NamedTuple):
    """Distinct pairs, best first."""

    pairs: Offsets
    rank: Offsets

    def first(self, count: int | None) -> "Ranked":
        return Ranked(self.pairs[:count], self.rank[:count])


class Curve(NamedTuple):
    """A point for each rank that adds a positive or a sampled negative."""

    rank: Offsets
    true: Offsets
    false: Offsets
    positives: int

    @property
    def precision(self) -> Floats:
        return self.true / (self.true + self.false)

    @property
    def recall(self) -> Floats:
        return self.true / self.positives

    @property
    def f1(self) -> Floats:
        return 2 * self.true / (self.true + self.false + self.positives)


@dataclass(frozen=True, eq=False)
class Truth:
    """A pathway's pairs among those of an interactome."""

    size: int
    """The number of proteins in the interactome."""
    positives: Offsets
    sampled: Offsets
    negatives: int
    """How many other pairs the interactome has."""

    def accuracy(self, ranked: Offsets) -> float:
        """Average precision over the first pairs, with negatives weighted as sampling would on average."""
        hit = np.isin(ranked[:PAIRS_JUDGED], self.positives)
        each = NEGATIVES_PER_POSITIVE * len(self.positives) / max(1, self.negatives)
        true, false = np.cumsum(hit)[hit], np.cumsum(~hit)[hit] * each
        return float(np.sum(true / (true + false)) / len(self.positives))

    def curve(self, ranked: Ranked) -> Curve:
        true, false = np.isin(ranked.pairs, self.positives), np.isin(ranked.pairs, self.sampled)
        return _accumulated(ranked.rank, true, false, len(self.positives))


@dataclass(frozen=True, eq=False)
class Judgement:
    figures: dict[str, float]
    curve: Curve
    posfrac: Floats
    """For each window of paths, the mean share of a path's edges that are positives."""
    ranked: Ranked | None = None
    """None for several pathways together."""


class Members(NamedTuple):
    """A pathway's members among the proteins of an interactome, and what two baselines rank those by."""

    flags: Flags
    degree: Offsets
    popularity: Offsets | None
    """How many other curated pathways hold each protein, if there are any."""

    def figures(self, merit: Floats, given: Flags) -> dict[str, float]:
        """None but the count, if the given proteins leave no member to find."""
        if not (hidden := int(np.count_nonzero(self.flags & ~given))):
            return {"hidden_members": 0}
        merits = {"protein_accuracy": merit, "degree_baseline": self.degree.astype(np.float64)}
        if self.popularity is not None:
            merits["popular_baseline"] = self.popularity + self.degree / (self.degree.max() + 1)
        accuracies = {name: protein_accuracy(values, self.flags, given) for name, values in merits.items()}
        return {"hidden_members": hidden, **accuracies}


def members_of(network: Interactome, pathway: Curated, others: Curated | None) -> Members:
    size = len(network.proteins)
    if not (flags := pathway.among(network.proteins)[0]).any():
        raise InputError(f"The interactome has none of the pathway's members. {_SAME_IDS}")
    degree = np.bincount(np.concatenate(np.divmod(_distinct_pairs(network), size)), minlength=size)
    return Members(flags, degree, others.among(network.proteins).sum(axis=0) if others else None)


def protein_accuracy(merit: Floats, members: Flags, given: Flags) -> float:
    """The precision at each member among the best proteins, summed, over the most that there could be.

    Given proteins are left out, and so are those of merit minus infinity. Ties count by the mean over all
    their orders, so that ids neither help nor harm.
    """
    ranked = ~given & (merit > -np.inf)
    _, tie, sizes = np.unique(-merit[ranked], return_inverse=True, return_counts=True)
    hits = np.bincount(tie, members[ranked], len(sizes))
    tie = np.repeat(np.arange(len(sizes)), sizes)[:PROTEINS_JUDGED]
    place, size, hit = np.arange(len(tie)), sizes[tie], hits[tie]
    earlier = (np.cumsum(hits) - hits)[tie] + (place - (np.cumsum(sizes) - sizes)[tie]) * (
        hit - 1
    ) / np.maximum(size - 1, 1)
    most = min(PROTEINS_JUDGED, np.count_nonzero(members & ~given))
    return float(np.sum(hit / size * (earlier + 1) / (place + 1)) / most)


def _distinct_pairs(network: Interactome) -> Offsets:
    pairs = np.sort(pair_numbers(network.tail, network.head, len(network.proteins)))
    return pairs[np.diff(pairs, prepend=-1) > 0]


def pair_numbers(tail: Indices, head: Indices, size: int) -> Offsets:
    numbers: Offsets = np.minimum(tail, head).astype(np.int64) * size + np.maximum(tail, head)
    return numbers


def truth_of(network: Interactome, known: Interactome, seed: int) -> Truth:
    size, index = len(network.proteins), positions(known.proteins, network.proteins)
    pairs = _distinct_pairs(network)
    positive = np.isin(pairs, pair_numbers(index[known.tail], index[known.head], size))  # absent ones are < 0
    if not positive.any():
        raise InputError(f"The interactome has none of the pathway's edges. {_SAME_IDS}")
    others = pairs[~positive]
    count = min(len(others), NEGATIVES_PER_POSITIVE * int(positive.sum()))
    sampled = np.random.default_rng(seed).choice(others, count, replace=False)
    return Truth(size, pairs[positive], sampled, len(others))


def distinct(pairs: Offsets, rank: Offsets) -> Ranked:
    """Keep the first appearance of each pair."""
    first = np.sort(np.unique(pairs, return_index=True)[1])
    return Ranked(pairs[first], rank[first])


def shuffled_ties(tie_rank: Offsets, seed: int) -> Offsets:
    """An order of the paths in which those that tie come at random."""
    return np.lexsort((np.random.default_rng([seed, 1]).random(len(tie_rank)), tie_rank))


def judge(
    truth: Truth,
    paths: Paths,
    tie_rank: Offsets,
    *,
    order: Offsets | None = None,
    edges: Ranked | None = None,
    window: int = WINDOW,
) -> Judgement:
    """Judge paths, taken in `order` if given. Edges rank by their first path, or else as in `edges`."""
    count, hops = len(tie_rank), paths.hops
    inner = np.ones(len(paths.nodes), np.bool_)
    inner[paths.offsets[:-1]] = False
    steps = np.flatnonzero(inner)
    pairs = pair_numbers(paths.nodes[steps - 1], paths.nodes[steps], truth.size)
    place = np.repeat(np.arange(count) if order is None else np.argsort(order), hops)
    in_order = np.argsort(place, kind="stable")
    by_paths = distinct(pairs[in_order], place[in_order] + 1)
    ranked = by_paths if edges is None else edges
    share = np.bincount(place, np.isin(pairs, truth.positives)) / np.bincount(place)
    windows = np.arange(count) // window
    posfrac = np.bincount(windows, share) / np.bincount(windows)

    curve, ties = truth.curve(ranked), np.unique(tie_rank, return_counts=True)[1]
    figures = {
        "accuracy": truth.accuracy(ranked.pairs),
        "path_accuracy": truth.accuracy(by_paths.pairs),
        **curve_figures(curve),
        "posfrac": float(share.sum() / max(count, 1)),
        **{f"partial_{top}": int(np.count_nonzero(share[:top] > 0)) for top in TOPS},
        **{f"complete_{top}": int(np.count_nonzero(share[:top] == 1)) for top in TOPS},
        "paths": count,
        "pairs": len(ranked.pairs),
        "tie_groups": int(np.count_nonzero(ties > 1)),
        "tied_share": float(ties[ties > 1].sum() / max(count, 1)),
        "largest_tie": int(ties.max(initial=0)),
        "first_tie": int(ties[:1].sum()),
    }
    return Judgement(figures, curve, posfrac, ranked)


def curve_figures(curve: Curve) -> dict[str, float]:
    """Where the curve ends, and its best F1."""
    return {
        "positives": curve.positives,
        "precision": float(curve.precision[-1:].sum()),
        "recall": float(curve.recall[-1:].sum()),
        "best_f1": float(curve.f1.max(initial=0.0)),
    }


def aggregated(curves: Sequence[Curve]) -> Curve:
    """One curve for several pathways: at each rank, their positives and negatives so far are added up."""
    rank = np.concatenate([curve.rank for curve in curves])
    order = np.argsort(rank, kind="stable")
    true = np.concatenate([np.diff(curve.true, prepend=0) for curve in curves])
    false = np.concatenate([np.diff(curve.false, prepend=0) for curve in curves])
    return _accumulated(rank[order], true[order], false[order], sum(curve.positives for curve in curves))


def _accumulated(rank: Offsets, true: Flags | Offsets, false: Flags | Offsets, positives: int) -> Curve:
    counted = (true > 0) | (false > 0)
    last = np.diff(rank[counted], append=-1) != 0
    hits, misses = (np.cumsum(counts[counted], dtype=np.int64)[last] for counts in (true, false))
    return Curve(rank[counted][last], hits, misses, positives)


def chance_of_excess(values: Floats, others: Floats) -> float | None:
    """The p-value of the one-sided Mann-Whitney U test that `values` tend to exceed `others`."""
    from scipy.stats import mannwhitneyu

    if not len(values) or not len(others):
        return None
    if np.ptp(np.concatenate([values, others])) == 0:
        return 1.0
    return float(mannwhitneyu(values, others, alternative="greater").pvalue)
