"""Storing the edges of an interactome, a PIN or a pathway."""

import math

import numpy as np

from cellwiring.engine.arrays import Offsets, Texts
from cellwiring.engine.data.interactome import Interactome
from cellwiring.queries.database.writing import BATCH, Draft

STORE_INTERACTIONS = """
UNWIND range(0, size($tail) - 1) AS i
MATCH (tail) WHERE id(tail) = $tail[i]
MATCH (head) WHERE id(head) = $head[i]
CREATE (tail)-[:INTERACTS {
  dataset: $owner, weight: $weight[i], directed: $directed[i], evidence: $evidence[i]<publications>
}]->(head)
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
