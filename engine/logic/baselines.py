"""What a model must beat: predictions that know nothing of the network."""

from collections.abc import Sequence

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.experiment import Condition, dose_table

RIDGE_PENALTIES = np.logspace(-3, 3, 13)


def baselines(seen: Sequence[Condition], values: Floats, asked: Sequence[Condition]) -> tuple[Floats, Floats]:
    """Each readout's mean, and ridge regression on the cues, for each time and cell line.

    `values` have the shape (times, seen, readouts), and both results (times, asked, readouts). A readout with
    no value in a cell line is predicted from all lines, and one with none at all is NaN. Values from 0 to 1
    are predicted within that range, as by the models.
    """
    cues = sorted({cue for condition in seen for cue in condition.doses})
    known, new = dose_table(seen, cues), dose_table(asked, cues)
    top = known.max(axis=0)
    lines, asked_lines = (np.array([each.cell_line for each in conditions]) for conditions in (seen, asked))
    mean, ridge = np.full((2, len(values), len(asked), values.shape[2]), np.nan)
    for line in np.unique(asked_lines):
        wanted = asked_lines == line
        for time, readout in np.ndindex(len(values), values.shape[2]):
            column = values[time, :, readout]
            rows = ~np.isnan(column)
            if (rows & (lines == line)).any():
                rows &= lines == line
            if rows.any():
                mean[time, wanted, readout] = column[rows].mean()
                ridge[time, wanted, readout] = _ridge(known[rows] / top, column[rows], new[wanted] / top)
    return mean, ridge if ((values < 0) | (values > 1)).any() else ridge.clip(0, 1)


def _ridge(known: Floats, values: Floats, new: Floats) -> Floats:
    """With a free intercept, and the penalty whose leave-one-out error is least."""
    centre, mean = known.mean(axis=0), values.mean()
    left, singular, right = np.linalg.svd(known - centre, full_matrices=False)
    shrink = singular / (singular**2 + RIDGE_PENALTIES[:, None])
    projected = left.T @ (values - mean)
    residuals = values - mean - (shrink * singular * projected) @ left.T
    leverage = 1 / len(values) + (shrink * singular) @ (left**2).T
    best = np.square(residuals / np.maximum(1 - leverage, 1e-12)).sum(axis=1).argmin()
    predicted: Floats = mean + (new - centre) @ right.T @ (shrink[best] * projected)
    return predicted
