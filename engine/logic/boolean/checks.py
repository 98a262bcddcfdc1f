"""Checking that an experiment can be trained on, and bringing it into the form that training needs."""

import numpy as np

from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.logic.boolean.settings import Settings
from cellwiring.engine.logic.matching import match
from cellwiring.engine.logic.normalisation import normalise


def admit(
    pkn: LogicNetwork, experiment: Experiment, settings: Settings
) -> tuple[Experiment, list[float], list[str]]:
    """The experiment from 0 to 1 and spelled as the PKN, the times to fit, and notices."""
    notices: list[str] = []
    if settings.normalisation is None:
        _check_normalised(experiment)
    else:
        experiment, notices = normalise(experiment, settings.normalisation)
        if notices and np.isnan(experiment.values[1:]).all():
            raise InputError(
                f"{' '.join(notices)} None remains. "
                "Widen the limits, or with baselines of 0 use --normalise raw."
            )
    time = _choose_time(experiment, settings.time)
    later = [t for t in experiment.times if t > time and not np.isnan(experiment.at(t)).all()]
    if settings.later_times and not later:
        raise InputError(f"The experiment has no value after time {time:g}. Leave out --later-times.")
    times = [time, *later] if settings.later_times else [time]
    experiment, name_notices = match(experiment, pkn)
    _check_stimuli(pkn, experiment)
    notices += name_notices
    if unused := [f"{t:g}" for t in experiment.times[1:] if t not in times]:
        remedy = " --later-times fits those that follow." if later and not settings.later_times else ""
        fitted = listing(f"{t:g}" for t in times)
        notices.append(f"Trained on time {fitted}. Other times were not fitted: {listing(unused)}.{remedy}")
    return experiment, times, notices


def _check_normalised(experiment: Experiment) -> None:
    outside = np.argwhere((experiment.values < 0) | (experiment.values > 1))
    if len(outside):
        time, condition, readout = outside[0]
        raise InputError(
            f"{experiment.readouts[readout]} is {experiment.values[time, condition, readout]} at time "
            f"{experiment.times[time]:g} ({experiment.describe(condition)}); values outside 0 to 1: "
            f"{len(outside):,}. A Boolean model cannot be trained on raw data. "
            "Add --normalise with a reference: time (the baseline), ctrl (controls) or raw (none)."
        )


def _choose_time(experiment: Experiment, time: float | None) -> float:
    """The time to train on. The earliest time is the baseline."""
    baseline, *later = experiment.times
    if not later:
        raise InputError(f"The experiment has only the baseline, time {baseline:g}. Add a later time.")
    measured = [t for t in later if not np.isnan(experiment.at(t)).all()]
    if not measured:
        raise InputError("The experiment has no measured value after its baseline. Fill in its DV: columns.")
    time = later[0] if time is None else time
    if time in measured:
        return later[later.index(time)]
    if time == baseline:
        fault = f"Time {time:g} is the baseline, measured before the cues could act."
    else:
        fault = f"The experiment has no {'measured value at ' if time in later else ''}time {time:g}."
    raise InputError(f"{fault} Choose one of {listing(f'{t:g}' for t in measured)}.")


def _check_stimuli(pkn: LogicNetwork, experiment: Experiment) -> None:
    if rules := [gate.rule for gate in pkn.gates if gate.output in experiment.stimuli]:
        raise InputError(
            f"The PKN has links into stimuli: {listing(rules)}. The experiment alone sets a stimulus. "
            "Remove these links, or let the stimulus act through a species of its own."
        )
