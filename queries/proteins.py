"""Storing interactions, localizations and pathways; and reading the last two back."""

import math

import numpy as np
import pandas as pd

from cellwiring.engine.arrays import Offsets, Texts, positions
from cellwiring.engine.errors import InputError
from cellwiring.engine.interactome import Interactome
from cellwiring.engine.localization import Localization
from cellwiring.engine.pathway import Pathway
from cellwiring.queries.cache import cached
from cellwiring.queries.catalogue import Entry, check_current
from cellwiring.queries.connection import Graph
from cellwiring.queries.writing import BATCH, Draft

STORE_INTERACTIONS = """
UNWIND range(0, size($tail) - 1) AS i
MATCH (tail) WHERE id(tail) = $tail[i]
MATCH (head) WHERE id(head) = $head[i]
CREATE (tail)-[:INTERACTS {
  dataset: $owner, weight: $weight[i], directed: $directed[i], evidence: $evidence[i]<publications>
}]->(head)
"""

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

ENDS = """
MATCH (pathway:Cellwiring {id: $dataset})
RETURN [(pathway)-[:RECEPTOR]->(protein) | protein.id] AS receptors,
       [(pathway)-[:REGULATOR]->(protein) | protein.id] AS regulators
"""


def store_interactome(draft: Draft, network: Interactome) -> None:
    nodes = draft.protein_nodes(network.proteins, (network.tail, network.head))
    columns = {
        "tail": nodes[network.tail],
        "head": nodes[network.head],
        "weight": network.weight,
        "directed": network.directed,
        "evidence": _or_null(network.evidence, len(network.tail)),
    }
    if cited := network.publications is not None and network.publications.any():
        columns["publications"] = _or_null(network.publications, len(network.tail))
    statement = STORE_INTERACTIONS.replace(
        "<publications>", ", publications: $publications[i]" if cited else ""
    )
    order = _tiled(network)
    columns = {name: column[order] for name, column in columns.items()}
    draft.write_columns(f"Storing {len(network.tail):,} interactions", statement, columns)
    draft.properties.update(proteins=int((nodes >= 0).sum()), interactions=len(network.tail))


def _tiled(network: Interactome) -> Offsets:
    """An order of the edges in which each batch touches few proteins, for each of which a commit pays.

    Proteins are ranked by degree and cut into blocks with equally many edge ends; a tile joins two blocks.
    """
    degree = np.bincount(np.concatenate([network.tail, network.head]), minlength=len(network.proteins))
    blocks, ranked = math.isqrt(2 * len(network.tail) // BATCH) + 1, np.argsort(degree, kind="stable")
    block = np.empty_like(degree)
    block[ranked] = np.cumsum(degree[ranked]) * blocks // (degree.sum() + 1)
    low, high = np.sort([block[network.tail], block[network.head]], axis=0)
    # Diagonal by diagonal, so that batches under way together wait less for each other's proteins.
    return np.argsort((high - low) * blocks + low, kind="stable")


def _or_null(texts: Texts | None, count: int) -> Texts:
    nulls = np.full(count, None)
    return nulls if texts is None else np.where(texts == "", nulls, texts)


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


def store_pathway(draft: Draft, pathway: Pathway) -> None:
    if pathway.edges is not None:
        store_interactome(draft, pathway.edges)
    nodes = draft.protein_nodes(pathway.members)
    roles = {"MEMBER": pathway.members, "RECEPTOR": pathway.receptors, "REGULATOR": pathway.regulators}
    for role, ids in roles.items():
        draft.link(role, nodes[positions(ids, pathway.members)].tolist())
    draft.symbols.update(pathway.symbols)
    draft.properties.update(
        proteins=len(pathway.members), receptors=len(pathway.receptors), regulators=len(pathway.regulators)
    )


def extract_localization(graph: Graph, dataset: Entry) -> Localization:
    return cached(graph, dataset, lambda: _localization(graph, dataset))


def _localization(graph: Graph, dataset: Entry) -> Localization:
    rows = graph.read(SCORES, dataset=dataset.id)
    check_current(graph, dataset)
    compartments = tuple(
        dict.fromkeys([*dataset.properties["compartments"], *sorted(r["compartment"] for r in rows)])
    )
    proteins = pd.Index(sorted({protein for row in rows for protein in row["proteins"]}), dtype=object)
    table = np.zeros((len(proteins), len(compartments)))
    for row in rows:
        scores = np.array(row["scores"])
        if len(bad := np.flatnonzero(~((scores >= 0) & (scores <= 1)))):
            raise InputError(
                f"In the localization {dataset.name!r}, the score of {row['proteins'][bad[0]]} in "
                f"{row['compartment']} is not a number from 0 to 1. Set it in Cypher, or load the file again."
            )
        column = table[:, compartments.index(row["compartment"])]
        np.maximum.at(column, proteins.get_indexer(row["proteins"]), scores)
    return Localization(proteins.to_numpy(), compartments, table)


def extract_ends(graph: Graph, pathway: Entry) -> tuple[list[str], list[str]]:
    """A pathway's receptors and regulators."""
    rows = graph.read(ENDS, dataset=pathway.id)
    check_current(graph, pathway)
    return sorted(rows[0]["receptors"]), sorted(rows[0]["regulators"])
