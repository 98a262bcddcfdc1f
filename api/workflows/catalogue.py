"""Looking at what the graph holds, and removing from it."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, get_args

from cellwiring import queries
from cellwiring.api.output.cookbook import recipe
from cellwiring.api.results.stored import Loaded, Run, Stored
from cellwiring.api.results.text import Columns
from cellwiring.api.workflows.execution import stored, stored_run
from cellwiring.engine.options import (
    Option,
    Parameters,
    checked,
)
from cellwiring.loader.kind import DATASET_KINDS

if TYPE_CHECKING:
    import pandas as pd


Kind = Annotated[
    str | None,
    Option("Its kind, if several things have that name.", choices=lambda: [*DATASET_KINDS.names(), "run"]),
]


@checked
def list_stored(
    *, kind: Annotated[str | None, replace(get_args(Kind)[1], help="List only this kind.")] = None
) -> "pd.DataFrame":
    """List the datasets and runs."""
    import pandas as pd

    return pd.DataFrame(stored_columns(kind=kind), dtype=str)


@checked
def stored_columns(*, kind: Kind = None) -> Columns:
    graph = queries.open_graph()
    found = [stored(graph, entry) for entry in queries.entries(graph, kind)]
    return Columns(
        kind=[item.kind for item in found],
        name=[item.name for item in found],
        content=[item.content for item in found],
        stored_at=[item.stored_at for item in found],
        id=[item.id for item in found],
    )


def run(name: str) -> Run:
    """A stored run, with its tables."""
    graph = queries.open_graph()
    return stored_run(graph, queries.find(graph, "run", name))


@checked
def skipped(
    name: Annotated[str, Option("A loaded dataset.", positional=True)], *, kind: Kind = None
) -> "pd.DataFrame":
    """List the rows that a load skipped, each with its line and the reason."""
    graph = queries.open_graph()
    return Loaded(graph, queries.find(graph, kind, name)).skipped


@checked
def delete(
    name: Annotated[str, Option("A dataset or run.", positional=True)],
    *,
    kind: Kind = None,
) -> Stored:
    """Delete a dataset or run. The runs that used a dataset stay whole."""
    graph = queries.open_graph()
    return stored(graph, queries.delete(graph, kind, name))


def query(
    cypher: Annotated[
        str,
        Option("A name from `cellwiring queries`, or one Cypher statement. It may write.", positional=True),
    ],
    parameters: Annotated[
        Parameters | None, Option("A value for $NAME: NAME=TEXT, or NAME:=JSON. Repeatable.", flags="--param")
    ] = None,
) -> "pd.DataFrame":
    """Run a named query, or your own Cypher."""
    if not re.fullmatch(r"[\w-]+", cypher):  # no useful statement is a single word
        return queries.table(queries.open_graph(), cypher, parameters or {})
    chosen = recipe(cypher)
    return queries.as_frame(*queries.answer(queries.open_graph(), chosen, parameters or {}))
