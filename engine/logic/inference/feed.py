"""FEED (Eduati et al. 2012): which stimulus moves which readout, and through which inhibited species.

A stimulus acts on a readout if its change from the baseline differs from the untreated one by more than k
standard deviations. It acts through a species if inhibiting that makes such a difference. Only conditions
with at most one stimulus and one inhibitor are read.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, Input
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.candidates.integration import Claim


class Effect(NamedTuple):
    """What a stimulus does to a readout, or what an inhibitor takes away from that."""

    stimulus: str
    inhibitor: str | None
    readout: str
    score: float
    """In standard deviations of the difference."""
    sign: int
    significant: bool


@dataclass(frozen=True, eq=False)
class FeedTables:
    """Signed differences in standard deviations, each at the time where it is largest; 0 if not measured."""

    experiment: Experiment
    k: float
    of_stimuli: Floats
    """Shape (readouts, stimuli): the stimulus alone, less the untreated condition."""
    of_inhibitors: Floats
    """Shape (readouts, inhibitors, stimuli): the stimulus alone, less the stimulus with that inhibitor."""
    compared: Flags
    """Shaped as `of_inhibitors`: where both conditions were measured."""

    @property
    def entries(self) -> np.ndarray:
        """The Boolean tables, shaped as `of_inhibitors`: 1 if the stimulus acts, 2 if by that species."""
        responds = (np.abs(self.of_stimuli) > self.k)[:, None]
        itself = np.equal.outer(*(np.array(names, str) for names in self._names[:2]))[:, :, None]
        entries: np.ndarray = responds * (1 + ((np.abs(self.of_inhibitors) > self.k) & ~itself))
        return entries

    @property
    def _names(self) -> tuple[tuple[str, ...], ...]:
        return self.experiment.readouts, self.experiment.inhibitors, self.experiment.stimuli

    def ranking(self) -> list[Effect]:
        """Every difference that is not 0, the largest first."""
        readouts, inhibitors, stimuli = self._names
        entries = self.entries
        effects = []
        for p, s in np.argwhere(self.of_stimuli).tolist():
            z = float(self.of_stimuli[p, s])
            effects.append(Effect(stimuli[s], None, readouts[p], abs(z), _sign(z), abs(z) > self.k))
        for p, i, s in np.argwhere(self.of_inhibitors).tolist():
            z, clear = float(self.of_inhibitors[p, i, s]), bool(entries[p, i, s] == 2)
            effects.append(Effect(stimuli[s], inhibitors[i], readouts[p], abs(z), _sign(z), clear))
        return sorted(effects, key=lambda effect: -round(effect.score, 9))

    def claims(self) -> Iterator[Claim]:
        """The links that the tables stand for. None runs through a species inhibited to no effect."""
        readouts, inhibitors, stimuli = self._names
        entries, responds = self.entries, np.abs(self.of_stimuli) > self.k
        for p, s in np.argwhere(responds):
            readout, stimulus, direct = readouts[p], stimuli[s], self.of_stimuli[p, s]
            no_effect = (entries[p, :, s] == 1) & self.compared[p, :, s]
            idle = frozenset(inhibitors[i] for i in np.flatnonzero(no_effect)) - {readout}
            mediators = np.flatnonzero(entries[p, :, s] == 2)
            if not len(mediators):
                untested = frozenset(compress(inhibitors, ~self.compared[p, :, s])) - {readout}
                yield Claim(Gate(readout, (Input(stimulus, _sign(direct)),)), abs(direct), idle, untested)
            for i in mediators:
                mediator, blocked = inhibitors[i], self.of_inhibitors[p, i, s]
                score = min(abs(direct), abs(blocked))
                yield Claim(Gate(mediator, (Input(stimulus, _sign(direct * blocked)),)), score, idle)
                yield Claim(Gate(readout, (Input(mediator, _sign(blocked)),)), score, idle)
                if mediator in readouts:
                    # A stimulus that moves the mediator but not the readout must close the way between them.
                    for other in np.flatnonzero(responds[readouts.index(mediator)] & ~responds[p]):
                        yield Claim(Gate.of([Input(stimuli[other], -1), Input(mediator, 1)], readout), score)


def feed(experiment: Experiment, k: float = 2, error: float = 0.1, relative_error: float = 0) -> FeedTables:
    """Compare changes from the baseline. A value x has the variance error^2 + (relative_error x)^2.

    Only conditions with at most one stimulus and one inhibitor are used. A missing baseline or untreated
    value counts as 0.
    """
    treatments = np.hstack([experiment.stimulated, experiment.inhibited])
    place = {tuple(np.flatnonzero(row).tolist()): c for c, row in enumerate(treatments)}
    stimuli, inhibitors = len(experiment.stimuli), len(experiment.inhibitors)
    if not any((s,) in place for s in range(stimuli)):
        raise InputError(
            "FEED needs conditions with one stimulus and no inhibitor, and the experiment has none. "
            "Use `infer` aracne, clr or bayesian."
        )
    absent = np.full_like(experiment.values[:, 0], np.nan)

    def course(*cues: int) -> Floats:
        return experiment.values[:, place[cues]] if cues in place else absent

    def difference(one: Floats, other: Floats) -> Floats:
        start, other_start = np.nan_to_num(one[0]), np.nan_to_num(other[0])
        squares = one[1:] ** 2 + start**2 + other[1:] ** 2 + other_start**2
        change = (one[1:] - start) - (other[1:] - other_start)
        scores = np.nan_to_num(change / np.sqrt(4 * error**2 + relative_error**2 * squares))
        largest: Floats = np.take_along_axis(scores, np.abs(scores).argmax(axis=0)[None], axis=0)[0]
        return largest

    of_stimuli = np.zeros((len(experiment.readouts), stimuli))
    of_inhibitors = np.zeros((len(experiment.readouts), inhibitors, stimuli))
    compared = np.zeros(of_inhibitors.shape, np.bool_)
    for s in range(stimuli):
        of_stimuli[:, s] = difference(course(s), np.nan_to_num(course()))
        for i in range(inhibitors):
            of_inhibitors[:, i, s] = difference(course(s), course(s, stimuli + i))
            compared[:, i, s] = ~np.isnan(course(s) - course(s, stimuli + i))[1:].all()
    return FeedTables(experiment, k, of_stimuli, of_inhibitors, compared)


def _sign(difference: float) -> int:
    return -1 if difference < 0 else 1
