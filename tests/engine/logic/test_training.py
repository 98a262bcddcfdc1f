import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.simulation import simulate
from tests.engine.logic.notation import factorial, network, train
from tests.engine.logic.reference import (
    NORMALISED,
    OUT_OF_RANGE,
    recorded,
    recorded_experiment,
    recorded_network,
)

FOLLOWS_A = factorial("A", Y=[0, 1])


def rules(training):
    return [gate.rule for gate in training.model.gates]


def train_case(shared, case, **options):
    return train(recorded_network(shared, case, "pkn"), recorded_experiment(shared, case), **options)


def test_a_lone_and_gate_fits_exactly():
    training = train(network("X=Z Y=Z"), factorial("XY", Z=[0, 0, 0, 1]))
    assert (rules(training), training.mse, training.size) == (["X+Y=Z"], 0, 2)
    assert training.objective == training.lower_bound == pytest.approx(0.002 / 4)
    assert (training.gap, training.proved_optimal, training.notices) == (0, True, ())


@pytest.mark.parametrize("alpha", [0, 0.001])
def test_of_equal_routes_the_first_in_sorted_order_wins(alpha):
    experiment = factorial("A", P=[0, 1], Q=[0, 1], Y=[0, 1])
    assert rules(train(network("Q=Y A=Q P=Y A=P"), experiment, alpha=alpha)) == ["A=P", "A=Q", "P=Y"]


@pytest.mark.parametrize("alpha", [2, 1e6])
def test_gates_that_cost_more_than_they_explain_are_left_out(alpha):
    training = train(network("A=Y B=Y"), factorial("AB", Y=[0, 0, 1, 1]), alpha=alpha)
    assert (rules(training), training.mse, training.objective) == ([], 0.5, 0.5)


def test_what_preprocessing_did_is_reported():
    training = train(network("A=H H=Y B=Y !W=Y B=D"), factorial("AB", Y=[0, 1, 1, 1]))
    origins = {gate.rule: origin for gate, origin in training.offer.origins.items()}
    assert origins == {"A=Y": "compressed", "B=Y": "pkn", "A+B=Y": "expanded"}
    assert (training.offer.pruning.non_observable, training.offer.pruning.non_controllable) == (
        ("D",),
        ("W",),
    )
    assert training.offer.bypassed == {"H"}
    (notice,) = training.notices
    assert "!W=Y" in notice


def test_any_name_is_safe():
    names = ["HLA-A", "HLA_A", '5\'-nucleotidase, "ecto"']
    pkn = LogicNetwork.of(
        Gate.of([Input(name, sign)], names[2]) for name, sign in [(names[0], 1), (names[1], -1)]
    )
    training = train(pkn, factorial(names[:2], **{names[2]: [0, 0, 1, 0]}))
    assert rules(training) == [f"HLA-A+!HLA_A={names[2]}"]


def test_letter_case_is_matched_and_the_experiment_put_back_in_order():
    experiment = factorial(["B", "a"], Z=[0, 0, 1, 1], y=[0, 1, 0, 1])
    training = train(network("A=Y B=Z"), experiment)
    assert (training.experiment.stimuli, training.experiment.readouts) == (("A", "B"), ("Y", "Z"))
    assert training.experiment.stimulated.tolist() == experiment.stimulated.tolist()
    assert (
        training.predicted.tolist()
        == training.experiment.values[1].tolist()
        == experiment.stimulated.tolist()
    )
    assert "a as A, y as Y" in training.notices[0]


def test_b16_a_stimulus_ending_in_i_is_recognised():
    training = train(network("Gli=Y"), factorial([], ["Gl"], Y=[0, 1]))
    assert (training.experiment.stimuli, training.experiment.inhibitors) == (("Gli",), ())
    assert (rules(training), training.mse) == (["Gli=Y"], 0)
    assert "Gli is taken as a stimulus" in training.notices[0]


def test_b16_a_name_that_could_be_either_is_pointed_out():
    training = train(network("Gli=Gl Gl=Y"), factorial([], ["Gl"], Y=[0, 1]))
    assert training.experiment.inhibitors == ("Gl",)
    assert "TR:Gli:Stimuli" in training.notices[0]


def test_the_time_defaults_to_the_first_after_the_baseline():
    experiment = factorial("A", times=(0.0, 10.0, 30.0), Y=[0, 1])
    experiment.values[2] = 0
    default, late = train(network("A=Y"), experiment), train(network("A=Y"), experiment, time=30)
    assert (default.time, rules(default), late.time, rules(late)) == (10, ["A=Y"], 30, [])
    assert default.notices == (
        "Trained on time 10. Other times were not fitted: 30. `later_times` fits those that follow.",
    )


