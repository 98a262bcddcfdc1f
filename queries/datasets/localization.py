"""Storing localization scores, and reading them back."""

import numpy as np

from cellwiring.engine.arrays import positions
from cellwiring.engine.data.localization import Localization
from cellwiring.engine.errors import InputError
from cellwiring.queries.database.cache import cached
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.database.writing import Draft

STORE_COMPARTMENTS = """
UNWIND $names AS name
MERGE (compartment:Compartment:Cellwiring {name: name})
RETURN collect(id(compartment)) AS nodes
"""

STORE_SCORES = """
UNWIND range(0, size($protein) - 1) AS i
MATCH (protein) WHERE id(protein) = $protein[i]
MATCH (compartment) WHERE id(compartment) = $compartment[i]
CREATE (protein)-[:LOCATED_IN {dataset: $owner, score: $score[i]}]->(compartment)
"""

SCORES = """
// collect() skips nulls, which would let the columns drift apart.
MATCH (protein)-[located:LOCATED_IN {dataset: $dataset}]->(compartment)
WITH coalesce(toString(protein.id), '') AS protein, coalesce(toString(compartment.name), '') AS compartment,
     coalesce(toFloatOrNull(located.score), -1.0) AS score
RETURN compartment, collect(protein) AS proteins, collect(score) AS scores
"""


def store_localization(draft: Draft, localization: Localization) -> None:
    """Only scores above 0 become relationships."""
    protein, compartment = np.nonzero(localization.scores)
    compartments = np.array(
        draft.write(STORE_COMPARTMENTS, names=list(localization.compartments))[0]["nodes"]
    )
    nodes = draft.protein_nodes(localization.proteins, [protein])
    columns = {
        "protein": nodes[protein],
        "compartment": compartments[compartment],
        "score": localization.scores[protein, compartment],
    }
    draft.write_columns(f"Storing {len(protein):,} localization scores", STORE_SCORES, columns)
    counts = {"proteins": int((nodes >= 0).sum()), "scores": len(protein)}
    draft.properties.update(counts, compartments=list(localization.compartments))


def extract_localization(graph: Graph, dataset: Entry) -> Localization:
    return cached(graph, dataset, lambda: _localization(graph, dataset))


def _localization(graph: Graph, dataset: Entry) -> Localization:
    rows = graph.read(SCORES, dataset=dataset.id)
    check_current(graph, dataset)
    compartments = tuple(
        dict.fromkeys([*dataset.properties["compartments"], *sorted(r["compartment"] for r in rows)])
    )
    proteins = np.array(sorted({protein for row in rows for protein in row["proteins"]}), dtype=object)
    table = np.zeros((len(proteins), len(compartments)))
    for row in rows:
        scores = np.array(row["scores"])
        if len(bad := np.flatnonzero(~((scores >= 0) & (scores <= 1)))):
            raise InputError(
                f"In the localization {dataset.name!r}, the score of {row['proteins'][bad[0]]} in "
                f"{row['compartment']} is not a number from 0 to 1. Set it in Cypher, or load the file again."
            )
        column = table[:, compartments.index(row["compartment"])]
        np.maximum.at(column, positions(row["proteins"], proteins), scores)
    return Localization(proteins, compartments, table)
