"""Scores, optima and families that other tools recorded."""

from dataclasses import replace

import numpy as np
import pytest

from cellwiring.engine.logic.baseline import with_baseline
from cellwiring.engine.logic.candidates import WeightedProblem
from cellwiring.engine.logic.problem import Problem
from cellwiring.engine.logic.search import search
from cellwiring.engine.logic.settings import Normalisation
from cellwiring.engine.logic.simulation import simulate
from tests.engine.logic.notation import gate, network, train
from tests.engine.logic.reference import (
    CASES,
    normalised_experiment,
    recorded,
    recorded_experiment,
    recorded_network,
)


def unexpanded(shared, case):
    """The problem of CNORfeeder's own candidates, which lack AND gates of added links (B21)."""
    reference, experiment = (
        recorded(shared, f"{case}/simulation_integrated"),
        normalised_experiment(shared, case),
    )
    candidates = network(reference["model"]["reactions"], reference["model"]["species"])
    problem = Problem.of(candidates, experiment, time=experiment.times[1], alpha=0.001)
    added = set(map(gate, reference["integrated"])) - set(recorded_network(shared, case, "expanded_2").gates)
    return WeightedProblem(problem, np.array([each in added for each in candidates.gates]))


@pytest.mark.parametrize("case", [case for case in CASES if case != "TCell"])
def test_residual_errors_match_cellnoptr(shared, case):
    experiment = normalised_experiment(shared, case)
    ours = [
        Problem.of(network([]), experiment, time=time, alpha=0).residual_error
        for time in experiment.times[1:]
    ]
    theirs = recorded(shared, f"{case}/residual_error")["residual_error"]
    assert (ours[0], sum(ours)) == pytest.approx((theirs["t1"], theirs["total"]))


@pytest.mark.parametrize("case", ["ToyMMB", "LiverDREAM", "ExtLiverPCB"])
def test_b17_cellnoptrs_score_is_a_second_objective(shared, case):
    """Runs are compared where both simulators settle alike; the rest differ by B3 and B4."""
    reference, plain = recorded(shared, f"{case}/simulation_integrated"), unexpanded(shared, case).problem
    problem, scale = with_baseline(replace(plain, penalties=plain.penalties * reference["sizeFac"] / 0.001))
    columns = [reference["model"]["species"].index(name) for name in problem.candidates.species]
    compared = 0
    for run in reference["runs"]:
        chosen = set(map(gate, run["reactions"]))
        selection = np.array([each in chosen for each in problem.candidates.gates])
        ours = simulate(problem.model(selection), problem.experiment)
        states = [*run["states_t1"], *[run["state_t0"]] * len(run["states_t1"])]
        if (np.where(ours.active, "1", "0") == np.array(list(map(list, states)))[:, columns]).all():
            compared += 1
            assert problem.objective(selection, ours.predicted) * scale == pytest.approx(run["score"])
            assert plain.mse(ours.predicted[: len(plain.values)]) == pytest.approx(
                run["sse_t1"] / run["n_points"]
            )
    assert compared >= 10


def test_the_scan_of_beta_on_dream(shared):
    weighted = unexpanded(shared, "LiverDREAM")
    for run in recorded(shared, "LiverDREAM/paper_beta_scan")["runs"]:
        problem = weighted.at(run["beta"] or np.inf)
        banned = [each.rule == run["banned"] for each in problem.candidates.gates]
        found = search(replace(problem, penalties=np.where(banned, np.inf, problem.penalties)))
        assert problem.mse(found.predicted) == pytest.approx(run["mse"])
        assert (found.selection & weighted.added).sum() == len(run["integrated_selected"])


@pytest.mark.parametrize("case", ["ToyMMB", "LiverDREAM", "ExtLiverPCB"])
def test_no_recorded_search_beats_our_optimum_of_cellnoptrs_score(shared, case):
    pkn, experiment = recorded_network(shared, case, "pkn"), normalised_experiment(shared, case)
    training = train(pkn, experiment, objective="cellnoptr", alpha=0.0001)
    runs = [run for run in recorded(shared, "ga_runs")["runs"] if (run["case"], run["mode"]) == (case, "pkn")]
    assert training.proved_optimal
    assert training.objective <= min(run["recomputed_score"] for run in runs) + 1e-12


@pytest.mark.parametrize("case", ["LiverDREAM", "ExtLiverPCB"])
def test_as_many_optima_as_caspo_counts(shared, case):
    (theirs,) = (r for r in recorded(shared, "caspo_runs")["runs"] if (r["case"], r["fit"]) == (case, "0"))
    pkn, experiment = recorded_network(shared, case, "pkn"), normalised_experiment(shared, case)
    training = train(pkn, experiment, family=True, max_gate_inputs=9)
    assert (len(training.candidates.gates), len(training.family.mse)) == (
        theirs["n_hyperedges"],
        theirs["n_models"],
    )


@pytest.mark.parametrize("case", ["ExtLiverBMC2012", "HepG2CancerRes2011", "TCell"])
def test_raw_cases_train_once_normalised(shared, case):
    how = Normalisation("raw" if case == "TCell" else "time")
    training = train(
        recorded_network(shared, case, "pkn"), recorded_experiment(shared, case), normalisation=how
    )
    assert training.proved_optimal
    assert training.mse < training.stages[0].problem.error_when_off / training.stages[0].problem.measured
