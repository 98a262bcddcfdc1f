"""Which datasets a run was made from."""

from cellwiring.queries.database.catalogue import Entry
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.database.seals import DamagedRunError

USED = """
MATCH (:Cellwiring {id: $run})-[:USED]->(dataset:Dataset)
RETURN properties(dataset) AS properties ORDER BY dataset.kind, dataset.name
"""

LOST = """
MATCH (run:Cellwiring {id: $run})-[:SEALED_BY]->(seal)
WHERE seal.used <> COLLECT { MATCH (run)-[:USED]->(dataset) RETURN dataset.id ORDER BY dataset.id }
RETURN true AS lost
"""


def used_by(graph: Graph, run: Entry) -> list[Entry]:
    """Those that were replaced or deleted since are `retired`, and have no content left."""
    if graph.read(LOST, run=run.id):
        raise DamagedRunError.of(run.name, "it no longer says which datasets it USED")
    return [Entry(row["properties"]) for row in graph.read(USED, run=run.id)]
