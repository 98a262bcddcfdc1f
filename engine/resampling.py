"""Resampled inputs, which show how much a result owes to the exact numbers."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from cellwiring.engine.arrays import Indices
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.path_options import Rules
from cellwiring.engine.reconstruction.paths.ranked import Reconstruction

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


def resampled_values(experiment: Experiment, noise: float, random: np.random.Generator) -> Experiment:
    """Add noise x Z to each value and clip it to 0 to 1; or multiply raw values by exp(noise x Z)."""
    values = experiment.values
    error, raw = noise * random.standard_normal(values.shape), ((values < 0) | (values > 1)).any()
    return replace(experiment, values=values * np.exp(error) if raw else (values + error).clip(0, 1))


def chosen(result: Any) -> set[Item]:
    """A reconstruction's ranked edges, or the gates of a training's best model."""
    if isinstance(result, Reconstruction):
        edges, network = result.ranked_edges().items, result.network
        return set(
            zip(network.proteins[network.tail[edges]], network.proteins[network.head[edges]], strict=True)
        )
    return {(gate.rule,) for gate in result.model.gates}


@dataclass(frozen=True)
class Resampler:
    """An engine call, of which one positional argument is drawn anew for each resample."""

    call: partial[Any]
    place: int
    sample: Callable[[np.random.Generator], Any]
    seed: int

    @classmethod
    def of(cls, call: partial[Any], noise: float, seed: int) -> Self:
        """That argument is the first interactome or experiment."""
        place, data = next((i, a) for i, a in enumerate(call.args) if isinstance(a, Interactome | Experiment))
        if isinstance(data, Experiment):
            return cls(call, place, partial(resampled_values, data, noise), seed)
        additive = call.keywords.get("rules", Rules()).additive
        return cls(call, place, weight_sampler(data, noise, additive=additive), seed)

    def tally(self, numbers: Iterable[int]) -> Counter[Item]:
        """How many of these resamples choose each item. Each depends on the seed and its own number alone."""
        arguments = list(self.call.args)
        counts: Counter[Item] = Counter()
        for number in numbers:
            arguments[self.place] = self.sample(np.random.default_rng([self.seed, number]))
            counts.update(chosen(self.call.func(*arguments, **self.call.keywords)))
        return counts
