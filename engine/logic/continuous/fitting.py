"""Fitting the sigmoid equations many times at once, each fit with its own conditions and penalties."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.data.logic_network import Gate
from cellwiring.engine.logic.boolean.settings import MARGIN
from cellwiring.engine.logic.continuous.circuit import Name
from cellwiring.engine.logic.continuous.ensemble import ROUGH, Ensemble
from cellwiring.engine.logic.continuous.equations import BYPASSING, UNTRIED, Equations
from cellwiring.engine.logic.continuous.solver import Loss

STEPS = 200
LANES = 112
"""Fits in one pass, so that their registers stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Measurements:
    """What a fit is to reproduce."""

    conditions: tuple[Condition, ...]
    times: tuple[float, ...]
    """Since the baseline. A steady state has one."""
    values: Floats
    """Shape (times, conditions, readouts)."""
    counts: Floats
    """The replicates behind each value."""
    baselines: Floats
    """Shape (conditions, readouts)."""
    cell_lines: tuple[str, ...]
    bounded: bool
    """Whether the values are on a scale from 0 to 1, which predictions then keep to."""

    def keeping(self, kept: Flags) -> Self:
        conditions = tuple(each for each, keep in zip(self.conditions, kept, strict=True) if keep)
        values, counts = self.values[:, kept], self.counts[:, kept]
        return replace(
            self, conditions=conditions, values=values, counts=counts, baselines=self.baselines[kept]
        )

    def clipped(self, predicted: Floats) -> Floats:
        return predicted.clip(0, 1) if self.bounded else predicted

    @cached_property
    def ranges(self) -> tuple[Floats, Floats]:
        """Each readout's lowest value and span. One that never varied has next to none."""
        low, high = np.fmin.reduce(self.values, axis=(0, 1)), np.fmax.reduce(self.values, axis=(0, 1))
        widest = np.fmax.reduce(high - low, initial=0) or 1.0
        unmeasured = np.ma.masked_invalid(self.baselines).mean(axis=0).filled(np.nanmean(self.values))
        return np.where(np.isnan(low), unmeasured, low), np.where(high > low, high - low, 1e-6 * widest)

    @cached_property
    def constant_cues(self) -> set[str]:
        """Those with one dose in every condition. Their bypass would only take over the readouts' levels."""
        always = set.intersection(*(set(condition.treatment) for condition in self.conditions))
        return {f"{role} {name}" for (role, name), _ in always}

    @cached_property
    def precisions(self) -> Floats:
        """What a squared error of each readout counts: alike from 0 to 1, else against its variance."""
        variances = np.ma.masked_invalid(self.values.reshape(-1, self.values.shape[2])).var(axis=0).filled(0)
        typical = variances[variances > 0].mean() if variances.any() else 1.0
        common = not (np.abs(self.values - 0.5) > 0.5 + MARGIN).any()
        own = typical if common else np.where(variances > 0, variances, typical)
        precisions: Floats = np.ones(len(variances)) / own
        return precisions

    def predicted_by(self, ensemble: Ensemble) -> Floats:
        """Shape (times, conditions, readouts, fits)."""
        return ensemble.simulate(self.conditions, self.times, start=self.baselines, tolerance=ROUGH).values


class Penalties(NamedTuple):
    noise: float
    """The share of the data's variance that is taken for noise. The larger, the more every prior counts."""
    bypass: float
    """How large an effect that bypasses the network may be. 0 allows none."""
    off_target: float = 0.0
    """The same for an inhibitor's effect on a measured species that is not its target."""
    differences: float = 1.0
    """The L1 penalty on a cell line's departure from a shared strength."""
    links: float = 0.0
    """The L1 penalty on an added link."""
    without: frozenset[str] = frozenset()
    """The rules of added links that this fit may not use."""


class _Prior(NamedTuple):
    mean: float
    deviation: float
    between_lines: float
    stride: float
    """The size of a step of the optimiser, and of the scatter of the starts."""
    least: float = -math.inf
    most: float = math.inf


