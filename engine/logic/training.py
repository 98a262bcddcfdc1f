"""From a prior-knowledge network (PKN) and an experiment to the best Boolean model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.logic.compression import compress
from cellwiring.engine.logic.expansion import expand
from cellwiring.engine.logic.experiment import Experiment
from cellwiring.engine.logic.matching import match
from cellwiring.engine.logic.network import Gate, LogicNetwork
from cellwiring.engine.logic.problem import Problem
from cellwiring.engine.logic.pruning import Pruning, prune
from cellwiring.engine.logic.search import search


@dataclass(frozen=True, eq=False)
class Training:
    """A trained model, with its fit and what was done to the PKN on the way."""

    model: LogicNetwork
    """The selected gates, over all species of the candidates."""
    candidates: LogicNetwork
    origins: Mapping[Gate, str]
    """For each candidate: 'pkn' if curated, 'compressed' if it stands for a longer route or lost a
    non-controllable input, 'expanded' if it is another combination of its output's inputs."""
    non_observable: tuple[str, ...]
    non_controllable: tuple[str, ...]
    compressed: tuple[str, ...]
    experiment: Experiment
    """With its names spelled as in the PKN."""
    time: float
    predicted: Flags
    """Shape (conditions, readouts) of `experiment`."""
    mse: float
    objective: float
    """mse + alpha x size / the number of measured values."""
    lower_bound: float
    """No valid model has a smaller objective."""
    proved_optimal: bool
    notices: tuple[str, ...]

    @property
    def size(self) -> int:
        """The number of inputs of the selected gates."""
        return self.model.size

    @property
    def gap(self) -> float:
        """By how much the objective may exceed the optimum; 0 when that is proved."""
        return self.objective - self.lower_bound


def train(
    pkn: LogicNetwork,
    experiment: Experiment,
    *,
    alpha: float = 0.001,
    max_gate_inputs: int = 2,
    time: float | None = None,
    time_limit: float | None = 60.0,
) -> Training:
    """Prune, compress and expand the PKN, then select the gates that best fit the data of one time.

    The model minimises (squared error + alpha x size) / measured values among those that settle in a founded
    state in every condition. Of equal optima the smallest wins, then the one whose sorted gates come first.

    `time` defaults to the first after the baseline. If the search takes more than `time_limit` seconds, the
    best valid model so far is returned with its gap.
    """
    _check_options(alpha, max_gate_inputs, time_limit)
    _check_normalised(experiment)
    time, time_notices = _choose_time(experiment, time)
    experiment, name_notices = match(experiment, pkn)
    _check_stimuli(pkn, experiment)

    readouts = set(experiment.readouts)
    pruning = prune(pkn, experiment.cues, readouts)
    compressed = compress(pruning.network, experiment.cues, readouts)
    candidates = expand(compressed, max_gate_inputs)
    problem = Problem.of(candidates, experiment, time=time, alpha=alpha)
    solution = search(problem, time_limit)

    notices = [*name_notices, *time_notices, *_pruning_notices(pruning)]
    if not solution.proved_optimal:
        notices.append(
            f"The search reached its time limit of {time_limit:g} s. The model is valid, but the optimum's "
            f"objective may be up to {solution.objective - solution.lower_bound:.3g} lower. "
            "Allow more time for a proof."
        )
    origin = dict.fromkeys(compressed.gates, "compressed") | dict.fromkeys(pkn.gates, "pkn")
    return Training(
        model=problem.model(solution.selection),
        candidates=candidates,
        origins={gate: origin.get(gate, "expanded") for gate in candidates.gates},
        non_observable=pruning.non_observable,
        non_controllable=pruning.non_controllable,
        compressed=tuple(sorted(set(pruning.network.species) - set(compressed.species))),
        experiment=experiment,
        time=time,
        predicted=solution.predicted,
        mse=problem.mse(solution.predicted),
        objective=solution.objective,
        lower_bound=solution.lower_bound,
        proved_optimal=solution.proved_optimal,
        notices=tuple(notices),
    )


def _check_options(alpha: float, max_gate_inputs: int, time_limit: float | None) -> None:
    if not 0 <= alpha < math.inf:
        raise InputError(
            f"alpha is {alpha}. It is the cost of a gate's input: give a finite number, 0 or more."
        )
    if not isinstance(max_gate_inputs, Integral) or max_gate_inputs < 1:
        raise InputError(f"The most inputs per gate is {max_gate_inputs}. Give a whole number, 1 or more.")
    if time_limit is not None and not time_limit > 0:
        raise InputError(
            f"The time limit is {time_limit}. Give a number of seconds above 0, or inf for none."
        )


def _check_normalised(experiment: Experiment) -> None:
    outside = np.argwhere((experiment.values < 0) | (experiment.values > 1))
    if len(outside):
        time, condition, readout = outside[0]
        raise InputError(
            f"{experiment.readouts[readout]} is {experiment.values[time, condition, readout]} at time "
            f"{experiment.times[time]:g} ({experiment.describe(condition)}); values outside 0 to 1: "
            f"{len(outside):,}. A Boolean model cannot be trained on raw data. Normalise them first."
        )


def _choose_time(experiment: Experiment, time: float | None) -> tuple[float, list[str]]:
    """The time to train on, and a notice of those left unused. The earliest time is the baseline."""
    times = experiment.times
    if np.isnan(experiment.values).all():
        raise InputError("The experiment has no measured value. Fill in the DV: columns of its MIDAS file.")
    if time is None and times == (0,):
        raise InputError("The experiment has only the baseline, time 0. Add measurements at a later time.")
    choices = listing(
        f"{t:g}" for t, values in zip(times, experiment.values, strict=True) if not np.isnan(values).all()
    )
    if time is not None and time not in times:
        raise InputError(f"The experiment has no time {time:g}. Choose one of {choices}.")
    chosen = min(1, len(times) - 1) if time is None else times.index(time)
    if np.isnan(experiment.values[chosen]).all():
        raise InputError(
            f"The experiment has no measured value at time {times[chosen]:g}. Choose one of {choices}."
        )
    unused = [f"{t:g}" for t in times[1:] if t != times[chosen]]
    notice = f"Trained on time {times[chosen]:g}. Other times were not used: {listing(unused)}."
    return times[chosen], [notice] if unused else []


def _check_stimuli(pkn: LogicNetwork, experiment: Experiment) -> None:
    if rules := [gate.rule for gate in pkn.gates if gate.output in experiment.stimuli]:
        raise InputError(
            f"The PKN has links into stimuli: {listing(rules)}. The experiment alone sets a stimulus. "
            "Remove these links, or let the stimulus act through a species of its own."
        )


def _pruning_notices(pruning: Pruning) -> list[str]:
    if not pruning.altered:
        return []
    return [
        f"Species that no cue reaches were removed: {listing(pruning.non_controllable)}. These gates lost "
        f"such an input, which can change their output: {listing(gate.rule for gate in pruning.altered)}."
    ]
