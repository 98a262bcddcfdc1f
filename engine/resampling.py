"""Resampled inputs, which show how much a result owes to the exact numbers."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cellwiring.engine.interactome import Interactome
from cellwiring.engine.logic.experiment import Experiment
from cellwiring.engine.paths.choices import Rules
from cellwiring.engine.paths.results import Reconstruction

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
    apply = np.multiply if additive else np.power

    def sample(random: np.random.Generator) -> Interactome:
        factor = np.exp(noise * random.standard_normal(len(pairs))).take(pair)
        return replace(network, weight=apply(network.weight, factor))

    return sample


def value_sampler(experiment: Experiment, noise: float) -> Callable[[np.random.Generator], Experiment]:
    """Add noise x Z to each value and clip it to 0 to 1; or multiply raw values by exp(noise x Z)."""
    values = experiment.values
    raw = ((values < 0) | (values > 1)).any()

    def sample(random: np.random.Generator) -> Experiment:
        error = noise * random.standard_normal(values.shape)
        return replace(experiment, values=values * np.exp(error) if raw else (values + error).clip(0, 1))

    return sample


def chosen(result: Any) -> set[Item]:
    """A reconstruction's ranked edges, or the gates of a training's best model."""
    if isinstance(result, Reconstruction):
        edges, network = result.ranked_edges().items, result.network
        return set(
            zip(network.proteins[network.tail[edges]], network.proteins[network.head[edges]], strict=True)
        )
    return {(gate.rule,) for gate in result.model.gates}


def tally(call: partial[Any], noise: float, seed: int, numbers: Iterable[int]) -> Counter[Item]:
    """How many of these resamples choose each item. A resample depends on `seed` and its own number alone.

    What is resampled is the first experiment among the call's arguments, or else the first interactome.
    """
    arguments: dict[int | str, Any] = {**dict(enumerate(call.args)), **call.keywords}  # type: ignore[dict-item]
    rules = call.keywords.get("rules", Rules())
    samplers = {Experiment: value_sampler, Interactome: partial(weight_sampler, additive=rules.additive)}
    place, sample = next(
        (place, sampler(value, noise))  # type: ignore[operator]
        for kind, sampler in samplers.items()
        for place, value in arguments.items()
        if isinstance(value, kind)
    )
    counts: Counter[Item] = Counter()
    for number in numbers:
        arguments[place] = sample(np.random.default_rng([seed, number]))
        positional = (arguments[i] for i in range(len(call.args)))
        counts.update(chosen(call.func(*positional, **{name: arguments[name] for name in call.keywords})))
    return counts
