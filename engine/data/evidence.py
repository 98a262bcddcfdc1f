"""Merging interactomes, and weighting their edges by evidence, as was done for PLNet2.

The method is that of Yeger-Lotem et al. (2009) as Poirel et al. (2013) and Youssef, Law and Ritz (2019) use
it: naive Bayes over kinds of evidence, trained on the pairs whose proteins share a biological process.

Kinds with fewer than 25 pairs are pooled. With P positives, the prior is P / (P + N), where N is 10 P or the
number of other pairs, if that is less. There is no smoothing, so a kind that no positive has gives the weight
0. Where any source gives a pair a direction, the directed edge takes in the undirected one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets, Texts
from cellwiring.engine.data.duplicates import listed
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.errors import InputError

POOLED = "miscellaneous"
MIN_PAIRS = 25
"""Kinds of evidence with fewer pairs are pooled."""
NEGATIVES_PER_POSITIVE = 10


@dataclass(frozen=True, eq=False)
class Weighting:
    """For each kind of evidence, the share of positive and of negative pairs that have it."""

    kinds: Texts
    positive_share: Floats
    negative_share: Floats
    prior: float

    def weights(self, count: int, pair: Offsets, kind: Offsets) -> Floats:
        """P(positive | evidence) for `count` pairs, of which `pair[i]` has the evidence `kind[i]`.

        It is A / (A + B), or 0 where both are 0. A is the prior times, for every kind, its positive share if
        the pair has it and 1 less that share if not. B is the same for the negatives.
        """
        a = np.log(self.prior) + _log_likelihood(self.positive_share, count, pair, kind)
        b = np.log1p(-self.prior) + _log_likelihood(self.negative_share, count, pair, kind)
        weights, possible = np.zeros(count), np.isfinite(a)
        weights[possible] = np.exp(a[possible] - np.logaddexp(a[possible], b[possible]))
        return weights

    @property
    def single_weights(self) -> Floats:
        """For each kind, the weight of a pair that has it alone."""
        each = np.arange(len(self.kinds))
        return self.weights(len(each), each, each)


def merge(networks: Sequence[Interactome]) -> Interactome:
    """One network of all. Where a pair has a directed edge, that takes in the pair's undirected one."""
    tail, head = (np.concatenate([n.proteins[getattr(n, end)] for n in networks]) for end in ("tail", "head"))
    lists = (
        np.concatenate(
            [np.full(len(n.tail), "", object) if (t := getattr(n, name)) is None else t for n in networks]
        )
        for name in ("evidence", "publications")
    )
    weight, directed = (
        np.concatenate([getattr(n, name) for n in networks]) for name in ("weight", "directed")
    )
    whole = Interactome.of(tail, head, weight, directed, *lists)
    assert whole.evidence is not None and whole.publications is not None
    pair, count = _pairs(whole)
    undirected = np.full(count, -1)
    undirected[pair[~whole.directed]] = np.flatnonzero(~whole.directed)
    takers = np.flatnonzero(whole.directed & (undirected[pair] >= 0))
    taken = undirected[pair[takers]]
    kept = np.setdiff1d(np.arange(len(pair)), taken, assume_unique=True)
    place, content = np.append(kept, takers), np.append(kept, taken)
    return Interactome.among(
        whole.proteins,
        whole.tail[place],
        whole.head[place],
        whole.weight[content],
        whole.directed[place],
        whole.evidence[content],
        whole.publications[content],
    )


def weigh(network: Interactome, annotated: Flags) -> tuple[Interactome, Weighting, int]:
    """The network with new weights, their model, and the number of positives: pairs of `annotated` proteins.

    Direction is ignored. In place of a random sample of ten negatives for each positive, the shares are those
    of all other pairs, which is the sample's expectation; only the prior reflects the sample's size.
    """
    pair_of_edge, count = _pairs(network)
    kinds, edge, kind = listed(network.evidence)
    pair, kind = _distinct(pair_of_edge[edge], kind, len(kinds))
    pooled = np.where(np.bincount(kind, minlength=len(kinds)) < MIN_PAIRS, POOLED, kinds)
    kinds, place = np.unique(pooled, return_inverse=True)
    pair, kind = _distinct(pair, place[kind], len(kinds))
    positive = np.zeros(count, np.bool_)
    positive[pair_of_edge] = annotated[network.tail] & annotated[network.head]
    if (positives := int(positive.sum())) in (0, count):
        raise InputError(
            f"{'No' if positives == 0 else 'Every'} interaction joins two of the {annotated.sum():,} "
            "annotated proteins that the network has, so evidence cannot be weighed. "
            "Check the term and the kind of id."
        )
    shares = (
        np.bincount(kind[side[pair]], minlength=len(kinds)) / side.sum() for side in (positive, ~positive)
    )
    negatives = min(NEGATIVES_PER_POSITIVE * positives, count - positives)
    weighting = Weighting(kinds, next(shares), next(shares), positives / (positives + negatives))
    return replace(network, weight=weighting.weights(count, pair, kind)[pair_of_edge]), weighting, positives


def _pairs(network: Interactome) -> tuple[Offsets, int]:
    """The number of each edge's unordered pair, and how many pairs there are."""
    low, high = np.minimum(network.tail, network.head), np.maximum(network.tail, network.head)
    keys, pair = np.unique(low.astype(np.int64) * len(network.proteins) + high, return_inverse=True)
    return pair, len(keys)


def _distinct(pair: Offsets, kind: Offsets, kinds: int) -> tuple[Offsets, Offsets]:
    keys, _ = np.unique(pair * kinds + kind, return_counts=True)
    return np.divmod(keys, max(kinds, 1))


def _log_likelihood(share: Floats, count: int, pair: Offsets, kind: Offsets) -> Floats:
    """Factors of 0 are counted apart, as their logarithms cannot be subtracted."""
    never, always = share == 0, share == 1
    present, absent = np.log(np.where(never, 1, share)), np.log1p(-np.where(always, 0, share))
    total = absent.sum() + np.bincount(pair, (present - absent)[kind], count)
    zeros = always.sum() + np.bincount(pair, (never.astype(np.float64) - always)[kind], count)
    return np.where(zeros > 0, -np.inf, total)
