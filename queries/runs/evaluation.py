"""Reading a run back as arrays to be judged, and storing the judgement."""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats, Indices, Offsets, Texts, positions
from cellwiring.engine.errors import InputError
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.writing import OWNER, Draft
from cellwiring.queries.datasets.subgraphs import IDS
from cellwiring.queries.runs.reconstruction import read_edges, read_proteins

PATH_COLUMNS = """
// Without the steps' compartments, which take more than half of the time that reading whole paths does.
MATCH (:Cellwiring {id: $run})-[:FOUND]->(path:Path)
WITH path ORDER BY path.rank
WITH collect(path) AS paths
CALL (paths) {
  UNWIND range(0, size(paths) - 1) AS i
  WITH i, paths[i] AS path
  MATCH (path)-[step:STEP]->(protein)
  RETURN [collect(i), collect(coalesce(toIntegerOrNull(step.position), 0)), collect(id(protein))] AS steps
}
RETURN steps, [path IN paths | path.tie_rank] AS tie_rank,
       [path IN paths WHERE path.signaling_score IS NOT NULL | path.signaling_score] AS signaling
"""

SCORED = "MATCH ()-[edge:RANKED {run: $run}]->() WITH edge LIMIT 1 WHERE edge.score IS NOT NULL RETURN true"

STORE_ASSESSMENTS = (
    OWNER + "UNWIND $rows AS row CREATE (owner)-[:FOUND]->(part:Assessment:Cellwiring) SET part = row"
)

STORE_COMPARISONS = (
    OWNER + "UNWIND $rows AS row CREATE (owner)-[:FOUND]->(part:Comparison:Cellwiring) SET part = row"
)

_ASSESSMENTS = "MATCH (:Cellwiring {id: $run})-[:FOUND]->(a:Assessment)\n"

FIGURES = (
    _ASSESSMENTS
    + """
RETURN a.run AS run, a.method AS method, a.interactome AS interactome, a.pathway AS pathway,
       a.accuracy AS accuracy, a.path_accuracy AS path_accuracy, a.precision AS precision, a.recall AS recall,
       a.best_f1 AS best_f1, a.posfrac AS posfrac, a.positives AS positives, a.paths AS paths,
       a.partial_10 AS partial_10, a.complete_10 AS complete_10,
       a.partial_100 AS partial_100, a.complete_100 AS complete_100,
       a.tie_groups AS tie_groups, a.tied_share AS tied_share, a.largest_tie AS largest_tie,
       a.first_tie AS first_tie, a.pairs AS pairs, a.matched_accuracy AS matched_accuracy,
       a.protein_accuracy AS protein_accuracy, a.degree_baseline AS degree_baseline,
       a.popular_baseline AS popular_baseline, a.hidden_members AS hidden_members
ORDER BY a.position
"""
)

CURVES = (
    _ASSESSMENTS
    + """
UNWIND range(0, size(a.curve_rank) - 1) AS i
RETURN a.run AS run, a.pathway AS pathway, a.curve_rank[i] AS rank, a.curve_precision[i] AS precision,
       a.curve_recall[i] AS recall, a.curve_f1[i] AS f1
ORDER BY a.position, i
"""
)

WINDOWS = (
    _ASSESSMENTS
    + """
UNWIND range(0, size(a.window_posfrac) - 1) AS i
RETURN a.run AS run, a.pathway AS pathway, i + 1 AS window, a.window_posfrac[i] AS posfrac
ORDER BY a.position, i
"""
)

SERIES = _ASSESSMENTS + "RETURN properties(a) AS series ORDER BY a.position"

COMPARISONS = """
MATCH (:Cellwiring {id: $run})-[:FOUND]->(c:Comparison)
RETURN c.pathway AS pathway, c.run AS run, c.versus AS versus, c.f1_p AS f1_p, c.posfrac_p AS posfrac_p
ORDER BY c.position
"""


class StoredPaths(NamedTuple):
    paths: Paths
    """With no `edges`."""
    tie_rank: Offsets
    signaling: Floats
    """Empty if the run has no signaling scores."""


def stored_paths(graph: Graph, run: Entry, proteins: Texts) -> StoredPaths:
    """A run's paths, as indices of its interactome's `proteins`."""
    (row,) = graph.read(PATH_COLUMNS, run=run.id)
    path, position, node = np.array(row["steps"], np.int64)
    distinct, protein = np.unique(node[np.lexsort([position, path])], return_inverse=True)
    ids = graph.read(IDS, nodes=distinct.tolist())[0]["ids"]
    check_current(graph, run)
    lengths = np.bincount(path, minlength=len(row["tie_rank"]))
    nodes = _indices(run, ids, proteins)[protein]
    paths = Paths(np.pad(lengths.cumsum(), (1, 0)), nodes, nodes[:0])
    return StoredPaths(paths, np.array(row["tie_rank"], np.int64), np.array(row["signaling"]))


def stored_edges(graph: Graph, run: Entry, proteins: Texts) -> tuple[Indices, Indices, Offsets] | None:
    """The tails, heads and ranks of a run's edges, unless its paths rank them."""
    if run.properties["paths"] and not graph.read(SCORED, run=run.id):
        return None
    table = read_edges(graph, run)
    tail, head = (_indices(run, table[end].tolist(), proteins) for end in ("tail", "head"))
    return tail, head, table["rank"].to_numpy(np.int64)


def stored_merits(graph: Graph, run: Entry, proteins: Texts) -> Floats:
    """For each protein, more for a lower rank, then for more paths; minus infinity if the run lacks it."""
    table, merit = read_proteins(graph, run), np.full(len(proteins), -np.inf)
    rank, paths = (table[name].astype(float).fillna(0).to_numpy() for name in ("rank", "paths"))
    merit[_indices(run, table["protein"].tolist(), proteins)] = paths / (paths.max(initial=0) + 1) - rank
    return merit


def _indices(run: Entry, ids: list[str], proteins: Texts) -> Indices:
    found = positions(ids, proteins)
    if (found < 0).any():
        raise InputError(
            f"The run {run.name!r} has {ids[int(found.argmin())]}, which its interactome no longer does. "
            "Reconstruct it again."
        )
    return found


def store_evaluation(draft: Draft, assessments: list[Row], comparisons: list[Row]) -> None:
    for statement, rows in ((STORE_ASSESSMENTS, assessments), (STORE_COMPARISONS, comparisons)):
        draft.write(statement, rows=[row | {"position": position} for position, row in enumerate(rows, 1)])
