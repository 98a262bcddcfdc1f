"""Running a circuit for many conditions and sets of parameters at once."""

from collections.abc import Iterable, Sequence

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.logic.continuous.circuit import Circuit
from cellwiring.engine.logic.continuous.kernels.solving import Batch, integrate, relax

PACE = 0.4
MOST_STEPS = 2**15
_RELAXATION = ((PACE, 20),) * 6 + ((0.1, 150),) * 4 + ((0.025, 600),) * 3
"""Rounds of Euler steps, as their length and number. A strong negative feedback needs short steps."""


class Solver:
    """`inputs` have the shape (blocks, inputs, lanes), and `parameters` (parameters, lanes).

    Results have the shape (blocks, times, outputs, lanes).
    """

    def __init__(self, circuit: Circuit, outputs: Iterable[int], inputs: Floats) -> None:
        self._circuit, self._program = circuit, circuit.program(outputs)
        self._inputs = np.array(inputs, order="C")
        self._shape = len(inputs), len(self._program.states), inputs.shape[2]

    def _batch(self, parameters: Floats, times: int) -> Batch:
        values = self._circuit.registers(parameters)
        predicted = np.zeros((len(self._inputs), times, len(self._program.outputs), values.shape[1]))
        return Batch(self._inputs, predicted, predicted[:0], predicted[:0], values, np.zeros_like(values))

    def _initial_states(self, parameters: Floats) -> Floats:
        program = self._program._replace(outputs=self._program.initial)
        predicted = np.zeros((len(self._inputs), 1, *self._shape[1:]))
        batch = self._batch(parameters, 1)._replace(predicted=predicted)
        relax(program, batch, np.zeros(self._shape), np.zeros(self._shape), 1, 0.0)
        return predicted[:, 0]

    def steady(self, parameters: Floats, tolerance: float) -> tuple[Floats, Flags]:
        """The steady state reached from the initial one, and the (blocks, lanes) that came to rest."""
        batch, states = self._batch(parameters, 1), self._initial_states(parameters)
        settled = np.zeros((len(states), states.shape[2]), np.bool_)
        for pace, sweeps in _RELAXATION:
            moving = np.flatnonzero(~settled.all(axis=1))
            if not len(moving):
                break
            part = batch._replace(inputs=batch.inputs[moving], predicted=batch.predicted[moving])
            after = states[moving]
            relax(self._program, part, after, after, sweeps if states.size else 0, pace)
            before = after.copy()
            relax(self._program, part, after, after, 1, pace)
            states[moving], batch.predicted[moving] = after, part.predicted
            settled[moving] = np.abs(after - before).max(axis=1, initial=0) <= tolerance * pace
        return batch.predicted, settled

    def course(self, parameters: Floats, times: Sequence[float], step: float, tolerance: float) -> Floats:
        """The outputs at ascending times since the start. The step is halved until the error is tolerable."""
        trail, coarse = np.zeros((8, *self._shape[1:])), None
        while True:
            batch, (lengths, stops) = self._batch(parameters, len(times)), steps(times, step)
            integrate(self._program, batch, lengths, stops, trail)
            error = np.inf if coarse is None else np.abs(batch.predicted - coarse).max(initial=0)
            if error <= tolerance or 2 * len(lengths) > MOST_STEPS:
                return batch.predicted
            coarse, step = batch.predicted, lengths.max(initial=0) / 2


class Loss(Solver):
    """Half the weighted squared error, at steady state or along a time course, and its gradient."""

    def __init__(self, circuit: Circuit, inputs: Floats, measured: Floats, weights: Floats) -> None:
        super().__init__(circuit, circuit.readouts.values(), inputs)
        self._rows = circuit.parameter_rows
        empty = self._batch(np.zeros((len(self._rows), inputs.shape[2])), measured.shape[1])
        self.batch = empty._replace(
            measured=np.array(np.broadcast_to(np.nan_to_num(measured), empty.predicted.shape), order="C"),
            weights=np.array(
                np.broadcast_to(weights * ~np.isnan(measured), empty.predicted.shape), order="C"
            ),
        )
        self._states, self._pulls = np.zeros((2, *self._shape))

    @property
    def squared_errors(self) -> Floats:
        """Of the last gradient's parameters, in the shape of a result."""
        return np.square(self.batch.predicted - self.batch.measured)

    def restart(self, parameters: Floats) -> None:
        """Follow the steady state that a prediction would find, should there be several."""
        self._states[:] = self._initial_states(parameters)
        if self._states.size:
            relax(self._program, self._batch(parameters, 1), self._states, self._pulls, 12, PACE)

    def steady_gradient(self, parameters: Floats) -> Floats:
        """With feedback, it becomes exact as calls with the same parameters repeat."""
        self._load(parameters)
        relax(self._program, self.batch, self._states, self._pulls, 1, PACE)
        return self.batch.adjoints[self._rows]

    def course_gradient(self, parameters: Floats, times: Sequence[float], step: float) -> Floats:
        self._load(parameters)
        lengths, stops = steps(times, step)
        integrate(
            self._program, self.batch, lengths, stops, np.empty((4 * len(lengths) + 3, *self._shape[1:]))
        )
        return self.batch.adjoints[self._rows]

    def _load(self, parameters: Floats) -> None:
        self.batch.values[self._rows], self.batch.adjoints[self._rows] = parameters, 0


def steps(times: Sequence[float], longest: float) -> tuple[Floats, Offsets]:
    """The lengths of steps from time 0 that meet each of the times, and how many lead to each."""
    intervals = np.diff(np.array(times, float), prepend=0)
    counts = np.where(intervals > 0, np.ceil(intervals / (longest or 1) - 1e-9).clip(min=1), 0).astype(
        np.int64
    )
    return np.repeat(intervals / counts.clip(min=1), counts), np.cumsum(counts)
