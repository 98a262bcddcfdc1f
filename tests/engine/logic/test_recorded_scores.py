"""Scores, optima and families that other tools recorded."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from cellwiring.engine.logic.boolean.settings import Normalisation
from cellwiring.engine.logic.boolean.simulation import simulate
from cellwiring.engine.logic.candidates.gates import WeightedProblem
from cellwiring.engine.logic.search.cellnoptr_objective import with_baseline
from cellwiring.engine.logic.search.exact import search
from cellwiring.engine.logic.search.problem import Problem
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
def test_the_loop_free_optima_with_added_links(shared, case):
    """Each under the objective that it was found with: that of B17, or that of B1, which ignores alpha."""
    weighted = unexpanded(shared, case)
    plain, gates = weighted.problem, weighted.problem.candidates.gates
    with (shared / "expected/logic/LiverDREAM/pin_weights.tsv").open() as lines:
        factors = {
            gate(row["link"]): float(row["weight_with_path_lengths"])
            for row in csv.DictReader(lines, delimiter="\t")
        }
    runs = [run for run in recorded(shared, "optima_loop_free") if run["case"] == case and run["integrated"]]
    assert runs
    for run in runs:
        weights = np.array([len(each.inputs) * (factors.get(each, 1) if run["pin"] else 1) for each in gates])
        unit = (
            1
            if run["size_term"] == "as_shipped"
            else run["alpha"] * plain.values.size / plain.candidates.size
        )
        problem = replace(weighted, problem=replace(plain, penalties=weights * unit * 1.0)).at(run["beta"])
        if run["time0"]:  # the two errors are averaged, so a penalty counts twice against their sum
            problem = replace(with_baseline(problem)[0], penalties=2 * problem.penalties)
        theirs = np.isin([each.rule for each in gates], [gate(rule).rule for rule in run["selected"]])
        predicted = simulate(problem.model(theirs), problem.experiment).predicted
        assert plain.mse(predicted[: len(plain.values)]) == pytest.approx(run["mse_t1_observed"])
        ours = search(problem, method="exact" if run["proved"] else "genetic")
        if run["proved"]:
            assert ours.objective == pytest.approx(problem.objective(theirs, predicted), abs=1e-9)
        else:
            assert ours.objective <= problem.objective(theirs, predicted)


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
