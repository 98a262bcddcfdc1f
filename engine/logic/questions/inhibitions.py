"""Which inhibitor, or pair of inhibitors, brings species nearest to their goals."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.model import ContinuousModel, interval

MOST_CHOICES = 20_000


class Inhibition(NamedTuple):
    cell_line: str | None
    rank: int
    inhibitors: list[str]
    predicted: float
    """The mean of the goals' species."""
    distance: float
    """Their mean distance from the goals."""
    gain: float
    """How much nearer that is than with no added inhibitor."""
    low: float
    high: float
    network_gain: float
    """The gain with every bypass at 0."""
    synergy: float | None
    """For several inhibitors, the gain less the sum of their single gains."""


def rank_inhibitions(
    model: ContinuousModel,
    backgrounds: Sequence[Condition],
    goals: Mapping[str, float],
    targets: Sequence[str],
    time: float,
    most: int = 2,
) -> list[Inhibition]:
    """Each choice of up to `most` targets, inhibited at their top doses; the best first.

    Results are averaged over the backgrounds, which are of one cell line.
    """
    sizes = range(min(most, len(targets)) + 1)
    if (count := sum(math.comb(len(targets), size) for size in sizes) - 1) > MOST_CHOICES:
        raise InputError(
            f"There are {count:,} choices of up to {most} of {len(targets):,} targets, over the limit of "
            f"{MOST_CHOICES:,}. Name fewer `targets`, or lower `max_size`."
        )
    choices = [choice for size in sizes for choice in combinations(sorted(targets), size)]
    top = model.fits.equations.top_doses
    doses = [{name: top.get(("inhibitor", name), 1) for name in choice} for choice in choices]
    conditions = [background.inhibiting(each) for each in doses for background in backgrounds]

    def simulated(ensemble: Ensemble, *, averaged: bool) -> Floats:
        """Shape (choices, backgrounds, goals, fits)."""
        values = model.simulate(ensemble, conditions, [time], list(goals), tolerance=1e-4)[0][0]
        values = values.mean(axis=-1, keepdims=True) if averaged else values
        return model.clipped(values).reshape(len(choices), len(backgrounds), len(goals), -1)

    def distances(values: Floats) -> Floats:
        found: Floats = np.abs(values - np.array(list(goals.values()))[:, None]).mean(axis=(1, 2))
        return found

    values = simulated(model.fits, averaged=True)
    distance = distances(values)[:, 0]
    samples = distances(simulated(model.resamples, averaged=False))
    network = distances(simulated(model.fits.without_bypass(), averaged=True))[:, 0]
    gain = distance[0] - distance
    low, high = interval(samples[0] - samples, gain)
    numbers = np.column_stack([values.mean(axis=(1, 2, 3)), distance, gain, low, high, network[0] - network])
    single = {choice[0]: gain[index] for index, choice in enumerate(choices) if len(choice) == 1}
    ranked = []
    for rank, index in enumerate(sorted(range(1, len(choices)), key=lambda index: -round(gain[index], 4)), 1):
        choice = list(choices[index])
        synergy = float(gain[index] - sum(map(single.__getitem__, choice))) if len(choice) > 1 else None
        ranked.append(
            Inhibition._make(
                [backgrounds[0].cell_line or None, rank, choice, *numbers[index].tolist(), synergy]
            )
        )
    return ranked
