from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings, strategies

from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.logic.boolean.simulation import simulate
from cellwiring.engine.logic.candidates.expansion import expand
from cellwiring.engine.logic.search import exact as search_module
from cellwiring.engine.logic.search.exact import search
from cellwiring.engine.logic.search.problem import Problem
from tests.engine.logic import brute_force
from tests.engine.logic.generation import random_experiment, random_network, randoms
from tests.engine.logic.notation import factorial, network
from tests.engine.logic.reference import recorded, recorded_experiment

alphas = strategies.sampled_from([0, 1e-9, 0.001, 0.001, 0.3, 5])


def assert_optimal(candidates, experiment, alpha):
    problem = Problem.of(candidates, experiment, time=10, alpha=alpha)
    solution = search(problem)
    cost, _, gates = brute_force.best_model(candidates, experiment, alpha)
    assert problem.model(solution.selection).gates == gates
    assert solution.objective == pytest.approx(float(cost) / problem.measured, abs=1e-12)
    assert solution.proved_optimal
    assert solution.lower_bound == solution.objective


def tempting_case(random):
    """Loops, with data from a founded fixed point that the dynamics may never reach."""
    links = [
        f"{sign}{source}={target}" for sign in ("", "!", "!") for source, target in product("ABC", repeat=2)
    ]
    ands = random_network(random, "S", "ABC", 3, widths=(2,))
    candidates = LogicNetwork.of([*network(random.sample(links, 5)).gates, *ands.gates], "SABC")
    experiment = random_experiment(random, "S", "A", "ABC", 4)
    for values, cues in zip(experiment.values[1], brute_force.conditions(experiment), strict=True):
        if states := sorted(map(sorted, brute_force.founded_fixed_points(candidates, *cues))):
            values[:] = np.isin(experiment.readouts, random.choice(states))
    return candidates, experiment


def hard_problem():
    """Noise on a dense network, which takes the solver far longer than any test waits."""
    random = Random(1)
    stimuli, others = [f"s{i}" for i in range(6)], [f"x{i:02}" for i in range(16)]
    candidates = expand(random_network(random, stimuli, others, 100, widths=(1,)))
    return Problem.of(
        candidates, random_experiment(random, stimuli, others[:3], others, 60), time=10, alpha=0.001
    )


@given(randoms, alphas)
@settings(max_examples=150)
def test_search_agrees_with_brute_force(random, alpha):
    candidates = random_network(random, "ST", "ABCD", random.randint(0, 8))
    assert_optimal(candidates, random_experiment(random, "ST", "A", "BC", random.randint(1, 6)), alpha)


@given(randoms, alphas)
@settings(max_examples=150)
def test_search_agrees_with_brute_force_where_fixed_points_are_out_of_reach(random, alpha):
    assert_optimal(*tempting_case(random), alpha)


@given(randoms, strategies.sampled_from([0, 2]))
@settings(max_examples=60)
def test_search_agrees_with_brute_force_when_it_follows_few_steps_or_none(random, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search_module, "FIRST_HORIZON", 2)
        patch.setattr(search_module, "LAST_HORIZON", steps)
        assert_optimal(*tempting_case(random), 0.001)


@given(randoms, alphas)
@settings(max_examples=10)
def test_search_agrees_with_brute_force_beyond_64_conditions(random, alpha):
    candidates = random_network(random, "STUVW", "ABC", 6)
    assert_optimal(candidates, random_experiment(random, "STUVW", "AB", "BC", 70), alpha)


def test_the_optimum_may_need_a_feedback_loop():
    # Either stimulus reaches the other's readout only through the loop.
    candidates = network("S=A T=B A=B B=A")
    problem = Problem.of(candidates, factorial("ST", A=[0, 1, 1, 1], B=[0, 1, 1, 1]), time=10, alpha=0.001)
    assert problem.model(search(problem).selection) == candidates


def test_invalid_models_are_not_excluded_one_by_one():
    # Any two routes make a toggle switch whose fixed points fit, but which flickers for ever from 0.
    # The gate that never fires puts S upstream, so that the two conditions may have different fixed points.
    routes = [f"!B=p{i} p{i}=A !A=q{i} q{i}=B" for i in range(12)]
    experiment = factorial("S", A=[1, 0], B=[0, 1])
    problem = Problem.of(network(" ".join([*routes, "S+!S=A"])), experiment, time=10, alpha=0.001)
    refutations = []
    with pytest.MonkeyPatch.context() as patch:
        refute = search_module._refute
        patch.setattr(search_module, "_refute", lambda *arguments: refutations.append(refute(*arguments)))
        solution = search(problem, 20)
    assert solution.proved_optimal
    assert solution.objective == 0.5
    assert 1 <= len(refutations) <= 5


def test_a_billionth_decides_in_a_large_experiment():
    # Y is told apart by A alone, so each of its two states weighs as much as 4,096 conditions.
    stimuli = "ABCDEFGHIJKLM"
    z = np.full(2**13, 0.5)
    z[-1] = 0.500000001
    experiment = factorial(stimuli, Y=np.repeat([0.000000001, 1], 2**12), Z=z)
    problem = Problem.of(network("A=Y !A=Y B=Z !B=Z"), experiment, time=10, alpha=0)
    assert [gate.rule for gate in problem.model(search(problem).selection).gates] == ["A=Y", "B=Z"]


def test_each_gate_has_its_own_penalty():
    problem = Problem.of(network("A=Y B=Y"), factorial("AB", Y=[0, 0.5, 0.5, 1]), time=10, alpha=0.001)
    assert search(problem).selection.tolist() == [True, False]
    assert search(replace(problem, penalties=np.array([0.002, 0.001]))).selection.tolist() == [False, True]


@pytest.mark.parametrize("seconds", [1e-9, 0.7])
def test_a_time_limit_gives_a_valid_model_and_a_gap(seconds):
    problem = hard_problem()
    solution = search(problem, seconds)
    simulation = simulate(problem.model(solution.selection), problem.experiment)
    assert simulation.valid
    assert solution.objective == problem.objective(solution.selection, simulation.predicted)
    assert not solution.proved_optimal
    assert 0 < solution.lower_bound < solution.objective


def test_the_bound_holds_wherever_the_search_is_cut_short(shared):
    candidates = network(recorded(shared, "ExtLiverPCB/simulation_integrated")["model"]["reactions"])
    experiment = recorded_experiment(shared, "ExtLiverPCB")
    problem = Problem.of(candidates, experiment, time=experiment.times[1], alpha=0.001)
    optimum = search(problem, 60)
    assert optimum.proved_optimal
    assert problem.mse(optimum.predicted) <= 0.0453
    for seconds in 0.1, 0.4, 1:
        early = search(problem, seconds)
        assert early.lower_bound <= optimum.objective <= early.objective


@settings(max_examples=60)
@given(randoms)
def test_a_start_does_not_change_the_optimum_though_it_rules_out_dear_gates(random):
    experiment = random_experiment(random, "ST", "A", "BC", 6)
    problem = Problem.of(random_network(random, "ST", "ABC", 8), experiment, time=10, alpha=0)
    problem = replace(
        problem, penalties=np.array([random.choice([0, 0.01, 1, 2]) for _ in problem.penalties])
    )
    best = search(problem).selection
    for start in (best, np.zeros_like(best), np.array([random.random() < 0.5 for _ in best])):
        assert search(problem, start=start).selection.tolist() == best.tolist()
