"""Resampled inputs, which show how much a result owes to the exact numbers.

With Z standard normal and the noise s, an edge's cost is multiplied by exp(s Z), the same in both directions.
Measurements from 0 to 1 get s Z added, and are clipped; raw ones are multiplied by exp(s Z) before
normalisation.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cellwiring.engine.arrays import Indices
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import MARGIN
from cellwiring.engine.progress import Progress, unwatched

Item = tuple[str, ...]
"""An edge's tail and head, or a gate's rule."""


def weight_sampler(
    network: Interactome, noise: float, *, additive: bool = False
) -> Callable[[np.random.Generator], Interactome]:
    """Multiply each edge's cost, -log(weight), by exp(noise x Z), with Z standard normal.

    Weights stay within 0 to 1, each has the original as its median, and ties break. Opposite edges share
    their Z, so an undirected interaction stays one. `additive` weights are the costs themselves.
    """
    lower, upper = np.minimum(network.tail, network.head), np.maximum(network.tail, network.head)
    pairs, pair = np.unique(lower.astype(np.int64) * len(network.proteins) + upper, return_inverse=True)
    return partial(_weights, network, noise, pair.astype(np.int32), len(pairs), additive)


def _weights(
    network: Interactome, noise: float, pair: Indices, pairs: int, additive: bool, random: np.random.Generator
) -> Interactome:
    factor = np.exp(noise * random.standard_normal(pairs)).take(pair)
    return replace(network, weight=network.weight * factor if additive else network.weight**factor)


def resampled_values(
    experiment: Experiment, noise: float, random: np.random.Generator, *, log2: bool = False
) -> Experiment:
    """Add noise x Z to each value and clip it to 0 to 1; multiply raw values or ratios by exp(noise x Z)."""
    values = experiment.values
    error, raw = noise * random.standard_normal(values.shape), (np.abs(values - 0.5) > 0.5 + MARGIN).any()
    if log2:
        return replace(experiment, values=values + error / np.log(2), replicates=None)
    noisy = values * np.exp(error) if raw else (values + error).clip(0, 1)
    return replace(experiment, values=noisy, replicates=None)


def sampler(
    data: Any, noise: float, *, additive: bool = False, log2: bool = False
) -> Callable[[np.random.Generator], Any]:
    """Resamples of a method's inputs, in which the first interactome or experiment is drawn anew."""
    for name, value in vars(data).items():
        if isinstance(value, Experiment):
            return partial(_replaced, data, name, partial(resampled_values, value, noise, log2=log2))
        if isinstance(value, Interactome):
            return partial(
                _replaced, data, name, weight_sampler(value, noise, additive=additive or value.costs)
            )
    raise InputError("This method has no weights or values to resample. Leave out `resamples`.")


def _replaced(
    data: Any, name: str, sample: Callable[[np.random.Generator], Any], random: np.random.Generator
) -> Any:
    return replace(data, **{name: sample(random)})


@dataclass(frozen=True)
class Resampler:
    compute: Callable[[Any, Progress], Any]
    sample: Callable[[np.random.Generator], Any]
    chosen: Callable[[Any], set[Item]]
    seed: int

    def tally(self, numbers: Iterable[int]) -> Counter[Item]:
        """How many of these resamples choose each item. Each depends on the seed and its own number alone."""
        counts: Counter[Item] = Counter()
        for number in numbers:
            data = self.sample(np.random.default_rng([self.seed, number]))
            counts.update(self.chosen(self.compute(data, unwatched)))
        return counts
