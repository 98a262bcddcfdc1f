"""From a PKN and an experiment to a continuous model, with its errors on held-out conditions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Condition, Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork, distances
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.baselines import baselines
from cellwiring.engine.logic.candidates.compression import compress
from cellwiring.engine.logic.candidates.pruning import prune
from cellwiring.engine.logic.continuous.cnorode import fit_cnorode
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.equations import Equations, Form
from cellwiring.engine.logic.continuous.fitting import Measurements, Penalties
from cellwiring.engine.logic.continuous.model import ContinuousModel
from cellwiring.engine.logic.continuous.selection import folds_of, select
from cellwiring.engine.logic.questions.strengths import Difference, Strength, differences, strengths
from cellwiring.engine.progress import Progress, unwatched

MOST_STEPS = 64
"""A time course is fitted in about this many steps, or in one from each time to the next."""
BETTER = 0.99
"""A model beats a baseline if its error is under this share of the baseline's."""
MOST_WORK = 2_000_000
"""Conditions x (links + cues x readouts), times the steps of a time course over 4."""


@dataclass(frozen=True)
class Plan:
    times: tuple[float, ...]
    """Those to fit, after the baseline. One gives a steady state, except in CNORode's equations."""
    form: Form = "sigmoid"
    bypass: bool = True
    compress: bool = False
    absent: float = 0.0
    folds: int = 5
    resamples: int = 48
    seed: int = 0
    mutations: Mapping[str, Mapping[str, int]] = field(default_factory=dict)


class HeldOut(NamedTuple):
    """Predictions of conditions that had no part in any choice, in shape (times, conditions, readouts)."""

    predicted: Floats
    network: Floats
    mean: Floats
    ridge: Floats


class UnseenInhibitor(NamedTuple):
    """The MSE on all conditions with an inhibitor, of a model trained on none of them."""

    inhibitor: str
    conditions: int
    mse: float
    no_effect_mse: float
    """Of the same conditions without it: as measured, or else as ridge regression predicts them."""


@dataclass(frozen=True, eq=False)
class ContinuousTraining:
    model: ContinuousModel
    data: Measurements
    fitted: Floats
    held_out: HeldOut
    unseen: list[UnseenInhibitor]
    strengths: list[Strength]
    differences: list[Difference]
    penalties: list[Penalties]
    gains: Mapping[Gate, float]
    """The added links that stay, each with the fall in held-out MSE that it brought."""

    @cached_property
    def measured(self) -> frozenset[str]:
        """The readouts with values in more than one treatment."""
        return _measured(self.model.readouts, self.data.conditions, self.data.values)

    def mse(self, predicted: Floats) -> float:
        return mse(predicted, self.data.values)


def mse(predicted: Floats, measured: Floats) -> float:
    """NaN if there is nothing to compare."""
    squares = np.square(predicted - measured)
    return float(np.nanmean(squares)) if not np.isnan(squares).all() else np.nan


