"""What one model does in each condition of an experiment.

A model is valid if it settles in every condition, in a founded state: with negated inputs held at their final
values, every active species follows from the stimuli, or from a gate of negated inputs alone. A condition
that has not repeated a state after 4,096 steps (more, from 1,024 species on) counts as oscillating.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.logic.kernels.dynamics import State, iterate, step_limit
from cellwiring.engine.logic.search.packing import number_gates, pack, pack_cues, unpack


@dataclass(frozen=True, eq=False)
class Simulation:
    """Where a model ends up. Each array has shape (conditions, species)."""

    experiment: Experiment
    species: tuple[str, ...]
    active: Flags
    """On for good. An oscillating species is not active."""
    oscillating: Flags
    unfounded: Flags
    """Active in a settled condition only because a loop holds on to a passing signal."""

    @property
    def valid(self) -> bool:
        """Whether every condition settles, and in a founded state."""
        return not (self.oscillating.any() or self.unfounded.any())

    @property
    def predicted(self) -> Flags:
        """The active readouts, in shape (conditions, readouts)."""
        return self.active[:, [self.species.index(name) for name in self.experiment.readouts]]


def simulate(model: LogicNetwork, experiment: Experiment, start: Flags | None = None) -> Simulation:
    """Start from 0 with the cues applied, and update all species together until a state repeats.

    A species is the OR of its gates and of its stimulus, and 0 wherever it is inhibited. A cue or readout
    that the model lacks is a species without gates. A condition that has not repeated a state within
    `step_limit` steps counts as oscillating, in the species that changed during the later half of them.
    `start`, in shape (conditions, species), takes the place of 0.
    """
    species = tuple(sorted({*model.species, *experiment.cues, *experiment.readouts}))
    gates = number_gates(model.gates, species)
    cues = pack_cues(experiment, species)
    state = State(*([0] * (words * len(species)) for words in (2, 1, 1, 1)))
    limit = step_limit(len(species))
    if start is not None:
        state.following[:] = map(pack, start.T)

    unsettled = iterate(gates, len(model.gates), cues, state, limit, False, start is not None)
    last = state.literals[: len(species)]
    varying = [word & unsettled for word in state.varying]
    iterate(gates, len(model.gates), cues, state, limit, True, False)
    derived = state.literals[: len(species)]

    def flags(words: Iterable[int]) -> Flags:
        return unpack(list(words), len(experiment.stimulated))

    return Simulation(
        experiment,
        species,
        active=flags(on & ~varies for on, varies in zip(last, varying, strict=True)),
        oscillating=flags(varying),
        unfounded=flags(on & ~founded & ~unsettled for on, founded in zip(last, derived, strict=True)),
    )
