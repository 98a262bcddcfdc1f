"""From raw measurements to values from 0 to 1.

    value = f^hill / (ec50^hill + f^hill) x weight, where f = |x - reference| / reference

The weight rises evenly, to 1 at 40% of the readout's largest change, so less than a fifth of the largest
response is off. A value is missing if it is outside the limits of detection and saturation, or if its
reference is missing or 0.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import Normalisation

FULL_RESPONSE = 0.4
"""From this share of its readout's largest change on, a change counts in full. Under half that, it is off."""


def normalise(
    experiment: Experiment,
    how: Normalisation,
    *,
    times: Sequence[float] | None = None,
    seen: Flags | None = None,
) -> tuple[Experiment, list[str]]:
    """The experiment with values from 0 to 1 at the baseline and `times`, and notices of the values lost.

    A time course that falls is lifted until its lowest point is 0, so a fall counts as much as a rise of the
    same size. It is shrunk only if it then exceeds 1. Other times move along, and have no say in that.
    Only the `seen` conditions set a readout's scale. By default all times and conditions count.
    """
    if how.mode == "log2":
        with np.errstate(over="ignore"):
            ratios = np.exp2(experiment.values).clip(1e-100, 1e100)
        ratios[0] = np.nan_to_num(ratios[0], nan=1)
        experiment = replace(experiment, values=ratios)
    fitted = np.array([times is None or time in times for time in experiment.times])
    fitted[0] = True
    changes = signed_changes(experiment, how, fitted, seen)
    lifted = changes - np.fmin.reduce(changes[fitted], axis=0, initial=0)
    values = lifted / np.fmax.reduce(lifted[fitted], axis=0, initial=1)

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
    return replace(experiment, values=values, replicates=None), notices


def signed_changes(
    experiment: Experiment, how: Normalisation, fitted: Flags | None = None, seen: Flags | None = None
) -> Floats:
    """f^h / (ec50^h + f^h) x weight, negative for a fall, in the shape of the experiment's values.

    f is the relative change from the reference (in mode `raw`, the value itself). The reference is the
    baseline, or in mode `ctrl` the control at the same time. With a `noise`, the weight is r / (noise + r),
    where r is the value's share of its readout's largest. Without, it grows with the change's share of the
    readout's largest change at the `fitted` times: over a low baseline, any trace is a large f.
    """
    raw = experiment.values
    usable = (raw >= how.detection) & (raw <= how.saturation)
    scaling = usable if seen is None else usable & seen[:, None]
    reference = raw[:, _controls(experiment)] if how.mode == "ctrl" else raw[:1]
    change = raw - reference
    with np.errstate(all="ignore"):
        fold = np.abs(raw if how.mode == "raw" else change / reference)
        response = np.where(np.isinf(fold), np.nan, 1 / (1 + (how.ec50 / fold) ** how.hill))
        if how.noise is not None:
            share = np.minimum(np.abs(raw) / np.max(np.abs(raw), axis=(0, 1), where=scaling, initial=0), 1)
            weight = share / (how.noise + share)
        elif how.mode == "raw":
            weight = np.ones_like(raw)
        else:
            scaling = scaling & ~np.isnan(response) & (True if fitted is None else fitted[:, None, None])
            largest = np.max(np.abs(change), axis=(0, 1), where=scaling, initial=0)
            weight = np.minimum(np.abs(change) / largest / FULL_RESPONSE, 1)
        values = np.where(response == 0, 0, response * weight)
    values[change < -how.min_change] *= -1
    if how.mode != "raw":
        values[np.abs(change) <= how.min_change] = 0
        values[0] = 0
    return np.where(usable, values, np.nan)


def _controls(experiment: Experiment) -> Offsets:
    """For each condition, the unstimulated one with the same inhibitors."""
    lines = experiment.cell_lines or [""] * len(experiment.inhibited)
    inhibitors = [(line, row.tobytes()) for line, row in zip(lines, experiment.inhibited, strict=True)]
    controls = {inhibitors[c]: c for c in np.flatnonzero(~experiment.stimulated.any(axis=1))}
    for condition, applied in enumerate(inhibitors):
        if applied not in controls:
            raise InputError(
                f"The condition {experiment.describe(condition)} has no control with the same inhibitors and "
                "no stimulus. Add one, or use `normalise` time."
            )
    return np.array([controls[applied] for applied in inhibitors], np.int64)
