"""Looking at what the graph holds, and removing from it."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, cast

from cellwiring import queries
from cellwiring.api.options import Help, Parameters
from cellwiring.api.results.cookbook import recipe
from cellwiring.api.results.evaluation import EvaluationRun
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.stability import StabilityRun
from cellwiring.api.results.stored import Dataset, Stored
from cellwiring.api.results.training import TrainingRun
from cellwiring.queries.kinds import Kind

if TYPE_CHECKING:
    import pandas as pd


def stored(graph: "queries.Graph", entry: "queries.Entry") -> Stored:
    jobs: dict[str, Callable[..., Stored]] = {
        "reconstruction": ReconstructionRun,
        "training": TrainingRun,
        "evaluation": EvaluationRun,
        "stability": StabilityRun,
    }
    return (jobs[entry.properties["job"]] if entry.kind == "run" else Dataset)(graph, entry)


def list_stored(*, kind: Annotated[Kind | None, Help("List only this kind.")] = None) -> "pd.DataFrame":
    """List the datasets and runs."""
    import pandas as pd

    graph = queries.open_graph()
    found = [stored(graph, entry) for entry in queries.entries(graph, kind)]
    rows = [
        (
            item.kind,
            item.name,
            item.content,
            item.summary.get("loaded_at") or item.summary["created_at"],
            item.id,
        )
        for item in found
    ]
    return pd.DataFrame(rows, columns=["kind", "name", "content", "stored_at", "id"])


def run(name: str) -> ReconstructionRun | TrainingRun:
    """A stored run, with its tables."""
    graph = queries.open_graph()
    return cast(ReconstructionRun | TrainingRun, stored(graph, queries.find(graph, "run", name)))


def delete(
    name: Annotated[str, Help("A dataset or run.")],
    *,
    kind: Annotated[Kind | None, Help("Its kind, if several things have that name.")] = None,
) -> Stored:
    """Delete a dataset or run. The runs that used a dataset stay whole."""
    graph = queries.open_graph()
    return stored(graph, queries.delete(graph, kind, name))


def query(
    cypher: Annotated[str, Help("A name from `cellwiring queries`, or one Cypher statement. It may write.")],
    parameters: Annotated[
        Parameters | None, Help("A value for $NAME: NAME=TEXT, or NAME:=JSON. Repeatable.", "--param")
    ] = None,
) -> "pd.DataFrame":
    """Run a named query, or your own Cypher."""
    if not re.fullmatch(r"[\w-]+", cypher):  # no useful statement is a single word
        return queries.table(queries.open_graph(), cypher, parameters or {})
    from cellwiring.queries.database import frames as tables
    from cellwiring.queries.named import execution as cookbook

    chosen = recipe(cypher)
    return tables.as_frame(*cookbook.answer(queries.open_graph(), chosen, parameters or {}))
