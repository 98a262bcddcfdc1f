"""What is measured of an inhibited species.

An inhibitor stops its target from acting, not from being phosphorylated. So an inhibited readout gets a
sensor: a species with the same gates, which no inhibitor stops and no gate reads.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork
from cellwiring.engine.logic.search.problem import Problem


def sensed(experiment: Experiment) -> Experiment:
    """The experiment that reads the sensors. Its readouts keep their places."""
    names = _sensors(experiment)
    both = [place for place, name in enumerate(experiment.stimuli) if name in names]
    return replace(
        experiment,
        stimuli=(*experiment.stimuli, *(names[experiment.stimuli[place]] for place in both)),
        stimulated=np.hstack([experiment.stimulated, experiment.stimulated[:, both]]),
        readouts=tuple(names.get(name, name) for name in experiment.readouts),
    )


def with_sensors(gates: Iterable[Gate], experiment: Experiment) -> list[Gate]:
    names, gates = _sensors(experiment), list(gates)
    return [*gates, *(Gate(names[gate.output], gate.inputs) for gate in gates if gate.output in names)]


def sensing(gates: Sequence[Gate], models: Flags, experiment: Experiment) -> tuple[Problem, Flags]:
    """A problem without data in which to simulate these selections of `gates`, and their flags in it."""
    names, reading, extended = _sensors(experiment), sensed(experiment), with_sensors(gates, experiment)
    places = [*range(len(gates)), *(place for place, gate in enumerate(gates) if gate.output in names)]
    network = LogicNetwork.of(extended, {*reading.cues, *reading.readouts})
    origin = dict(zip(extended, places, strict=True))
    blank = np.full((len(reading.stimulated), len(reading.readouts)), np.nan)
    problem = Problem(network, reading, blank, np.zeros(len(network.gates)))
    return problem, models[:, [origin[gate] for gate in network.gates]]


def _sensors(experiment: Experiment) -> dict[str, str]:
    """No file can spell a name with a line break."""
    return {name: f"{name}\nsensor" for name in experiment.readouts if name in experiment.inhibitors}
