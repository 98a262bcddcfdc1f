"""The strengths of a continuous model, on edges between its species."""

from collections.abc import Mapping, Sequence
from typing import Any

from cellwiring.queries.database.writing import Draft

STORE_STRENGTHS = """
UNWIND $edges AS edge
MATCH (source) WHERE id(source) = edge.source
MATCH (target) WHERE id(target) = edge.target
CREATE (source)-[link:INFLUENCES]->(target) SET link = edge.properties, link.run = $owner
"""

STRENGTHS = """
MATCH (source)-[link:INFLUENCES {run: $run}]->(target)
WITH source, link, target ORDER BY source.name, link.sign
WITH link.rank AS rank, target.name AS output, collect(source.name) AS inputs, collect(link.sign) AS signs,
     head(collect(link)) AS link
RETURN link.rule AS rule, link.strength AS strength, link.low AS low, link.high AS high,
       link.signal AS signal, link.readout AS readout, link.origin AS origin, output, inputs, signs
ORDER BY rank
"""


def store_strengths(draft: Draft, strengths: Sequence[Mapping[str, Any]]) -> None:
    """An AND gate has an edge from each input, all with its rule, rank and strength."""
    nodes = draft.species_nodes(name for row in strengths for name in (row["output"], *dict(row["inputs"])))
    edges = [
        {
            "source": nodes[name],
            "target": nodes[row["output"]],
            "properties": {key: row[key] for key in row.keys() - {"inputs", "output"}}
            | {"sign": sign, "rank": rank},
        }
        for rank, row in enumerate(strengths, 1)
        for name, sign in row["inputs"]
    ]
    draft.write(STORE_STRENGTHS, edges=edges)
