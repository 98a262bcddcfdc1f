"""The four operations that every model is written in, and their derivatives.

An operation is a row (kind, out, a, b, c, d, live): five register numbers, and a bit for each of b, c and d
that depends on a parameter. A register is a row of `values` with one
column, or lane, for each of many problems, so that the inner loops compile to vector instructions.
"""

import math

from cellwiring.engine.arrays import Floats, Offsets
from cellwiring.engine.jit import step, subroutine

BLEND, LOGISTIC, LOG, EXP = range(4)
"""a + b (c - d); 1 / (1 + exp(-a)); ln of a, held between b and c; exp(a)."""
ZERO, ONE = range(2)
"""The registers that hold these numbers."""


@step
def _logistic(z: float) -> float:
    """Within 1e-12. The library's exp does not vectorise, so this takes a series at -z / 64 to the 64th."""
    t = min(max(z, -36.0), 36.0) * (-1 / 64)
    u = t * t
    even = 1 + u * (1 / 2 + u * (1 / 24 + u * (1 / 720 + u * (1 / 40320))))
    odd = 1 + u * (1 / 6 + u * (1 / 120 + u * (1 / 5040 + u * (1 / 362880))))
    e = even + t * odd
    for _ in range(6):
        e *= e
    return 1 / (1 + e)


@subroutine
def forward(operations: Offsets, values: Floats) -> None:
    lanes = values.shape[1]
    for row in operations:
        kind, out, a, b, c, d = (
            row[0],
            values[row[1]],
            values[row[2]],
            values[row[3]],
            values[row[4]],
            values[row[5]],
        )
        if kind == BLEND:
            for m in range(lanes):
                out[m] = a[m] + b[m] * (c[m] - d[m])
        elif kind == LOGISTIC:
            for m in range(lanes):
                out[m] = _logistic(a[m])
        elif kind == LOG:
            for m in range(lanes):
                out[m] = math.log(min(max(a[m], b[m]), c[m]))
        else:
            for m in range(lanes):
                out[m] = math.exp(a[m])


@subroutine
def backward(operations: Offsets, values: Floats, adjoints: Floats) -> None:
    """Pass each result's adjoint on to its operands, and clear it. `values` are those of `forward`."""
    lanes = values.shape[1]
    for index in range(len(operations) - 1, -1, -1):
        row = operations[index]
        kind, out, a, b, c, d = (
            row[0],
            values[row[1]],
            values[row[2]],
            values[row[3]],
            values[row[4]],
            values[row[5]],
        )
        seed, into = adjoints[row[1]], adjoints[row[2]]
        if kind == BLEND:
            # Operands may share a register, and a loop that wrote to two of them would not vectorise.
            if row[6] & 1:
                to = adjoints[row[3]]
                for m in range(lanes):
                    to[m] += seed[m] * (c[m] - d[m])
            if row[6] & 2:
                to = adjoints[row[4]]
                for m in range(lanes):
                    to[m] += seed[m] * b[m]
            if row[6] & 4:
                to = adjoints[row[5]]
                for m in range(lanes):
                    to[m] -= seed[m] * b[m]
            for m in range(lanes):
                into[m] += seed[m]
                seed[m] = 0
        elif kind == LOGISTIC:
            for m in range(lanes):
                into[m] += seed[m] * out[m] * (1 - out[m])
                seed[m] = 0
        elif kind == LOG:
            for m in range(lanes):
                into[m] += seed[m] / a[m] if (a[m] > b[m]) & (a[m] <= c[m]) else 0.0
                seed[m] = 0
        else:
            for m in range(lanes):
                into[m] += seed[m] * out[m]
                seed[m] = 0
