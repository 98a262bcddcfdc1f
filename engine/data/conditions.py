"""What is done to cells: in an experiment, or in a question to a model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from cellwiring.engine.arrays import Floats

ROLES = ("stimulus", "inhibitor")
Cue = tuple[str, str]
"""A role, `stimulus` or `inhibitor`, and the species that it acts on."""


@dataclass(frozen=True)
class Condition:
    """The doses above 0 of stimuli and inhibitors, given to one cell line. The empty name is no line."""

    stimuli: Mapping[str, float] = field(default_factory=dict)
    inhibitors: Mapping[str, float] = field(default_factory=dict)
    clamps: Mapping[str, int] = field(default_factory=dict)
    """Species that are knocked out (0), or active whatever their inputs (1)."""
    cell_line: str = ""

    @classmethod
    def of(cls, doses: Mapping[Cue, float], cell_line: str = "") -> Self:
        stimuli, inhibitors = (
            {name: dose for (of, name), dose in doses.items() if of == role and dose} for role in ROLES
        )
        return cls(stimuli, inhibitors, cell_line=cell_line)

    @property
    def doses(self) -> dict[Cue, float]:
        roles = zip(ROLES, (self.stimuli, self.inhibitors), strict=True)
        return {(role, name): dose for role, given in roles for name, dose in sorted(given.items())}

    @property
    def treatment(self) -> tuple[tuple[Cue, float], ...]:
        """Equal for conditions that differ only in their cell line and clamps."""
        return tuple(self.doses.items())

    @property
    def label(self) -> str:
        """The condition in words, like `EGF + PI3K inhibited (0.5) + PTEN knocked out`."""
        parts = [
            name + (" inhibited" if role == "inhibitor" else "") + ("" if dose == 1 else f" ({dose:g})")
            for (role, name), dose in self.doses.items()
        ]
        parts += [f"{name} {'active' if on else 'knocked out'}" for name, on in sorted(self.clamps.items())]
        return " + ".join(parts) or "untreated"

    def inhibiting(self, doses: Mapping[str, float]) -> Self:
        return type(self)(self.stimuli, {**self.inhibitors, **doses}, self.clamps, self.cell_line)


def dose_table(conditions: Sequence[Condition], cues: Iterable[Cue]) -> Floats:
    """Shape (conditions, cues)."""
    cues = list(cues)
    given = [condition.doses for condition in conditions]
    return np.array([[doses.get(cue, 0) for cue in cues] for doses in given], float).reshape(
        len(given), len(cues)
    )
