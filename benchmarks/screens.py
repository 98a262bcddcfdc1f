"""Random networks of any size, each with a noisy screen of the model that it hides."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from cellwiring import engine
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.logic.boolean.simulation import simulate

NOISE = 0.1
WINDOW = 25
"""A species reads only the so many before it, so that pathways stay local in a large network."""


def screen(species: int, conditions: int, seed: int = 0) -> tuple[LogicNetwork, engine.Experiment]:
    """A PKN and its data. A tenth of the species are stimuli, a tenth inhibited, and a fifth measured.

    The PKN lacks one in 30 of the true links, and has a false one for every 3 species. Some close a loop.
    """
    random = Random(seed)
    names = [f"P{number:04}" for number in range(species)]
    stimuli, others = names[::10], [name for number, name in enumerate(names) if number % 10]

    def link(output: str, ahead: int = 0) -> Gate:
        place = names.index(output)
        near = [name for name in names[max(0, place - WINDOW) : place + ahead] if name != output]
        return Gate(output, (Input(random.choice(near), -1 if random.random() < 0.1 else 1),))

    truth = [link(name) for name in others for _ in range(random.choice([1, 1, 2]))]
    known = random.sample(truth, len(truth) - max(1, len(truth) // 30))
    false = [link(random.choice(others), ahead=5) for _ in range(species // 3)]
    inhibitors, readouts = (sorted(random.sample(others, species // share)) for share in (10, 5))
    design = _design(random, stimuli, inhibitors, readouts, conditions)
    states = simulate(LogicNetwork.of(truth, names), design).predicted
    return LogicNetwork.of(known + false, names), measured(design, [states], random)


def _design(
    random: Random, stimuli: list[str], inhibitors: list[str], readouts: list[str], conditions: int
) -> engine.Experiment:
    """Each stimulus alone, then with one inhibitor as far as there is room, then any cues together."""
    cues = stimuli + inhibitors
    pairs = list(map(frozenset, product(stimuli, inhibitors)))
    random.shuffle(pairs)
    treatments = set([frozenset[str](), *(frozenset([name]) for name in stimuli), *pairs][:conditions])
    while len(treatments) < min(conditions, 2 ** len(cues)):
        treatments.add(frozenset(cue for cue in cues if random.random() < 0.3))
    flags = np.array(sorted([cue in applied for cue in cues] for applied in treatments))
    blank = np.zeros((1, len(flags), len(readouts)))
    stimulated, inhibited = np.hsplit(flags, [len(stimuli)])
    return engine.Experiment(
        tuple(stimuli), tuple(inhibitors), tuple(readouts), (0.0,), stimulated, inhibited, blank
    )


def measured(design: engine.Experiment, states: list[np.ndarray], random: Random) -> engine.Experiment:
    """The design's baseline and then these states of its readouts, all with noise."""
    exact = np.concatenate([design.values, states])
    noisy = np.random.default_rng(random.getrandbits(32)).normal(exact, NOISE).clip(0, 1)
    return replace(design, times=(0.0, 10.0, 30.0)[: len(exact)], values=noisy)
