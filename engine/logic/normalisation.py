"""From raw measurements to values from 0 to 1."""

from dataclasses import replace

import numpy as np

from cellwiring.engine.arrays import Floats, Offsets
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import Normalisation


def normalise(experiment: Experiment, how: Normalisation) -> tuple[Experiment, list[str]]:
    """The experiment with values from 0 to 1, and notices of the values that were lost.

    A time course that falls is lifted until its lowest point is 0, so a fall counts as much as a rise of the
    same size. It is shrunk only if it then exceeds 1.
    """
    changes = signed_changes(experiment, how)
    lifted = changes - np.fmin.reduce(changes, axis=0, initial=0)
    values = lifted / np.fmax.reduce(lifted, axis=0, initial=1)

    raw = experiment.values
    masked = (raw < how.detection) | (raw > how.saturation)
    reasons = {
        "below detection or above saturation": masked,
        "with a missing reference, or with a change from or to exactly 0": (
            np.isnan(values) & ~np.isnan(raw) & ~masked
        ),
    }
    notices = [
        f"Normalisation left out values {why}: {np.count_nonzero(lost):,}."
        for why, lost in reasons.items()
        if lost.any()
    ]
    return replace(experiment, values=values), notices


def signed_changes(experiment: Experiment, how: Normalisation) -> Floats:
    """f^h / (ec50^h + f^h) x r / (noise + r), negative for a fall, in the shape of the experiment's values.

    f is the relative change from the reference (in mode `raw`, the value itself), and r the value's share of
    its readout's largest. The reference is the baseline, or in mode `ctrl` the control at the same time.
    """
    raw = experiment.values
    usable = (raw >= how.detection) & (raw <= how.saturation)
    reference = raw[:, _controls(experiment)] if how.mode == "ctrl" else raw[:1]
    change = raw - reference
    with np.errstate(all="ignore"):
        fold = np.abs(raw if how.mode == "raw" else change / reference)
        share = np.abs(raw) / np.max(np.abs(raw), axis=(0, 1), where=usable, initial=0)
        response = np.where(np.isinf(fold), np.nan, 1 / (1 + (how.ec50 / fold) ** how.hill))
        values = np.where(response == 0, 0, response * share / (how.noise + share))
    values[change < -how.min_change] *= -1
    if how.mode != "raw":
        values[np.abs(change) <= how.min_change] = 0
        values[0] = 0
    return np.where(usable, values, np.nan)


def _controls(experiment: Experiment) -> Offsets:
    """For each condition, the unstimulated one with the same inhibitors."""
    inhibitors = [row.tobytes() for row in experiment.inhibited]
    controls = {inhibitors[c]: c for c in np.flatnonzero(~experiment.stimulated.any(axis=1))}
    for condition, applied in enumerate(inhibitors):
        if applied not in controls:
            raise InputError(
                f"The condition {experiment.describe(condition)} has no control with the same inhibitors and "
                "no stimulus. Add one, or use --normalise time."
            )
    return np.array([controls[applied] for applied in inhibitors], np.int64)
