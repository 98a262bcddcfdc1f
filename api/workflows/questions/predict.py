"""`predict`, as the fronts see it. The work is in a module that is slow to import."""

from typing import TYPE_CHECKING, Annotated

from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Names, Option, checked

if TYPE_CHECKING:
    import pandas as pd

Model = Annotated[str, Option("A trained model.", names="run", positional=True)]
Stimuli = Annotated[Names | None, Option("What is stimulated, with or without a dose: EGF,TNFa=0.5.")]
Inhibitors = Annotated[Names | None, Option("What is inhibited, with or without a dose.")]
KnockOut = Annotated[Names | None, Option("Species that are absent.")]
Activate = Annotated[Names | None, Option("Species that are active whatever their inputs, as by a mutation.")]
CellLine = Annotated[str | None, Option("One of the model's cell lines. By default, each.")]


@checked
def predict(
    run: Model,
    *,
    experiment: Annotated[
        str | None,
        Option(
            "A loaded experiment: predict its conditions, and compare with its values.", names="experiment"
        ),
    ] = None,
    stimuli: Stimuli = None,
    inhibitors: Inhibitors = None,
    knock_out: KnockOut = None,
    activate: Activate = None,
    cell_line: CellLine = None,
    times: Annotated[
        Names | None, Option("When, like 5,10,30. By default, the fitted times.", advanced=True)
    ] = None,
    readouts: Annotated[
        Names | None, Option("Which species to give. By default, the readouts.", advanced=True)
    ] = None,
    errors: Annotated[
        bool, Option("Give each readout's error on the experiment, beside the baselines'.")
    ] = False,
) -> "pd.DataFrame":
    """Predict what a Boolean or continuous model does in new conditions, or validate it on an experiment."""
    from cellwiring.api.workflows.questions import predictions
    from cellwiring.api.workflows.questions.trained_model import TrainedModel

    given = {"stimuli": stimuli, "inhibitors": inhibitors, "times": times}
    if experiment is not None and (clash := [name for name, value in given.items() if value is not None]):
        raise InputError(f"The `experiment` gives the conditions and times. Leave out `{clash[0]}`.")
    if errors and experiment is None:
        raise InputError("`errors` need measured values. Add `experiment`.")
    trained = TrainedModel.named(run)
    condition = trained.condition(stimuli, inhibitors, knock_out, activate)
    species = trained.plain(readouts, "readouts", idle=False) or trained.readouts
    if experiment is None:
        return predictions.of_condition(trained, condition, cell_line, times, species)
    rows = predictions.of_experiment(trained, experiment, condition.clamps, cell_line, species)
    return predictions.errors(rows) if errors else rows
