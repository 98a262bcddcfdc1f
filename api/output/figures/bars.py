"""Bar charts of proteins: their confidence, their activity, and what their removal costs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cellwiring.api.output.diagram.diagram import GREY, INK
from cellwiring.api.output.figures.marks import DOWN, UP, tint
from cellwiring.engine.measurements.thresholds import ROBUST, SPECIFIC

_MOST_BARS, _MOST_PANELS = 40, 6
_PALE = tint(GREY, 0.45)


def _panels(table: pd.DataFrame, column: str, count: int) -> tuple[Figure, Sequence[Axes]]:
    """Side by side, with a row for each of the table's, the first on top."""
    symbols = table.get("symbol", table[column])
    labels = [
        symbol if isinstance(symbol, str) else name
        for name, symbol in zip(table[column], symbols, strict=True)
    ]
    figure = Figure(figsize=(1.2 + 2.3 * count, 1.0 + 0.14 * len(labels)), layout="constrained")
    panels = list(figure.subplots(1, count, sharey=True, squeeze=False)[0])
    panels[0].set(
        yticks=range(len(labels)),
        yticklabels=[label[:24] for label in labels],
        ylim=(max(1, len(labels)) - 0.4, -0.6),
    )
    for axes in panels:
        axes.tick_params(axis="y", length=0)
    return figure, panels


def confidence_chart(run: Any) -> Figure:
    """The most robust of the proteins that the method added."""
    added = run.proteins[run.proteins["role"] == "intermediate"]
    table = added.reindex(columns=["protein", "symbol", "robustness", "by_chance", "specificity"])
    table = table.sort_values(["robustness", "by_chance"], ascending=[False, True]).head(_MOST_BARS)
    figure, (noisy, shuffled) = _panels(table, "protein", 2)
    colours = np.where(table["specificity"] <= SPECIFIC, INK, _PALE)
    for axes, column in ((noisy, "robustness"), (shuffled, "by_chance")):
        axes.barh(range(len(table)), table[column], color=colours)
        axes.set_xlim(0, 1)
    noisy.axvline(ROBUST, color=GREY, lw=0.5, ls=":")
    noisy.set_xlabel("Robustness:\nshare of the noisy repeats")
    shuffled.set_xlabel("By chance:\nshare of the shuffled inputs")
    title = f"The most robust of {len(added):,} added proteins. Dark: specific (adjusted p ≤ {SPECIFIC})"
    figure.suptitle(title, size=8)
    return figure


def activity_chart(run: Any) -> Figure:
    table = run.activities
    strongest = table.loc[table["score"].abs().sort_values(ascending=False, kind="stable").index]
    shown = strongest.drop_duplicates("tf").head(_MOST_BARS).sort_values("score", ascending=False)
    samples = run.summary["samples"][:_MOST_PANELS]
    figure, panels = _panels(shown, "tf", len(samples))
    for axes, sample in zip(panels, samples, strict=True):
        rows = table[table["sample"] == sample].set_index("tf").reindex(shown["tf"])
        strengths = np.where(rows["padj"] <= SPECIFIC, 1, 0.35)
        colours = list(map(tint, np.where(rows["score"] > 0, UP, DOWN), strengths))
        axes.barh(range(len(rows)), rows["score"], color=colours)
        axes.axvline(0, color=INK, lw=0.5)
        axes.set_xlabel(
            "Activity (t value)" + (f"\n{sample[:30]}" if len(run.summary["samples"]) > 1 else "")
        )
    figure.suptitle(f"Full colour: adjusted p ≤ {SPECIFIC}", size=8)
    return figure


def knockout_chart(run: Any) -> Figure:
    table = run.knockouts.head(_MOST_BARS)
    meanings = {
        "cut": "Given proteins that hang on it\nin the run's network",
        "lost": "Given proteins that are lost,\neven by other routes",
        "cost": "Cost of doing without it",
    }
    columns = [column for column in meanings if table[column].notna().any()]
    figure, panels = _panels(table, "protein", len(columns))
    for axes, column in zip(panels, columns, strict=True):
        axes.barh(range(len(table)), table[column].astype(float), color=GREY)
        axes.set_xlabel(meanings[column])
        if column != "cost":
            axes.set_xlim(0, max(1, table[column].max()))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
