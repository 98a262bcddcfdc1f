"""Both jobs, from files to Cypher, on a small example whose numbers are made up."""

from dataclasses import dataclass
from importlib import resources
from typing import TYPE_CHECKING, Any

from cellwiring.api import accounts
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.text import as_columns
from cellwiring.api.results.training import TrainingRun
from cellwiring.api.workflows import load as loading
from cellwiring.api.workflows.catalogue import query
from cellwiring.api.workflows.runs.reconstruction import reconstruct
from cellwiring.api.workflows.runs.training import train

if TYPE_CHECKING:
    import pandas as pd

NAME = "cellwiring-demo"

TOP_PATHS = f"""\
MATCH (:Run {{name: '{NAME}-paths'}})-[:FOUND]->(path:Path)-[step:STEP]->(protein:Protein)
WHERE path.rank <= 8
WITH path, protein ORDER BY step.position
RETURN path.rank AS rank, path.score AS score, path.signaling_score AS signaling_score,
       collect(protein.id) AS path
ORDER BY rank"""

MODEL = f"""\
MATCH (:Run {{name: '{NAME}-model'}})-[:FOUND]->(model:Model)-[:SELECTS]->(gate:Gate)
RETURN gate.rule AS rule, gate.origin AS origin, model.mse AS mse
ORDER BY rule"""

NEXT = f"""\
Both runs are in Neo4j. Next, try:
  cellwiring report {NAME}-paths
  cellwiring evaluate {NAME}-paths
  cellwiring query CYPHER
"""


@dataclass(frozen=True)
class Demo:
    reconstruction: ReconstructionRun
    training: TrainingRun
    answers: dict[str, "pd.DataFrame"]
    """Cypher statements, each with what it read back."""

    @property
    def summary(self) -> dict[str, Any]:
        answers = [{"cypher": cypher, "rows": rows} for cypher, rows in self.answers.items()]
        return {"illustrative": True, **vars(self), "answers": answers}

    def describe(self) -> str:
        parts = ["This example is illustrative: its weights, scores and measurements are made up.\n"]
        for run, (cypher, rows) in zip(
            (self.reconstruction, self.training), self.answers.items(), strict=True
        ):
            parts += [f"== {run}\n", f"{cypher}\n", as_columns(rows)]
        return "\n".join([*parts, NEXT])


def demo() -> Demo:
    """Load an illustrative example, rank its paths, train its model, and read both back by Cypher."""
    marked = accounts.illustrative.set(True)
    try:
        with resources.as_file(resources.files("cellwiring.api")) as package:
            example = package / "example"
            loading.load_interactome(example / "interactome.txt", name=NAME, replace=True)
            loading.load_localization(example / "localization.txt", name=NAME, replace=True)
            loading.load_pathway(
                example / "pathway.txt", edges=example / "known-edges.txt", name=NAME, replace=True
            )
            loading.load_pkn(example / "pkn.sif", name=NAME, replace=True)
            loading.load_experiment(example / "experiment.csv", name=NAME, replace=True)
    finally:
        accounts.illustrative.reset(marked)
    paths = reconstruct(
        interactome=NAME,
        pathway=NAME,
        localization=NAME,
        computed_filter=True,
        k=20,
        name=f"{NAME}-paths",
        replace=True,
    )
    model = train(pkn=NAME, experiment=NAME, name=f"{NAME}-model", replace=True)
    return Demo(paths, model, {cypher: query(cypher) for cypher in (TOP_PATHS, MODEL)})
