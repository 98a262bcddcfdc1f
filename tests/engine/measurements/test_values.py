"""Activities, walks, shuffles and knock-outs, against outside oracles."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cellwiring.engine.data.identifiers import Identifiers
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.measurements.activity import ulm
from cellwiring.engine.measurements.matching import match
from cellwiring.engine.measurements.significance import adjusted
from cellwiring.engine.measurements.walk import walk_from
from cellwiring.engine.reconstruction.confidence import PEERS, shuffle
from cellwiring.engine.reconstruction.knockout import cut_off
from cellwiring.loader.readers.measurements import read_measurements
from cellwiring.loader.readers.regulons import read_regulons

SEEDS = st.integers(0, 10_000)


@pytest.mark.parametrize(
    "table", ["lapatinib/GSE129254_lapatinib_BT474.txt.gz", "foxa2_ko/ttop_KOvsWT.csv.gz"]
)
def test_ulm_equals_decouplers(shared, table):
    regulons = read_regulons(shared / "data/omics/regulons/derived_dorothea_ABC_nonacademic.tsv").content
    found = ulm(read_measurements(shared / "data/omics" / table).content, regulons)
    expected = pd.read_csv(shared / f"expected/omics/ulm/{table.partition('/')[0]}.tsv", sep="\t")
    assert list(found.factors) == list(expected["tf"])
    for column in ("targets", "score", "padj"):
        assert getattr(found, column)[:, 0] == pytest.approx(expected[column], rel=1e-6)


@given(SEEDS)
def test_ulm_is_a_regression_on_what_each_sample_measured(seed):
    random, genes = np.random.default_rng(seed), np.array([f"g{n:02}" for n in range(30)], dtype=object)
    values, weights = random.normal(5, 1, (30, 2)), np.append(random.normal(size=12), np.zeros(18))
    values[random.choice(30, 5), 1] = np.nan
    found = ulm(
        ProteinValues(genes, values, ("a", "b")),
        SignedNetwork.of(["T"] * 13, [*genes[:12], "x"], [*weights[:12], 1]),
    )
    for sample, seen in enumerate(~np.isnan(values.T)):
        fit = stats.linregress(weights[seen], values[seen, sample])
        assert (found.score[0, sample], found.p_value[0, sample]) == pytest.approx(
            (fit.slope / fit.stderr, fit.pvalue)
        )


@given(st.lists(st.floats(0, 1), min_size=1))
def test_adjustment_equals_scipys(p_values):
    assert adjusted(np.array([*p_values, np.nan]))[:-1] == pytest.approx(
        stats.false_discovery_control(p_values)
    )


@given(SEEDS)
def test_the_walk_is_personalised_pagerank(seed):
    graph, random = nx.gnm_random_graph(12, 25, seed, directed=True), np.random.default_rng(seed)
    graph = nx.DiGraph((f"p{a}", f"p{b}", {"weight": random.uniform(0.1, 1)}) for a, b in graph.edges)
    tails, heads, weights = zip(*graph.edges(data="weight"), strict=True)
    starts = dict(zip(list(graph)[:2], (3, -1), strict=True))
    found = walk_from(
        Interactome.of(tails, heads, weights, True), None, ProteinValues.of(starts), 0.3, 20
    ).proteins
    expected = nx.pagerank(
        graph, 0.7, {name: abs(value) for name, value in starts.items()}, tol=1e-12, max_iter=999
    )
    scores = dict.fromkeys(graph, 0) | dict(zip(found.id, found.score, strict=True))
    assert scores == pytest.approx(expected, abs=1e-6)


@given(SEEDS, st.integers(2, 400))
def test_a_shuffle_moves_every_linked_protein_to_one_of_like_degree(seed, count):
    random = np.random.default_rng(seed)
    degree = random.permutation(count + 1)
    places = shuffle(degree, random)
    assert sorted(places) == list(range(count + 1))
    assert list(np.flatnonzero(places == np.arange(count + 1))) == [degree.argmin()]
    assert np.abs(degree[places] - degree).max() < 2 * PEERS


@given(SEEDS)
def test_what_hangs_on_a_protein_is_what_its_removal_cuts_off(seed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(9, 13, seed, directed=True), str)

    def reached(network):
        return {"6", "7", "8"} & set().union(*(nx.descendants(network, s) for s in "01" if s in network))

    expected = [len(reached(graph) - reached(graph.subgraph(set(graph) - {p})) - {p}) for p in graph]
    assert cut_off(graph.edges, list(graph), "01", "678") == expected


def test_without_direction_the_largest_piece_is_the_main_one():
    assert cut_off([("a", "x"), ("b", "x"), ("x", "y"), ("y", "c"), ("d", "e")], "xya", [], "abcde") == [
        2,
        1,
        0,
    ]


def test_names_match_by_id_case_identifiers_and_groups():
    known = Identifiers.of(
        [(["P00533", "P1", "P2", "P2"], ["symbol"] * 3 + ["synonym"], ["EGFR", "TWO", "TWO", "OLD"])]
    )
    found = match(
        ["P1", "myc", "Egfr", "x;EGFR", "A8K1N6_HUMAN", "TWO", "OLD"],
        ["P00533", "P1", "P2", "MYC", "A8K1N6"],
        known,
    )
    assert found.ids == {
        "P1": "P1",
        "myc": "MYC",
        "Egfr": "P00533",
        "x;EGFR": "P00533",
        "A8K1N6_HUMAN": "A8K1N6",
    }
    assert found.ambiguous == {"TWO": ["P1", "P2"]}
