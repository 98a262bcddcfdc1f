"""Ctrl-C is heard inside long searches."""

import signal
from itertools import permutations

import numpy as np
import pytest

from cellwiring import engine
from cellwiring.engine.logic.network import Gate, Input
from cellwiring.engine.logic.settings import Settings
from tests.engine.paths import twin


@pytest.mark.parametrize(("method", "hops"), [("locpl", None), ("pathlinker", 5), ("color-coding", None)])
def test_path_searches_return_to_python_in_mid_search(method, hops):
    proteins, reported = [f"p{number}" for number in range(150)], []
    network = twin.interactome(dict.fromkeys(permutations(proteins, 2), 0.75))
    scores = twin.localization({p: {"ExtMem": 0.8, "Cytosol": 0.8, "Nucleus": 0.8} for p in proteins})

    def press(found):
        reported.append(found)
        signal.raise_signal(signal.SIGINT)

    options = {"method": method, "localization": scores, "rules": engine.Rules(max_hops=hops)}
    with pytest.raises(KeyboardInterrupt):
        engine.reconstruct(network, ["p0"], ["p1"], k=5_000_000, on_progress=press, **options)
    assert reported[0] < 1_000_000


@pytest.mark.parametrize("search", ["exact", "genetic"])
def test_a_training_on_noise_can_be_interrupted(search):
    """A search that is deaf to the signal does not end within any test's patience."""
    draw = np.random.default_rng(0)
    stimuli, readouts = tuple(f"s{i}" for i in range(6)), tuple(f"r{i:02}" for i in range(16))
    links = [(u, v) for u in stimuli + readouts for v in readouts if u != v]
    pkn = engine.LogicNetwork.of(Gate.of([Input(u, int(draw.choice([1, -1])))], v) for u, v in links)
    design = np.array(list(np.ndindex((2,) * 6)), bool)
    data = engine.Experiment(stimuli, (), readouts, (0, 1), design, design[:, :0], draw.random((2, 64, 16)))
    engine.train(
        pkn, data, Settings(search=search, time_limit=0.1, max_gate_inputs=1)
    )  # compiles the kernels

    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 3.0)
    try:
        with pytest.raises(KeyboardInterrupt):
            engine.train(pkn, data, Settings(search=search, time_limit=None))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
