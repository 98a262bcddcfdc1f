"""`train` for a continuous model: checking the request, training, and saying what came of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from cellwiring.engine.data.experiment import Condition, Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.engine.logic.boolean.checks import choose_time
from cellwiring.engine.logic.boolean.settings import MARGIN
from cellwiring.engine.logic.candidates.added_links import AddedLinks
from cellwiring.engine.logic.candidates.mechanisms import mechanisms
from cellwiring.engine.logic.continuous.settings import ContinuousSettings
from cellwiring.engine.logic.continuous.tables import ContinuousFindings, findings
from cellwiring.engine.logic.continuous.training import BETTER, ContinuousTraining, Plan, equations_for, train
from cellwiring.engine.logic.matching import match
from cellwiring.engine.logic.model import TrainingData
from cellwiring.engine.logic.questions import naming
from cellwiring.engine.logic.questions.inhibitions import Inhibition, rank_inhibitions
from cellwiring.engine.progress import Progress

MOST_BACKGROUNDS = 12
MOST_DRUGS = 40


def study(data: TrainingData, options: ContinuousSettings, progress: Progress) -> ContinuousFindings:
    """`progress` gets the percentage that is done."""
    experiment, notices = match(data.experiment, data.pkn)
    plan = _plan(data.pkn, experiment, options)
    added = AddedLinks(replace(data, experiment=experiment), options, plan.times[0])
    offers = added.offers(experiment)
    goals = naming.goals(options.goal, equations_for(data.pkn, experiment, plan, {}).network.species)
    trained = train(data.pkn, experiment, plan, added.costs, progress)

    physical, paths = data.interactome or data.pin, []
    if physical is not None and options.mechanisms:
        links = {(name, gate.output) for gate in trained.gains for name, _ in gate.inputs}
        found = mechanisms(links, physical, data.pkn, set(), options.mechanisms)
        paths = [path for each in found.values() for path in each]
        if lacking := [f"{source} to {target}" for (source, target), each in found.items() if not each]:
            notices.append(f"No path of proteins leads from {listing(lacking)}.")
    if (options.infer or data.own or data.database) and not trained.gains:
        notices.append(f"None of the {len(offers):,} links on offer clearly helped on held-out conditions.")
    if unused := [f"{time:g}" for time in experiment.times[1:] if time not in plan.times]:
        notices.append(f"These times were not fitted: {listing(unused)}.")
    if plan.form != "sigmoid" and (
        into := [g.rule for g in data.pkn.gates if g.output in experiment.stimuli]
    ):
        notices.append(f"CNORode's equations ignore links into stimuli: {listing(into)}.")
    if many := len(experiment.inhibitors) > MOST_DRUGS:
        notices.append(f"There are over {MOST_DRUGS} inhibitors, so none is ranked. `intervene` ranks them.")
    ranked = [] if many else list(_ranked(trained, experiment, goals))
    return findings(trained, data.pkn, offers, paths, ranked, [*notices, *_verdicts(trained)])


def _plan(pkn: LogicNetwork, experiment: Experiment, options: ContinuousSettings) -> Plan:
    times = [time for time in experiment.times[1:] if not np.isnan(experiment.at(time)).all()]
    if options.time is not None or not times:
        times = [choose_time(experiment, options.time)]
    lines = sorted(set(experiment.cell_lines)) or [""]
    plan = Plan(
        tuple(times), bypass=options.bypass, compress=options.compress, folds=options.folds, seed=options.seed
    )
    plan = replace(plan, mutations=_mutations(list(options.mutations), pkn, lines))
    if options.equations == "sigmoid":
        return plan
    if len(lines) > 1:
        raise InputError(
            f"CNORode's equations are for one cell line, not {len(lines)}. Leave out `equations`."
        )
    if (np.abs(experiment.values - 0.5) > 0.5 + MARGIN).any():
        raise InputError(
            "CNORode's equations need values from 0 to 1. Rescale the data, or leave out `equations`."
        )
    return replace(plan, form=options.transfer, absent=options.absent_stimulus, resamples=12)


def _mutations(texts: list[str], pkn: LogicNetwork, lines: list[str]) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = {}
    for text in texts:
        line, _, rest = ("", "", text) if text.rpartition("=")[0] in pkn.species else text.rpartition(":")
        if line and line not in lines:
            raise InputError(
                f"`mutations` names {line!r}, which is no cell line of the experiment."
                + suggestion(line, lines)
            )
        ((species, level),) = naming.amounts([rest or text], pkn.species, "mutations").items()
        if level not in (0, 1):
            raise InputError(
                f"In `mutations`, write {species}=0 for a loss, or {species}=1 for constant activity."
            )
        for each in [line] if line else lines:
            if found.setdefault(each, {}).setdefault(species, int(level)) != level:
                where = f" in {each}" if each else ""
                raise InputError(f"`mutations` makes {species} both lost and active{where}. Keep one.")
    return found


def _ranked(
    trained: ContinuousTraining, experiment: Experiment, goals: Mapping[str, float]
) -> Iterator[Inhibition]:
    """Each line's inhibitors, on average over its choices of stimuli. By default all is to be low."""
    model, (lowest, _) = trained.model, trained.data.ranges
    goals = goals or {
        name: low for name, low in zip(model.readouts, lowest, strict=True) if name in trained.measured
    }
    for line in model.fits.cell_lines if goals else ():
        own = [each for each in experiment.conditions if each.cell_line == line]
        drugs = sorted({name for each in own for name in each.inhibitors})
        stimuli = sorted({tuple(each.stimuli.items()) for each in own})
        chosen = np.unique(np.linspace(0, len(stimuli) - 1, MOST_BACKGROUNDS).round()).astype(int)
        backgrounds = [Condition(dict(stimuli[index]), cell_line=line) for index in chosen]
        yield from rank_inhibitions(model, backgrounds, goals, drugs, model.times[-1])


def _verdicts(trained: ContinuousTraining) -> Iterator[str]:
    ours, network, mean, ridge = map(trained.mse, trained.held_out)
    if np.isnan(ours):
        yield "The model is not validated, and the intervals of its predictions are too narrow."
    elif ours >= BETTER * min(mean, ridge):
        rival = (
            f"each readout's mean ({mean:.3g})"
            if ours >= BETTER * mean
            else f"ridge regression ({ridge:.3g})"
        )
        yield f"On held-out conditions the model (MSE {ours:.3g}) is no better than {rival}."
    if ours < BETTER * mean <= network:
        yield (
            "The network alone predicts no better than each readout's mean, so the predictions rest on the "
            "bypass, and the strengths say little. A training with no bypass shows what the PKN explains."
        )
    if lone := [name for name in trained.model.readouts if name not in trained.measured]:
        yield f"These readouts have values in one treatment at most, so are not modelled: {listing(lone)}."