def _prior(name: Name, equations: Equations, data: Measurements, added: Mapping[str, float]) -> _Prior:
    """A PKN's link is expected to pass a change on at about its own size; nothing else is expected to act."""
    kind, of = name
    if kind in BYPASSING and (of.rpartition(">")[0] or of) in data.constant_cues:
        return _Prior(0, 0, 0, 0)
    shared = 0.6 if len(data.cell_lines) > 1 else 1  # a line's bypass is a shared part and a part of its own
    if kind == "strength":
        if of in added:
            return _Prior(0, 3, 2, 1, 0, 30)
        output = of.rpartition("=")[2]
        rivals = sum(gate.rule not in added for gate in equations.gates_into[output])
        return _Prior(
            3 / math.sqrt(rivals) / (2 if of.startswith("!") and "+" not in of else 1), 2.2, 2, 1, 0, 30
        )
    if kind in ("level", "gain", "loading", "bypass"):
        low, span = (each[equations.readouts.index(of.rpartition(">")[2])] for each in data.ranges)
        bypass = (0.13 if of.startswith("stimulus") else 0.2) * span
        return {
            "level": _Prior(low + 0.3 * span, span, span, 0.1 * span),
            "gain": _Prior(span, 0.5 * span, 0.15 * span, 0.1 * span, 0),
            "loading": _Prior(span, 0.7 * span, 0.4 * span, 0.2 * span),
            "bypass": _Prior(0, shared * bypass, shared * bypass, 0.05 * span),
        }[kind]
    if kind == "log rate":
        assert equations.step is not None
        fastest = math.log(1.5 / equations.step)
        return _Prior(min(math.log(10 / data.times[-1]), fastest - 0.7), 1, 0.3, 0.3, fastest - 9, fastest)
    return {
        "basal": _Prior(-0.5, 2, 0.5, 0.5, -8, 8),
        "start": _Prior(0, 0.5, 0.3, 0.3),
        "potency": _Prior(0.9, 0.2, 0.01, 0.1, 0, 1) if of == UNTRIED else _Prior(0.9, 0.5, 0.1, 0.1, 0, 1),
        "visible": _Prior(0.5, 0.5, 0.1, 0.2, 0, 1),
        "common bypass": _Prior(0, 0.3, 0.3, 0.05),
        "off target": _Prior(0, shared, shared, 0.5),
        "steepness": _Prior(1, 0.7, 0.1, 0.2, 0.7, 4),
        "log half dose": _Prior(-1.5, 2.5, 0.5, 0.5, -14, 0),
    }[kind]


def fit(
    equations: Equations,
    data: Measurements,
    penalties: Sequence[Penalties],
    weights: Floats,
    random: np.random.Generator,
    added: Mapping[Gate, float],
    *,
    scatter: bool = True,
    draw_priors: bool = False,
) -> Ensemble:
    """One fit for each of the penalties, with its column of `weights` (conditions, fits).

    `added` gives the links that the PKN lacks, each with the factor on its penalty. Starts are random, unless
    fits are to be compared without `scatter`. With `draw_priors`, each
    fit is drawn towards its own sample of the prior, so that what the data leave open varies between fits.
    """
    parts = np.array_split(np.arange(len(penalties)), math.ceil(len(penalties) / LANES))
    costs = {gate.rule: cost for gate, cost in added.items()}
    descents = (
        _Descent(equations, data, [penalties[i] for i in part], weights[:, part], costs) for part in parts
    )
    values = np.concatenate([descent.run(random, scatter, draw_priors) for descent in descents], axis=2)
    return Ensemble(equations, data.cell_lines, tuple(equations.circuit(data.conditions).parameters), values)


