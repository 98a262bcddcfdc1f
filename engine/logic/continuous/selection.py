"""Choosing penalties and added links on held-out conditions, and fitting with them.

The priors expect a PKN's link to work and nothing else to act. Twenty settings of the penalties are tried on
five inner folds. The model is the average of 32 fits from random starts, shared among the settings that
predicted best. Intervals are the middle 90% of 48 refits, each to reweighted conditions and its own draw of
the prior.

A link on offer has an L1 penalty, doubled if only the data speak for it. Of those that survive it, the 20
strongest are added one by one, while one lowers the error on the inner folds by 2% and by 1.5 standard
errors.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats, Offsets
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.data.logic_network import Gate, LogicNetwork
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.equations import Equations
from cellwiring.engine.logic.continuous.fitting import Measurements, Penalties, fit

FITS = 32
INNER_FOLDS = 5
NOISES = (0.003, 0.025, 0.15, 0.8)
BYPASSES = ((0.0, 0.0), (0.6, 0.0), (1.5, 0.0), (0.7, 1.2), (1.5, 2.5))
"""Pairs of `bypass` and `off_target`."""
DIFFERENCES = (0.2, 1.0)
LINK_PENALTIES = (1.0, 5.0)
SHORTLIST = 20
LEAST_GAIN = 0.02


class Selection(NamedTuple):
    equations: Equations
    """With the added links that stay."""
    penalties: list[Penalties]
    """Those of each fit of the ensemble."""
    gains: Mapping[Gate, float]
    """For each link that stays, by how much it lowered the held-out MSE."""

    def fitted(self, data: Measurements, random: np.random.Generator) -> Ensemble:
        weights = np.ones((len(data.conditions), len(self.penalties)))
        return fit(self.equations, data, self.penalties, weights, random, dict.fromkeys(self.gains, 1.0))

    def resampled(self, data: Measurements, count: int, random: np.random.Generator) -> Ensemble:
        """Fits to a Bayesian bootstrap of the conditions (Rubin 1981), each with a draw of the prior."""
        penalties = [self.penalties[index] for index in random.integers(len(self.penalties), size=count)]
        weights = random.exponential(size=(len(data.conditions), count))
        added = dict.fromkeys(self.gains, 1.0)
        return fit(
            self.equations, data, penalties, weights / weights.mean(axis=0), random, added, draw_priors=True
        )


def folds_of(conditions: Sequence[Condition], count: int, random: np.random.Generator) -> Offsets:
    """The fold of each condition. A treatment is held out in all cell lines at once."""
    treatments = sorted({condition.treatment for condition in conditions})
    fold = dict(zip(treatments, random.permutation(len(treatments)) % count, strict=True))
    return np.array([fold[condition.treatment] for condition in conditions], np.int64)


def select(
    equations: Equations,
    data: Measurements,
    offered: Mapping[Gate, float],
    random: np.random.Generator,
) -> Selection:
    """`offered` gives the links that may be added, each with the factor on its penalty."""
    folds = folds_of(data.conditions, INNER_FOLDS, random)
    if not folds.any():
        return Selection(equations, [Penalties(NOISES[2], 0.0)] * FITS, {})
    gains = _helpful_links(equations, data, offered, folds, random) if offered else {}
    equations = _adding(equations, gains)
    differences = DIFFERENCES if len(data.cell_lines) > 1 else DIFFERENCES[:1]
    grid = [
        Penalties(noise, room[0], room[1], apart)
        for noise, room, apart in product(NOISES, BYPASSES[: None if equations.bypassed else 1], differences)
    ]
    ensemble = _cross_fit(equations, data, grid, folds, random, dict.fromkeys(gains, 1.0))
    return Selection(
        equations, [grid[index] for index in _blend(data, _held_out(ensemble, data, folds))], gains
    )


def _adding(equations: Equations, links: Mapping[Gate, float]) -> Equations:
    return replace(
        equations, network=LogicNetwork.of((*equations.network.gates, *links), equations.network.species)
    )


def _cross_fit(
    equations: Equations,
    data: Measurements,
    grid: Sequence[Penalties],
    folds: Offsets,
    random: np.random.Generator,
    added: Mapping[Gate, float],
    *,
    scatter: bool = True,
) -> Ensemble:
    """A fit without each fold in turn, for each of the penalties."""
    count = int(folds.max()) + 1
    weights = np.tile(folds[:, None] != np.arange(count), len(grid)) * 1.0
    return fit(
        equations,
        data,
        [each for each in grid for _ in range(count)],
        weights,
        random,
        added,
        scatter=scatter,
    )


def _held_out(ensemble: Ensemble, data: Measurements, folds: Offsets) -> Floats:
    """Shape (times, conditions, readouts, penalties): each condition by the fits that lacked it."""
    count = int(folds.max()) + 1
    predicted = np.zeros((*data.values.shape, len(ensemble) // count))
    for fold in range(count):
        predicted[:, folds == fold] = data.keeping(folds == fold).predicted_by(
            ensemble.taking(slice(fold, None, count))
        )
    return predicted


def _errors(data: Measurements, predicted: Floats) -> Floats:
    """Shape (conditions, penalties): the weighted squared error."""
    squares = np.square(data.clipped(predicted) - data.values[..., None]) * data.precisions[:, None]
    errors: Floats = np.nansum(squares, axis=(0, 2))
    return errors


def _blend(data: Measurements, held_out: Floats) -> list[int]:
    """Share the fits among the penalties, by their held-out error to the power of -10.

    With few conditions the winner is partly luck, and an average of the near-winners predicts better.
    """
    errors = _errors(data, held_out).sum(axis=0) + 1e-12
    shares = np.cumsum((errors.min() / errors) ** 10)
    return [int(index) for index in np.searchsorted(shares / shares[-1], (np.arange(FITS) + 0.5) / FITS)]


def _helpful_links(
    equations: Equations,
    data: Measurements,
    offered: Mapping[Gate, float],
    folds: Offsets,
    random: np.random.Generator,
) -> dict[Gate, float]:
    """Shortlist links by an L1 penalty. Then add the best, again and again, while it clearly helps.

    That is by `LEAST_GAIN` of the held-out error, and by 1.5 standard errors over the conditions.
    """
    count = int(folds.max()) + 1
    grid = [
        Penalties(noise, room[0], room[1], DIFFERENCES[-1], links)
        for links, noise, room in product(
            LINK_PENALTIES, NOISES[:3], BYPASSES[: 2 if equations.bypassed else 1]
        )
    ]
    ensemble = _cross_fit(_adding(equations, offered), data, grid, folds, random, offered)
    best = int(_errors(data, _held_out(ensemble, data, folds)).sum(axis=0).argmin())
    ensemble = ensemble.taking(slice(best * count, (best + 1) * count))
    usual = {gate: np.median(ensemble.of("strength", gate.rule).max(axis=0)) for gate in sorted(offered)}
    waiting = sorted((gate for gate in usual if usual[gate] > 0), key=lambda gate: -usual[gate])[:SHORTLIST]
    costs = {gate: offered[gate] for gate in waiting}

    gains: dict[Gate, float] = {}
    while waiting:
        barred = frozenset(gate.rule for gate in waiting)
        trials = [
            grid[best]._replace(without=barred - {rule}) for rule in ("", *(gate.rule for gate in waiting))
        ]
        ensemble = _cross_fit(_adding(equations, costs), data, trials, folds, random, costs, scatter=False)
        predicted = _held_out(ensemble, data, folds)
        errors = _errors(data, predicted)
        saved = errors[:, :1] - errors[:, 1:]
        least = np.maximum(
            1.5 * saved.std(axis=0, ddof=1) / math.sqrt(len(saved)), LEAST_GAIN * errors[:, 0].mean()
        )
        clear = np.where(saved.mean(axis=0) > least, saved.mean(axis=0), 0)
        if not clear.any():
            break
        mse = np.nanmean(np.square(data.clipped(predicted) - data.values[..., None]), axis=(0, 1, 2))
        gains[waiting.pop(clear.argmax())] = float(mse[0] - mse[1 + clear.argmax()])
    return gains
