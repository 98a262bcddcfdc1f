"""Slow, plain twins of the simulator and the search: sets of names, one condition at a time."""

from fractions import Fraction
from itertools import combinations, compress
from math import isnan


def conditions(experiment):
    """The stimulated and the inhibited species of each condition."""
    return [
        (frozenset(compress(experiment.stimuli, on)), frozenset(compress(experiment.inhibitors, off)))
        for on, off in zip(experiment.stimulated, experiment.inhibited, strict=True)
    ]


def subsets(items):
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def update(gates, stimulated, inhibited, state, negated_from):
    fired = {
        gate.output
        for gate in gates
        if all(name in state if sign > 0 else name not in negated_from for name, sign in gate.inputs)
    }
    return (stimulated | fired) - inhibited


def cycle(gates, stimulated, inhibited):
    """The states that the dynamics end up repeating."""
    seen, state = [], stimulated - inhibited
    while state not in seen:
        seen.append(state)
        state = update(gates, stimulated, inhibited, state, state)
    return seen[seen.index(state) :]


def derivable(gates, stimulated, inhibited, final):
    """What follows from the stimuli while negated inputs keep their values in `final`."""
    state = frozenset()
    while (following := update(gates, stimulated, inhibited, state, final)) != state:
        state = following
    return state


def founded_fixed_points(network, stimulated, inhibited):
    states = map(frozenset, subsets(network.species))
    return {state for state in states if derivable(network.gates, stimulated, inhibited, state) == state}


def squared_error(gates, experiment):
    """The exact error at the last time, or None if the model is not valid."""
    error = Fraction(0)
    for cues, values in zip(conditions(experiment), experiment.values[-1].tolist(), strict=True):
        state, *others = cycle(gates, *cues)
        if others or derivable(gates, *cues, state) != state:
            return None
        for name, value in zip(experiment.readouts, values, strict=True):
            if not isnan(value):
                error += ((name in state) - Fraction(str(value))) ** 2
    return error


def best_model(candidates, experiment, alpha):
    """The least (error + alpha x size, size, gates) of all valid models."""
    ranked = []
    for gates in subsets(candidates.gates):
        if (error := squared_error(gates, experiment)) is not None:
            size = sum(len(gate.inputs) for gate in gates)
            ranked.append((error + Fraction(str(alpha)) * size, size, gates))
    return min(ranked)
