"""An experiment at one time as a table of variables, for the statistical methods of inference."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Observations:
    """The stimuli, then the unmeasured species with an inhibitor (1 unless inhibited), then the readouts."""

    names: tuple[str, ...]
    values: Floats
    """Shape (conditions, names); NaN where missing."""
    inhibited: Flags
    """Of the same shape."""
    stimuli: int
    designed: int
    """How many of the first variables the experiment sets."""

    @classmethod
    def of(cls, experiment: Experiment, time: float) -> Self:
        columns: dict[str, np.ndarray] = dict(zip(experiment.stimuli, experiment.stimulated.T, strict=True))
        inhibited = dict(zip(experiment.inhibitors, experiment.inhibited.T, strict=True))
        measured = dict(zip(experiment.readouts, experiment.at(time).T, strict=True))
        for name, applied in inhibited.items():
            if name not in measured:
                columns[name] = columns.get(name, True) & ~applied
        designed = len(columns)
        columns |= {name: column for name, column in measured.items() if name not in columns}
        never = np.zeros(len(experiment.stimulated), np.bool_)
        return cls(
            tuple(columns),
            np.array(list(columns.values()), np.float64).T,
            np.array([inhibited.get(name, never) for name in columns]).T,
            len(experiment.stimuli),
            designed,
        )
