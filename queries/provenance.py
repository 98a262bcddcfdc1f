"""Which datasets a run was made from."""

from cellwiring.queries.database.catalogue import Entry
from cellwiring.queries.database.connection import Graph

USED = """
MATCH (:Cellwiring {id: $run})-[:USED]->(dataset:Dataset)
RETURN properties(dataset) AS properties ORDER BY dataset.kind, dataset.name
"""


def used_by(graph: Graph, run: Entry) -> list[Entry]:
    """Those that were replaced or deleted since are `retired`, and have no content left."""
    return [Entry(row["properties"]) for row in graph.read(USED, run=run.id)]
