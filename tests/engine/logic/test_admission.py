"""Data as people bring them give the right model, or a refusal that names the cause."""

import pytest

from cellwiring import loader
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import Normalisation
from tests.engine.logic.notation import factorial, network, rules, train


@pytest.fixture
def case(shared):
    def trained(midas, sif="chain.sif", normalise=None, folder="cases/logic", **settings):
        pkn, data = loader.read_pkn(shared / folder / sif), loader.read_experiment(shared / folder / midas)
        return train(
            pkn.content, data.content, normalisation=normalise and Normalisation(normalise), **settings
        )

    return trained


def is_chain(training):
    return rules(training.model.gates) == {"EGF=MEK", "MEK=ERK"}


def test_log_fold_changes_are_recognised(case):
    for mode in None, "time", "ctrl", "raw":
        with pytest.raises(InputError, match=r"log fold changes.*`normalise` log2"):
            case("1-log2fc.csv", normalise=mode)
    assert is_chain(case("1-log2fc.csv", normalise="log2"))
    real = case("log2fc-HT29.csv", "PKN-CRC.sif", "log2", "data/logic/CRC")
    assert (real.stages[0].problem.measured, real.size > 0) == (584, True)


def test_most_of_the_data_are_never_dropped():
    with pytest.raises(InputError, match=r"None remains of the 2 values other than 0.*log2"):
        train(network("A=Y", "B"), factorial("AB", Y=[0, 0, 2.5, 3]), normalisation=Normalisation())


def test_a_time_that_is_not_fitted_changes_nothing(case):
    training = case("2-late-fall.csv", normalise="time")
    assert training.stages[0].problem.values[:, 0] == pytest.approx([0, 1, 0], abs=0.005)


def test_an_inhibited_readout_follows_its_inputs_and_is_not_scored(case):
    training = case("3-inhibited-readout.csv")
    assert (is_chain(training), training.mse, training.stages[0].problem.measured) == (True, 0, 6)
    assert training.fitted[0][-1].tolist() == [False, True]
    assert "not scored: 2" in training.notices[0]
    assert case("3-inhibited-readout.csv", objective="cellnoptr").mse == 0.125


def test_a_family_predicts_an_inhibited_readout_from_its_inputs():
    experiment = factorial("A", "K", K=[0, 0, 1, 1], Y=[0, 0, 1, 0])
    cues = experiment.stimulated[:3], experiment.inhibited[:3], experiment.values[:, :3]
    tried = type(experiment)(*list(vars(experiment).values())[:4], *cues)
    assert train(network("A=K K=Y"), tried, family=True).predictions.share_on.tolist() == [[1, 0]]


@pytest.mark.parametrize(("midas", "value"), [("4-just-below.csv", "-0.02"), ("4-just-above.csv", "1.01")])
def test_a_value_just_outside_is_clipped(case, midas, value):
    training = case(midas)
    assert is_chain(training)
    assert training.notices[0].endswith(f": 1, the farthest being {value}.")


def test_a_link_that_never_changes_is_not_added(case):
    default, given = (
        case("5-constant.csv", "5-constant.sif", infer=("aracne",), **b) for b in ({}, {"beta": 9})
    )
    assert (default.added_links, default.max_betas) == ([], {})
    assert "into GSK3" in " ".join(default.notices)
    assert given.added_links[0].rule in next(text for text in given.notices if "always on" in text)


def test_a_link_into_a_stimulus_is_set_aside(case):
    training = case("6-autocrine.csv", "6-autocrine.sif")
    assert is_chain(training)
    assert training.notices[0].endswith("set aside: ERK=EGF.")
    own = train(network("A=Y"), factorial("A", Y=[0, 1]), own=network("Y=A"), beta=1)
    assert "your network were set aside: Y=A" in own.notices[0]


def test_background_is_no_response(case):
    training = case("7-noise.csv", normalise="time")
    assert (is_chain(training), training.mse < 0.005) == (True, True)
    assert case("7-noise.csv", normalise="time", objective="cellnoptr").mse == pytest.approx(0.1942, abs=1e-4)


@pytest.mark.slow
def test_a_later_stage_that_cannot_be_beaten_is_proved_and_another_is_named(case):
    tied = case("8-ties.csv", "8-ties.sif", later_times=True)
    assert (tied.proved_optimal, tied.gap, tied.notices) == (True, 0, ())
    tied.experiment.values[2, 0, 0] = 1
    open_ended = train(tied.pkn, tied.experiment, later_times=True)
    assert (open_ended.proved_optimal, open_ended.gap, open_ended.unproved_time) == (False, None, 30)
    assert "time 30 is not proved: only 500" in open_ended.notices[0]
