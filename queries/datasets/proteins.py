"""Looking proteins up by id or symbol."""

from cellwiring.engine.errors import InputError, NotFoundError, listing
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.frames import PAGE, window

PROTEINS = (
    """
UNWIND [$prefix, toUpper($prefix)] AS prefix
MATCH (protein:Protein:Cellwiring) WHERE protein.id STARTS WITH prefix OR protein.symbol STARTS WITH prefix
RETURN DISTINCT protein.id AS id, protein.symbol AS symbol ORDER BY coalesce(symbol, id), id"""
    + PAGE
)

PROTEIN = """
MATCH (protein:Protein:Cellwiring) WHERE protein.id = $protein OR protein.symbol = $protein
CALL () { MATCH (dataset:Dataset:Cellwiring {retired: false}) RETURN collect(dataset) AS datasets }
RETURN protein.id AS id, protein.symbol AS symbol,
  COLLECT {
    MATCH (protein)-[edge:INTERACTS]-()
    WITH edge.dataset AS version, count(*) AS interactions
    UNWIND [dataset IN datasets WHERE dataset.id = version] AS dataset
    RETURN {dataset: dataset.name, kind: dataset.kind, interactions: interactions}
    ORDER BY dataset.kind, dataset.name
  } AS datasets,
  COLLECT {
    MATCH (protein)-[located:LOCATED_IN]->(compartment)
    UNWIND [dataset IN datasets WHERE dataset.id = located.dataset] AS dataset
    RETURN {dataset: dataset.name, compartment: compartment.name, score: located.score}
    ORDER BY dataset.name, compartment.name
  } AS localization,
  COLLECT {
    MATCH (run:Run)-[ranked:RANKS]->(protein)
    RETURN {run: run.name, rank: ranked.rank, paths: ranked.paths} ORDER BY run.name
  } AS runs
ORDER BY id
"""

INTERACTIONS = """
MATCH (tail:Protein:Cellwiring {id: $tail})-[edge:INTERACTS]-(:Protein:Cellwiring {id: $head})
WHERE startNode(edge) = tail OR NOT edge.directed
MATCH (dataset:Dataset:Cellwiring {id: edge.dataset, retired: false})
RETURN dataset.name AS dataset, dataset.kind AS kind, edge.weight AS weight, edge.directed AS directed,
       split(toStringOrNull(edge.evidence), '|') AS evidence,
       split(toStringOrNull(edge.publications), '|') AS publications
ORDER BY kind, dataset, directed
"""


def interactions(graph: Graph, tail: str, head: str) -> list[Row]:
    return graph.read(INTERACTIONS, tail=tail, head=head)


def proteins(graph: Graph, prefix: str, page: range) -> list[Row]:
    return graph.read(PROTEINS, prefix=prefix, **window(page))


def protein(graph: Graph, name: str) -> Row:
    """An id wins over a symbol, and an ambiguous symbol is never guessed."""
    found = graph.read(PROTEIN, protein=name)
    found = [row for row in found if row["id"] == name] or found
    if not found:
        raise NotFoundError(f"No protein has the id or symbol {name!r}.")
    if len(found) > 1:
        raise InputError(f"{name!r} is the symbol of {listing(row['id'] for row in found)}. Give one id.")
    return found[0]