class _Descent:
    """Adam (Kingma and Ba 2015) with bounds and proximal L1 steps.

    Its variables have the shape (1 + departures, parameters, fits): the shared values, then with several cell
    lines each one's departure from them.
    """

    def __init__(
        self,
        equations: Equations,
        data: Measurements,
        penalties: Sequence[Penalties],
        weights: Floats,
        added: Mapping[str, float],
    ) -> None:
        self._times, self._step = data.times, equations.step
        circuit = equations.circuit(data.conditions)
        noise, bypass, off_target, differences, links = np.array([each[:5] for each in penalties]).T
        inputs = np.repeat(equations.inputs(circuit, data.conditions)[:, :, None], len(penalties), axis=2)
        trust = (data.counts / data.counts[data.counts > 0].mean() * data.precisions).swapaxes(0, 1)
        trust = trust[..., None] * weights[:, None, None] / noise
        lines = np.array([condition.cell_line for condition in data.conditions])
        self._losses = [
            Loss(circuit, inputs[own], data.values[:, own].swapaxes(0, 1)[..., None], trust[own])
            for own in (lines == line for line in data.cell_lines)
        ]
        self._weights = [loss.batch.weights.copy() for loss in self._losses]
        self._precisions = data.precisions[:, None]

        priors = np.array([_prior(name, equations, data, added) for name in circuit.parameters]).T[:, :, None]
        self._mean, deviation, between_lines, stride, self._least, self._most = priors
        kinds = np.array([name.kind for name in circuit.parameters])[:, None]
        room = np.where(np.isin(kinds, ("bypass", "common bypass")), np.sqrt(noise) * bypass, 1)
        room = np.where(kinds == "off target", np.sqrt(noise) * off_target, room)
        cost = np.array([added.get(of, 0) * (kind == "strength") for kind, of in circuit.parameters])[:, None]
        departures = len(self._losses) * (len(self._losses) > 1)
        self._deviation = np.array([deviation * room] + [between_lines * room] * departures)
        self._stride = np.minimum(stride, self._deviation)
        self._stride[1:] /= 2
        barred = np.array([[name.of in each.without for each in penalties] for name in circuit.parameters])
        entry = np.where(barred, 1e12, cost * links)
        self._l1 = np.array(
            [entry] + [entry + np.isin(kinds, ("strength", "basal")) * differences] * departures
        )
        self._scattered = (self._mean != 0) * self._stride[0]

    def _by_line(self, variables: Floats) -> Floats:
        return variables if len(variables) == 1 else variables[0] + variables[1:]

    def _bound(self, variables: Floats) -> None:
        variables[0] = variables[0].clip(self._least, self._most)
        variables[1:] = variables[1:].clip(self._least - variables[0], self._most - variables[0])

    def _reweigh(self) -> None:
        """Let a readout that the model fits badly count for less, by the root of its mean squared error."""
        for loss, weights in zip(self._losses, self._weights, strict=True):
            errors = (loss.squared_errors * weights).sum(axis=(0, 1)) / (weights.sum(axis=(0, 1)) + 1e-300)
            errors *= self._precisions
            typical = errors.sum(axis=0) / np.count_nonzero(errors > 1e-9, axis=0).clip(min=1) + 1e-12
            loss.batch.weights[:] = weights * np.sqrt(1.2 / (errors / typical + 0.2))

    def run(self, random: np.random.Generator, scatter: bool, draw_priors: bool) -> Floats:
        """Shape (cell lines, parameters, fits)."""
        variables, centre, mean, square = np.zeros((4, *self._deviation.shape))
        variables[0] = self._mean + 1.4 * scatter * self._scattered * random.normal(size=variables.shape[1:])
        centre[0] = self._mean + draw_priors * self._deviation[0] * random.normal(size=variables.shape[1:])
        self._bound(variables)
        stiffness = 1 / np.maximum(self._deviation, 1e-30) ** 2
        for step in range(1, STEPS + 1):
            gradient = (variables - centre) * stiffness
            for line, (loss, values) in enumerate(zip(self._losses, self._by_line(variables), strict=True)):
                if self._step is not None:
                    own = loss.course_gradient(values, self._times, self._step)
                else:
                    if step % 50 == 1:
                        loss.restart(values)
                    own = loss.steady_gradient(values)
                gradient[0] += own
                gradient[1 + line : 2 + line] += own
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            pace = 0.3 * min(1, step / 10, 2 * (1 - step / STEPS) + 0.01)
            reach = pace * self._stride / (np.sqrt(square / (1 - 0.99**step)) + self._l1 + 1e-30)
            variables -= reach * mean / (1 - 0.9**step)
            reach *= self._l1
            variables -= variables.clip(-reach, reach)
            self._bound(variables)
            if step % 25 == 0 and step >= 75:
                self._reweigh()
        return self._by_line(variables)
