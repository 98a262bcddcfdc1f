"""Held-out errors are those of the whole procedure, and added links must earn their place."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from cellwiring.engine.logic.boolean.cross_validation import deal_folds
from cellwiring.engine.logic.boolean.settings import Normalisation
from cellwiring.engine.logic.boolean.simulation import simulate
from tests.engine.logic.notation import factorial, gate, network, rules, train
from tests.engine.logic.reference import recorded_experiment, recorded_network


def only(experiment, kept):
    cues = {"stimulated": experiment.stimulated[kept], "inhibited": experiment.inhibited[kept]}
    return replace(experiment, values=experiment.values[:, kept], **cues)


@pytest.fixture
def dream(shared):
    return recorded_network(shared, "LiverDREAM", "pkn"), recorded_experiment(shared, "LiverDREAM")


@pytest.mark.slow
def test_the_held_out_error_is_that_of_training_on_a_file_without_the_fold(dream):
    training = train(*dream, infer=("feed",), time_limit=None)
    whole, errors = training.experiment, []
    for fold in deal_folds(whole, np.ones(25, bool), 5, 0):
        model = train(dream[0], only(whole, ~fold), infer=("feed",), time_limit=None).model
        errors.append((simulate(model, only(whole, fold)).predicted - whole.values[1, fold]) ** 2)
    assert training.held_out_mse == pytest.approx(np.nanmean(np.vstack(errors)))
    assert training.held_out_mse < training.errors()["pkn_held_out_mse"]
    assert rules(training.added_links) == {"il1a=mek12", "!il1a+mek12=erk12"}
    assert training.ban_losses[gate("il1a=mek12")] == pytest.approx(0.0395 - 0.0271, abs=1e-4)


def test_a_link_is_not_inferred_from_the_condition_that_it_predicts():
    """Only the condition with A alone tells FEED of the link."""
    experiment = factorial("ABC", Y=[0] * 4 + [1] * 4)
    training = train(network([], "ABCY"), experiment, infer=("feed",), beta=100, folds=8)
    assert (rules(training.added_links), training.mse, training.held_out_mse) == ({"A=Y"}, 0, 1 / 8)


def test_a_held_out_value_does_not_set_the_scale():
    """Beside 10,000 the others are off. Without it they are on, and so it is predicted."""
    experiment = factorial("ABC", Y=[100] * 4 + [900, 900, 900, 10_000])
    experiment.values[0] = 100
    training = train(network("A=Y", "BC"), experiment, normalisation=Normalisation(), folds=8)
    assert training.model.gates == ()
    assert training.validation.model.errors[0, 7, 0] < 1e-6


def test_the_mean_is_held_out_too_and_a_loss_to_it_is_said():
    training = train(network("A=Y A=Z", "B"), factorial("AB", Y=[0.4, 0.4, 0.6, 0.6], Z=[0.5] * 4), folds=4)
    assert training.errors(0) == pytest.approx(
        {"mse": 0.16, "held_out_mse": 0.16, "pkn_held_out_mse": 0.16}
        | {"mean_mse": 0.01, "mean_held_out_mse": (0.4 / 3) ** 2}
    )
    assert training.beats_mean is False
    assert "worse than each readout's mean" in training.verdicts[0]


def test_the_error_of_the_pkn_alone_is_the_same_with_links_or_says_that_it_is_unproved(dream):
    alone = train(*dream, folds=5)
    assert alone.validation.pkn.proved
    for limit in 1e-9, 1:
        hurried = train(*dream, infer=("feed",), time_limit=limit)
        same = hurried.errors()["pkn_held_out_mse"] == alone.held_out_mse
        assert same if hurried.validation.pkn.proved else "also that of the PKN" in " ".join(hurried.notices)


@pytest.mark.slow
def test_coin_flips_seldom_get_a_link():
    pkn, with_links = network("A=X B=Y X=K K=Z", "C"), 0
    for seed in range(12):
        flips = np.random.default_rng(seed).integers(0, 2, (3, 16))
        experiment = factorial("ABC", "K", **dict(zip("XYZ", flips, strict=True)))
        with_links += bool(train(pkn, experiment, infer=("feed",), folds=3).added_links)
    assert with_links <= 2


@pytest.mark.slow
def test_a_real_link_is_kept_among_readouts_of_noise():
    flips = np.random.default_rng(0).integers(0, 2, (2, 16))
    experiment = factorial("ABCD", X=[0] * 8 + [1] * 8, Y=flips[0], Z=flips[1])
    assert rules(train(network([], "ABCDXYZ"), experiment, infer=("feed",)).added_links) == {"A=X"}


def test_a_family_has_no_link_that_did_not_earn_its_place():
    experiment = factorial("ABC", X=[0] * 4 + [1] * 4, Y=[0] * 7 + [1])
    training = train(network("A=X", "BCY"), experiment, own=network("A+B+C=Y"), family=True, size_tolerance=3)
    assert training.family.selections.sum(axis=1).tolist() == [1]


def test_an_inhibitor_that_was_not_tried_is_no_evidence_against_its_route():
    experiment = only(factorial("A", "K", Y=[0, 0, 1, 0]), [0, 1, 2])
    inferred = partial(train, network("A=H B=H H=K H=Y K=Y"), infer=("feed",), beta=math.pi)
    assert not inferred(experiment).offer.inferred


def test_later_times_are_validated_too():
    experiment = factorial("AB", times=(0.0, 10.0, 30.0), Y=[0, 0, 1, 1], Z=[0, 0, 1, 1])
    experiment.values[1, :, 1] = 0
    training = train(network("A=Y A=Z", "B"), experiment, later_times=True, folds=4)
    assert (training.held_out_mse, training.validation.model.errors.shape) == (0, (2, 4, 2))