def train(
    pkn: LogicNetwork,
    experiment: Experiment,
    plan: Plan,
    offer: Callable[[Experiment], Mapping[Gate, float]] = lambda experiment: {},
    progress: Progress = unwatched,
) -> ContinuousTraining:
    """`offer` gives the links that may be added, with the factors on their penalties, for any data.

    The whole procedure runs again without each fold, and without each inhibitor.
    """
    data = measurements(experiment, plan)
    folds = folds_of(data.conditions, plan.folds or 1, np.random.default_rng(plan.seed))
    tests = [folds == fold for fold in range(folds.max() + 1)] + list(experiment.inhibited.T)
    tests = tests if plan.folds else []
    held_out = HeldOut(*np.full((4, *data.values.shape), np.nan))
    unseen = []
    for index, test in enumerate(tests):
        progress(100 * index // (len(tests) + 2))
        if np.isnan(data.values[:, ~test]).all() or np.isnan(data.values[:, test]).all():
            continue
        seen, new = data.keeping(~test), data.keeping(test)
        random = np.random.default_rng([plan.seed, 2, index])
        fits = _fitted(pkn, experiment, plan, seen, offer(experiment.keeping(~test)), random, 0)[0]
        predicted = new.clipped(new.predicted_by(fits).mean(axis=-1))
        if index <= folds.max():
            network = new.clipped(new.predicted_by(fits.without_bypass()).mean(axis=-1))
            simple = baselines(seen.conditions, seen.values, new.conditions)
            for whole, part in zip(held_out, (predicted, network, *simple), strict=True):
                whole[:, test] = np.where(np.isnan(simple[0]), np.nan, part)
        else:
            name = experiment.inhibitors[index - folds.max() - 1]
            no_effect = _without(name, seen, new)
            errors = (
                mse(np.where(np.isnan(no_effect), np.nan, predicted), new.values),
                mse(no_effect, new.values),
            )
            unseen.append(UnseenInhibitor(name, len(new.conditions), *errors))
    progress(100 * len(tests) // (len(tests) + 2))

    random = np.random.default_rng([plan.seed, 1])
    fits, resamples, penalties, gains = _fitted(
        pkn, experiment, plan, data, offer(experiment), random, plan.resamples
    )
    fitted = data.clipped(data.predicted_by(fits).mean(axis=-1))
    squares = np.square(np.where(np.isnan(held_out.predicted), fitted, held_out.predicted) - data.values)
    times = (experiment.times[0], *plan.times)
    starts, errors_by_line = _by_line(data.baselines[None], data), _by_line(squares, data)
    model = ContinuousModel(fits, resamples, data.bounded, times, starts, errors_by_line, plan.mutations)
    links, apart = strengths(model, data), list(differences(model))
    return ContinuousTraining(model, data, fitted, held_out, unseen, links, apart, penalties, gains)


def measurements(experiment: Experiment, plan: Plan) -> Measurements:
    """A time course of sigmoids is fitted at its baseline too. CNORode's equations start there."""
    with_baseline = plan.form == "sigmoid" and len(plan.times) > 1
    times = (*experiment.times[:with_baseline], *plan.times)
    rows = [experiment.times.index(time) for time in times]
    conditions = tuple(replace(c, clamps=plan.mutations.get(c.cell_line, {})) for c in experiment.conditions)
    return Measurements(
        conditions,
        tuple(time - experiment.times[0] for time in times),
        experiment.values[rows],
        experiment.counts[rows].astype(float),
        experiment.values[0],
        tuple(sorted({condition.cell_line for condition in conditions})),
        bounded=not ((experiment.values < 0) | (experiment.values > 1)).any(),
    )


def equations_for(
    pkn: LogicNetwork, experiment: Experiment, plan: Plan, offered: Mapping[Gate, float]
) -> Equations:
    """The network keeps every species that can reach a readout, if need be by an offered link."""
    readouts = set(experiment.readouts)
    kept = {*experiment.cues, *(name for clamps in plan.mutations.values() for name in clamps)}
    gates = [gate for gate in pkn.gates if plan.form == "sigmoid" or gate.output not in experiment.stimuli]
    observed = distances(readouts, LogicNetwork.of((*gates, *offered), pkn.species).sources())
    network = LogicNetwork.of((gate for gate in gates if gate.output in observed), {*observed, *kept})
    if plan.compress:
        network = compress(prune(network, kept, readouts).network, kept, readouts)
    given = experiment.given_doses
    top = {cue: max(doses) for cue, doses in given.items() if doses}
    if plan.form != "sigmoid":
        top = {cue: max([1, *doses]) for cue, doses in given.items()}
    intervals = np.diff([experiment.times[0], *plan.times])
    step = float(np.clip(intervals.min() / 2, intervals.sum() / MOST_STEPS, intervals.sum() / 12))
    timed = plan.form != "sigmoid" or len(plan.times) > 1
    size = len(network.gates) + len(offered) + len(top) * len(readouts)
    work = len(experiment.conditions) * size * (max(intervals.sum() / step, len(intervals)) if timed else 1)
    if work > MOST_WORK:
        raise InputError(
            f"{len(experiment.conditions):,} conditions x {size:,} links and bypasses"
            f"{' x the steps of the time course' * timed} is {work:,.0f}, over the limit of {MOST_WORK:,}. "
            f"{'Fit one `time`, or use' if timed else 'Use'} a smaller PKN or fewer conditions."
        )
    graded = frozenset(cue for cue, doses in given.items() if len(doses) > 1)
    bypassed = _measured(
        experiment.readouts,
        experiment.conditions,
        experiment.values[1:] if plan.bypass else experiment.values[:0],
    )
    return Equations(
        network, top, experiment.readouts, bypassed, graded, step if timed else None, plan.form, plan.absent
    )


def _measured(readouts: Sequence[str], conditions: Sequence[Condition], values: Floats) -> frozenset[str]:
    present = np.count_nonzero(~np.isnan(values), axis=0)
    treatments = [condition.treatment for condition in conditions]
    return frozenset(
        name
        for name, rows in zip(readouts, present.T, strict=True)
        if len({treatments[i] for i in np.flatnonzero(rows)}) > 1
    )


def _fitted(
    pkn: LogicNetwork,
    experiment: Experiment,
    plan: Plan,
    data: Measurements,
    offered: Mapping[Gate, float],
    random: np.random.Generator,
    resamples: int,
) -> tuple[Ensemble, Ensemble, list[Penalties], Mapping[Gate, float]]:
    """Of the experiment, only its design is read, and which values it has."""
    equations = equations_for(pkn, experiment, plan, offered)
    if plan.form != "sigmoid":
        return *fit_cnorode(equations, data, random, resamples), [], {}
    selection = select(equations, data, offered, random)
    fits = selection.fitted(data, random)
    again = selection.resampled(data, resamples, random) if resamples else fits
    return fits, again, selection.penalties, selection.gains


def _without(inhibitor: str, seen: Measurements, new: Measurements) -> Floats:
    """What the new conditions would give if the inhibitor did nothing."""
    spared = [
        replace(each, inhibitors={name: dose for name, dose in each.inhibitors.items() if name != inhibitor})
        for each in new.conditions
    ]
    values = baselines(seen.conditions, seen.values, spared)[1]
    for index, condition in enumerate(spared):
        if condition in seen.conditions:
            measured = seen.values[:, seen.conditions.index(condition)]
            values[:, index] = np.where(np.isnan(measured), values[:, index], measured)
    return values


def _by_line(values: Floats, data: Measurements) -> Floats:
    """From (times, conditions, readouts) to the means (cell lines, readouts)."""
    lines = np.array([condition.cell_line for condition in data.conditions])
    own: list[Flags] = [lines == line for line in data.cell_lines]
    return np.array([np.ma.masked_invalid(values[:, each]).mean(axis=(0, 1)).filled(np.nan) for each in own])
