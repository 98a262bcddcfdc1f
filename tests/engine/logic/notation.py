"""Small networks and experiments, written briefly."""

from itertools import product

import numpy as np

from cellwiring import engine
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.logic.boolean.settings import Settings


def gate(rule):
    """The gate spelled like `A+!B=C`."""
    inputs, output = rule.split("=")
    return Gate.of((Input(n.removeprefix("!"), -1 if n[0] == "!" else 1) for n in inputs.split("+")), output)


def network(rules, species=()):
    """The network of a list of rules, or of rules separated by spaces."""
    return LogicNetwork.of(map(gate, rules.split() if isinstance(rules, str) else rules), species)


def train(pkn, experiment, *, own=None, pin=None, **settings):
    """Without cross-validation, unless that must choose beta."""
    choosing = (own or settings.get("infer")) and "beta" not in settings
    settings.setdefault("folds", 5 if choosing else 0)
    return engine.train(pkn, experiment, Settings(**settings), own=own, pin=pin)


def rules(gates):
    return {gate.rule for gate in gates}


def factorial(stimuli, inhibitors=(), times=(0.0, 10.0), **readouts):
    """Every combination of cues, the last varying fastest, with the same values at each time after 0."""
    stimuli, inhibitors = tuple(stimuli), tuple(inhibitors)
    cues = np.array(list(product([False, True], repeat=len(stimuli + inhibitors))), bool)
    later = np.array([readouts[name] for name in sorted(readouts)], float).T
    values = np.array([later * (time > 0) for time in times])
    stimulated, inhibited = np.hsplit(cues, [len(stimuli)])
    return Experiment(stimuli, inhibitors, tuple(sorted(readouts)), times, stimulated, inhibited, values)
