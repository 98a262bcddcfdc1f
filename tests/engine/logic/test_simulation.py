from itertools import compress

import numpy as np
import pytest
from hypothesis import given, settings, strategies

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.simulation import simulate
from cellwiring.engine.logic.search.problem import Problem
from cellwiring.engine.logic.search.scoring import Scorer
from tests.engine.logic import brute_force
from tests.engine.logic.generation import random_experiment, random_network, randoms
from tests.engine.logic.notation import factorial, network
from tests.engine.logic.reference import CASES, recorded, recorded_experiment

condition_counts = strategies.sampled_from([1, 7, 63, 64, 65, 130])


def oscillations(result):
    """The oscillating species of each condition that has any."""
    return {
        condition.label: tuple(name for name, flag in zip(result.species, flags, strict=True) if flag)
        for condition, flags in zip(result.experiment.conditions, result.oscillating, strict=True)
        if flags.any()
    }


def loopy_case(random, conditions):
    model = random_network(random, "STUVW", "ABCDES", random.randint(0, 16))
    return model, random_experiment(random, "STUVW", "ABS", "ACE", conditions)


def ring(prefix, length):
    """A negative loop whose period is twice its length."""
    return [f"!{prefix}{length - 1}={prefix}0", *(f"{prefix}{i}={prefix}{i + 1}" for i in range(length - 1))]


@given(randoms, condition_counts)
@settings(max_examples=200)
def test_simulation_agrees_with_brute_force(random, conditions):
    model, experiment = loopy_case(random, conditions)
    result = simulate(model, experiment)
    for c, cues in enumerate(brute_force.conditions(experiment)):
        cycle = brute_force.cycle(model.gates, *cues)
        always, ever = frozenset.intersection(*cycle), frozenset.union(*cycle)
        unfounded = always - brute_force.derivable(model.gates, *cues, always) if len(cycle) == 1 else set()
        assert set(compress(result.species, result.active[c])) == always
        assert set(compress(result.species, result.oscillating[c])) == ever - always
        assert set(compress(result.species, result.unfounded[c])) == unfounded


@given(randoms, condition_counts)
@settings(max_examples=40)
def test_batch_scores_agree_with_brute_force(random, conditions):
    candidates, experiment = loopy_case(random, conditions)
    problem = Problem.of(candidates, experiment, time=10, alpha=0.25)
    selections = np.random.default_rng(random.getrandbits(32)).random((8, len(candidates.gates))) < 0.7
    scores = Scorer(problem).score(selections)
    measured = np.isfinite(experiment.values[1]).sum()
    for selection, mse, objective in zip(selections, scores.mse, scores.objective, strict=True):
        model = problem.model(selection)
        error = brute_force.squared_error(model.gates, experiment)
        assert mse == pytest.approx(np.inf if error is None else float(error) / measured)
        assert objective == pytest.approx(mse + 0.25 * model.size / measured)


def test_a_batch_of_the_wrong_width_is_refused():
    problem = Problem.of(network("A=B"), factorial("A", B=[0, 1]), time=10, alpha=0)
    with pytest.raises(InputError, match="each of the 1 candidate"):
        Scorer(problem).score(np.ones((3, 2), bool))


@pytest.mark.parametrize("rules", ["!C=B", "!C=B A=D"])
def test_b3_an_unrelated_gate_changes_nothing(rules):
    assert simulate(network(rules), factorial("A", B=[0, 0])).predicted.all()


def test_b4_every_species_on_the_cycle_is_named_with_its_condition():
    result = simulate(network("A+!C=B B=C A=D"), factorial("A", "C", D=[0] * 4))
    assert oscillations(result) == {"A": ("B", "C")}
    assert not result.valid


def test_a_loop_that_latches_a_start_up_glitch_is_unfounded():
    model, experiment = network("S=A S+!A=B B=B"), factorial("S", B=[0, 0])
    scorer = Scorer(Problem.of(model, experiment, time=10, alpha=0))
    assert np.isfinite(scorer.score(np.array([[True, True, True], [True, True, False]])).mse).tolist() == [
        False,
        True,
    ]
    result = simulate(model, experiment)
    assert result.unfounded.tolist() == [[False, False, False], [False, True, False]]
    assert not result.valid


def test_a_passing_signal_beside_a_cycle_is_not_called_oscillating():
    delay = [f"d{i}=d{i + 1}" for i in range(40)]
    result = simulate(network([*ring("r", 37), *delay, "S=d0", "!d40=P"]), factorial("S", P=[0, 0]))
    assert set(oscillations(result)["S"]) == {f"r{i}" for i in range(37)}
    assert result.predicted.tolist() == [[True], [False]]


def test_a_cycle_of_billions_of_steps_does_not_hang():
    primes = [3, 5, 7, 11, 13, 17, 19, 23, 29]
    rings = network([rule for length in primes for rule in ring(f"r{length}_", length)])
    model = network([*(gate.rule for gate in rings.gates), "S=Y"])
    experiment = factorial("S", Y=[0, 1])
    assert oscillations(simulate(model, experiment)) == {"untreated": rings.species, "S": rings.species}
    scorer = Scorer(Problem.of(model, experiment, time=10, alpha=0))
    assert scorer.score(np.ones((1, len(model.gates)), bool)).mse[0] == np.inf


def test_a_chain_longer_than_the_least_step_limit_settles():
    model = network([f"n{i}=n{i + 1}" for i in range(4200)])
    scorer = Scorer(Problem.of(model, factorial(["n0"], n4200=[0, 1]), time=10, alpha=0))
    assert scorer.score(np.ones((1, 4200), bool)).mse.tolist() == [0]


@pytest.mark.parametrize("case", CASES)
def test_states_match_cellnoptr_except_for_b3_and_b4(shared, case):
    reference = recorded(shared, f"{case}/simulation_t1")
    experiment = recorded_experiment(shared, case)
    for run in reference["runs"]:
        result = simulate(network(run["reactions"], reference["species"]), experiment)
        columns = [result.species.index(name) for name in reference["species"]]
        states = np.where(result.oscillating, "N", np.where(result.active, "1", "0"))[:, columns]
        same = ["".join(state) for state in states] == run["states_t1"]
        assert same == run["equals_plain_iteration_from_zero"]
