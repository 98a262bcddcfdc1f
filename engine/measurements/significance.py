"""Correcting for many tests. SciPy's own function would cost each command half a second of imports."""

import numpy as np

from cellwiring.engine.arrays import Floats


def adjusted(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's (1995). NaN stays, and counts as no test."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    result = np.full(len(p_values), np.nan)
    result[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return result
