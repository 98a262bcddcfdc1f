"""Looking at what the graph holds, and removing from it."""

from typing import TYPE_CHECKING, Annotated, cast

from cellwiring import queries
from cellwiring.api.options import Help, Parameters
from cellwiring.api.reconstruction_run import ReconstructionRun
from cellwiring.api.results import Dataset, Stored
from cellwiring.api.training_run import TrainingRun
from cellwiring.queries.kinds import Kind

if TYPE_CHECKING:
    import pandas as pd


def stored(graph: "queries.Graph", entry: "queries.Entry") -> Stored:
    jobs = {"reconstruction": ReconstructionRun, "training": TrainingRun}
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
    cypher: Annotated[str, Help("One Cypher statement. It may write.")],
    parameters: Annotated[
        Parameters | None, Help("A value for $NAME: NAME=TEXT, or NAME:=JSON. Repeatable.", "--param")
    ] = None,
) -> "pd.DataFrame":
    """Run Cypher on the graph."""
    return queries.table(queries.open_graph(), cypher, parameters or {})
