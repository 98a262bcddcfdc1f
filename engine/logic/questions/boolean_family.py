"""What a trained Boolean model, or a family of them, does in conditions of one's choice."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Condition, Experiment
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.logic.boolean.stages import replay
from cellwiring.engine.logic.candidates.sensors import sensing
from cellwiring.engine.logic.search.scoring import Scorer

FEW_MODELS = 32
"""So many are simulated sooner than the compiled scorer is loaded."""


class Spread(NamedTuple):
    """Each has the shape (times, conditions, readouts)."""

    best: Floats
    """The best model's 0 or 1; NaN where it does not settle."""
    share_on: Floats
    """The share of the models that settle with the readout on. It is no confidence."""
    unsettled: Floats
    """The share of the models that oscillate or latch, and so predict nothing."""


@dataclass(frozen=True, eq=False)
class BooleanFamily:
    """The models of a training, the best first. A training without a family has one."""

    gates: tuple[Gate, ...]
    selections: Flags
    """Shape (models, gates)."""
    later: tuple[tuple[Gate, ...], ...] = ()
    """The gates that each later time adds."""

    @classmethod
    def of(cls, models: Sequence[Sequence[Gate]], later: Sequence[Sequence[Gate]] = ()) -> Self:
        gates = tuple(sorted({gate for model in models for gate in model}))
        place, selections = (
            {gate: g for g, gate in enumerate(gates)},
            np.zeros((len(models), len(gates)), bool),
        )
        for row, model in zip(selections, models, strict=True):
            row[[place[gate] for gate in model]] = True
        return cls(gates, selections, tuple(map(tuple, later)))

    @classmethod
    def restored(cls, rows: Iterable[tuple[Any, ...]], times: Sequence[float], models: int) -> Self:
        """From a gate's output, its (species, sign) inputs, its time, and the ranks of its models."""
        stages: dict[float, dict[Gate, list[int]]] = {time: {} for time in times}
        for output, inputs, time, ranks in rows:
            stages[time][Gate.of(starmap(Input, inputs), output)] = ranks
        first, *later = stages.values()
        selections = np.zeros((models, len(first)), bool)
        for place, gate in enumerate(sorted(first)):
            selections[np.array(first[gate]) - 1, place] = True
        return cls(tuple(sorted(first)), selections, tuple(tuple(sorted(gates)) for gates in later))

    @property
    def species(self) -> tuple[str, ...]:
        """Those that any gate names."""
        return LogicNetwork.of(gate for gates in (self.gates, *self.later) for gate in gates).species

    def model(self, rank: int = 0) -> list[Gate]:
        """The gates of the first time."""
        return [self.gates[g] for g in np.flatnonzero(self.selections[rank])]

    def spread(self, conditions: Sequence[Condition], readouts: Sequence[str]) -> Spread:
        """Any dose counts in full. An inhibited readout follows its inputs; one without gates is off."""
        design = _design(conditions, readouts)
        best = self._simulated(0, design)
        if len(self.selections) <= FEW_MODELS or self.later:
            others = (self._simulated(rank, design) for rank in range(1, len(self.selections)))
            states = np.array([best, *others])
            on, unsettled = (states == 1).mean(axis=0), np.isnan(states).mean(axis=0)
        else:
            on, unsettled = self._scored(design)
        # A clamp also holds what is measured of its species, which an inhibitor leaves free.
        held = np.array([[each.clamps.get(name, np.nan) for name in readouts] for each in conditions], float)
        held = held.reshape(len(conditions), len(readouts))
        free = np.isnan(held)
        return Spread(
            np.where(free | np.isnan(best), best, held), np.where(free, on, held * (1 - unsettled)), unsettled
        )

    def _simulated(self, rank: int, design: Experiment) -> Floats:
        states = replay([self.model(rank), *self.later], design)
        faults = np.logical_or.accumulate([(s.oscillating | s.unfounded).any(axis=1) for s in states])
        return np.where(faults[:, :, None], np.nan, [state.predicted for state in states])

    def _scored(self, design: Experiment) -> tuple[Floats, Floats]:
        problem, models = sensing(self.gates, self.selections, design)
        scorer, count = Scorer(problem), len(design.stimulated)
        total = np.zeros((len(design.readouts) + 1, count))
        for first in range(0, len(models), scorer.batch):
            words = scorer.predict(models[first : first + scorer.batch]).astype("<i8")
            total += np.unpackbits(words.view(np.uint8), axis=2, count=count, bitorder="little").sum(axis=0)
        shares = total.T[None] / len(models)
        return shares[:, :, :-1], shares[:, :, -1:].repeat(len(design.readouts), axis=2)


def _design(conditions: Sequence[Condition], readouts: Sequence[str]) -> Experiment:
    """A clamp is a stimulus or an inhibitor to the species downstream."""

    def table(level: int, given: list[Collection[str]]) -> tuple[tuple[str, ...], Flags]:
        rows = [
            {*names, *(name for name, held in each.clamps.items() if held == level)}
            for each, names in zip(conditions, given, strict=True)
        ]
        cues = tuple(sorted(set().union(*rows)))
        flags = np.array([[cue in row for cue in cues] for row in rows], bool)
        return cues, flags.reshape(len(rows), len(cues))

    stimuli, stimulated = table(1, [each.stimuli for each in conditions])
    inhibitors, inhibited = table(0, [each.inhibitors for each in conditions])
    blank = np.full((1, len(conditions), len(readouts)), np.nan)
    return Experiment(stimuli, inhibitors, tuple(readouts), (0.0,), stimulated, inhibited, blank)
