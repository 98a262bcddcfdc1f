"""The tables of SPRAS and of MIDAS."""

import csv
import io

from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.text import as_tsv
from cellwiring.api.results.training import TrainingRun


def as_spras(run: ReconstructionRun) -> str:
    """An edge is directed as the paths use it, even where the interaction is not."""
    names = {"tail": "Node1", "head": "Node2", "rank": "Rank"}
    return as_tsv(
        run.edges[list(names)]
        .rename(columns=names)
        .assign(Direction="D" if run.summary.get("directed", True) else "U")
    )


def as_midas(run: TrainingRun) -> str:
    """The predictions, after a row for each condition at time 0, where the simulation starts with all off."""
    stimuli, inhibitors, _ = run.roles
    treatments = [f"TR:{name}" for name in stimuli] + [f"TR:{name}i" for name in inhibitors]
    if any(name.endswith("i") for name in stimuli) or any(":" in name for name in stimuli + inhibitors):
        kinds = ["Stimuli"] * len(stimuli) + ["Inhibitors"] * len(inhibitors)
        treatments = [f"{name}:{role}" for name, role in zip(treatments, kinds, strict=True)]
    predicted = run.fit.pivot(index=["time", "condition"], columns="readout", values="predicted")
    conditions = {
        row["condition"]: [int(name in row["stimuli"]) for name in stimuli]
        + [int(name in row["inhibitors"]) for name in inhibitors]
        for row in run.fit.drop_duplicates("condition").to_dict("records")
    }
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    columns = [f"{kind}:{name}" for kind in ("DA", "DV") for name in predicted]
    writer.writerow(["TR:predicted:CellLine", *treatments, *columns])
    writer.writerows([1, *treated, *[0] * len(columns)] for treated in conditions.values())
    for (time, condition), values in zip(predicted.index, predicted.to_numpy().tolist(), strict=True):
        levels = [f"{value:g}" for value in values]
        writer.writerow([1, *conditions[condition], *[f"{time:.15g}"] * len(values), *levels])
    return out.getvalue()
