"""Runs of graph format 1, which have no seal. What their parts say of each other shows most edits."""

from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.seals import Content, seal

UNSEALED = """
MATCH (run:Run:Cellwiring) WHERE NOT EXISTS { (run)-[:SEALED_BY]->() }
RETURN id(run) AS node, properties(run) AS run, [(run)-[:USED]->(dataset) | dataset.id] AS used
"""

_FIT = "OPTIONAL MATCH (run)-[:FOUND]->(:Model {rank: 1})-[fit:PREDICTS]->(readout)"


def _numbered(label: str, key: str = "rank", count: str = "size(numbers)") -> str:
    return f"""
    OPTIONAL MATCH (run)-[:FOUND]->(part:{label}) WITH run, part ORDER BY part.{key}
    WITH run, collect(part.{key}) AS numbers
    WITH numbers = range(1, {count}) AS holds"""


def _routes(label: str, ends: str) -> str:
    return f"""
    MATCH (run)-[:FOUND]->(part:{label})
    OPTIONAL MATCH (part)-[step:STEP]->(protein)
    WITH run, part, step, protein ORDER BY step.position
    WITH run, part, collect(step.position) AS positions, collect(protein.id) AS ids
    WITH positions = range(1, size(ids)) AND part.score IS NOT NULL AND {ends} AS holds"""


def _counted(pattern: str, count: str) -> str:
    return f"WITH COUNT {{ {pattern} }} = run.{count} AS holds"


_CHECKS = {
    "reconstruction": {
        "a Path is missing or out of order": _numbered("Path", count="run.paths"),
        "a Path has lost a protein": _routes(
            "Path", "size(ids) > 1 AND ids[0] IN run.receptors AND ids[-1] IN run.regulators"
        ),
        "it has lost or gained a ranked protein": _counted("(run)-[:RANKS]->()", "proteins"),
        "it has lost or gained a RANKED edge": _counted("()-[:RANKED {run: $run}]->()", "edges"),
        "it has lost or gained a DIRECT edge": _counted("()-[:DIRECT {run: $run}]->()", "direct_edges"),
        "its paths and its ranked proteins disagree": """
          CALL (run) {
            MATCH (run)-[ranks:RANKS]->(protein) RETURN protein, ranks.paths AS paths, 1 AS ranked
            UNION ALL
            MATCH (run)-[:FOUND]->(:Path)-[:STEP]->(protein) RETURN protein, -count(*) AS paths, 0 AS ranked
          }
          WITH protein, sum(paths) = 0 OR sum(ranked) = 0 AS holds""",
    },
    "training": {
        "a Gate no longer has the species of its rule": """
          MATCH (run)-[:HAS_GATE]->(gate)
          WITH gate, [(gate)-[:OUTPUT]->(output) | '=' + output.name] AS outputs,
               [(s)-[input:INPUT]->(gate) | CASE WHEN input.sign < 0 THEN '!' ELSE '' END + s.name] AS inputs
          WITH size(outputs) = 1 AND gate.rule ENDS WITH outputs[0]
            AND all(input IN inputs WHERE gate.rule CONTAINS input)
            AND size(gate.rule) = reduce(n = size(outputs[0]) - 1, i IN inputs | n + size(i) + 1) AS holds""",
        "a Gate is missing": """
          WITH run, [(run)-[:HAS_GATE]->(gate) | gate.rule] AS rules
          WITH all(rule IN run.gates + run.inferred_links + run.added_links WHERE rule IN rules) AS holds""",
        "a Model is missing": _numbered("Model", count="coalesce(run.family_models, 1)"),
        "a Model has lost or gained a gate": """
          MATCH (run)-[:FOUND]->(model:Model)
          OPTIONAL MATCH (model)-[:SELECTS]->()<-[input:INPUT]-()
          WITH model, count(DISTINCT input) AS inputs
          WITH model.size = inputs AS holds""",
        "its fit no longer gives its MSE": f"""{_FIT}
          WITH run, avg((fit.predicted - fit.measured) ^ 2) AS mse
          WITH abs(run.mse - mse) < 1e-9 AS holds""",
        "its fit has lost a value": f"""{_FIT}
          WITH count(*) = count(DISTINCT [fit.condition, fit.time]) * count(DISTINCT readout) AS holds""",
        "a Mechanism has lost a protein": _routes("Mechanism", "size(ids) > 1"),
        "an Effect is missing": _numbered("Effect"),
        "an Untried condition is missing": _numbered("Untried"),
    },
    "evaluation": {
        "the Assessment of a run is missing": """
          WITH run, [(run)-[:FOUND]->(part:Assessment) | part.run] AS names
          WITH all(name IN run.runs WHERE name IN names) AS holds""",
        "an Assessment is missing": _numbered("Assessment", "position"),
        "a Comparison is missing": _numbered("Comparison", "position"),
    },
    "stability": {"a Stability is missing": _numbered("Stability", count="run.chosen")},
}
"""For each job, the kinds of damage, each with what `holds` in every row for a run that does not have it."""


def inconsistency(graph: Graph, run: Row) -> str | None:
    """The first thing in which an unsealed run contradicts itself."""
    if run.get("job") not in _CHECKS:
        return "its Seal node is gone"
    for damage, check in _CHECKS[run["job"]].items():
        broken = (
            f"MATCH (run:Cellwiring {{id: $run}}) {check} WHERE NOT coalesce(holds, false) RETURN 1 LIMIT 1"
        )
        if graph.read(broken, run=run["id"]):
            return damage
    return None


def seal_runs(graph: Graph) -> None:
    """A run that contradicts itself stays unsealed, and so is refused when it is read."""
    for row in graph.read(UNSEALED):
        if inconsistency(graph, row["run"]) is None:
            seal(
                graph.write,
                row["run"],
                row["used"],
                Content().walk(graph.read, row["run"]["id"], row["node"]),
            )
