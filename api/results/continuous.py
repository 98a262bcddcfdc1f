"""A stored continuous model."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring import queries
from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_columns, records
from cellwiring.api.results.training import Roles

if TYPE_CHECKING:
    import pandas as pd

    from cellwiring.engine.logic.continuous.model import ContinuousModel

SHOWN = 10


class ContinuousRun(Run):
    TABLES = ("strengths", "parameters")

    @property
    def tables(self) -> tuple[str, ...]:
        """`samples`, which holds each parameter of every fit, is an attribute but is not listed."""
        return "strengths", *(name for name in self._entry.tables if name != "samples"), "parameters"

    @property
    def content(self) -> str:
        summary, lines = self.summary, len(self.summary["cell_lines"])
        text = "continuous, {strengths} links" + f", {lines} cell lines" * (lines > 1) + ", MSE {mse:.3g}"
        if "held_out_mse" in summary:
            text += (
                "; held-out MSE {held_out_mse:.3g} (network alone {network_held_out_mse:.3g}), against "
                "{ridge_held_out_mse:.3g} for ridge regression "
                "and {mean_held_out_mse:.3g} for each readout's mean"
            )
        return text.format_map(summary)

    @property
    def mse(self) -> float:
        return float(self.summary["mse"])

    @cached_property
    def strengths(self) -> pd.DataFrame:
        """Each link's strength with its interval, first those that carry the most signal."""
        return self._table(queries.STRENGTHS).astype(
            dict.fromkeys(("strength", "low", "high", "signal"), float)
        )

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Every parameter in every cell line, with its interval."""
        table: pd.DataFrame = self.samples.drop(columns=["fits", "resamples"])
        return table

    @cached_property
    def roles(self) -> Roles:
        cues = records(self.cues) if "cues" in self.tables else []
        stimuli, inhibitors = (
            [c["species"] for c in cues if c["role"] == role] for role in ("stimulus", "inhibitor")
        )
        return Roles(stimuli, inhibitors, self.errors["readout"].tolist() if "errors" in self.tables else [])

    @cached_property
    def model(self) -> ContinuousModel:
        from cellwiring.engine.logic.continuous.tables import restore  # numba is slow to import

        cues = records(self.cues) if "cues" in self.tables else []
        return restore(self.summary, records(self.strengths), cues, records(self.samples))

    def describe(self) -> str:
        parts = {"The links that carry the most signal": self.strengths.iloc[:SHOWN, :7]}
        if self.summary["equations"] == "cnorode":
            parts = {
                "Parameters": self.parameters.query("kind in ('n', 'k', 'tau')").drop(columns="cell_line")
            }
        if self.summary["added_links"]:
            parts["Added links"] = self.links.query("selected").drop(columns="selected")
        if "mechanisms" in self.tables:
            parts["The best mechanism for each"] = self.mechanisms.query("rank == 1")[
                ["source", "target", "score", "path"]
            ]
        if "unseen_inhibitors" in self.tables:
            parts["With every condition of one inhibitor held out"] = self.unseen_inhibitors
        if self.summary["differing_links"]:
            parts["Where cell lines differ"] = self.differences.query("differs").drop(columns="differs")[
                : 2 * SHOWN
            ]
        if "inhibitions" in self.tables:
            goal = ", ".join(self.summary["goal"]) or "lower all readouts"
            best = self.inhibitions.query("rank <= 3")[
                ["cell_line", "rank", "inhibitors", "gain", "low", "high"]
            ]
            parts[f"The best inhibitions for the goal ({goal})"] = best
        tables = (
            f"\n{title}:\n{as_columns(table.dropna(axis='columns', how='all'))}"
            for title, table in parts.items()
        )
        alike = "differences" in self.tables and not self.summary["differing_links"]
        return f"{self}\n{''.join(tables)}" + "\nNo link differs clearly between the cell lines.\n" * alike
