"""Writing ranked paths back to the graph, and reading them again."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cellwiring.engine.arrays import Offsets
from cellwiring.engine.reconstruction.paths.ranked import Reconstruction
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.frames import typed
from cellwiring.queries.database.writing import BATCH, OWNER, Draft

STORE_PATHS = (
    OWNER
    + """
UNWIND range(0, size($score) - 1) AS i
CREATE (owner)-[:FOUND]->(path:Path:Cellwiring {
  rank: $first_rank + i, score: $score[i], tie_rank: $tie_rank[i],
  signaling_score: $signaling_score[i], floored: $floored[i]
})
WITH path, $offsets[i] AS start, $offsets[i + 1] AS stop
UNWIND range(start, stop - 1) AS j
MATCH (protein) WHERE id(protein) = $nodes[j]
CREATE (path)-[:STEP {position: j - start + 1, compartments: $itineraries[$itinerary[j]]}]->(protein)
"""
)

STORE_EDGES = """
UNWIND range(0, size($tail) - 1) AS i
MATCH (tail) WHERE id(tail) = $tail[i]
MATCH (head) WHERE id(head) = $head[i]
CREATE (tail)-[:RANKED {
  run: $owner, rank: $rank[i], paths: $paths[i], weight: $weight[i], score: $score[i]
}]->(head)
"""

STORE_DIRECT = """
UNWIND range(0, size($tail) - 1) AS i
MATCH (tail) WHERE id(tail) = $tail[i]
MATCH (head) WHERE id(head) = $head[i]
CREATE (tail)-[:DIRECT {run: $owner, weight: $weight[i]}]->(head)
"""

STORE_PROTEINS = (
    OWNER
    + """
UNWIND range(0, size($protein) - 1) AS i
MATCH (protein) WHERE id(protein) = $protein[i]
CREATE (owner)-[:RANKS {rank: $rank[i], paths: $paths[i]}]->(protein)
"""
)

PATHS = """
// In columns, with the steps grouped by their few distinct compartments: a row for each path is far slower.
MATCH (:Cellwiring {id: $run})-[:FOUND]->(path:Path) WHERE $first <= path.rank <= $last
WITH path ORDER BY path.rank
WITH collect(path) AS paths
CALL (paths) {
  UNWIND range(0, size(paths) - 1) AS i
  WITH i, paths[i] AS path
  MATCH (path)-[step:STEP]->(protein)
  WITH step.compartments AS compartments,
       [collect(i), collect(coalesce(toIntegerOrNull(step.position), 0)), collect(id(protein))] AS columns
  RETURN collect([compartments, columns]) AS steps
}
RETURN [path IN paths | path.rank] AS rank, [path IN paths | path.score] AS score,
       [path IN paths | path.signaling_score] AS signaling_score, [path IN paths | path.floored] AS floored,
       [path IN paths | path.tie_rank] AS tie_rank, steps
"""

NAMES = """
UNWIND $nodes AS node
OPTIONAL MATCH (protein) WHERE id(protein) = node
RETURN collect([protein.id, coalesce(protein.symbol, protein.id)]) AS names
"""

EDGES = """
MATCH (tail)-[edge:RANKED {run: $run}]->(head)
WITH edge ORDER BY edge.rank, tail.id, head.id
WITH collect(edge) AS edges
RETURN [e IN edges | startNode(e).id] AS tail, [e IN edges | endNode(e).id] AS head,
       [e IN edges | e.rank] AS rank, [e IN edges | e.paths] AS paths, [e IN edges | e.weight] AS weight,
       [e IN edges | e.score] AS score,
       [e IN edges | startNode(e).symbol] AS tail_symbol, [e IN edges | endNode(e).symbol] AS head_symbol
"""

DIRECT = """
MATCH (tail)-[edge:DIRECT {run: $run}]->(head)
RETURN tail.id AS tail, head.id AS head, edge.weight AS weight,
       tail.symbol AS tail_symbol, head.symbol AS head_symbol
ORDER BY weight DESC, tail, head
"""

PROTEINS = """
MATCH (run:Cellwiring {id: $run})-[ranked:RANKS]->(protein)
RETURN protein.id AS protein, protein.symbol AS symbol, ranked.rank AS rank, ranked.paths AS paths,
       CASE WHEN protein.id IN run.receptors THEN 'receptor'
            WHEN protein.id IN run.regulators THEN 'regulator' ELSE 'intermediate' END AS role
