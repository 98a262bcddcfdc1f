"""Any statement's result as a pandas table of plain Python values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import neo4j.graph
import neo4j.spatial
import neo4j.time

from cellwiring.engine.errors import InputError
from cellwiring.queries.database.connection import Graph

if TYPE_CHECKING:
    import pandas as pd

PAGE = "\nSKIP $offset LIMIT $limit"

_SCALARS = {str, int, float, bool, type(None)}


def window(page: range) -> dict[str, int]:
    """The parameters of a statement that ends with PAGE."""
    return {"offset": page.start, "limit": len(page)}


def sent(
    through: neo4j.Session | neo4j.Transaction, statement: str, parameters: Mapping[str, Any]
) -> neo4j.Result:
    try:
        return through.run(statement, dict(parameters))
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"A parameter cannot be sent to Neo4j: {error}") from error


def rows(graph: Graph, statement: str, parameters: Mapping[str, Any]) -> tuple[list[str], list[list[Any]]]:
    """The columns and the rows of one statement, run in a transaction of its own. It may write."""
    if not statement.strip():
        raise InputError("The Cypher statement is empty.")
    with graph.session() as session:
        result = sent(session, statement, parameters)
        return list(result.keys()), [[plain(value) for value in record] for record in result]


def table(graph: Graph, statement: str, parameters: Mapping[str, Any]) -> pd.DataFrame:
    return as_frame(*rows(graph, statement, parameters))


def as_frame(keys: list[str], values: list[list[Any]] | Mapping[str, list[Any]]) -> pd.DataFrame:
    """From rows, or from columns by name."""
    import pandas as pd  # slow to import

    return typed(pd.DataFrame(values, columns=keys, dtype=object))


def typed(frame: pd.DataFrame) -> pd.DataFrame:
    """Give columns of Python objects the types that hold them unchanged."""
    for key in frame:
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


def gather_graph(value: Any, nodes: dict[str, Any], relationships: dict[str, Any]) -> None:
    """Add the nodes and relationships within a value. An end that was not itself returned has only its id."""
    parts: Iterable[Any] = ()
    match value:
        case neo4j.graph.Node(element_id=id):
            if value.labels or id not in nodes:
                nodes[id] = {"id": id, "labels": sorted(value.labels), "properties": plain(value)}
        case neo4j.graph.Relationship(element_id=id, nodes=(start, end)) if (
            start is not None and end is not None
        ):
            ends, parts = {"start": start.element_id, "end": end.element_id}, (start, end)
            relationships[id] = {"id": id, "type": value.type, **ends, "properties": plain(value)}
        case neo4j.graph.Path():
            parts = (*value.nodes, *value.relationships)
        case list() | dict():
            parts = value if isinstance(value, list) else value.values()
    for part in parts:
        gather_graph(part, nodes, relationships)
