"""Checking that an experiment can be trained on, and bringing it into the form that training needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.logic.boolean.settings import MARGIN, Settings
from cellwiring.engine.logic.matching import match
from cellwiring.engine.logic.normalisation import normalise


@dataclass(frozen=True, eq=False)
class Study:
    """A PKN and an experiment that agree in their names, and the times to fit."""

    pkn: LogicNetwork
    raw: Experiment
    times: Sequence[float]
    settings: Settings

    def scaled(self, seen: Flags | None = None) -> tuple[Experiment, list[str]]:
        """The values that are scored, from 0 to 1, and notices. Only the `seen` conditions set the scale."""
        how, published = self.settings.normalisation, self.settings.objective == "cellnoptr"
        if how is None:
            experiment, notices = _clipped(self.raw)
        elif published:
            experiment, notices = normalise(self.raw, replace(how, noise=how.noise or 0.0), seen=seen)
        else:
            experiment, notices = normalise(self.raw, how, times=self.times, seen=seen)
        if published:
            return experiment, notices
        unscored = experiment.readouts_inhibited & ~np.isnan(experiment.values)
        unscored[0] = False
        if fitted := unscored[[experiment.times.index(time) for time in self.times]].sum():
            names = listing(np.array(experiment.readouts)[unscored.any(axis=(0, 1))].tolist())
            notices.append(
                "An inhibitor stops its target from acting, not from being phosphorylated. So the values of "
                f"{names} under their own inhibitor are not scored: {fitted:,}."
            )
        return replace(experiment, values=np.where(unscored, np.nan, experiment.values)), notices


def admit(pkn: LogicNetwork, experiment: Experiment, settings: Settings) -> tuple[Study, list[str]]:
    """The study, if it can be trained on, and notices."""
    experiment, dose_notices = on_or_off(experiment)
    check_scale(experiment, settings)
    time = choose_time(experiment, settings.time)
    later = [t for t in experiment.times if t > time and not np.isnan(experiment.at(t)).all()]
    if settings.later_times and not later:
        raise InputError(f"The experiment has no value after time {time:g}. Leave out `later_times`.")
    times = [time, *later] if settings.later_times else [time]
    experiment, name_notices = match(experiment, pkn)
    pkn, link_notices = without_links_into_stimuli(pkn, experiment, "the PKN")
    study = Study(pkn, replace(experiment, doses=None, replicates=None), times, settings)
    scaled, notices = study.scaled()
    _check_losses(study, scaled, notices)
    notices += dose_notices + name_notices + link_notices
    if unused := [f"{t:g}" for t in experiment.times[1:] if t not in times]:
        remedy = " `later_times` fits those that follow." if later and not settings.later_times else ""
        fitted = listing(f"{t:g}" for t in times)
        notices.append(f"Trained on time {fitted}. Other times were not fitted: {listing(unused)}.{remedy}")
    return study, notices


def on_or_off(experiment: Experiment) -> tuple[Experiment, list[str]]:
    """The means of the replicates, with each cue's one dose as on; and notices."""
    if len(lines := sorted(set(experiment.cell_lines))) > 1:
        raise InputError(
            f"The experiment holds {len(lines)} cell lines, and a Boolean model is of one. Use `model` "
            f"continuous, or load one of them with `cell_line`: {listing(lines, len(lines))}."
        )
    notices = []
    for (role, name), doses in experiment.given_doses.items():
        if len(doses) > 1:
            listed = listing(f"{dose:g}" for dose in doses)
            raise InputError(
                f"The {role} {name} is given at {len(doses)} doses: {listed}. "
                "A Boolean model knows only on and off. Use `model` continuous, keep one dose, or give each "
                "its own column."
            )
        notices += [f"Read dose {dose:g} of the {role} {name} as on." for dose in doses if dose != 1]
    if averaged := int(np.count_nonzero(experiment.counts > 1)):
        notices.append(f"Averaged the replicates of {averaged:,} value{'s' * (averaged > 1)}.")
    return replace(experiment, doses=None, cell_lines=(), replicates=None), notices


def without_links_into_stimuli(
    network: LogicNetwork, experiment: Experiment, called: str
) -> tuple[LogicNetwork, list[str]]:
    aside = [gate for gate in network.gates if gate.output in experiment.stimuli]
    if not aside:
        return network, []
    rules = listing(gate.rule for gate in aside)
    return LogicNetwork.of(set(network.gates).difference(aside), network.species), [
        f"The experiment alone sets a stimulus, so these links of {called} were set aside: {rules}."
    ]


def check_scale(experiment: Experiment, settings: Settings) -> None:
    values, how = experiment.values, settings.normalisation
    outside = np.argwhere((values < -MARGIN) | (values > 1 + MARGIN))
    # Intensities start above 0 and stay there. Logarithms of a ratio start at 0 and go either way.
    logarithms = not np.nan_to_num(values[0]).any() and (values < (-MARGIN if how is None else 0)).any()
    if logarithms and (how is None or (how.mode != "log2" and how.detection == 0)):
        raise InputError(
            "The data look like log fold changes: no baseline differs from 0, and later values go down to "
            f"{np.nanmin(values):g}. Use `normalise` log2. If they are intensities less a background, use "
            "`normalise` raw with a `detection` limit other than 0."
        )
    if how is None and len(outside):
        time, condition, readout = outside[0]
        raise InputError(
            f"{experiment.readouts[readout]} is {values[time, condition, readout]} at time "
            f"{experiment.times[time]:g} ({experiment.describe(condition)}); values far outside 0 to 1: "
            f"{len(outside):,}. Correct them if the data are normalised. A Boolean model cannot be trained "
            "on raw data. Add `normalise` with a reference: time (the baseline), ctrl (controls) or raw "
            "(none); or log2 for log fold changes."
        )


def _clipped(experiment: Experiment) -> tuple[Experiment, list[str]]:
    values = experiment.values
    outside = values[(values < 0) | (values > 1)]
    if not len(outside):
        return experiment, []
    farthest = outside[np.abs(outside - 0.5).argmax()]
    return replace(experiment, values=values.clip(0, 1)), [
        f"Values just outside 0 to 1 were taken as 0 or 1: {len(outside):,}, the farthest being {farthest:g}."
    ]


def _check_losses(study: Study, scaled: Experiment, notices: list[str]) -> None:
    """Zeros are not counted, as they alone survive a reference of 0, and any empty model fits them."""
    for time in study.times:
        raw, lost = study.raw.at(time), np.isnan(scaled.at(time))
        telling = (np.nan_to_num(raw) != 0) & ~scaled.readouts_inhibited
        if not lost.all() and (lost & telling).sum() <= telling.sum() / 2:
            continue
        if not (lost & telling).any():
            raise InputError(f"{' '.join(notices)} None remains at time {time:g}. Measure other species too.")
        kept = (telling & ~lost).sum()
        remains = f"Only {kept:,} remain" if kept else "None remains"
        raise InputError(
            f"{' '.join(notices)} {remains} of the {telling.sum():,} values other than 0 at time {time:g}. "
            "Widen the limits. With baselines of 0, use `normalise` log2 for log fold changes, or else raw."
        )


def choose_time(experiment: Experiment, time: float | None) -> float:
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
