"""PathLinker's options, the limit on hops and Yen_CC, against brute force."""

from dataclasses import replace
from itertools import pairwise, permutations, product
from math import perm

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwiring.engine.data.localization import Localization
from cellwiring.engine.errors import InputError, NoRouteError
from cellwiring.engine.reconstruction.flow import FLOWS, Flow
from cellwiring.engine.reconstruction.paths import colorings as color_coding
from cellwiring.engine.reconstruction.paths import problem as methods
from tests.engine.reconstruction import twin
from tests.engine.reconstruction.test_order import cases, check
from tests.engine.reconstruction.twin import Rules, reconstruct

RULES = st.builds(
    Rules,
    edge_penalty=st.sampled_from([1.0, 2.0]),
    additive=st.booleans(),
    inner_receptors=st.booleans(),
    inner_regulators=st.booleans(),
    max_hops=st.none() | st.integers(1, 5),
)


@settings(max_examples=250)
@given(cases(7), RULES, st.booleans(), st.booleans())
def test_every_mix_of_rules_lists_all_paths_in_order(case, rules, localized, shared_ends):
    edges, receptors, regulators, scores = case
    if shared_ends:
        regulators = [*regulators, receptors[0]]
    expected = twin.all_paths(edges, receptors, regulators, scores if localized else None, rules=rules)
    options = {"localization": twin.localization(scores)} if localized else {"method": "pathlinker"}
    check(edges, receptors, regulators, expected, rules=rules, **options)


@settings(max_examples=100)
@given(cases(7), st.integers(1, 30))
def test_ties_with_the_last_path_are_included(case, k):
    edges, receptors, regulators, _ = case
    if expected := twin.all_paths(edges, receptors, regulators):
        last, rules = expected[:k][-1][1], {"include_ties": True}
        shown = []
        options = {"k": k, "method": "pathlinker", "rules": rules, "on_progress": shown.append}
        result = reconstruct(twin.interactome(edges), receptors, regulators, **options)
        assert max(shown) == min(k, len(expected))
        assert twin.spelled(result) == [path for path, score, _ in expected if score >= last]


def test_a_tie_too_large_to_list_is_refused(monkeypatch):
    monkeypatch.setattr(methods, "MAX_EXTRA_TIES", 50)
    network = twin.interactome(dict.fromkeys(permutations("ABCDEFGH", 2), 1.0))
    with pytest.raises(InputError, match="Over 50 more paths tie"):
        reconstruct(network, "A", "H", k=3, method="pathlinker", rules={"include_ties": True})


def test_a_limit_on_hops_is_quick_where_most_short_walks_repeat_a_protein():
    crowd = [f"x{number}" for number in range(60)]
    edges = {("R", "hub"): 0.9, ("hub", "T"): 0.9, ("R", "T"): 0.001}
    edges |= dict.fromkeys(permutations(["hub", *crowd], 2), 0.9)
    edges |= dict.fromkeys(pairwise(["R", *"abcdefghijkl", "T"]), 0.99)
    rules = Rules(max_hops=10)
    result = reconstruct(twin.interactome(edges), "R", "T", k=10, method="pathlinker", rules=rules)
    assert twin.spelled(result) == [("R", "hub", "T"), ("R", "T")]


def test_pagerank_agrees_with_networkx():
    random = np.random.default_rng(3)
    edges = {
        (u, v): random.random() for u, v in permutations("ABCDEFG", 2) if u != "G" and random.random() < 0.6
    }
    rules = {"pagerank": True, "restart": 0.3, "epsilon": 1e-10}
    result = reconstruct(twin.interactome(edges), "AB", "G", k=1, method="pathlinker", rules=rules)
    graph = nx.DiGraph((u, v, {"weight": weight}) for (u, v), weight in edges.items())
    visits = nx.pagerank(graph, 0.7, {"A": 1, "B": 1}, tol=1e-12, dangling=dict.fromkeys(graph, 1))
    assert result.pagerank.visits == pytest.approx([visits[p] for p in sorted(graph)], abs=1e-5)
    flux = {(u, v): visits[u] * w / graph.out_degree(u, "weight") for (u, v), w in edges.items()}
    assert result.score[0] == pytest.approx(twin.all_paths(flux, "AB", "G")[0][1], rel=1e-4)


def test_only_the_largest_component_is_kept():
    network = twin.interactome(dict.fromkeys([("A", "B"), ("R", "X"), ("X", "T"), ("Y", "T")], 0.5))
    result = reconstruct(network, "AR", "BT", k=5, method="pathlinker", rules={"largest_component": True})
    assert (twin.spelled(result), result.skipped) == ([("R", "X", "T")], ("A", "B"))


@pytest.mark.parametrize("other", ["ABC", "XYZ"])
def test_of_equal_components_the_one_with_the_ends_is_kept(other):
    network = twin.interactome(dict.fromkeys([*pairwise(other), *pairwise("RST")], 0.5))
    result = reconstruct(network, "R", "T", k=5, method="pathlinker", rules={"largest_component": True})
    assert twin.spelled(result) == [tuple("RST")]


@pytest.mark.parametrize("rules", [Rules(), {"largest_component": True}])
def test_weights_that_are_costs_are_added(rules):
    network = replace(twin.interactome({("R", "A"): 0.1, ("A", "T"): 0.2, ("R", "T"): 0.9}), costs=True)
    result = reconstruct(network, "R", "T", k=2, method="pathlinker", rules=rules)
    assert twin.spelled(result) == [tuple("RAT"), tuple("RT")]
    assert result.score == pytest.approx([0.3, 0.9])
    for options in ({"method": "guided"}, {"method": "pathlinker", "rules": {"pagerank": True}}):
        with pytest.raises(InputError, match="needs probabilities"):
            reconstruct(network, "R", "T", k=2, **options)


