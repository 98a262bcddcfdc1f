"""Several fits of the same equations, simulated side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.logic.continuous.circuit import Circuit, Name
from cellwiring.engine.logic.continuous.equations import BYPASSING, Equations
from cellwiring.engine.logic.continuous.solver import Solver

PRECISE, ROUGH = 1e-8, 1e-3


class Simulation(NamedTuple):
    values: Floats
    """Shape (times, conditions, outputs, fits)."""
    settled: Flags
    """Shape (conditions, fits). Where a steady state was not found, the values are the last ones."""


@dataclass(frozen=True, eq=False)
class Ensemble:
    equations: Equations
    cell_lines: tuple[str, ...]
    names: tuple[Name, ...]
    values: Floats
    """Shape (cell lines, names, fits)."""

    def __len__(self) -> int:
        return int(self.values.shape[2])

    @cached_property
    def places(self) -> dict[Name, int]:
        return {name: place for place, name in enumerate(self.names)}

    def of(self, kind: str, of: str) -> Floats:
        """One parameter, in shape (cell lines, fits)."""
        return self.values[:, self.places[Name(kind, of)]]

    def taking(self, fits: Offsets | slice) -> Self:
        return replace(self, values=self.values[:, :, fits])

    def cutting(self, rule: str) -> Self:
        """With a gate's strength at 0."""
        values = self.values.copy()
        values[:, self.places[Name("strength", rule)]] = 0
        return replace(self, values=values)

    def without_bypass(self) -> Self:
        return replace(
            self, values=self.values * np.array([[name.kind not in BYPASSING] for name in self.names])
        )

    def parameters(self, circuit: Circuit, cell_line: str) -> Floats:
        """Shape (the circuit's parameters, fits)."""
        rows = [self.places[name] for name in circuit.parameters]
        return np.array(self.values[self.cell_lines.index(cell_line)][rows])

    def simulate(
        self,
        conditions: Sequence[Condition],
        times: Sequence[float],
        outputs: Callable[[Circuit], Iterable[int]] = lambda circuit: circuit.readouts.values(),
        *,
        start: Floats | None = None,
        tolerance: float = PRECISE,
    ) -> Simulation:
        """Times ascend, and count from the baseline. A steady state holds for all of them."""
        equations, circuit = self.equations, self.equations.circuit(conditions)
        rows, inputs = list(outputs(circuit)), equations.inputs(circuit, conditions, start)
        values = np.zeros((len(times), len(conditions), len(rows), len(self)))
        settled = np.ones((len(conditions), len(self)), np.bool_)
        lines = np.array([condition.cell_line for condition in conditions])
        for line in np.unique(lines).tolist():
            own, parameters = lines == line, self.parameters(circuit, line)
            solver = Solver(circuit, rows, np.repeat(inputs[own][:, :, None], len(self), axis=2))
            if equations.step is None:
                found, settled[own] = solver.steady(parameters, tolerance)
            else:
                found = solver.course(parameters, times, equations.step, tolerance)
            values[:, own] = found.swapaxes(0, 1)
        return Simulation(values, settled)
