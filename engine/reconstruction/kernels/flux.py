"""Kernel: the steps of the short walk that gives proteins their tolls."""

import numpy as np

from cellwiring.engine.arrays import Floats, Indices, Offsets
from cellwiring.engine.jit import kernel


@kernel
def weigh(offsets: Offsets, head: Indices, weight: Floats, outgoing: Floats, incoming: Floats) -> None:
    for tail in range(len(outgoing)):
        total = 0.0
        for edge in range(np.uint64(offsets[tail]), np.uint64(offsets[tail + 1])):
            total += weight[edge]
            incoming[np.uint32(head[edge])] += weight[edge]
        outgoing[tail] = total


@kernel
def spread(offsets: Offsets, head: Indices, weight: Floats, leaving: Floats, visits: Floats) -> None:
    for tail in range(len(leaving)):
        share = leaving[tail]
        if share > 0:
            for edge in range(np.uint64(offsets[tail]), np.uint64(offsets[tail + 1])):
                visits[np.uint32(head[edge])] += share * weight[edge]
