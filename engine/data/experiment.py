"""A perturbation experiment, and its conditions, which are also what a model is asked about."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.errors import InputError

MAX_VALUES = 50_000_000
"""Times x conditions x readouts x the most replicates, measured or not."""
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

    @classmethod
    def of_row(cls, row: Mapping[Any, Any]) -> Self:
        """From a table's `stimuli` and `inhibitors`, and if it has them their `doses` and the `cell_line`."""
        cues = _cues(row["stimuli"], row["inhibitors"])
        doses, line = row.get("doses") or [1] * len(cues), row.get("cell_line")
        return cls.of(dict(zip(cues, doses, strict=True)), line if isinstance(line, str) else "")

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


@dataclass(frozen=True, eq=False)
class Experiment:
    """Readouts measured over time under combinations of stimuli and inhibitors.

    The form is canonical: names and times ascend, and conditions are distinct and ascend by their cell line,
    then by their row of `doses`. An inhibitor is named after the species that it inhibits.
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
    doses: Floats | None = None
    """Shape (conditions, stimuli + inhibitors). Without it, every dose is 1."""
    cell_lines: tuple[str, ...] = ()
    """That of each condition, if they are named."""
    replicates: Floats | None = None
    """Shape (replicates, times, conditions, readouts): the values as measured, ascending, then NaN."""

    @classmethod
    def of(
        cls,
        conditions: Sequence[Condition],
        readouts: Sequence[str],
        times: Sequence[float],
        cells: tuple[Offsets, Offsets, Offsets],
        values: Floats,
        cues: Sequence[Cue] = (),
    ) -> Self:
        """The canonical form of single values, each with the place of its time, condition and readout.

        Values of one time, condition and readout are replicates. `cues` adds those that no condition has.
        """
        named = {*cues, *(cue for condition in conditions for cue in condition.doses)}
        stimuli, inhibitors = (sorted(name for of, name in named if of == role) for role in ROLES)
        lines, line = np.unique([condition.cell_line for condition in conditions], return_inverse=True)
        table = np.column_stack([line, dose_table(conditions, _cues(stimuli, inhibitors))])
        design, condition = np.unique(table, axis=0, return_inverse=True)
        moments, time = np.unique(np.array(times, float), return_inverse=True)
        names = sorted(set(readouts))
        readout = np.array([names.index(name) for name in readouts], np.int64)

        shape = len(moments), len(design), len(names)
        places = np.ravel_multi_index((time[cells[0]], condition[cells[1]], readout[cells[2]]), shape)
        order = np.lexsort((values, places))
        order = order[~np.isnan(values[order])]
        places = places[order]
        number = np.arange(len(places)) - np.searchsorted(places, places)
        check_size(*shape, replicates=number.max(initial=0) + 1)
        replicates = np.full((number.max(initial=0) + 1, *shape), np.nan)
        replicates.reshape(len(replicates), -1)[number, places] = values[order]
        counts = np.count_nonzero(~np.isnan(replicates), axis=0)
        doses = design[:, 1:]
        return cls(
            tuple(stimuli),
            tuple(inhibitors),
            tuple(names),
            tuple(moments.tolist()),
            doses[:, : len(stimuli)] > 0,
            doses[:, len(stimuli) :] > 0,
            np.divide(np.nansum(replicates, axis=0), counts, out=np.full(shape, np.nan), where=counts > 0),
            doses,
            tuple(lines[design[:, 0].astype(int)].tolist()) if any(lines) else (),
            replicates,
        )

    @classmethod
    def joining(cls, parts: Mapping[str, "Experiment"]) -> Self:
        """Several experiments as one. If they name no cell line, each is a line under its own name."""
        conditions: list[Condition] = []
        readouts: list[str] = []
        times: list[float] = []
        cells, values = [], []
        for name, part in parts.items():
            places, measured = part.single_values()
            cells.append(np.array(places) + np.array([[len(times)], [len(conditions)], [len(readouts)]]))
            values.append(measured)
            conditions += [replace(each, cell_line=each.cell_line or name) for each in part.conditions]
            readouts += part.readouts
            times += part.times
        time, condition, readout = np.hstack(cells)
        return cls.of(conditions, readouts, times, (time, condition, readout), np.concatenate(values))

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

    @property
    def given_doses(self) -> dict[Cue, list[float]]:
        """For each cue, its distinct doses above 0, ascending."""
        table = dose_table(self.conditions, self.roles)
        return {
            cue: np.unique(doses[doses > 0]).tolist() for cue, doses in zip(self.roles, table.T, strict=True)
        }

    @property
    def roles(self) -> list[Cue]:
        """The stimuli and inhibitors, in the order of the columns of `doses`."""
        return _cues(self.stimuli, self.inhibitors)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        doses = np.hstack([self.stimulated, self.inhibited]) * 1.0 if self.doses is None else self.doses
        return tuple(
            Condition.of(dict(zip(self.roles, row, strict=True)), line)
            for row, line in zip(doses.tolist(), self.cell_lines or [""] * len(doses), strict=True)
        )

    @property
    def counts(self) -> Offsets:
        """How many replicates stand behind each of the `values`."""
        present = ~np.isnan(self.values)
        counts: Offsets = present * (
            1 if self.replicates is None else (~np.isnan(self.replicates)).sum(axis=0)
        )
        return np.maximum(counts, present)

    def single_values(self) -> tuple[tuple[Offsets, Offsets, Offsets], Floats]:
        """Each value as measured, with the places of its time, condition and readout."""
        replicates = self.values[None] if self.replicates is None else self.replicates
        number, time, condition, readout = np.nonzero(~np.isnan(replicates))
        return (time, condition, readout), replicates[number, time, condition, readout]

    def keeping(self, conditions: Flags) -> Self:
        """The experiment with only these conditions, and all its names."""
        return replace(
            self,
            stimulated=self.stimulated[conditions],
            inhibited=self.inhibited[conditions],
            values=self.values[:, conditions],
            doses=None if self.doses is None else self.doses[conditions],
            cell_lines=tuple(line for line, kept in zip(self.cell_lines, conditions, strict=False) if kept),
            replicates=None if self.replicates is None else self.replicates[:, :, conditions],
        )

    def at(self, time: float) -> Floats:
        """The values of one time, in shape (conditions, readouts)."""
        values: Floats = self.values[self.times.index(time)]
        return values

    def describe(self, condition: int) -> str:
        """A condition in words, like `EGF + TNFa + PI3K inhibited`."""
        return self.conditions[condition].label


def check_size(times: int, conditions: int, readouts: int, replicates: int = 1) -> None:
    if times * conditions * readouts * replicates > MAX_VALUES:
        size = f"{times:,} times x {conditions:,} treatments x {readouts:,} readouts"
        more, remedy = (
            (f" x {replicates:,} replicates", "Average the replicates")
            if replicates > 1
            else ("", "Round the times")
        )
        raise InputError(f"{size}{more} is over the limit of {MAX_VALUES:,} values. {remedy}.")


def _cues(stimuli: Sequence[str], inhibitors: Sequence[str]) -> list[Cue]:
    return [(role, name) for role, names in zip(ROLES, (stimuli, inhibitors), strict=True) for name in names]
