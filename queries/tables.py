"""Any statement's result as a pandas table of plain Python values."""

from collections.abc import Mapping
from typing import Any

import neo4j.graph
import neo4j.spatial
import neo4j.time
import pandas as pd

from cellwiring.engine.errors import InputError
from cellwiring.queries.connection import Graph

_SCALARS = {str, int, float, bool, type(None)}


def table(graph: Graph, statement: str, parameters: Mapping[str, Any]) -> pd.DataFrame:
    """Run one statement in a transaction of its own. It may write."""
    if not statement.strip():
        raise InputError("The Cypher statement is empty.")
    with graph.session() as session:
        try:
            result = session.run(statement, dict(parameters))
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"A parameter cannot be sent to Neo4j: {error}") from error
        keys, rows = result.keys(), [[plain(value) for value in record] for record in result]
    frame = pd.DataFrame(rows, columns=list(keys), dtype=object)
    for key in keys:
        kinds = set(map(type, frame[key]))
        if int not in kinds or len(kinds) == 1:  # pandas would turn integers beside nulls into floats
            frame[key] = frame[key].infer_objects()
    return frame


def plain(value: Any) -> Any:
    """Nodes and relationships become their properties, paths lists of those, and times ISO 8601 text."""
    if type(value) in _SCALARS:
        return value
    match value:
        case neo4j.time.Date() | neo4j.time.Time() | neo4j.time.DateTime() | neo4j.time.Duration():
            return value.iso_format()
        case neo4j.graph.Path():
            hops = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(part for hop in hops for part in hop)])
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case list() | bytes() | neo4j.spatial.Point():
            return [plain(item) for item in value]
    return str(value)
