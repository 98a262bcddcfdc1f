"""What worker processes run."""

import json
import re
from typing import Any

from cellwiring import api as cw
from cellwiring import engine, queries
from cellwiring.api.results.text import as_data
from cellwiring.queries.database.read_only import guarded_read


def perform(workflow: str, options: dict[str, Any], hidden: str = "") -> Any:
    """Messages name an upload as its sender did: the folders that match `hidden` are left out."""
    try:
        return as_data(getattr(cw, workflow)(**options))
    except cw.CellwiringError as error:
        error.args = (re.sub(hidden, "", str(error)),)
        raise


def warm_up() -> None:
    """Load the libraries, the kernels and the network that most first questions need."""
    import numpy as np

    from cellwiring.engine.data.localization import COMPARTMENTS, Localization
    from cellwiring.engine.jit import always_compile
    from cellwiring.engine.reconstruction.methods.locpl import LocPLInputs

    queries.warm_up(queries.open_graph())
    always_compile()
    network = engine.Interactome.of(["A", "B"], ["B", "C"], 0.5, True)
    scores = Localization(network.proteins, COMPARTMENTS, np.ones((3, len(COMPARTMENTS))))
    engine.LocPL().rank(LocPLInputs(interactome=network, ends=engine.Ends(["A"], ["C"]), localization=scores))


def read(statement: str, parameters: dict[str, Any], seconds: float, most_rows: int, graph: bool) -> bytes:
    answer = guarded_read(queries.open_graph(), statement, parameters, seconds=seconds, most_rows=most_rows)
    return json.dumps(as_data({k: v for k, v in vars(answer).items() if graph or k != "graph"})).encode()
