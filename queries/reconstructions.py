"""Writing ranked paths back to the graph, and reading them again."""

import numpy as np

from cellwiring.engine.paths.results import Reconstruction
from cellwiring.queries.connection import Row
from cellwiring.queries.writing import BATCH, OWNER, Draft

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
MATCH (:Cellwiring {id: $run})-[:FOUND]->(path:Path) WHERE $most IS NULL OR path.rank <= $most
CALL (path) {
  MATCH (path)-[step:STEP]->(protein)
  WITH step, protein ORDER BY step.position
  RETURN collect(protein.id) AS proteins, collect(step.compartments) AS compartments,
         collect(coalesce(protein.symbol, protein.id)) AS symbols
}
RETURN path.rank AS rank, path.score AS score, path.signaling_score AS signaling_score, proteins AS path,
       compartments, path.floored AS floored, path.tie_rank AS tie_rank, symbols
ORDER BY rank
"""

EDGES = """
MATCH (tail)-[edge:RANKED {run: $run}]->(head)
RETURN tail.id AS tail, head.id AS head, edge.rank AS rank, edge.paths AS paths, edge.weight AS weight,
       edge.score AS score, tail.symbol AS tail_symbol, head.symbol AS head_symbol
ORDER BY rank, tail, head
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
