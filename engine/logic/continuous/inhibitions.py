"""Which inhibitor, or pair of inhibitors, brings species nearest to their goals."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.model import ContinuousModel, interval


class Inhibition(NamedTuple):
    inhibitors: tuple[str, ...]
    values: list[float]
    """Of the goals' species."""
    distance: float
    """The mean distance of those values from the goals."""
    gain: float
    """How much nearer that is than with no added inhibitor."""
    low: float
    high: float
    network_gain: float
    """The gain with every bypass at 0."""
    synergy: float | None
    """For a pair, its gain less the sum of its members' gains."""


def rank_inhibitions(
    model: ContinuousModel,
    background: Condition,
    goals: Mapping[str, float],
    targets: Sequence[str],
    time: float,
    most: int = 2,
) -> list[Inhibition]:
    """Each choice of up to `most` targets, inhibited at their top doses on the background; the best first."""
    choices = [choice for size in range(most + 1) for choice in combinations(sorted(targets), size)]
    top = model.fits.equations.top_doses
    conditions = [
        background.inhibiting({name: top.get(("inhibitor", name), 1) for name in choice})
        for choice in choices
    ]
    wanted = np.array(list(goals.values()))[:, None]

    def simulated(ensemble: Ensemble) -> Floats:
        return model.simulate(ensemble, conditions, [time], list(goals), tolerance=1e-5)[0][0]

    def gains(values: Floats) -> Floats:
        distances: Floats = np.abs(model.clipped(values) - wanted).mean(axis=1)
        return np.array(distances[0] - distances)

    values = model.clipped(simulated(model.fits).mean(axis=2, keepdims=True))
    gain = gains(values)[:, 0]
    low, high = interval(gains(simulated(model.resamples)), gain)
    network = gains(simulated(model.fits.without_bypass()).mean(axis=2, keepdims=True))[:, 0]
    gain_of = dict(zip(choices, gain.tolist(), strict=True))
    ranked = [
        Inhibition(
            choice,
            values[index, :, 0].tolist(),
            float(np.abs(values[index] - wanted).mean()),
            gain_of[choice],
            float(low[index]),
            float(high[index]),
            float(network[index]),
            gain_of[choice] - sum(gain_of[name,] for name in choice) if len(choice) > 1 else None,
        )
        for index, choice in enumerate(choices)
        if choice
    ]
    return sorted(ranked, key=lambda each: -round(each.gain, 4))
