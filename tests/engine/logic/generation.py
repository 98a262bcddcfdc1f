"""Random small cases. Hypothesis draws the seed, as its own draws favour networks too bare to have loops."""

from random import Random

import numpy as np
from hypothesis import strategies

from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork

randoms = strategies.integers(0, 2**32).map(Random)


def random_network(random, stimuli, others, gates, *, loops=True, widths=(1, 1, 2, 3)):
    """Gates of both signs into `others`; without loops, each reads only species listed before its output."""
    species = [*stimuli, *others]
    drawn = []
    for _ in range(gates):
        output = random.choice(others)
        sources = species if loops else species[: species.index(output)]
        reads = random.choices(sources, k=random.choice(widths))
        drawn.append(Gate.of((Input(name, random.choice([1, 1, -1])) for name in reads), output))
    return LogicNetwork.of(drawn, species)


def random_experiment(random, stimuli, inhibitors, readouts, conditions):
    """Distinct conditions, with values that are either coarse, so that models tie, or of nine decimals."""
    cues = len(stimuli) + len(inhibitors)
    treatments = sorted(random.sample(range(2**cues), min(conditions, 2**cues)))
    applied = np.array([[number >> bit & 1 for bit in reversed(range(cues))] for number in treatments], bool)
    coarse = random.random() < 0.6
    levels = [0, 0.5, 1, 1, np.nan] if coarse else [np.nan, *(round(random.random(), 9) for _ in range(20))]
    values = np.zeros((2, len(treatments), len(readouts)))
    values[1] = [[random.choice(levels) for _ in readouts] for _ in treatments]
    values[1, -1, 0] = 1
    stimulated, inhibited = np.hsplit(applied, [len(stimuli)])
    return Experiment(
        tuple(stimuli), tuple(inhibitors), tuple(readouts), (0.0, 10.0), stimulated, inhibited, values
    )
