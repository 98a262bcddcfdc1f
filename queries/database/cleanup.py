"""Removing the content of entries that were withdrawn, or that a crash left unfinished."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from cellwiring.queries.database.cache import forget
from cellwiring.queries.database.connection import DeadlockError, Graph
from cellwiring.queries.kinds import OWNED_RELATIONSHIPS
from cellwiring.queries.progress import progress

LEFTOVERS = """
MATCH (owner:Unfinished|Discarded) WHERE owner:Cellwiring
SET owner:Discarded REMOVE owner:Unfinished
RETURN owner.id AS owner
"""

OWNED = "MATCH ()-[part:<kind> {<owner>: $owner}]->() WITH part LIMIT $most RETURN collect(id(part)) AS parts"

DELETE_OWNED = """
// The brackets keep the planner from reading them all through their index.
UNWIND $parts AS number
MATCH ()-[part]->() WHERE id(part) = number AND [part.<owner>] = [$owner]
DELETE part
"""

_ROUND = 60
"""Batches that are looked up at once."""
_OWN = "(:Cellwiring {id: $owner})"

_CONTENT = {
    f"{_OWN}-[:FOUND]->(:Model)-[:SELECTS]->(part:Cellwiring)": "DETACH DELETE",
    f"{_OWN}-[:FOUND|HAS_GATE|HAS_CONDITION|SEALED_BY]->(part:Cellwiring)": "DETACH DELETE",
    f"{_OWN}-[part]->()": "DELETE",
}
"""Patterns for the rest of what an entry can own, in an order in which it can be removed."""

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


def sweep(graph: Graph, batch: int, writers: int) -> None:
    """Only the one writer may call this. It removes `batch` parts in a transaction."""
    owners = [row["owner"] for row in graph.write(LEFTOVERS)]
    if not owners:
        return
    with progress("Removing old data"):
        for owner in owners:
            forget(graph, owner)
            _remove_relationships(graph, owner, batch, writers)
            for pattern, removal in _CONTENT.items():
                statement = (
                    f"MATCH {pattern} WITH part LIMIT $batch {removal} part RETURN count(*) AS removed"
                )
                while graph.write(statement, owner=owner, batch=batch)[0]["removed"] == batch:
                    pass
        graph.write(UNUSED)
        graph.write(FORGET, owners=owners)


def _remove_relationships(graph: Graph, owner: str, batch: int, writers: int) -> None:
    """Those between shared nodes. They come in the order of their writing, which kept batches apart."""
    for kind, key in OWNED_RELATIONSHIPS.items():
        find, delete = (
            text.replace("<kind>", kind).replace("<owner>", key) for text in (OWNED, DELETE_OWNED)
        )

        def remove(parts: list[int], delete: str = delete) -> None:
            with suppress(DeadlockError):  # the next round finds what is left
                graph.write(delete, owner=owner, parts=parts)

        while parts := graph.read(find, owner=owner, most=_ROUND * batch)[0]["parts"]:
            with ThreadPoolExecutor(writers) as pool:
                list(
                    pool.map(remove, (parts[start : start + batch] for start in range(0, len(parts), batch)))
                )
