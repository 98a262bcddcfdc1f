"""A perturbation experiment on one cell line."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from cellwiring.engine.arrays import Flags, Floats


@dataclass(frozen=True, eq=False)
class Experiment:
    """Readouts measured over time under combinations of stimuli and inhibitors.

    The form is canonical: names and times ascend, and conditions are distinct and ascend by their row of
    `stimulated`, then of `inhibited`. An inhibitor is named after the species that it inhibits.
    """

    stimuli: tuple[str, ...]
    inhibitors: tuple[str, ...]
    readouts: tuple[str, ...]
    times: tuple[float, ...]
    stimulated: Flags
    """Shape (conditions, stimuli)."""
    inhibited: Flags
    """Shape (conditions, inhibitors)."""
    values: Floats
    """Shape (times, conditions, readouts): the mean of the replicates, NaN where nothing was measured."""

    @property
    def cues(self) -> frozenset[str]:
        """The species that are stimulated or inhibited."""
        return frozenset((*self.stimuli, *self.inhibitors))

    @property
    def readouts_inhibited(self) -> Flags:
        """Shape (conditions, readouts): where a readout is measured under its own inhibitor."""
        own = np.equal.outer(np.array(self.inhibitors, str), np.array(self.readouts, str))
        inhibited: Flags = self.inhibited @ own
        return inhibited

    def at(self, time: float) -> Floats:
        """The values of one time, in shape (conditions, readouts)."""
        values: Floats = self.values[self.times.index(time)]
        return values

    def describe(self, condition: int) -> str:
        """A condition in words, like `EGF + TNFa + PI3K inhibited`."""
        stimuli = compress(self.stimuli, self.stimulated[condition])
        inhibitors = compress(self.inhibitors, self.inhibited[condition])
        return " + ".join([*stimuli, *(f"{name} inhibited" for name in inhibitors)]) or "untreated"
