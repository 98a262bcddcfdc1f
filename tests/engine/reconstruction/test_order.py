"""The kernels against brute force, on small graphs that are full of ties."""

from itertools import pairwise, permutations
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwiring.engine.data.localization import COMPARTMENTS
from cellwiring.engine.errors import NoRouteError
from cellwiring.engine.reconstruction.flow import MEMBRANE_TO_NUCLEUS, Flow
from tests.engine.reconstruction import twin
from tests.engine.reconstruction.twin import reconstruct

WEIGHTS = [[0.75], [1.0], [1.0, 0.5], [0.9, 0.81, 1.0, 0.729], [0.5, 0.25, 0.6, 0.3], [0.99, 0.7, 0.31, 0.05]]
SCORES = [[0.8], [0.0, 1.0, 1.0], [0.0, 0.3, 0.5, 0.6, 1.0], [0.005, 0.7, 0.8, 0.56]]
THROUGH_MITOCHONDRIA = Flow(
    COMPARTMENTS,
    (("ExtMem", "Cytosol"), ("Cytosol", "Mitochondria"), ("Mitochondria", "Cytosol"), ("Cytosol", "Nucleus")),
    "ExtMem",
    "Nucleus",
)
THREE_MOVES = Flow(COMPARTMENTS, tuple(pairwise(COMPARTMENTS)), "ExtMem", "Mitochondria")


@st.composite
def cases(draw, most):
    random = draw(st.randoms(use_true_random=True))
    proteins = random.sample(["A", "AB", "B", "a", "10", "9", "Z", "É", "A-1"], draw(st.integers(4, most)))
    density, weights, levels = random.uniform(0.4, 1), random.choice(WEIGHTS), random.choice(SCORES)
    edges = {pair: random.choice(weights) for pair in permutations(proteins, 2) if random.random() < density}
    if draw(st.booleans()):
        edges |= {(v, u): weight for (u, v), weight in edges.items()}
    scores = {p: {c: random.choice(levels) for c in COMPARTMENTS} for p in proteins}
    return edges, proteins[: random.randint(1, 2)], proteins[-random.randint(1, 2) :], scores


def check(edges, receptors, regulators, expected, **options):
    network = twin.interactome(edges)
    if not expected:
        with pytest.raises(NoRouteError):
            reconstruct(network, receptors, regulators, k=5, **options)
        return None
    few = reconstruct(network, receptors, regulators, k=(len(expected) + 1) // 2, **options)
    result = reconstruct(network, receptors, regulators, k=len(expected) + 3, **options)
    assert twin.spelled(result) == [path for path, _, _ in expected]
    assert twin.spelled(few) == twin.spelled(result)[: (len(expected) + 1) // 2]
    scores = [score for _, score, _ in expected]
    assert few.last_tie == (len(scores) - scores[::-1].index(scores[len(few.score) - 1]), True)
    assert result.score == pytest.approx(scores, rel=1e-12)
    assert result.tie_rank.tolist() == [scores.index(score) + 1 for score in scores]
    return result


@settings(max_examples=300)
@given(cases(8))
def test_pathlinker_lists_all_paths_in_order(case):
    edges, receptors, regulators, _ = case
    check(edges, receptors, regulators, twin.all_paths(edges, receptors, regulators), method="pathlinker")


@settings(max_examples=300)
@given(cases(7), st.sampled_from([MEMBRANE_TO_NUCLEUS, MEMBRANE_TO_NUCLEUS, THROUGH_MITOCHONDRIA]))
def test_locpl_lists_all_paths_in_order(case, flow):
    edges, receptors, regulators, scores = case
    expected = twin.all_paths(edges, receptors, regulators, scores, flow)
    result = check(edges, receptors, regulators, expected, localization=twin.localization(scores), flow=flow)
    if result is None:
        return
    assert result.signaling.score == pytest.approx([signal for _, _, signal in expected], rel=1e-12)
    stays = iter(flow.itineraries[code] for code in result.signaling.itinerary)
    for (path, _, signal), floored in zip(expected, result.signaling.floored, strict=True):
        places = [(protein, next(stays)) for protein in path]
        assert (places[0][1][0], places[-1][1][-1]) == (flow.start, flow.end)
        assert all(here[-1] == there[0] for (_, here), (_, there) in pairwise(places))
        assert all(move in flow.moves for _, here in places for move in pairwise(here))
        assert prod(twin.floored(scores, p, c) for p, here in places for c in here) == pytest.approx(signal)
        assert floored == any(scores[p][c] < 0.01 for p, here in places for c in here)


@settings(max_examples=60)
@given(cases(6))
def test_paths_too_short_for_the_flow_come_last_among_their_ties(case):
    edges, receptors, regulators, scores = case
    expected = twin.all_paths(edges, receptors, regulators, scores, THREE_MOVES)
    if expected:
        options = {"localization": twin.localization(scores), "flow": THREE_MOVES}
        result = reconstruct(twin.interactome(edges), receptors, regulators, k=1000, **options)
        assert sorted(twin.spelled(result)) == sorted(path for path, _, _ in expected)
        assert result.signaling.score == pytest.approx([signal for _, _, signal in expected], rel=1e-12)


@settings(max_examples=150)
@given(cases(7), st.randoms(use_true_random=True))
def test_no_path_is_lost_or_repeated_when_weights_straddle_the_tolerance(case, random):
    edges, receptors, regulators, _ = case
    edges = {edge: weight * (1 - random.uniform(0, 3e-9)) for edge, weight in edges.items()}
    if expected := twin.all_paths(edges, receptors, regulators):
        result = reconstruct(twin.interactome(edges), receptors, regulators, k=5000, method="pathlinker")
        assert sorted(twin.spelled(result)) == sorted(path for path, _, _ in expected)
        assert result.score == pytest.approx([score for _, score, _ in expected], rel=3e-8)
