"""`guided`: its paths against NetworkX, and its accuracy on real pathways."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import public_data
from cellwiring.engine.errors import NoRouteError
from cellwiring.engine.reconstruction import evaluation
from cellwiring.engine.reconstruction.paths import best_routes as explanation
from tests.engine.reconstruction import twin
from tests.engine.reconstruction.test_order import cases
from tests.engine.reconstruction.twin import Rules, reconstruct


@settings(max_examples=150)
@given(cases(8), st.integers(0, 99), st.none() | st.integers(2, 4))
def test_each_path_is_the_best_route_through_its_edge(case, seed, max_hops):
    edges, receptors, regulators, _ = case
    if not edges:
        return
    network = twin.interactome(edges)
    odds = np.random.default_rng(seed).normal(size=len(edges))
    ends = network.flags(receptors), network.flags(regulators)
    sources, targets = (set(np.flatnonzero(flags).tolist()) for flags in ends)
    pairs = list(zip(network.tail.tolist(), network.head.tolist(), strict=True))
    costs = np.log1p(np.exp(odds.min() - odds)) + explanation.STEP_COST
    graph = nx.DiGraph((*pair, {"weight": cost}) for pair, cost in zip(pairs, costs, strict=True))
    before = nx.multi_source_dijkstra_path(graph, sources) if sources else {}
    after = nx.multi_source_dijkstra_path(graph.reverse(), targets) if targets else {}
    ranked = [pairs[edge] for edge in np.argsort(-odds)]
    routes = [(*before[u], *after[v][::-1]) for u, v in ranked if u in before and v in after]
    expected = [r for r in dict.fromkeys(routes) if 2 < len(set(r)) == len(r) <= (max_hops or 99) + 1]

    first = explanation.explain(network, np.ones(len(odds), np.bool_), ends, odds, max_hops)
    for k in (2, 1000):
        paths, _ = first(k)
        assert [tuple(paths.nodes[a:b]) for a, b in pairwise(paths.offsets)] == expected[:k]
        assert network.head[paths.edges[paths.edges >= 0]].tolist() == paths.nodes[paths.edges >= 0].tolist()


@settings(max_examples=100)
@given(cases(8), st.booleans(), st.booleans())
def test_paths_are_real_and_the_ranking_holds_their_edges(case, localized, inner):
    edges, receptors, regulators, scores = case
    rules = Rules(inner_receptors=inner, inner_regulators=inner)
    options = {
        "method": "guided",
        "localization": twin.localization(scores) if localized else None,
        "rules": rules,
        "top_edges": 3,
    }
    real = {path for path, _, _ in twin.all_paths(edges, receptors, regulators, rules=rules) if len(path) > 2}
    try:
        result = reconstruct(twin.interactome(edges), receptors, regulators, k=50, **options)
    except NoRouteError:
        assert not real
        return
    assert set(twin.spelled(result)) <= real
    assert np.all(np.diff(result.score) <= 0)
    ranking = result.ranked_edges()
    assert np.all(np.diff(ranking.score) <= 0)
    assert ranking.paths.sum() == result.paths.hops.sum()
    assert np.count_nonzero(ranking.paths[3:] == 0) == 0


@pytest.mark.parametrize(("name", "least"), [("human", 0.66), ("irefindex", 0.56)])
def test_accuracy_on_netpath(shared, name, least):
    """A guard on the shipped coefficients, which were fitted to these pathways."""
    folder, accuracies = shared / "data/paths", []
    network, scores = public_data.interactome(folder, name), public_data.localization(folder)
    for pathway in public_data.pathways(folder).values():
        ends = pathway.receptors, pathway.regulators
        result = reconstruct(network, *ends, k=5000, method="guided", localization=scores)
        truth, (edges, rank, *_) = evaluation.truth_of(network, pathway.edges, 0), result.ranked_edges()
        pairs = evaluation.pair_numbers(network.tail[edges], network.head[edges], truth.size)
        figures = evaluation.judge(
            truth, result.paths, result.tie_rank, edges=evaluation.distinct(pairs, rank)
        ).figures
        accuracies.append([figures["accuracy"], figures["path_accuracy"]])
    assert len(accuracies) == 10
    assert np.all(np.mean(accuracies, axis=0) >= [least, 0.45])