ORDER BY rank, paths DESC, protein
"""


def store_reconstruction(draft: Draft, result: Reconstruction) -> None:
    network, paths, signaling = result.network, result.paths, result.signaling
    edges, proteins, count = result.ranked_edges(), result.ranked_proteins(), len(result.score)
    needed = proteins.items, network.tail[result.direct], network.head[result.direct]
    nodes = draft.protein_nodes(network.proteins, needed)

    def batch(rows: slice) -> Row:
        offsets = paths.offsets[rows.start : rows.stop + 1]
        steps = slice(offsets[0], offsets[-1])
        return {
            "first_rank": rows.start + 1,
            "score": result.score[rows].tolist(),
            "tie_rank": result.tie_rank[rows].tolist(),
            "offsets": (offsets - offsets[0]).tolist(),
            "nodes": nodes[paths.nodes[steps]].tolist(),
            "signaling_score": signaling and signaling.score[rows].tolist(),
            "floored": signaling and signaling.floored[rows].tolist(),
            "itinerary": signaling and signaling.itinerary[steps].tolist(),
            "itineraries": result.flow.itineraries,
        }

    def ends(chosen: np.ndarray) -> Row:
        tail, head = nodes[network.tail[chosen]], nodes[network.head[chosen]]
        return {"tail": tail, "head": head, "weight": network.weight[chosen]}

    size = max(1, BATCH * count // len(paths.nodes))
    draft.write_batches(f"Storing {count:,} paths", STORE_PATHS, count, batch, size)
    ranked = {**ends(edges.items), "rank": edges.rank, "paths": edges.paths}
    ranked["score"] = np.full(len(edges.items), None) if edges.score is None else edges.score
    draft.write_columns("Storing ranked edges", STORE_EDGES, ranked)
    ranked = {"protein": nodes[proteins.items], "rank": proteins.rank, "paths": proteins.paths}
    draft.write_columns("Storing ranked proteins", STORE_PROTEINS, ranked)
    draft.write_columns("Storing direct edges", STORE_DIRECT, ends(result.direct))
    draft.properties.update(
        receptors=list(result.receptors),
        regulators=list(result.regulators),
        paths=count,
        edges=len(edges.items),
        proteins=len(proteins.items),
        direct_edges=len(result.direct),
        flow_compartments=list(result.flow.compartments),
        flow_moves=[">".join(move) for move in result.flow.moves],
        flow_start=result.flow.start,
        flow_end=result.flow.end,
    )


def read_edges(graph: Graph, run: Entry) -> pd.DataFrame:
    (columns,) = graph.read(EDGES, run=run.id)
    check_current(graph, run)
    return typed(pd.DataFrame(columns, dtype=object))


def read_paths(graph: Graph, run: Entry, ranks: range) -> pd.DataFrame:
    (row,) = graph.read(PATHS, run=run.id, first=ranks.start, last=ranks.stop - 1)
    groups, count = row.pop("steps"), len(row["rank"])
    path, position, node = np.hstack([np.empty((3, 0), np.int64), *(columns for _, columns in groups)])
    group = np.repeat(np.arange(len(groups)), [len(columns[0]) for _, columns in groups])
    order, (nodes, protein) = np.lexsort([position, path]), np.unique(node, return_inverse=True)
    names = graph.read(NAMES, nodes=nodes.tolist())[0]["names"]
    check_current(graph, run)

    def by_path(values: list[Any], index: Offsets) -> list[list[Any]]:
        """Each path's `values`, given each step's `index` of them. A step without a value is passed over."""
        chosen = np.fromiter(values, object, len(values))[index[order]]
        known = pd.notna(chosen)
        steps, offsets = chosen[known].tolist(), np.searchsorted(path[order][known], np.arange(count + 1))
        return [steps[start:stop] for start, stop in pairwise(offsets.tolist())]

    row["path"], row["symbols"] = (by_path([pair[part] for pair in names], protein) for part in range(2))
    row["compartments"] = by_path([compartments for compartments, _ in groups], group)
    order_of_columns = "rank score signaling_score path compartments floored tie_rank symbols"
    return typed(pd.DataFrame(row, columns=order_of_columns.split(), dtype=object))
