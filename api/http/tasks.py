"""What worker processes run."""

import json
import re
from typing import Any

from cellwiring import api as cw
from cellwiring import engine, queries
from cellwiring.api.results.text import as_data
from cellwiring.engine.progress import unwatched
from cellwiring.queries.database.read_only import guarded_read


def perform(workflow: str, options: dict[str, Any], hidden: str = "") -> Any:
    """Messages name an upload as its sender did: the folders that match `hidden` are left out."""
    try:
        return as_data(getattr(cw, workflow)(**options))
    except cw.CellwiringError as error:
        error.args = (re.sub(hidden, "", str(error)),)
        raise


def warm_up() -> None:
    """Connect, and load the libraries and kernels that most first questions need."""
    queries.open_graph()
    network = engine.Interactome.of(["a", "b"], ["b", "c"], 0.5, True)
    method: Any = engine.METHODS.get("pathlinker")
    method(k=1).run(engine.PathInputs(interactome=network, ends=engine.Ends(["a"], ["c"])), unwatched)


def read(statement: str, parameters: dict[str, Any], seconds: float, most_rows: int, graph: bool) -> bytes:
    answer = guarded_read(queries.open_graph(), statement, parameters, seconds=seconds, most_rows=most_rows)
    return json.dumps(as_data({k: v for k, v in vars(answer).items() if graph or k != "graph"})).encode()
