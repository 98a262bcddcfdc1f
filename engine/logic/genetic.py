"""The genetic algorithm of Saez-Rodriguez et al. 2009, on many populations at once.

One population settles on the first good wiring that it meets. So many evolve apart, the champion of each
climbs to a local optimum, and the champions then breed with each other.
"""

import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.logic.problem import Problem
from cellwiring.engine.logic.scoring import Scorer

POPULATION = 50
ELITE = 5
PRESSURE = 1.2
MUTATIONS = 0.5
"""Flipped gates in a child, on average."""
ISLANDS = 25
GENERATIONS = 60
EPOCHS = 4
BATCH_FLAGS = 8_000_000
"""The most flags in one batch of models, which bounds both memory and the time between two yields."""
GAIN = 1e-12

Score = Callable[[Flags], Floats]
Steps = Generator[Flags | None, None, Flags]
"""Yields good models as they turn up and None in between, so that the caller can stop; returns its result."""


def evolve(problem: Problem, seed: int, start: Flags) -> Iterator[Flags | None]:
    """Yield valid models, none worse than the valid `start`, and None at short intervals.

    What is yielded depends on the seed, and not on the number of cores.
    """
    gates = len(start)
    if not gates:
        return
    scorer, random, cores = Scorer(problem), np.random.default_rng(seed), os.cpu_count() or 1
    islands = int(np.clip(BATCH_FLAGS // (POPULATION * gates), 1, ISLANDS))
    with ThreadPoolExecutor(cores) as pool:

        def score(models: Flags) -> Floats:
            parts = np.array_split(models.reshape(-1, gates), min(cores, 1 + models.size // 50_000))
            scores = (map if len(parts) == 1 else pool.map)(scorer.score, parts)
            return np.concatenate([part.objective for part in scores]).reshape(models.shape[:-1])

        tops: dict[bytes, Flags] = {}
        least = np.inf

        def climb(model: Flags) -> Steps:
            """Islands often agree, so no climb is repeated; and the caller is spared the models that lose."""
            nonlocal least
            if (key := model.tobytes()) not in tops:
                for step in _climb(problem, model, score):
                    if step is not None:
                        tops[key], objective = step, score(step[None])[0]
                        least = min(least, objective)
                    yield step if step is not None and objective <= least + 1e-9 else None
            return tops[key]

        champions = [(yield from climb(start))]
        # Half of a large set of candidates would leave hardly any model valid.
        density = min(0.5, 1.5 * len(problem.candidates.species) / gates)
        for _ in range(EPOCHS):
            fresh = random.random((islands, POPULATION, gates), np.float32) < density
            fresh[:, 0] = False
            for winner in (yield from _breed(fresh, score, random)):
                champions.append((yield from climb(winner)))
            distinct = np.unique(champions, axis=0)
            distinct = distinct[np.argsort(score(distinct), kind="stable")[:POPULATION]]
            mixed = distinct[random.integers(len(distinct), size=(1 + islands // 5, POPULATION))]
            mixed[0, 0] = distinct[0]
            champions = list(distinct)
            for winner in (yield from _breed(mixed, score, random)):
                champions.append((yield from climb(winner)))


def _breed(populations: Flags, score: Score, random: np.random.Generator) -> Steps:
    """Evolve populations of shape (islands, POPULATION, gates), and return the best model of each.

    Parents are drawn by stochastic universal sampling on linear ranks, and crossed uniformly.
    """
    islands, _, gates = populations.shape
    island, children = np.arange(islands)[:, None], (islands, POPULATION - ELITE)
    wheel = np.cumsum(np.linspace(PRESSURE, 2 - PRESSURE, POPULATION))[:-1]
    scores = score(populations)
    for _ in range(GENERATIONS):
        order = np.argsort(scores, axis=1, kind="stable")
        parents = order[island, np.searchsorted(wheel, random.random((islands, 1)) + np.arange(POPULATION))]
        mothers, fathers = (
            populations[island, parents[island, random.integers(POPULATION, size=children)]] for _ in range(2)
        )
        coins = np.unpackbits(
            np.frombuffer(random.bytes(mothers.size // 8 + 1), np.uint8), count=mothers.size
        )
        offspring = mothers ^ ((mothers ^ fathers) & coins.view(np.bool_).reshape(mothers.shape))
        flipped = random.integers(offspring.size, size=random.binomial(offspring.size, MUTATIONS / gates))
        offspring.reshape(-1)[flipped] ^= True
        populations = np.concatenate([populations[island, order[:, :ELITE]], offspring], axis=1)
        scores = np.concatenate([scores[island, order[:, :ELITE]], score(offspring)], axis=1)
        yield None
    winners: Flags = populations[island[:, 0], scores.argmin(axis=1)]
    return winners


def _climb(problem: Problem, model: Flags, score: Score) -> Steps:
    """Add or remove a gate, or swap one for another with the same output, for as long as that gains."""
    outputs = np.unique([gate.output for gate in problem.candidates.gates], return_inverse=True)[1]
    best, rows = score(model[None])[0], max(1, BATCH_FLAGS // len(model))
    while True:
        selected = np.flatnonzero(model)
        old, new = np.nonzero((outputs[selected, None] == outputs) & ~model)
        moves = np.column_stack([np.r_[: len(model), selected[old]], np.r_[: len(model), new]])
        scores = []
        for first in range(0, len(moves), rows):
            scores.append(score(_moved(model, moves[first : first + rows])))
            yield None
        after = np.concatenate(scores)
        gaining = moves[np.argsort(after, kind="stable")[: min(rows, np.count_nonzero(after < best - GAIN))]]
        if not len(gaining):
            yield model
            return model
        # Moves at different outputs seldom interfere, so the best of each output are tried together too.
        distinct = gaining[np.sort(np.unique(outputs[gaining[:, 0]], return_index=True)[1])]
        together = model ^ np.logical_or.accumulate(_moved(np.zeros_like(model), distinct))
        after = score(together)
        model, best = together[after.argmin()], after.min()
        if len(model) > rows:
            yield model  # on a large problem, time may run out before the top is reached


def _moved(model: Flags, moves: np.ndarray) -> Flags:
    """A copy of the model for each pair of gates, with both flipped; or one, if they are the same."""
    models = np.tile(model, (len(moves), 1))
    models[np.arange(len(moves))[:, None], moves] = ~model[moves]
    return models
