"""`intervene`, as the fronts see it. The work is in a module that is slow to import."""

import math
from typing import TYPE_CHECKING, Annotated

from cellwiring.api.workflows.questions.predict import (
    Activate,
    CellLine,
    Inhibitors,
    KnockOut,
    Model,
    Stimuli,
)
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import File, Names, Option, checked

if TYPE_CHECKING:
    import pandas as pd


@checked
def intervene(
    run: Model,
    *,
    goal: Annotated[Names | None, Option("What species should become, like ERK=0,p53=1.")] = None,
    stimuli: Stimuli = None,
    inhibitors: Inhibitors = None,
    knock_out: KnockOut = None,
    activate: Activate = None,
    max_size: Annotated[
        int | None, Option("The most species to act on at once. By default, Boolean: any; continuous: 2.", 1)
    ] = None,
    targets: Annotated[
        Names | None,
        Option("Continuous: what may be inhibited, or all. By default, the experiment's inhibitors."),
    ] = None,
    cell_line: CellLine = None,
    time: Annotated[
        float | None, Option("Continuous: when. By default, the last fitted time.", advanced=True)
    ] = None,
    scenarios: Annotated[
        File | None, Option("Boolean: several goals and conditions, in caspo's format.", advanced=True)
    ] = None,
    allow_constraints: Annotated[
        bool, Option("Boolean: let a strategy change the stimuli and whatever else is fixed.", advanced=True)
    ] = False,
    allow_goals: Annotated[
        bool, Option("Boolean: let a strategy clamp a goal itself.", advanced=True)
    ] = False,
    time_limit: Annotated[
        float,
        Option("Boolean: seconds after which the list stops; or inf.", above=0, most=math.inf, advanced=True),
    ] = 60.0,
) -> "pd.DataFrame":
    """Find what to inhibit or activate to reach a goal.

    A Boolean model or family gives all minimal strategies, and a continuous model ranks inhibitors and pairs.
    """
    from cellwiring.api.workflows.questions import interventions
    from cellwiring.api.workflows.questions.trained_model import TrainedModel

    if scenarios is None and not goal:
        raise InputError("Give a `goal`, like ERK=0.")
    if scenarios is not None and (goal or stimuli or inhibitors or knock_out or activate):
        raise InputError("`scenarios` holds the goals and the conditions. Leave out `goal` and the cues.")
    trained = TrainedModel.named(run)
    continuous = trained.continuous
    for_boolean = {"scenarios": scenarios, "allow_constraints": allow_constraints, "allow_goals": allow_goals}
    idle = for_boolean if continuous else {"targets": targets, "cell_line": cell_line, "time": time}
    if given := [name for name, value in idle.items() if value is not None and value is not False]:
        raise InputError(
            f"`{given[0]}` has no effect on a {'continuous' if continuous else 'Boolean'} model."
        )
    condition = trained.condition(stimuli, inhibitors, knock_out, activate)
    if continuous:
        return interventions.ranked(trained, condition, goal, targets, cell_line, time, max_size or 2)
    wanted = (
        interventions.read(trained, scenarios)
        if scenarios
        else [interventions.scenario(trained, condition, goal)]
    )
    limits = {"max_size": max_size, "time_limit": None if time_limit == math.inf else time_limit}
    return interventions.minimal(
        trained, wanted, allow_constraints=allow_constraints, allow_goals=allow_goals, **limits
    )
