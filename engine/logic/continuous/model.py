"""A trained continuous model, and what it predicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.logic.continuous.circuit import Circuit
from cellwiring.engine.logic.continuous.ensemble import ROUGH, Ensemble

LEVEL = 0.9
"""Of every interval."""
_DEVIATIONS = 1.645


class Forecast(NamedTuple):
    """Each in shape (times, conditions, species), but for `settled` (conditions)."""

    predicted: Floats
    network: Floats
    """The prediction with every bypass at 0."""
    low: Floats
    high: Floats
    settled: Flags


@dataclass(frozen=True, eq=False)
class ContinuousModel:
    """It predicts the average of its `fits`. The `resamples` show how much that could be off."""

    fits: Ensemble
    resamples: Ensemble
    bounded: bool
    times: tuple[float, ...]
    """The baseline, and then the times that were fitted."""
    baselines: Floats
    """Shape (cell lines, readouts): the mean at the first time."""
    errors: Floats
    """The same shape: the MSE on held-out conditions."""
    mutations: Mapping[str, Mapping[str, int]]
    """For a cell line, the clamps that hold in all its conditions."""

    @cached_property
    def species(self) -> tuple[str, ...]:
        return self.fits.equations.network.species

    @property
    def readouts(self) -> tuple[str, ...]:
        return self.fits.equations.readouts

    def simulate(
        self,
        ensemble: Ensemble,
        conditions: Sequence[Condition],
        times: Sequence[float],
        species: Sequence[str],
        start: Floats | None = None,
        tolerance: float = 1e-7,
    ) -> tuple[Floats, Flags]:
        """Shape (times, conditions, species, fits): readouts on their own scale, others from 0 to 1."""

        def outputs(circuit: Circuit) -> list[int]:
            return [(circuit.activities | circuit.readouts)[name] for name in species]

        mutated = [replace(c, clamps={**self.mutations.get(c.cell_line, {}), **c.clamps}) for c in conditions]
        since = [time - self.times[0] for time in times]
        if ensemble.equations.step is not None:
            return ensemble.simulate(mutated, since, outputs, start=start, tolerance=tolerance)
        values, settled = ensemble.simulate(mutated, since, outputs, tolerance=tolerance)
        if since[0] == 0:
            untreated = [Condition(clamps=c.clamps, cell_line=c.cell_line) for c in mutated]
            values[0] = ensemble.simulate(untreated, since[:1], outputs, tolerance=tolerance).values[0]
            measured = self._of_readouts(self.baselines, conditions, species)[..., None]
            values[0] = np.where(np.isnan(measured), values[0], measured)
        return values, settled

    def _of_readouts(self, table: Floats, conditions: Sequence[Condition], species: Sequence[str]) -> Floats:
        """Shape (conditions, species), NaN for a species that is no readout."""
        lines = [self.fits.cell_lines.index(condition.cell_line) for condition in conditions]
        columns = [self.readouts.index(name) if name in self.readouts else -1 for name in species]
        return np.pad(table, ((0, 0), (0, 1)), constant_values=np.nan)[lines][:, columns]

    def clipped(self, values: Floats) -> Floats:
        return values.clip(0, 1) if self.bounded else values

    def forecast(
        self,
        conditions: Sequence[Condition],
        times: Sequence[float],
        species: Sequence[str],
        start: Floats | None = None,
    ) -> Forecast:
        """The interval is for a new measurement: it joins the held-out error and the resamples' spread."""
        values, settled = self.simulate(self.fits, conditions, times, species, start)
        network = self.simulate(self.fits.without_bypass(), conditions, times, species, start)[0]
        spread = self.simulate(self.resamples, conditions, times, species, start, ROUGH)[0].var(axis=-1)
        reach = _DEVIATIONS * np.sqrt(
            spread + np.nan_to_num(self._of_readouts(self.errors, conditions, species))
        )
        predicted = self.clipped(values.mean(axis=-1))
        low, high = self.clipped(predicted - reach), self.clipped(predicted + reach)
        return Forecast(predicted, self.clipped(network.mean(axis=-1)), low, high, settled.mean(axis=1) > 0.5)


def interval(samples: Floats, estimate: Floats) -> tuple[Floats, Floats]:
    """The middle of the samples along their last axis, widened if need be to hold the estimate."""
    low, high = np.quantile(samples, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=-1)
    return np.minimum(low, estimate), np.maximum(high, estimate)