def test_locpl_filters_before_it_chooses_a_component():
    edges = dict.fromkeys([*pairwise("RXT"), *pairwise("ABCD")], 0.5)
    scores = {p: {"Cytosol": 1.0} for p in "RXTAB"}
    options = {
        "localization": twin.localization(scores),
        "rules": {"largest_component": True, "pagerank": True},
    }
    assert twin.spelled(reconstruct(twin.interactome(edges), "R", "T", k=1, **options)) == [tuple("RXT")]


@pytest.mark.parametrize("method", ["locpl", "pathlinker", "color-coding", "guided"])
def test_a_network_cut_to_nothing_has_no_route(method):
    rules = {"largest_component": True, "pagerank": method != "guided", "max_hops": 3, "include_ties": True}
    options = {"method": method, "localization": twin.localization({"R": {"Cytosol": 1.0}}), "rules": rules}
    with pytest.raises(NoRouteError):
        reconstruct(twin.interactome({}), "R", "T", k=1, **options)


@pytest.mark.parametrize(
    ("method", "rules", "message"),
    [
        ("pathlinker", {"edge_penalty": 0}, "above 0"),
        ("pathlinker", {"edge_penalty": float("nan")}, "above 0"),
        ("pathlinker", {"edge_penalty": 0.25}, "above 1"),
        ("pathlinker", {"restart": 0.2}, "without `pagerank`"),
        ("pathlinker", {"max_hops": 0}, "from 1 to 20"),
        ("color-coding", {"max_hops": 13}, "from 1 to 12"),
        ("color-coding", {"success_probability": 1}, "between 0 and 1"),
    ],
)
def test_rules_that_cannot_apply_are_refused(method, rules, message):
    with pytest.raises(InputError, match=message):
        reconstruct(twin.interactome({("R", "T"): 0.5}), "R", "T", k=1, method=method, rules=rules)


def test_a_flow_must_reach_its_end():
    with pytest.raises(InputError, match="No moves of the flow lead from A to B"):
        Flow(("A", "B"), (("B", "A"),), "A", "B")


@settings(max_examples=100)
@given(cases(7), RULES, st.sampled_from(sorted(FLOWS)))
def test_color_coding_agrees_with_exhaustive_search(case, rules, name):
    (edges, receptors, regulators, scores), flow = case, FLOWS[name]
    everything = twin.all_paths(edges, receptors, regulators, rules=rules)
    expected = {path: score for path, score, _ in everything if twin.follows(path, scores, flow)}
    options = {"method": "color-coding", "localization": twin.localization(scores), "flow": flow, "k": 10_000}
    options["rules"] = vars(rules) | {"success_probability": 1 - 1e-9}
    if not expected:
        with pytest.raises(NoRouteError):
            reconstruct(twin.interactome(edges), receptors, regulators, **options)
        return
    result = reconstruct(twin.interactome(edges), receptors, regulators, **options)
    assert sorted(twin.spelled(result)) == sorted(expected)
    assert result.score == pytest.approx(list(expected.values()), rel=1e-9)
    few = reconstruct(twin.interactome(edges), receptors, regulators, **options | {"k": 1})
    assert few.last_tie == (np.count_nonzero(result.tie_rank == 1), True)


def test_extmem_is_derived_from_comppis_own_compartments():
    scores = np.array([[0, 0.5, 1, 0], [0.8, 0, 0, 0], [0, 0, 1, 1]])  # A, R and T
    names = ("Membrane", "Extracellular", "Cytosol", "Nucleus")
    options = {
        "method": "color-coding",
        "localization": Localization(np.array([*"ART"], object), names, scores),
    }
    result = reconstruct(twin.interactome(dict.fromkeys(pairwise("RAT"), 0.5)), "R", "T", k=1, **options)
    assert result.signaling.score == pytest.approx([0.8 * 0.5])


def test_color_coding_succeeds_as_often_as_it_says():
    """The cheapest walk passes A twice, to move twice; so the one path must come from a colouring."""
    places = {"R": "E", "A": "EN", "B": "EC", "C": "CN", "X": "E", "Y": "EC", "Z": "CN", "T": "N"}
    names = {"E": "ExtMem", "C": "Cytosol", "N": "Nucleus"}
    localization = twin.localization({p: {names[c]: 1.0 for c in codes} for p, codes in places.items()})
    edges = dict.fromkeys(pairwise("RABCAT"), 0.9) | dict.fromkeys(pairwise("RXYZT"), 0.1)

    def found(seed):
        rules = {"success_probability": 0.6, "seed": seed, "max_hops": 5}
        try:
            options = {"method": "color-coding", "localization": localization, "rules": rules}
            return twin.spelled(reconstruct(twin.interactome(edges), "R", "T", k=1, **options))
        except NoRouteError:
            return None

    results = [found(seed) for seed in range(300)]
    assert results[:20] == [found(seed) for seed in range(20)]
    chance = 1 - (1 - perm(12, 5) / 12**5) ** color_coding.colorings_needed(6, 0.6)
    assert chance > 0.6
    assert results.count([tuple("RXYZT")]) / 300 == pytest.approx(chance, abs=0.06)
    assert results.count(None) > 0


def test_the_number_of_colorings_is_the_least_that_suffices():
    colorful = np.mean([len(set(colors)) == 4 for colors in product(range(8), repeat=4)])
    trials = color_coding.colorings_needed(4, 0.99)
    assert (1 - colorful) ** trials <= 0.01 < (1 - colorful) ** (trials - 1)