def test_a_time_limit_is_reported():
    training = train(network("A=Y"), FOLLOWS_A, time_limit=1e-9)
    assert not training.proved_optimal
    assert training.gap == pytest.approx(0.5)
    assert "time limit" in training.notices[0]


@pytest.mark.parametrize(
    ("pkn", "experiment", "message"),
    [
        ("A=Y", factorial("A", Y=[0, 812.5]), r"Y is 812.5 at time 10 \(A\).*raw data"),
        ("A=Y", factorial("A", Y=[-0.5, 1]), "look like log fold changes"),
        ("A=Y", factorial("A", Y=[np.nan, np.nan]), "no measured value"),
        (
            "A=Y",
            replace(FOLLOWS_A, values=np.array([[[0], [0]], [[np.nan]] * 2, [[0], [1]]]), times=(0, 10, 30)),
            "no measured value at time 10",
        ),
        ("A=Y", factorial("A", times=(0.0,), Y=[0, 1]), "only the baseline"),
        ("A=Erk12", factorial("A", Erk1=[0, 1]), r"lacks the readout Erk1\. Did you mean Erk12\?"),
        ("B=Y", factorial("A", "K", Y=[0] * 4), "stimulus A.*inhibited species K"),
        ("A=ERK A=Erk", factorial("A", erk=[0, 1]), "Did you mean ERK or Erk"),
        ("A=Y", factorial("A", Y=[0, 1], y=[0, 1]), "Several readouts"),
    ],
)
def test_unusable_data_are_refused(pkn, experiment, message):
    with pytest.raises(InputError, match=message):
        train(network(pkn), experiment)


@pytest.mark.parametrize(
    ("option", "values", "message"),
    [
        ("alpha", [-1, np.nan, np.inf, 1e-10, 1e308], "`alpha` is"),
        ("feed_error", [0, 1e-200, 1e200, np.nan], "`feed_error` is"),
        ("feed_relative_error", [-1, 1e200], "`feed_relative_error` is"),
        ("folds", [1, 2**63], "`folds` is"),
        ("max_gate_inputs", [0, -1, 1.5, np.nan, 2**63], "`max_gate_inputs` is"),
        ("time_limit", [0, -1, np.nan], "`time_limit` is"),
        ("time", [7, -1, np.nan], "no time .* Choose one of 10|`time` is nan"),
        ("time", [0], "Time 0 is the baseline.* Choose one of 10"),
    ],
)
def test_bad_options_are_refused(option, values, message):
    for value in values:
        with pytest.raises(InputError, match=message):
            train(network("A=Y"), FOLLOWS_A, **{option: value})


def test_training_does_not_import_numba(pytestconfig):
    script = (
        "import sys; from tests.engine.logic.notation import *;"
        "train(network('A=Y'), factorial('A', Y=[0, 1])); sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=pytestconfig.rootpath)


def test_liver_dream(shared):
    training = train_case(shared, "LiverDREAM")
    assert len(training.candidates.gates) == 62
    assert sum(origin != "expanded" for origin in training.offer.origins.values()) == 32
    assert (round(training.mse, 4), training.size) == (0.0395, 15)


@pytest.mark.parametrize("case", NORMALISED)
def test_every_normalised_case_is_proved(shared, case):
    training = train_case(shared, case)
    simulation = simulate(training.model, training.experiment)
    assert training.proved_optimal
    assert simulation.valid
    assert simulation.predicted.tolist() == training.predicted.tolist()


@pytest.mark.parametrize("case", OUT_OF_RANGE)
def test_every_other_case_is_refused(shared, case):
    with pytest.raises(InputError, match="outside 0 to 1"):
        train_case(shared, case)


@pytest.mark.parametrize("case", ["ExtLiverPCB", "LiverDREAM", "ToyMMB"])
def test_the_optimum_fits_as_well_as_the_loop_free_one(shared, case):
    optima = recorded(shared, "optima_loop_free")
    theirs = next(run for run in optima if run["case"] == case and run["proved"] and not run["integrated"])
    training = train_case(shared, case)
    assert training.mse == pytest.approx(theirs["mse_t1_observed"], abs=1e-12)
    assert training.size == theirs["n_inputs"]
