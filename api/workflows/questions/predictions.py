"""A model's predictions as rows, beside what was measured and what the baselines predict."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from cellwiring import queries
from cellwiring.api.workflows.inputs.selection import Sources
from cellwiring.api.workflows.questions.trained_model import TrainedModel, warn_outside
from cellwiring.api.workflows.runs.training import take_experiments
from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.experiment import Condition, Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.logic.baselines import baselines
from cellwiring.engine.logic.boolean.checks import Study, check_scale, on_or_off
from cellwiring.engine.logic.boolean.settings import Normalisation, Settings
from cellwiring.engine.logic.matching import match
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import Names
from cellwiring.queries.progress import log, progress

MOST_ROWS = 1_000_000


def of_condition(
    trained: TrainedModel,
    condition: Condition,
    cell_line: str | None,
    times: Names | None,
    species: Sequence[str],
) -> pd.DataFrame:
    try:
        moments = sorted({float(text) for text in names(times or ())}) or trained.times
    except ValueError:
        raise InputError(f"`times` is {times!r}. Give numbers, like 5,10,30.") from None
    conditions = [replace(condition, cell_line=line) for line in trained.lines(cell_line)]
    return _rows(trained, conditions, moments, species, {}, None)


def of_experiment(
    trained: TrainedModel, name: str, clamps: Mapping[str, int], cell_line: str | None, species: Sequence[str]
) -> pd.DataFrame:
    experiment = _matched(trained, take_experiments(Sources(queries.open_graph()), name))
    experiment, lines = _in_lines(trained, experiment, cell_line)
    if not trained.continuous:
        experiment = _scaled(trained, experiment)
    conditions = [
        replace(each, clamps=clamps, cell_line=line)
        for each, line in zip(experiment.conditions, lines, strict=True)
    ]

    def columns(values: Floats, among: Sequence[str], wanted: Sequence[str]) -> Floats:
        padded = np.concatenate([values, np.full((*values.shape[:-1], 1), np.nan)], axis=-1)
        return padded[..., [among.index(name) if name in among else -1 for name in wanted]]

    times, (seen, seen_times, seen_values) = experiment.times[1:], trained.training_data
    nearest = [int(np.abs(np.subtract(seen_times, time)).argmin()) for time in times]
    mean, ridge = (
        columns(each, trained.readouts, species) for each in baselines(seen, seen_values[nearest], conditions)
    )
    measured = columns(experiment.values[1:], experiment.readouts, species)
    start = columns(experiment.values[0], experiment.readouts, trained.run.summary.get("readouts", ()))
    rows = _rows(
        trained, conditions, times, species, {"measured": measured, "mean": mean, "ridge": ridge}, start
    )
    if len(compared := errors(rows)):
        total = compared.iloc[-1]
        known = sum(replace(each, clamps={}) in seen for each in conditions)
        log.warning(
            "MSE %.3g on %s values, against %.3g for ridge regression and %.3g for each readout's mean.%s",
            *(total["mse"], f"{total['values']:,}", total["ridge_mse"], total["mean_mse"]),
            f" The model was trained on {known:,} of these {len(conditions):,} conditions." if known else "",
        )
    return rows


def errors(rows: pd.DataFrame) -> pd.DataFrame:
    """For each readout, and in the last row for all. A Boolean model that does not settle is wrong by 1."""
    rows = rows.dropna(subset="measured")
    keys = {"predicted": "mse", "network": "network_mse", "ridge": "ridge_mse", "mean": "mean_mse"}
    scores = pd.DataFrame(
        {name: (rows[key] - rows["measured"]) ** 2 for key, name in keys.items() if key in rows}
    )
    scores = scores.fillna({"mse": 1})
    if "low" in rows:
        scores["within_interval"] = rows["measured"].between(rows["low"], rows["high"])
    groups = [*scores.groupby(rows["readout"]), *([("all", scores)] if len(rows) else [])]
    return pd.DataFrame([{"readout": name, "values": len(group), **group.mean()} for name, group in groups])


def _matched(trained: TrainedModel, experiment: Experiment) -> Experiment:
    """Spelled as the model, and without the readouts that it lacks."""
    known = {name.casefold() for name in trained.species}
    kept = np.array([name.casefold() in known for name in experiment.readouts])
    if not kept.all():
        log.warning(
            "The model lacks these readouts: %s.", listing(np.array(experiment.readouts)[~kept].tolist())
        )
        readouts = tuple(np.array(experiment.readouts)[kept].tolist())
        experiment = replace(
            experiment, readouts=readouts, values=experiment.values[:, :, kept], replicates=None
        )
    experiment, notices = match(experiment, LogicNetwork.of((), trained.species | trained.idle), "model")
    for notice in notices:
        log.warning("%s", notice)
    return experiment


def _in_lines(
    trained: TrainedModel, experiment: Experiment, cell_line: str | None
) -> tuple[Experiment, list[str]]:
    """The conditions to predict, and the model's cell line for each."""
    own = set(experiment.cell_lines)
    if cell_line is not None and len(own) > 1:
        (line,) = trained.lines(cell_line)
        if line not in own:
            raise InputError(f"The experiment has no cell line {line!r}, only {listing(sorted(own))}.")
        experiment, own = experiment.keeping(np.array(experiment.cell_lines) == line), {line}
    if len(lines := trained.lines(cell_line)) == 1 and len(own) <= 1:
        if own - set(lines) and any(lines):
            log.warning("The model is of the cell line %s, and the experiment of %s.", *lines, *own)
        return experiment, lines * len(experiment.conditions)
    if not own or own - set(lines):
        raise InputError(
            f"The experiment's cell lines ({listing(sorted(own)) or 'none named'}) are not all the model's "
            f"({listing(lines, 50) or 'none named'}). Load one line, and choose the model's with `cell_line`."
        )
    return experiment, list(experiment.cell_lines)


