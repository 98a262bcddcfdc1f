"""The graph's format version and indexes.

Every node of ours has the label `Cellwiring`, so a user's own nodes in the same database are never touched.
"""

from contextlib import suppress

from cellwiring.engine.errors import DatabaseError
from cellwiring.queries.database.connection import Graph, current_address, graph_at
from cellwiring.queries.database.format_1 import seal_runs
from cellwiring.queries.kinds import OWNED_RELATIONSHIPS
from cellwiring.queries.progress import progress

FORMAT_VERSION = 2

_INDEXES = {
    "cellwiring_format": "CONSTRAINT {name} IF NOT EXISTS FOR (n:CellwiringFormat) REQUIRE n.key IS UNIQUE",
    "cellwiring_id": "CONSTRAINT {name} IF NOT EXISTS FOR (n:Cellwiring) REQUIRE n.id IS UNIQUE",
    "cellwiring_protein": "INDEX {name} IF NOT EXISTS FOR (n:Protein) ON n.id",
    "cellwiring_symbol": "INDEX {name} IF NOT EXISTS FOR (n:Protein) ON n.symbol",
    "cellwiring_run": "INDEX {name} IF NOT EXISTS FOR (n:Run) ON n.name",
    "cellwiring_dataset": "INDEX {name} IF NOT EXISTS FOR (n:Dataset) ON n.name",
    "cellwiring_species": "INDEX {name} IF NOT EXISTS FOR (n:Species) ON n.name",
    **{
        f"cellwiring_{kind.lower()}": f"INDEX {{name}} IF NOT EXISTS FOR ()-[r:{kind}]-() ON r.{owner}"
        for kind, owner in OWNED_RELATIONSHIPS.items()
    },
}

# Neo4j commits each word that is new to it apart, which the cache must take for another client's edit.
# So that the first run of paths keeps the cache, its words are made known beforehand.
_KEYS = """
additive asked comppi_filter compartments counts created_at direct_edges edge_columns edge_penalty edges
evidence floored flow_compartments flow_end flow_moves flow_start include_ties inner_receptors
inner_regulators interactome job k largest_component last_tie_end last_tie_whole localization members method
pagerank parts paths pathway position publications rank receptors regulators run_keys run_sum score
signaling_score sums tie_rank used words
"""
WORDS = """
CREATE (n:Path:Seal:Discarded)-[:FOUND]->(n)-[:RANKS]->(n)-[:SEALED_BY]->(n)-[:STEP]->(n)-[:USED]->(n)
SET n = $keys
"""

VERSION = "MATCH (format:CellwiringFormat) RETURN format.version AS version"

MARK_VERSION = """
MERGE (format:CellwiringFormat {key: 'graph'})
ON CREATE SET format:Cellwiring, format.version = $version
"""

UPGRADE = "MATCH (format:CellwiringFormat) WHERE format.version < $version SET format.version = $version"


def open_graph() -> Graph:
    """The graph that the environment names, reached and of a format that this release understands."""
    graph = graph_at(current_address())
    for row in graph.read(VERSION):
        if row["version"] > FORMAT_VERSION:
            raise DatabaseError(
                f"The graph at {graph.address.uri} has format version {row['version']}, and this release of "
                f"cellwiring knows versions up to {FORMAT_VERSION}. Upgrade cellwiring."
            )
        if row["version"] < FORMAT_VERSION:
            # Without the right or the room to write, the graph is read as it stands.
            with suppress(DatabaseError), progress("Sealing the stored runs, once"):
                prepare(graph)  # the new format has further indexes
                seal_runs(graph)
                graph.write(UPGRADE, version=FORMAT_VERSION)
    return graph


def prepare(graph: Graph) -> None:
    """Before the first write, create the indexes and then the version node, which vouches for them."""
    for name, index in _INDEXES.items():
        statement = "CREATE " + index.format(name=name)
        try:
            graph.write(statement)
        except DatabaseError:  # IF NOT EXISTS misses what another command is creating at this moment
            graph.write(statement)
    graph.read("CALL db.awaitIndexes()")
    if graph.address.cache is not None:
        with graph.session() as session:  # closing it rolls the transaction back, but the words stay
            session.begin_transaction().run(WORDS, keys=dict.fromkeys(_KEYS.split(), 1)).consume()
    graph.write(MARK_VERSION, version=FORMAT_VERSION)
