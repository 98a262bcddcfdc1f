"""Turning links inferred from data into candidate links of a compressed PKN."""

from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork, distances


class Claim(NamedTuple):
    """A link that the data speak for."""

    gate: Gate
    score: float | None = None
    avoiding: frozenset[str] = frozenset()
    """Species through which the link is known not to run."""
    untested: frozenset[str] = frozenset()
    """Species through which it may run, as the condition that would tell was not measured."""


def integrate(
    network: LogicNetwork, claims: Iterable[Claim], experiment: Experiment, *, hidden_endpoints: bool = False
) -> set[Gate]:
    """The links that the network needs to meet the claims (Eduati et al. 2012, section 2.2).

    A path of the right sign meets a claim. Otherwise the missing link may leave the source or anything
    downstream of it before the next cue, and enter the target or anything upstream of it after the last
    readout. Without `hidden_endpoints`, hidden species are neither ends nor parts of a path, unless
    the path runs through an untested species.
    """
    stimuli, readouts = set(experiment.stimuli), set(experiment.readouts)
    hidden = set() if hidden_endpoints else set(network.species) - experiment.cues - readouts
    targets, sources, signed = network.targets(), network.sources(), signed_targets(network)
    links = set()
    ends: dict[Input, set[str]] = {}
    for gate, _, avoiding, untested in claims:
        if len(gate.inputs) > 1:
            links.add(gate)
            continue
        ((source, sign),) = gate.inputs
        blocked = (avoiding | hidden) - {source, gate.output}
        if Input(gate.output, sign) in signed_reach(Input(source, 1), signed, blocked):
            continue
        on_the_way = signed_reach(Input(source, 1), signed, avoiding) if untested else ()
        if any(
            Input(gate.output, sign) in signed_reach(step, signed, avoiding)
            for step in on_the_way
            if step.species in untested
        ):
            continue
        tails = distances([source], targets, blocked | experiment.cues)
        upstream = distances([gate.output], sources, blocked | readouts | stimuli)
        for tail in tails:
            ends.setdefault(Input(tail, sign), set()).update(upstream)
    links |= {Gate(head, (read,)) for read, heads in ends.items() for head in heads - {read.species}}
    return links - set(network.gates)


def signed_targets(network: LogicNetwork) -> dict[str, set[Input]]:
    """For each species, the outputs of the gates that read it, each with the sign of that reading."""
    targets: dict[str, set[Input]] = {name: set() for name in network.species}
    for gate in network.gates:
        for name, sign in gate.inputs:
            targets[name].add(Input(gate.output, sign))
    return targets


def signed_reach(start: Input, neighbours: Mapping[str, Set[Input]], barred: Set[str]) -> set[Input]:
    """`start` and each species that it reaches without entering a barred one or itself, with its sign."""
    reached, queue = {start}, [start]
    for name, sign in queue:
        for near, step in neighbours[name]:
            if (
                near not in barred
                and near != start.species
                and (found := Input(near, sign * step)) not in reached
            ):
                reached.add(found)
                queue.append(found)
    return reached