def _scaled(trained: TrainedModel, experiment: Experiment) -> Experiment:
    """From 0 to 1, as in the Boolean model's training. The training data, if still there, set the scale."""
    summary, graph = trained.run.summary, queries.open_graph()
    stated = {part.name: summary[part.name] for part in fields(Normalisation) if part.name in summary}
    how = Normalisation(summary["normalise"], **stated) if "normalise" in summary else None
    settings = Settings(normalisation=how, objective=summary["objective_name"])
    experiment, pkn = on_or_off(experiment)[0], LogicNetwork.of(())
    check_scale(experiment, settings)
    times = [time for time in trained.times if time in experiment.times] or list(experiment.times[1:])
    if how is None:
        return Study(pkn, experiment, times, settings).scaled()[0]
    used = [each for each in queries.used_by(graph, trained.run._entry) if each.kind == "experiment"]
    if len(used) != 1 or used[0].properties["retired"]:
        log.warning("The training data are gone, so the experiment is normalised on a scale of its own.")
        return Study(pkn, experiment, times, settings).scaled()[0]
    trained_on = on_or_off(_matched(trained, queries.extract_experiment(graph, used[0])))[0]
    both = Experiment.joining({"new": experiment, "old": trained_on})
    old = np.array(both.cell_lines) == "old"
    scaled = Study(pkn, both, trained.times, settings).scaled(old)[0].keeping(~old)
    own = [both.times.index(time) for time in experiment.times]
    return replace(scaled, times=experiment.times, values=scaled.values[own], cell_lines=(), replicates=None)


def _rows(
    trained: TrainedModel,
    conditions: Sequence[Condition],
    times: Sequence[float],
    species: Sequence[str],
    beside: Mapping[str, Floats],
    start: Floats | None,
) -> pd.DataFrame:
    shape = len(conditions), len(times), len(species)
    if np.prod(shape) > MOST_ROWS:
        raise InputError(
            f"That is {np.prod(shape):,} predictions, over the limit of {MOST_ROWS:,}. Ask for fewer."
        )
    times, experience = [trained.check_time(time) for time in times], trained.experience
    reasons = [experience.beyond(each) for each in conditions]
    with progress("Predicting"):
        if trained.continuous:
            found = trained.run.model.forecast(conditions, times, species, start)
            numbers = {key: getattr(found, key) for key in ("predicted", "low", "high", "network")}
            numbers["bypass"], unsettled = found.predicted - found.network, ~found.settled
        else:
            stages = (np.searchsorted(trained.times, times, side="right") - 1).clip(min=0)
            spread = trained.run.restored().spread(conditions, species)
            numbers = {
                key: each[stages]
                for key, each in zip(("predicted", "share_on", "unsettled"), spread, strict=True)
            }
            unsettled = np.isnan(numbers["predicted"]).any(axis=(0, 2))
    for index in np.flatnonzero(unsettled):
        reasons[index].append("the model does not settle")
    condition, time, readout = np.indices(shape).reshape(3, -1).tolist()
    outside = [
        reasons[c] + experience.beyond_time(times[t]) + experience.beyond_readout(species[r])
        for c, t, r in zip(condition, time, readout, strict=True)
    ]
    warn_outside(reason for each in outside for reason in each)

    described: dict[str, list[Any]] = {
        "cell_line": [each.cell_line for each in conditions] if len(trained.cell_lines) > 1 else [],
        "stimuli": [sorted(each.stimuli) for each in conditions],
        "inhibitors": [sorted(each.inhibitors) for each in conditions],
    }
    if any(dose != 1 for each in conditions for dose in each.doses.values()):
        described["doses"] = [list(map(float, each.doses.values())) for each in conditions]
    for key, level in ("knocked_out", 0), ("activated", 1):
        if level in conditions[0].clamps.values():
            described[key] = [
                sorted(name for name, held in each.clamps.items() if held == level) for each in conditions
            ]
    return pd.DataFrame(
        {key: [column[c] for c in condition] for key, column in described.items() if column}
        | {"time": [float(times[t]) for t in time], "readout": [species[r] for r in readout]}
        | {key: values[time, condition, readout] for key, values in {**numbers, **beside}.items()}
        | {"outside": ["; ".join(each) or None for each in outside]}
    )
