import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from cellwiring.engine.data.evidence import Weighting, merge, weigh
from cellwiring.engine.data.interactome import Interactome


def test_all_49_weights_of_the_fly_reference(shared):
    folder = shared / "data/paths/evidence_weighting"
    positives, negatives, _, *rows = map(
        str.split, (folder / "fly-edge_type_probs.txt").read_text().splitlines()
    )
    kinds, _, a, b = np.array(rows, object).T
    p, n = int(positives[1]), int(negatives[1])
    weights = Weighting(kinds, a.astype(float) / p, b.astype(float) / n, p / (p + n)).single_weights
    _, *reference = map(str.split, (folder / "fly-edge_type_weights.txt").read_text().splitlines())
    assert len(reference) == 49
    assert {kind: f"{w:.5e}" for kind, w in zip(kinds, weights, strict=True)} == {
        r[4]: r[3] for r in reference
    }


@pytest.mark.parametrize("seed", range(6))
def test_weights_are_those_of_the_plain_products(seed):
    random = np.random.default_rng(seed)
    tails, heads = random.integers(40, size=(2, 400)).astype(str)
    shares = {"all": seed % 2, "a": 0.5, "b": 0.2, "c": 0.08, "rare": 0.02, "rarer": 0.01}
    evidence = ["|".join(kind for kind, share in shares.items() if random.random() < share) for _ in tails]
    network = Interactome.of(tails, heads, 1, random.random(400) < 0.5, evidence)
    annotated = np.arange(len(network.proteins)) < 6 + 4 * seed
    pairs = defaultdict(set)
    for tail, head, kinds in zip(network.tail, network.head, network.evidence, strict=True):
        pairs[frozenset((tail, head))].update(filter(None, kinds.split("|")))
    counts = Counter(kind for kinds in pairs.values() for kind in kinds)
    pairs = {pair: {k if counts[k] >= 25 else "pool" for k in kinds} for pair, kinds in pairs.items()}
    sides = [
        [kinds for pair, kinds in pairs.items() if annotated[list(pair)].all() == side] for side in (1, 0)
    ]
    prior = len(sides[0]) / (len(sides[0]) + min(10 * len(sides[0]), len(sides[1])))
    rates = [
        {k: sum(k in kinds for kinds in side) / len(side) for k in set().union(*pairs.values())}
        for side in sides
    ]

    def weight(kinds):
        a, b = (math.prod(r if kind in kinds else 1 - r for kind, r in rate.items()) for rate in rates)
        return a and prior * a / (prior * a + (1 - prior) * b)

    expected = [weight(pairs[frozenset(ends)]) for ends in zip(network.tail, network.head, strict=True)]
    assert weigh(network, annotated)[0].weight == pytest.approx(expected)


def test_a_directed_edge_takes_in_the_undirected_one_of_its_pair():
    physical = Interactome.of(["A", "B"], ["B", "C"], 1, False, ["y2h", "y2h"], ["1", "2"])
    enzymatic = Interactome.of(["B"], ["A"], 1, True, ["kinase"])
    merged = merge([physical, enzymatic])
    columns = (
        merged.proteins[merged.tail],
        merged.proteins[merged.head],
        merged.directed,
        merged.evidence,
        merged.publications,
    )
    assert list(zip(*columns, strict=True)) == [
        ("B", "A", True, "kinase|y2h", "1"),
        ("B", "C", False, "y2h", "2"),
    ]
