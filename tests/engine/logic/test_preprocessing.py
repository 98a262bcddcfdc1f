from itertools import product

import pytest
from hypothesis import given, settings

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.candidates import expansion
from cellwiring.engine.logic.candidates.compression import compress
from cellwiring.engine.logic.candidates.expansion import expand
from cellwiring.engine.logic.candidates.pruning import prune
from tests.engine.logic import brute_force
from tests.engine.logic.generation import random_network, randoms
from tests.engine.logic.notation import network
from tests.engine.logic.reference import CASES, recorded, recorded_experiment, recorded_network

CUES, READOUTS = set("STB"), set("DF")
CONDITIONS = list(
    product(map(frozenset, brute_force.subsets("ST")), map(frozenset, brute_force.subsets("B")))
)

# B10: which of two neighbours survives depends on the order of visits, which CellNOptR takes from the file.
KEPT_INSTEAD = {"EGFR_ErbB": {"ccbl", "endocyt_degrad", "mkk4", "mkk7"}, "ToyPB": {"ex", "ikb", "ras", "sos"}}


@given(randoms)
@settings(max_examples=400)
def test_compression_keeps_the_readouts_of_a_loop_free_network(random):
    pkn = random_network(random, "ST", "AGBCHDEF", random.randint(6, 13), loops=False, widths=(1, 1, 1, 2))
    compressed = compress(pkn, CUES, READOUTS)
    for cues in CONDITIONS:
        (before,), (after,) = brute_force.cycle(pkn.gates, *cues), brute_force.cycle(compressed.gates, *cues)
        assert before & READOUTS == after & READOUTS


@given(randoms)
@settings(max_examples=300)
def test_compression_keeps_the_founded_fixed_points_of_any_network(random):
    pkn = random_network(random, "S", "ABCDE", random.randint(4, 9), widths=(1, 1, 1, 2))
    compressed = compress(pkn, {"S"}, {"D"})
    for stimulated in frozenset(), frozenset("S"):
        before = brute_force.founded_fixed_points(pkn, stimulated, frozenset())
        after = brute_force.founded_fixed_points(compressed, stimulated, frozenset())
        assert {state & set(compressed.species) for state in before} == after


@pytest.mark.parametrize(
    ("pkn", "expected"),
    [
        pytest.param("A=X B=X !X=Y", "!A+!B=Y", id="B7 negated OR"),
        pytest.param("A+B=X !X=Y", "!A=Y !B=Y", id="B8 negated AND"),
        pytest.param("C=X A+B=X !X=Y", "C=X A+B=X !X=Y", id="B8 negated OR of ANDs"),
        pytest.param("A=P B=P P=Q Q=Y Q=Z", "A=Q B=Q Q=Y Q=Z", id="B10 upstream first"),
        pytest.param("A=Q B=Q Q=P P=Y P=Z", "A=P B=P P=Y P=Z", id="B10 whatever the names"),
        pytest.param("A=X X=X X=Y", "A=X X=X X=Y", id="B19 self-loop"),
        pytest.param("A+B=M M+C=Z", "A+B=M M+C=Z", id="AND into AND"),
        pytest.param("!A=X !X=Y", "A=Y", id="two negations"),
        pytest.param("!Z=X !X=Y Y=Z", "!Z=X !X=Y Y=Z", id="two negations on a loop"),
    ],
)
def test_compression(pkn, expected):
    assert compress(network(pkn, "ABCYZ"), set("ABC"), set("YZ")) == network(expected, "ABCYZ")


def test_b9_pruning_reports_the_gates_that_it_alters():
    pruning = prune(network("A+W=Y !W=Y A=D"), {"A"}, {"Y"})
    assert pruning.network == network("A=Y")
    assert (pruning.non_observable, pruning.non_controllable) == (("D",), ("W",))
    assert pruning.altered == network("A+W=Y !W=Y").gates


def test_b5_a_gate_of_three_reads_three():
    gates = expand(network("A=E B=E C=E !D=E"), 3).gates
    assert {gate.rule for gate in gates if len(gate.inputs) > 2} == {
        "A+B+C=E",
        "A+B+!D=E",
        "A+C+!D=E",
        "B+C+!D=E",
    }


def test_b6_curated_gates_are_kept_and_their_parts_merged():
    assert expand(network("A=C A+B=C")) == network("A=C B=C A+B=C")
    assert expand(network("A+B+C+D=E"), 1) == network("A+B+C+D=E A=E B=E C=E D=E")


def test_expansion_reads_no_species_twice():
    assert expand(network("A=Y !A=Y B=Y"), 3) == network("A=Y !A=Y B=Y A+B=Y !A+B=Y")


@given(randoms)
@settings(max_examples=50)
def test_the_limit_counts_candidates_exactly(random):
    pkn, width = random_network(random, "STU", "AB", 10), random.randint(1, 4)
    count = len(expand(pkn, width).gates)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expansion, "MAX_CANDIDATES", count)
        expand(pkn, width)
        patch.setattr(expansion, "MAX_CANDIDATES", count - 1)
        with pytest.raises(InputError):
            expand(pkn, width)


def test_an_astronomical_expansion_is_refused():
    with pytest.raises(InputError, match=r"limit of 20,000.*Y has 3,000 inputs"):
        expand(network([f"s{i}=Y" for i in range(3000)]), 10**9)


@pytest.mark.parametrize("case", CASES)
def test_pruning_and_compression_match_cellnoptr_except_for_b10(shared, case):
    experiment = recorded_experiment(shared, case)
    pruning = prune(recorded_network(shared, case, "pkn"), experiment.cues, set(experiment.readouts))
    removed = recorded(shared, f"{case}/preprocessing")["nonc"]
    assert sorted(pruning.non_observable + pruning.non_controllable) == sorted(removed)
    assert pruning.network == recorded_network(shared, case, "after_nonc")

    ours = compress(pruning.network, experiment.cues, set(experiment.readouts))
    theirs = recorded_network(shared, case, "compressed")
    assert set(ours.species) ^ set(theirs.species) == KEPT_INSTEAD.get(case, set())
    assert (ours == theirs) == (case not in KEPT_INSTEAD)


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("case", CASES)
def test_expansion_matches_cellnoptr_except_for_b6(shared, case, width):
    compressed = recorded_network(shared, case, "compressed")
    theirs = recorded_network(shared, case, f"expanded_{width}")
    lost_by_b6 = {gate for gate in compressed.gates if len(gate.inputs) > width}
    assert set(expand(compressed, width).gates) == set(theirs.gates) | lost_by_b6
