import csv
import math
from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pytest

from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.localization import COMPARTMENTS, Localization
from cellwiring.engine.logic.candidates.mapping_back import map_back
from cellwiring.engine.logic.candidates.mechanisms import mechanisms
from cellwiring.engine.logic.candidates.physical import Physical
from cellwiring.engine.logic.candidates.pin_weights import PinWeights, species_distances
from tests.engine.logic.notation import factorial, gate, network, rules, train
from tests.engine.logic.reference import CASES, recorded, recorded_experiment, recorded_network


def table(path):
    with path.open() as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def pin(edges, proteins):
    tails, heads, counts = zip(*edges, strict=True)
    return Physical(
        Interactome.of(list(tails), list(heads), np.exp(-1 / np.array(counts, float)), False), proteins
    )


@pytest.fixture(scope="module")
def apid(shared):
    proteins = {}
    for row in table(shared / "data/logic/pin/uniprot_dream.tsv"):
        proteins.setdefault(row["species"], set()).add(row["uniprot"])
    rows = table(shared / "data/logic/pin/apid_pin.tsv")
    return pin([(row["protein_a"], row["protein_b"], row["evidence_count"]) for row in rows], proteins)


@pytest.fixture(scope="module")
def weights(shared, apid):
    kept = set(recorded_network(shared, "LiverDREAM", "compressed").species)
    return PinWeights(
        apid, recorded_network(shared, "LiverDREAM", "pkn"), kept, recorded_experiment(shared, "LiverDREAM")
    )


def test_pin_weights_match_cnorfeeder_except_for_b18(shared, weights):
    """They count a path's edges, or only pairs, where we sum lengths. With their d, our pairs give theirs."""
    steps = {
        (frozenset(pair["sources"]), pair["target"]): pair["path_edges"]
        for pair in recorded(shared, "LiverDREAM/pin_pair_distances")
    }
    for row in table(shared / "expected/logic/LiverDREAM/pin_weights.tsv"):
        found = [steps[frozenset(sources), target] for sources, target in weights.pairs(gate(row["link"]))]
        closeness = sum(1 / max(count, 1) for count in found if isinstance(count, int | float))
        assert 1 + 1 / closeness == pytest.approx(float(row["weight_with_path_lengths"]))
        assert 1 + 1 / sum(count is not None for count in found) == pytest.approx(
            float(row["weight_as_shipped"])
        )


def test_distances_agree_with_networkx(apid, weights):
    edges = apid.network
    whole = nx.Graph()
    whole.add_weighted_edges_from(
        zip(edges.proteins[edges.tail], edges.proteins[edges.head], -np.log(edges.weight), strict=True)
    )
    mapped = set().union(*apid.proteins.values())
    for source, target in product(["igfr", "tnfr", "mek12"], ["pdk1", "ikk"]):
        starts, ends = (apid.proteins[name] & whole.nodes for name in (source, target))
        allowed = nx.restricted_view(whole, mapped - starts - ends, [])
        lengths = [nx.bidirectional_dijkstra(allowed, *pair)[0] for pair in product(starts, ends)]
        assert weights.distances_from(source)[target] == pytest.approx(min(lengths))


def test_b18_evidence_shortens_a_path_and_no_path_bans_a_link():
    physical = pin(
        [("a", "m", 4), ("m", "y", 4), ("a", "y", 1), ("b", "q", 9)], {"A": {"a"}, "B": {"b"}, "y": {"y"}}
    )
    training = train(
        network([], "ABY"), factorial("AB", Y=[0, 1, 1, 1]), infer=("feed",), beta=1, pin=physical
    )
    assert training.offer.pin_factors[gate("A=Y")] == pytest.approx(1.5)
    assert rules(training.model.gates) == {"A=Y"}
    assert "cannot be selected: B=Y" in training.notices[0]
    assert training.objective == pytest.approx((1 + 0.001 * 1.5) / 4)


def test_no_path_runs_through_another_species():
    physical = pin([("a", "b", 9), ("b", "c", 9)], {name: {name} for name in "abc"})
    assert species_distances(physical.network, physical.proteins)("a")["c"] == math.inf


def test_localization_rules_out_a_mechanism():
    physical = pin([("A", "m", 9), ("m", "Y", 9), ("A", "n", 2), ("n", "Y", 2)], {})
    scores = np.zeros((3, len(COMPARTMENTS)))
    scores[[0, 1], COMPARTMENTS.index("Cytosol")] = scores[2, COMPARTMENTS.index("Nucleus")] = 0.9
    places = Localization(np.array(["A", "Y", "m"], object), COMPARTMENTS, scores)
    for localization, expected in (None, ["AmY", "AnY"]), (places, ["AnY"]):
        found = mechanisms(
            {("A", "Y")}, replace(physical, localization=localization), network([], "AY"), set(), 5
        )
        assert ["".join(path.proteins) for path in found["A", "Y"]] == expected
    assert len(found["A", "Y"][0].compartments) == 3


def test_b25_all_routes_of_the_right_sign_are_mapped_back_by_exact_name():
    (behind,) = map_back([gate("A=B")], network("A=B A=B2 !A=B"), set()).values()
    assert rules(behind) == {"A=B"}
    diamond = network("A=P A=Q P=R Q=R R=Y")
    assert map_back([gate("A=Y")], diamond, set("PQR"))[gate("A=Y")] == diamond.gates


@pytest.mark.parametrize("case", [c for c in CASES if c not in ("EGFR_ErbB", "HepG2CancerRes2011", "TCell")])
def test_mapping_back_matches_cellnoptr_except_for_b25(shared, case):
    """Every simple route is listed by networkx. Theirs differ only where routes fork, or names overlap."""
    pkn, theirs = recorded_network(shared, case, "pkn"), recorded(shared, f"{case}/mapback")
    bypassed = set(recorded(shared, f"{case}/preprocessing")["species_compressed"])
    links = nx.MultiDiGraph(
        [(name, each.output, (each, sign), {}) for each in pkn.gates for name, sign in each.inputs]
    )
    for row in theirs["per_single_input_reaction"]:
        selected = gate(row["reaction"])
        ((source, sign),) = selected.inputs
        allowed = links.subgraph({*bypassed, *selected.species})
        routes = [
            [key for *_, key in route] for route in nx.all_simple_edge_paths(allowed, source, selected.output)
        ]
        right = {each for route in routes if math.prod(s for _, s in route) == sign for each, _ in route}
        assert set(map_back([selected], pkn, bypassed)[selected]) == right
        if len(routes) == 1:
            extra = set(map(gate, row["pkn_reactions"])) ^ right
            assert all(any(each.rule in other.rule for each in right) for other in extra)
