"""A stored evaluation."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cellwiring import queries
from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_columns
from cellwiring.engine.errors import NotFoundError

if TYPE_CHECKING:
    import pandas as pd

_LEVEL = 0.05
_SHOWN = ["accuracy", "path_accuracy", "precision", "recall", "best_f1", "posfrac"]
_OF_PROTEINS = ["hidden_members", "protein_accuracy", "degree_baseline", "popular_baseline"]
_HIDDEN = "These are average precisions of the first 100 proteins that were not given.\n"
_SAMPLING = "Accuracy, precision and F1 count 50 negatives for each positive, not all other pairs.\n"


class EvaluationRun(Run):
    TABLES = ("figures", "comparisons", "curves", "windows")

    @property
    def content(self) -> str:
        return f"evaluation, runs {len(self._entry.properties['runs']):,}"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The properties of its node, and the rows of `figures` and `comparisons` until it is deleted."""
        tables = {}
        with suppress(NotFoundError, queries.DamagedRunError):
            tables = {"figures": self.figures, "comparisons": self.comparisons}
        return super().summary | {name: table.to_dict("records") for name, table in tables.items()}

    @cached_property
    def figures(self) -> pd.DataFrame:
        """A row for each run, and one for each method that was run on several pathways."""
        return self._read("FIGURES")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """The p-values of the one-sided Mann-Whitney U tests that `run` beats `versus` in F1 and PosFrac."""
        return self._read("COMPARISONS")

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Precision, recall and F1 at each rank that adds a positive or a sampled negative."""
        return self._read("CURVES")

    @cached_property
    def windows(self) -> pd.DataFrame:
        """The mean PosFrac of each window of paths."""
        return self._read("WINDOWS")

    @cached_property
    def series(self) -> list[dict[str, Any]]:
        """For each row of `figures`, all that its node holds, with curves as lists."""
        return self._read("SERIES")["series"].tolist()

    def _read(self, statement: str) -> pd.DataFrame:
        from cellwiring.queries.runs import evaluation as evaluations

        return self._table(getattr(evaluations, statement))

    def describe(self) -> str:
        text = f"{self}\n"
        if len(proteins := self.figures[["run", "pathway", *_OF_PROTEINS]].dropna(subset="protein_accuracy")):
            text += f"\n{as_columns(proteins.dropna(axis='columns', how='all').round(3))}{_HIDDEN}"
        if len(edges := self.figures.dropna(subset="accuracy")):
            counts = edges.filter(regex="^(run$|partial|complete)|tie").dropna()
            uneven = edges["matched_accuracy"].lt(edges["accuracy"]).any()
            shown = edges[["run", "pathway", "pairs", *(["matched_accuracy"] if uneven else []), *_SHOWN]]
            text += f"\n{as_columns(shown.round(3))}{_SAMPLING}\n{as_columns(counts.round(3))}"
        if len(tests := self.comparisons):
            clear = tests[(tests[["f1_p", "posfrac_p"]].astype(float) < _LEVEL).any(axis="columns")]
            text += f"\nOne-sided Mann-Whitney U tests that run beats versus, where a p is below {_LEVEL}:\n"
            text += as_columns(clear.drop(columns="pathway")) if len(clear) else "none\n"
        return text
