"""Equations as a list of operations, which the kernels run and differentiate and an export can spell out."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from cellwiring.engine.arrays import Floats, Offsets
from cellwiring.engine.logic.continuous.kernels.operations import BLEND, EXP, LOG, LOGISTIC, ONE, ZERO
from cellwiring.engine.logic.continuous.kernels.solving import Program

ONCE, PER_CONDITION, PER_STEP = range(3)
TINY = 1e-12
Key = TypeVar("Key")


class Name(NamedTuple):
    """A parameter or an input, like the `strength` of `A=B` or the `potency` against `MEK`."""

    kind: str
    of: str


class State(NamedTuple):
    register: int
    initial: int
    slope: int


class Circuit:
    """Each method gives the number of the register that holds its result. Nothing is computed twice."""

    def __init__(self) -> None:
        self.constants: dict[float, int] = {0.0: ZERO, 1.0: ONE}
        self.parameters: dict[Name, int] = {}
        self.inputs: dict[Name, int] = {}
        self.states: dict[str, State] = {}
        self.operations: dict[tuple[int, int, int, int, int], int] = {}
        self.activities: dict[str, int] = {}
        """What each species passes on to its targets."""
        self.readouts: dict[str, int] = {}
        self._stages = [ONCE, ONCE]

    def _register(self, stage: int) -> int:
        self._stages.append(stage)
        return len(self._stages) - 1

    def _known(self, registers: dict[Key, int], key: Key, stage: int) -> int:
        if key not in registers:
            registers[key] = self._register(stage)
        return registers[key]

    def _apply(self, kind: int, a: int, b: int = ZERO, c: int = ZERO, d: int = ZERO) -> int:
        return self._known(self.operations, (kind, a, b, c, d), max(self._stages[r] for r in (a, b, c, d)))

    def constant(self, value: float) -> int:
        return self._known(self.constants, value, ONCE)

    def parameter(self, kind: str, of: str) -> int:
        return self._known(self.parameters, Name(kind, of), ONCE)

    def input(self, kind: str, of: str) -> int:
        return self._known(self.inputs, Name(kind, of), PER_CONDITION)

    def state(self, species: str) -> int:
        if species not in self.states:
            self.states[species] = State(self._register(PER_STEP), ZERO, ZERO)
        return self.states[species].register

    def follow(self, species: str, initial: int, target: int, rate: int) -> None:
        """Let a state move from `initial` towards `target`: dx/dt = rate (target - x)."""
        register = self.state(species)
        self.states[species] = State(register, initial, self.blend(ZERO, rate, target, register))

    def blend(self, a: int, b: int, c: int, d: int = ZERO) -> int:
        """a + b (c - d)."""
        if b == ZERO or c == d:
            return a
        if a == d == ZERO and ONE in (b, c):
            return c if b == ONE else b
        return self._apply(BLEND, a, b, c, d)

    def times(self, a: int, b: int) -> int:
        return self.blend(ZERO, a, b)

    def choose(self, share: int, on: int, off: int) -> int:
        """share x on + (1 - share) x off."""
        return self.blend(off, share, on, off)

    def logistic(self, a: int) -> int:
        return self._apply(LOGISTIC, a)

    def exp(self, a: int) -> int:
        return self._apply(EXP, a)

    def log(self, a: int, least: float = TINY) -> int:
        """The logarithm of a value that is first held between `least` and 1."""
        return self._apply(LOG, a, self.constant(least), ONE)

    def hill(self, x: int, n: int, log_k: int, *, normalised: bool) -> int:
        """x^n / (x^n + k^n). Normalised, it is multiplied by 1 + k^n, and so is 1 at x = 1."""
        plain = self.logistic(self.blend(ZERO, n, self.log(x), log_k))
        return self.blend(plain, plain, self.exp(self.times(n, log_k))) if normalised else plain

    def program(self, outputs: Iterable[int]) -> Program:
        live = {*self.parameters.values(), *(state.register for state in self.states.values())}
        listed = []
        for (kind, a, b, c, d), out in self.operations.items():
            listed.append((kind, out, a, b, c, d, (b in live) + 2 * (c in live) + 4 * (d in live)))
            if not live.isdisjoint((a, b, c, d)):
                live.add(out)
        rows = np.array(listed, np.int64).reshape(-1, 7)
        stages = np.array(self._stages)[rows[:, 1]]
        states = self.states.values()
        return Program(
            rows[stages == ONCE],
            rows[stages == PER_CONDITION],
            rows[stages == PER_STEP],
            _rows(self.inputs.values()),
            _rows(state.register for state in states),
            _rows(state.initial for state in states),
            _rows(state.slope for state in states),
            _rows(outputs),
        )

    @property
    def parameter_rows(self) -> Offsets:
        return _rows(self.parameters.values())

    def registers(self, parameters: Floats) -> Floats:
        """Shape (registers, lanes), with the constants and these (parameters, lanes) filled in."""
        values = np.zeros((len(self._stages), parameters.shape[1]))
        values[self.parameter_rows] = parameters
        values[_rows(self.constants.values())] = np.array(list(self.constants))[:, None]
        return values


def _rows(registers: Iterable[int]) -> Offsets:
    return np.fromiter(registers, np.int64)
