"""Steady states and time courses of a circuit, with the gradient of their squared error."""

from typing import NamedTuple

from cellwiring.engine.arrays import Floats, Offsets
from cellwiring.engine.jit import kernel, subroutine
from cellwiring.engine.logic.continuous.kernels.operations import backward, forward

LARGEST_ADJOINT = 1e3
"""An unstable loop's adjoint grows without end, and would drown every other gradient."""


class Program(NamedTuple):
    """Operations, by how often they must run, and the registers with a role."""

    once: Offsets
    per_condition: Offsets
    per_step: Offsets
    inputs: Offsets
    states: Offsets
    initial: Offsets
    slopes: Offsets
    outputs: Offsets


class Batch(NamedTuple):
    """Blocks of lanes. Each lane has its own parameters, which all blocks share."""

    inputs: Floats
    """Shape (blocks, inputs, lanes)."""
    predicted: Floats
    """Shape (blocks, times, outputs, lanes), as are the next two."""
    measured: Floats
    weights: Floats
    """The loss is half the weighted squared error. With no blocks here, no gradient is taken."""
    values: Floats
    """Shape (registers, lanes), with the constants and parameters filled in."""
    adjoints: Floats
    """The same shape, all 0. It gets the gradient."""


@subroutine
def _put(source: Floats, rows: Offsets, registers: Floats) -> None:
    for i in range(len(rows)):
        origin, to = source[i], registers[rows[i]]
        for m in range(len(to)):
            to[m] = origin[m]


@subroutine
def _get(registers: Floats, rows: Offsets, target: Floats) -> None:
    for i in range(len(rows)):
        origin, to = registers[rows[i]], target[i]
        for m in range(len(to)):
            to[m] = origin[m]


@subroutine
def _add_from(registers: Floats, rows: Offsets, factor: float, target: Floats) -> None:
    for i in range(len(rows)):
        origin, to = registers[rows[i]], target[i]
        for m in range(len(to)):
            to[m] += factor * origin[m]


@subroutine
def _add_to(source: Floats, factor: float, rows: Offsets, registers: Floats) -> None:
    for i in range(len(rows)):
        origin, to = source[i], registers[rows[i]]
        for m in range(len(to)):
            to[m] += factor * origin[m]


@subroutine
def _clear(rows: Offsets, registers: Floats) -> None:
    for row in rows:
        to = registers[row]
        for m in range(len(to)):
            to[m] = 0


@subroutine
def _seed(outputs: Offsets, batch: Batch, block: int, time: int) -> None:
    for i in range(len(outputs)):
        predicted, to = batch.predicted[block, time, i], batch.adjoints[outputs[i]]
        measured, weights = batch.measured[block, time, i], batch.weights[block, time, i]
        for m in range(len(to)):
            to[m] += weights[m] * (predicted[m] - measured[m])


@kernel
def relax(program: Program, batch: Batch, states: Floats, pulls: Floats, sweeps: int, pace: float) -> None:
    """Move `states` (blocks, states, lanes) towards slopes of 0, by `sweeps` Euler steps of length `pace`.

    `pulls`, the adjoints of the slopes, take one such step. Both are kept between calls, so a fit tracks the
    steady state as it goes; the gradient is exact once they rest, and at once in a network without loops.
    """
    values, adjoints = batch.values, batch.adjoints
    forward(program.once, values)
    for block in range(len(batch.inputs)):
        _put(batch.inputs[block], program.inputs, values)
        forward(program.per_condition, values)
        for _ in range(sweeps):
            _put(states[block], program.states, values)
            forward(program.per_step, values)
            _add_from(values, program.slopes, pace, states[block])
        _get(values, program.outputs, batch.predicted[block, 0])
        if len(batch.weights):
            pull = pulls[block]
            _seed(program.outputs, batch, block, 0)
            _add_to(pull, 1.0, program.slopes, adjoints)
            backward(program.per_step, values, adjoints)
            _add_from(adjoints, program.states, pace, pull)
            _clear(program.states, adjoints)
            backward(program.per_condition, values, adjoints)
            for i in range(len(pull)):
                for m in range(pull.shape[1]):
                    pull[i, m] = min(max(pull[i, m], -LARGEST_ADJOINT), LARGEST_ADJOINT)
    backward(program.once, values, adjoints)


_REACH = (0.5, 0.5, 1.0, 0.0)
_SHARE = (1 / 6, 1 / 3, 1 / 3, 1 / 6)


@kernel
def integrate(program: Program, batch: Batch, lengths: Floats, stops: Offsets, trail: Floats) -> None:
    """Take classical Runge-Kutta steps of the given lengths. Time t is reached after `stops[t]` of them.

    `trail` (slots, states, lanes) holds the state at each stage. The gradient, exact for these steps,
    needs 4 x steps + 3 slots. Without it, 8 are used in turn.
    """
    values, adjoints, states, slots = batch.values, batch.adjoints, program.states, len(trail)
    forward(program.once, values)
    for block in range(len(batch.inputs)):
        _put(batch.inputs[block], program.inputs, values)
        forward(program.per_condition, values)
        _get(values, program.initial, trail[0])
        time = 0
        for step in range(len(lengths) + 1):
            _put(trail[4 * step % slots], states, values)
            forward(program.per_step, values)
            if stops[time] == step:
                _get(values, program.outputs, batch.predicted[block, time])
                time += 1
            if step == len(lengths):
                break
            for stage in range(1, 5):
                _get(values, states, trail[(4 * step + stage) % slots])
            for stage in range(4):
                _add_from(
                    values, program.slopes, lengths[step] * _SHARE[stage], trail[(4 * step + 4) % slots]
                )
                if stage < 3:
                    ahead = trail[(4 * step + stage + 1) % slots]
                    _add_from(values, program.slopes, lengths[step] * _REACH[stage], ahead)
                    _put(ahead, states, values)
                    forward(program.per_step, values)
        if not len(batch.weights):
            continue

        # `total` is the adjoint of the state between steps; `later` is its value at the end of this step.
        total, later = trail[slots - 1], trail[slots - 2]
        time -= 1
        _seed(program.outputs, batch, block, time)
        backward(program.per_step, values, adjoints)
        _get(adjoints, states, total)
        time -= 1
        for step in range(len(lengths) - 1, -1, -1):
            _put(total, states, adjoints)
            _get(adjoints, states, later)
            for stage in range(3, -1, -1):
                _put(trail[4 * step + stage], states, values)
                forward(program.per_step, values)
                _add_to(later, lengths[step] * _SHARE[stage], program.slopes, adjoints)
                spare = trail[4 * step + 4]
                _get(adjoints, states, spare)
                _add_to(spare, lengths[step] * _REACH[stage], program.slopes, adjoints)
                _clear(states, adjoints)
                if stage == 0 and time >= 0 and stops[time] == step:
                    _seed(program.outputs, batch, block, time)
                    time -= 1
                backward(program.per_step, values, adjoints)
                _add_from(adjoints, states, 1.0, total)
        _clear(states, adjoints)
        _add_to(total, 1.0, program.initial, adjoints)
        backward(program.per_condition, values, adjoints)
    backward(program.once, values, adjoints)
