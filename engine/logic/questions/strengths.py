"""What a model says about its links: how strong they are, what they carry, and where cell lines differ.

A link's signal is the root mean square by which cutting it moves the readout that it moves most. It differs
in a cell line if it is at least 0.5 from the lines' median, and 80% of the refits depart in the same
direction.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.logic_network import Gate
from cellwiring.engine.logic.continuous.circuit import Name
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.fitting import Measurements
from cellwiring.engine.logic.continuous.model import ContinuousModel, interval

LEAST_SUPPORT = 0.8
LEAST_DIFFERENCE = 0.5


class Strength(NamedTuple):
    """With several cell lines, that of their median."""

    gate: Gate
    strength: float
    low: float
    high: float
    signal: float
    """The root mean square by which cutting the link moves the readout that it moves most."""
    readout: str | None


class Difference(NamedTuple):
    gate: Gate
    cell_line: str
    strength: float
    difference: float
    """From the median of the cell lines."""
    low: float
    high: float
    support: float
    """The share of resamples that differ in the same direction."""

    @property
    def differs(self) -> bool:
        return self.support >= LEAST_SUPPORT and abs(self.difference) >= LEAST_DIFFERENCE


def _of(ensemble: Ensemble, gate: Gate) -> Floats:
    """Shape (cell lines, fits). Of CNORode's forms, only in Eduati's does k read as a strength."""
    if ensemble.equations.form == "sigmoid":
        return ensemble.of("strength", gate.rule)
    names = [Name("k", f"{source}={gate.output}") for source, _ in gate.inputs]
    if ensemble.equations.form != "eduati" or not ensemble.places.keys() >= set(names):
        return np.full((1, len(ensemble)), np.nan)
    weakest: Floats = np.min([ensemble.of(*name) for name in names], axis=0)
    return weakest


def strengths(model: ContinuousModel, data: Measurements) -> list[Strength]:
    """The links that carry the most signal come first."""
    some = model.fits.taking(slice(2, None, 4)) if len(model.fits) > 4 else model.fits
    whole, gates = data.predicted_by(some).mean(axis=-1), model.fits.equations.network.gates
    signals = np.full((len(gates), len(model.readouts)), np.nan)
    for first in range(0, len(gates) * (some.equations.form == "sigmoid"), 8):
        cut = np.concatenate([some.cutting(gate.rule).values for gate in gates[first : first + 8]], axis=2)
        predicted = (
            data.predicted_by(replace(some, values=cut)).reshape(*whole.shape, -1, len(some)).mean(axis=-1)
        )
        signals[first : first + 8] = np.sqrt(np.square(predicted - whole[..., None]).mean(axis=(0, 1))).T
    found = []
    for gate, moved in zip(gates, signals, strict=True):
        strength = np.median(_of(model.fits, gate).mean(axis=1))
        low, high = interval(np.median(_of(model.resamples, gate), axis=0), strength)
        readout = model.readouts[moved.argmax()] if moved.max() > 1e-6 else None
        found.append(Strength(gate, float(strength), float(low), float(high), float(moved.max()), readout))
    return sorted(found, key=lambda each: 0 if math.isnan(each.signal) else -each.signal)


def differences(model: ContinuousModel) -> Iterator[Difference]:
    """Every link in every cell line, if there are several."""
    lines = model.fits.cell_lines
    for gate in model.fits.equations.network.gates if len(lines) > 1 else ():
        own, samples = _of(model.fits, gate).mean(axis=1), _of(model.resamples, gate)
        apart, samples = own - np.median(own), samples - np.median(samples, axis=0)
        support = (samples * np.sign(apart)[:, None] > 0.01).mean(axis=1)
        for line, *numbers in zip(lines, own, apart, *interval(samples, apart), support, strict=True):
            yield Difference(gate, line, *map(float, numbers))
