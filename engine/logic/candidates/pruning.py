"""Removing the species about which an experiment can say nothing."""

from collections.abc import Set
from dataclasses import dataclass

from cellwiring.engine.data.logic_network import Gate, LogicNetwork, distances


@dataclass(frozen=True)
class Pruning:
    """A network without its non-observable and non-controllable species."""

    network: LogicNetwork
    non_observable: tuple[str, ...]
    """Hidden species with no path to a readout. Removing them changes no readout."""
    non_controllable: tuple[str, ...]
    """The other hidden species with no path from a cue. Removing them can change a readout."""
    altered: tuple[Gate, ...]
    """The gates, as they were, into remaining species that lost an input or disappeared."""


def prune(network: LogicNetwork, cues: Set[str], readouts: Set[str]) -> Pruning:
    """Delete from every gate the hidden species that reach no readout or that no cue reaches.

    An AND keeps its other inputs, and a gate that has none left disappears.
    """
    hidden = set(network.species) - cues - readouts
    non_observable = hidden - set(distances(readouts, network.sources()))
    non_controllable = hidden - non_observable - set(distances(cues, network.targets()))
    kept = set(network.species) - non_observable - non_controllable

    gates, altered = [], []
    for gate in network.gates:
        if gate.output not in kept:
            continue
        inputs = [read for read in gate.inputs if read.species in kept]
        if inputs:
            gates.append(Gate.of(inputs, gate.output))
        if len(inputs) < len(gate.inputs):
            altered.append(gate)
    return Pruning(
        LogicNetwork.of(gates, kept),
        tuple(sorted(non_observable)),
        tuple(sorted(non_controllable)),
        tuple(altered),
    )
