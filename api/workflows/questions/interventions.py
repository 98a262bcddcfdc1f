"""The interventions of either kind of model, as rows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cellwiring.api.workflows.questions.trained_model import TrainedModel, warn_outside
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.questions import naming
from cellwiring.engine.logic.questions.strategies import Scenario, strategies
from cellwiring.engine.options import File, Names
from cellwiring.loader.formats.scenarios import read_scenarios
from cellwiring.queries.progress import log, progress


def _goals(trained: TrainedModel, goal: Names | None) -> dict[str, float]:
    trained.amounts(goal, "goal", idle=False)
    return naming.goals(goal, trained.species)


def ranked(
    trained: TrainedModel,
    condition: Condition,
    goal: Names | None,
    targets: Names | None,
    cell_line: str | None,
    time: float | None,
    most: int,
) -> pd.DataFrame:
    from cellwiring.engine.logic.questions.inhibitions import (  # numba is slow to import
        Inhibition,
        rank_inhibitions,
    )

    model, goals, experience = trained.run.model, _goals(trained, goal), trained.experience
    if outside := [name for name, value in goals.items() if model.bounded and not 0 <= value <= 1]:
        raise InputError(f"The model's values are from 0 to 1. Give {outside[0]} a `goal` in that range.")
    time = trained.check_time(trained.times[-1] if time is None else time)
    general = experience.beyond_time(time) + [
        why for name in goals for why in experience.beyond_readout(name)
    ]
    rows, reasons = [], []
    for line in trained.lines(cell_line):
        background, drugs = replace(condition, cell_line=line), experience.cues("inhibitor", line)
        if targets in ("all", ["all"]) or not (targets or drugs):
            drugs = sorted(trained.species.difference(experience.cues("stimulus", line)))
        elif targets:
            drugs = trained.plain(targets, "targets")
        top = {
            n: experience.doses.get(("inhibitor", n), (1, 1))[1]
            for n in drugs
            if n not in condition.inhibitors
        }
        with progress("Ranking inhibitions"):
            found = rank_inhibitions(model, [background], goals, list(top), time, most)
        for each in found:
            beyond = general + experience.beyond(background.inhibiting({n: top[n] for n in each.inhibitors}))
            rows.append((*each, "; ".join(beyond) or None))
            reasons += beyond
    warn_outside(reasons)
    if not condition.stimuli and trained.run.roles.stimuli:
        log.warning("The ranking is for unstimulated cells. `stimuli` gives another background.")
    table = pd.DataFrame(rows, columns=[*Inhibition._fields, "outside"])
    return table.drop(columns=["cell_line"] * (len(trained.cell_lines) == 1))


def scenario(trained: TrainedModel, condition: Condition, goal: Names | None) -> Scenario:
    """A stimulus that is not given is off."""
    goals = _goals(trained, goal)
    if graded := [name for name, value in goals.items() if value not in (0, 1)]:
        raise InputError(f"A Boolean model knows only on and off. Give {graded[0]} a `goal` of 0 or 1.")
    fixed = dict.fromkeys(trained.run.roles.stimuli, 0) | dict.fromkeys(condition.stimuli, 1)
    fixed |= dict(condition.clamps) | dict.fromkeys(condition.inhibitors, 0)
    return Scenario(fixed, {name: int(value) for name, value in goals.items()})


def read(trained: TrainedModel, file: File) -> list[Scenario]:
    def spelled(levels: dict[str, int], *, idle: bool) -> dict[str, int]:
        return {trained.plain([name], "scenarios", idle=idle)[0]: level for name, level in levels.items()}

    return [
        Scenario(spelled(fixed, idle=True), spelled(goals, idle=False))
        for fixed, goals in read_scenarios(Path(file))
    ]


def minimal(trained: TrainedModel, scenarios: Sequence[Scenario], **options: Any) -> pd.DataFrame:
    run = trained.run
    with progress("Listing strategies"):
        found, complete = strategies(run.restored(), scenarios, **options)
    if not complete:
        log.warning(
            "The list stopped at %s strategies. Give a `max_size`, or raise `time_limit`.", f"{len(found):,}"
        )
    elif found == [{}]:
        log.warning("The goal is met with no intervention. `stimuli` gives another background.")
    elif not found:
        log.warning(
            "No strategy meets the goal in every model. `allow_goals` or `allow_constraints` may give one."
        )
    if run.summary.get("family_partial"):
        log.warning("The family is partial, so a strategy may fail in a model that was not listed.")
    if len(trained.times) > 1:
        log.warning("The strategies are for time %g. Gates of later times are left out.", trained.times[0])
    rows = [
        (
            rank,
            len(each),
            *(sorted(name for name in each if each[name] == level) for level in (0, 1)),
            complete,
        )
        for rank, each in enumerate(found, 1)
    ]
    return pd.DataFrame(rows, columns=["strategy", "size", "off", "on", "complete"])
