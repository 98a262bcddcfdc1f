"""Removing the content of entries that were withdrawn, or that a crash left unfinished."""

from cellwiring.queries.database.cache import forget
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.kinds import OWNED_RELATIONSHIPS
from cellwiring.queries.progress import progress

LEFTOVERS = """
MATCH (owner:Unfinished|Discarded) WHERE owner:Cellwiring
SET owner:Discarded REMOVE owner:Unfinished
RETURN owner.id AS owner
"""

_OWN = "(:Cellwiring {id: $owner})"

_CONTENT = {
    **{f"()-[part:{kind} {{{owner}: $owner}}]->()": "DELETE" for kind, owner in OWNED_RELATIONSHIPS.items()},
    f"{_OWN}-[:FOUND]->(:Model)-[:SELECTS]->(part:Cellwiring)": "DETACH DELETE",
    f"{_OWN}-[:FOUND|HAS_GATE|HAS_CONDITION|SEALED_BY]->(part:Cellwiring)": "DETACH DELETE",
    f"{_OWN}-[part]->()": "DELETE",
}
"""Patterns for all that an entry can own, in an order in which it can be removed."""

UNUSED = """
// Retired datasets that no run used, and shared nodes that nothing refers to.
CALL () {
  MATCH (node:Dataset:Cellwiring {retired: true})
  WHERE NOT node:Discarded AND NOT EXISTS { (node)<-[:USED]-() }
  DETACH DELETE node
}
MATCH (node:Protein|Species|Compartment) WHERE node:Cellwiring AND NOT EXISTS { (node)--() }
DELETE node
"""

FORGET = """
UNWIND $owners AS id
MATCH (owner:Cellwiring {id: id})
REMOVE owner:Discarded
WITH owner WHERE NOT EXISTS { (owner)<-[:USED]-() }
DETACH DELETE owner
"""


def sweep(graph: Graph, batch: int) -> None:
    """Only the one writer may call this. It removes `batch` parts in a transaction."""
    owners = [row["owner"] for row in graph.write(LEFTOVERS)]
    if not owners:
        return
    with progress("Removing old data"):
        for owner in owners:
            forget(graph, owner)
            for pattern, removal in _CONTENT.items():
                statement = (
                    f"MATCH {pattern} WITH part LIMIT $batch {removal} part RETURN count(*) AS removed"
                )
                while graph.write(statement, owner=owner, batch=batch)[0]["removed"] == batch:
                    pass
        graph.write(UNUSED)
        graph.write(FORGET, owners=owners)
