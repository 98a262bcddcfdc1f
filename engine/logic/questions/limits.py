"""Telling when a question lies outside what the training data could teach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from cellwiring.engine.data.experiment import Condition, Cue


@dataclass(frozen=True)
class Experience:
    """What a model was trained on."""

    conditions: Sequence[Condition]
    times: Sequence[float]
    """Those that were fitted."""
    readouts: Collection[str]
    """Those that were measured in more than one condition."""
    idle: Collection[str] = ()
    """Species with no path to a readout."""
    between_times: bool = False
    """Whether the model follows a time course."""

    @cached_property
    def doses(self) -> dict[Cue, tuple[float, float]]:
        """The lowest and highest of each cue."""
        given: dict[Cue, list[float]] = {}
        for condition in self.conditions:
            for cue, dose in condition.doses.items():
                given.setdefault(cue, []).append(dose)
        return {cue: (min(doses), max(doses)) for cue, doses in sorted(given.items())}

    @cached_property
    def _by_line(self) -> dict[str, set[Cue]]:
        given: dict[str, set[Cue]] = {}
        for condition in self.conditions:
            given.setdefault(condition.cell_line, set()).update(condition.doses)
        return given

    def cues(self, role: str, cell_line: str) -> list[str]:
        return sorted(name for of, name in self._by_line.get(cell_line, ()) if of == role)

    @cached_property
    def _most(self) -> dict[str, int]:
        roles = "stimuli", "inhibitors"
        return {role: max(len(getattr(condition, role)) for condition in self.conditions) for role in roles}

    def beyond(self, condition: Condition) -> list[str]:
        """Each way in which the condition goes beyond the data."""
        found = []
        for (role, name), dose in condition.doses.items():
            low, high = self.doses.get((role, name), (dose, dose))
            if (role, name) not in self.doses:
                found.append(self._untried(name, "stimulated" if role == "stimulus" else "inhibited"))
            elif (role, name) not in self._by_line.get(condition.cell_line, self.doses):
                found.append(f"the {role} {name} was never given to {condition.cell_line}")
            elif dose > high:
                found.append(f"{name} was never given above {high:g}, and is taken at that dose")
            elif dose < low:
                found.append(f"{name} was never given below {low:g}")
        found += [
            self._untried(name, "activated" if on else "knocked out") for name, on in condition.clamps.items()
        ]
        for role, most in self._most.items():
            if len(getattr(condition, role)) > most > 0:
                found.append(f"no condition had {len(getattr(condition, role))} {role} at once")
        return found

    def _untried(self, name: str, how: str) -> str:
        if name in self.idle:
            return f"{name} has no path to a readout, so the model gives it no effect"
        return f"{name} was never {how}, so its effect rests on the network alone"

    def beyond_time(self, time: float) -> list[str]:
        if time in self.times or (self.between_times and time <= max(self.times)):
            return []
        return [f"time {time:g} was not fitted"]

    def beyond_readout(self, name: str) -> list[str]:
        return [] if name in self.readouts else [f"{name} was not measured under any treatment"]
