"""Finding the evidence and the papers behind some edges of an extracted network."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from cellwiring.engine.arrays import Indices, Offsets, Texts, positions
from cellwiring.queries.database.connection import Graph

EVIDENCE = """
// Neo4j reuses ids, so a relationship counts only while it still is of this dataset and joins these proteins.
UNWIND range(0, size($edge) - 1) AS i
MATCH (tail)-[known:INTERACTS]->(head) WHERE id(known) = $relationship[i]
WITH $edge[i] AS edge, known, [tail.id, head.id] AS ends
WHERE [known.dataset] = [$dataset] AND (ends = [$tail[edge], $head[edge]]
  OR ends = [$head[edge], $tail[edge]] AND (NOT $directed OR known.directed = false))
RETURN collect(edge) AS edge, collect(coalesce(toStringOrNull(known.evidence), '')) AS evidence,
       collect(coalesce(toStringOrNull(known.publications), '')) AS publications
"""


class Relationships(NamedTuple):
    """Which `INTERACTS` join each pair of proteins. Neo4j would go through all those of a hub to tell."""

    dataset: str
    proteins: Texts
    pairs: Offsets
    """Ascending."""
    ids: Offsets

    @classmethod
    def of(cls, dataset: str, proteins: Texts, tail: Indices, head: Indices, ids: Offsets) -> Self:
        order = np.argsort(pairs := _pairs(tail, head, len(proteins)))
        return cls(dataset, proteins, pairs[order], ids[order])

    def evidence(
        self, graph: Graph, tail: Sequence[str], head: Sequence[str], *, directed: bool
    ) -> dict[str, list[str | None]]:
        """Each edge's `evidence` and `publications`, joined by `|`. A column that none has is left out."""
        ends = positions([*tail, *head], self.proteins).reshape(2, -1)
        pairs = _pairs(ends[0], ends[1], len(self.proteins))
        first, last = (np.searchsorted(self.pairs, pairs, side) for side in ("left", "right"))
        edge = np.repeat(np.arange(len(first)), last - first)
        places = first[edge] + np.arange(len(edge)) - np.searchsorted(edge, edge)
        (found,) = graph.read(
            EVIDENCE,
            dataset=self.dataset,
            directed=directed,
            tail=list(map(str, tail)),
            head=list(map(str, head)),
            edge=edge.tolist(),
            relationship=self.ids[places].tolist(),
        )
        edges = found.pop("edge")
        return {name: _joined(edges, texts, len(first)) for name, texts in found.items() if any(texts)}


def _pairs(tail: Indices, head: Indices, proteins: int) -> Offsets:
    return np.minimum(tail, head).astype(np.int64) * proteins + np.maximum(tail, head)


def _joined(edges: list[int], texts: list[str], count: int) -> list[str | None]:
    items: list[set[str]] = [set() for _ in range(count)]
    for edge, text in zip(edges, texts, strict=True):
        items[edge].update(text.split("|"))
    return ["|".join(sorted(held - {""})) or None for held in items]
