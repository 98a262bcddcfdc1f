"""The measures against plain loops over sets, and exact probabilities."""

from itertools import pairwise, permutations

import numpy as np
import pytest

from cellwiring.engine.reconstruction import evaluation
from tests.engine.reconstruction import twin
from tests.engine.reconstruction.twin import reconstruct


def judged(seed):
    """The judgement of shuffled paths; and, plainly, those paths, the positives and the sampled negatives."""
    random = np.random.default_rng(seed)
    proteins = [f"p{number:02}" for number in range(50)]
    edges = {pair: random.choice([0.5, 0.9]) for pair in permutations(proteins, 2) if random.random() < 0.4}
    network = twin.interactome(edges)
    result = reconstruct(network, proteins[:2], proteins[-2:], k=450, method="pathlinker")
    order = evaluation.shuffled_ties(result.tie_rank, seed)
    assert result.tie_rank[order].tolist() == result.tie_rank.tolist() and np.any(np.diff(order) < 0)
    paths = [twin.spelled(result)[index] for index in order]
    known = [edge[::-1] for path in paths[:240:80] for edge in pairwise(path)]
    truth = evaluation.truth_of(network, twin.interactome(dict.fromkeys([*known, ("p00", "x")], 1)), seed)
    sampled = {frozenset(network.proteins[list(divmod(pair, 50))]) for pair in truth.sampled}
    positives, pairs = set(map(frozenset, known)), set(map(frozenset, edges))
    assert sampled <= pairs - positives and len(sampled) == 50 * len(positives)
    judgement = evaluation.judge(truth, result.paths, result.tie_rank, order=order)
    return judgement, [[frozenset(e) for e in pairwise(path)] for path in paths], positives, sampled, pairs


def counts_by_rank(paths, positives, sampled):
    seen, counts = set(), []
    for path in paths:
        seen.update(path)
        counts.append((len(seen & positives), len(seen & sampled)))
    return np.array(counts)


@pytest.mark.parametrize("seed", range(3))
def test_figures_agree_with_plain_loops(seed):
    judgement, paths, positives, sampled, pairs = judged(seed)
    curve, counts = judgement.curve, counts_by_rank(paths, positives, sampled)
    assert curve.rank.tolist() == (np.flatnonzero(np.diff(counts.sum(axis=1), prepend=0)) + 1).tolist()
    true, false = counts[curve.rank - 1].T
    precision, recall = true / (true + false), true / len(positives)
    assert (curve.precision, curve.recall) == (pytest.approx(precision), pytest.approx(recall))
    assert curve.f1 == pytest.approx(2 * precision * recall / (precision + recall))

    shares = [np.mean([edge in positives for edge in path]) for path in paths]
    assert judgement.posfrac == pytest.approx([np.mean(shares[at : at + 100]) for at in range(0, 450, 100)])
    hits = misses = total = 0
    for pair in dict.fromkeys(edge for path in paths for edge in path):
        hits += pair in positives
        misses += (pair not in positives) * 50 * len(positives) / len(pairs - positives)
        total += (pair in positives) * hits / (hits + misses)
    assert judgement.figures["accuracy"] == pytest.approx(total / len(positives))


def test_an_aggregate_adds_up_the_counts_at_each_rank():
    cases = [judged(seed) for seed in range(2)]
    whole = evaluation.aggregated([judgement.curve for judgement, *_ in cases])
    counts = sum(counts_by_rank(*case[1:4]) for case in cases)
    assert np.column_stack([whole.true, whole.false]).tolist() == np.unique(counts, axis=0).tolist()
    assert whole.recall[-1] == 1


def test_the_rank_test_is_one_sided():
    high, low = np.array([4.0, 5, 6]), np.array([1.0, 2, 3])
    assert evaluation.chance_of_excess(high, low) == pytest.approx(1 / 20)  # one of 6 choose 3 orders
    assert evaluation.chance_of_excess(low, high) == 1
    assert evaluation.chance_of_excess(np.zeros(3), np.zeros(4)) == 1
    assert evaluation.chance_of_excess(high, low[:0]) is None
