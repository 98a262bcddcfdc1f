"""What `predict` and `intervene` share: the stored model, and the condition that the user describes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cellwiring.api.results.text import records
from cellwiring.api.workflows import catalogue
from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.errors import InputError, NotFoundError, listing
from cellwiring.engine.logic.questions import naming
from cellwiring.engine.logic.questions.limits import Experience
from cellwiring.engine.options import Names
from cellwiring.queries.progress import log


@dataclass(frozen=True)
class TrainedModel:
    """A Boolean or a continuous model, with what it was trained on."""

    run: Any
    """A `TrainingRun` or a `ContinuousRun`."""

    @classmethod
    def named(cls, name: str) -> "TrainedModel":
        run = catalogue.run(name)
        if {"gates", "strengths"}.isdisjoint(run.TABLES):
            raise InputError(
                f"The {run.summary['job']} {name!r} is no Boolean or continuous model. Name a run of `train`."
            )
        return cls(run)

    @property
    def continuous(self) -> bool:
        return "strengths" in self.run.TABLES

    @cached_property
    def cell_lines(self) -> list[str]:
        return list(self.run.summary.get("cell_lines", [""]))

    @cached_property
    def times(self) -> list[float]:
        return list(self.run.summary["fitted_times"])

    @cached_property
    def readouts(self) -> list[str]:
        return list(self.run.roles.readouts or self.run.summary["readouts"])

    @cached_property
    def idle(self) -> set[str]:
        """The PKN's species with no path to a readout."""
        return set(self.run.summary.get("idle_species", self.run.summary.get("non_observable", ())))

    @cached_property
    def species(self) -> set[str]:
        """Those whose level the model knows."""
        if self.continuous:
            return set(self.run.summary["model_species"])
        return {*self.run.candidate_species, *(name for names in self.run.roles for name in names)}

    @cached_property
    def training_data(self) -> tuple[list[Condition], list[float], Floats]:
        """The conditions, the times, and the values (times, conditions, `readouts`)."""
        rows = records(self.run.table("fit"))
        conditions = {row["condition"]: Condition.of_row(row) for row in rows}
        times = sorted({row["time"] for row in rows})
        time, condition, readout = (
            {key: i for i, key in enumerate(each)} for each in (times, conditions, self.readouts)
        )
        values = np.full((len(times), len(conditions), len(readout)), np.nan)
        for row in rows:
            if row["readout"] in readout and row["measured"] is not None:
                values[time[row["time"]], condition[row["condition"]], readout[row["readout"]]] = row[
                    "measured"
                ]
        return list(conditions.values()), times, values

    @cached_property
    def experience(self) -> Experience:
        timed = "integration_step" in self.run.summary
        return Experience(self.training_data[0], self.times, self.readouts, self.idle, timed)

    def amounts(self, given: Names | None, option: str, *, idle: bool = True) -> dict[str, float | None]:
        """With `idle`, a species that cannot act on a readout is accepted, for a notice to say so."""
        summary = self.run.summary
        removed = {*summary.get("compressed", ()), *summary.get("non_controllable", ()), *self.idle}
        found = naming.amounts(given, self.species | removed, option)
        if lacking := sorted(found.keys() - self.species - (self.idle if idle else set())):
            raise InputError(
                f"`{option}` names {listing(lacking)}, which the training removed from the network, as the "
                "experiment could not tell about it. Name a species up- or downstream of it."
            )
        return found

    def condition(
        self, stimuli: Names | None, inhibitors: Names | None, knock_out: Names | None, activate: Names | None
    ) -> Condition:
        """A cue without a dose is given at the experiment's highest."""
        doses = {}
        for role, option, given in ("stimulus", "stimuli", stimuli), ("inhibitor", "inhibitors", inhibitors):
            for name, dose in self.amounts(given, option).items():
                if dose is not None and dose < 0:
                    raise InputError(f"In `{option}`, the dose of {name} is {dose:g}. Give 0 or more.")
                if dose and not self.continuous and dose != 1:
                    raise InputError(
                        f"A Boolean model knows only on and off. In `{option}`, give {name} without a dose."
                    )
                doses[role, name] = (
                    self.experience.doses.get((role, name), (1, 1))[1] if dose is None else dose
                )
        off, on = self.plain(knock_out, "knock_out"), self.plain(activate, "activate")
        if both := sorted(set(off).intersection(on)):
            raise InputError(f"{both[0]} is in both `knock_out` and `activate`. Choose one.")
        cues = Condition.of(doses)
        return Condition(cues.stimuli, cues.inhibitors, dict.fromkeys(off, 0) | dict.fromkeys(on, 1))

    def plain(self, given: Names | None, option: str, *, idle: bool = True) -> list[str]:
        found = self.amounts(given, option, idle=idle)
        if numbered := [name for name, amount in found.items() if amount is not None]:
            raise InputError(f"`{option}` takes names alone. Leave out the number after {numbered[0]}.")
        return list(found)

    def lines(self, cell_line: str | None) -> list[str]:
        """The one that is named, or else all."""
        if cell_line is None:
            return self.cell_lines
        alike = [line for line in self.cell_lines if line.casefold() == cell_line.casefold()]
        if cell_line not in alike and len(alike) != 1:
            remedy = (
                f"Choose from: {listing(self.cell_lines, 50)}."
                if any(self.cell_lines)
                else "Leave out `cell_line`."
            )
            raise NotFoundError(f"The model {self.run.name!r} has no cell line {cell_line!r}. {remedy}")
        return [cell_line] if cell_line in alike else alike

    def check_time(self, time: float) -> float:
        baseline = self.run.summary.get("baseline_time", 0)
        if not baseline <= time <= baseline + 100 * (self.times[-1] - baseline):
            raise InputError(
                f"Time {time:g} is before the baseline, or over 100 times the longest that was fitted."
            )
        return time


def warn_outside(reasons: Iterable[str]) -> None:
    if distinct := list(dict.fromkeys(reasons)):
        more = f"; and {len(distinct) - 8:,} more" if len(distinct) > 8 else ""
        log.warning("This goes beyond what the data could teach: %s%s.", "; ".join(distinct[:8]), more)
