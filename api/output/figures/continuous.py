"""Charts of a continuous model."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cellwiring.api.output.diagram.diagram import GREY, INK, text_width
from cellwiring.api.output.figures.model import ADDED
from cellwiring.api.results.continuous import ContinuousRun
from cellwiring.engine.data.experiment import Condition

MOST_LINKS, MOST_CHOICES, MOST_CONDITIONS, MOST_READOUTS = 40, 30, 12, 16
_BLUE, _PALE = "#0072b2", "#c4c8cd"


def charts(run: ContinuousRun) -> dict[str, Callable[[], Figure]]:
    drawn = {
        "differences": (differences_chart, "differences" in run.tables),
        "inhibitions": (inhibitions_chart, "inhibitions" in run.tables),
        "held_out": (held_out_chart, "held_out_mse" in run.summary),
        "time_courses": (course_chart, "integration_step" in run.summary),
        "strengths": (strengths_chart, run.strengths["strength"].notna().any()),
    }
    return {name: partial(chart, run) for name, (chart, held) in drawn.items() if held}


def _rows_figure(labels: list[str], width: float) -> Figure:
    inches = max(map(text_width, labels), default=0) / 72
    return Figure(figsize=(width + inches, 0.16 * len(labels) + 1.6), layout="constrained")


def held_out_chart(run: ContinuousRun) -> Figure:
    """Predicted against measured, for the model, its network alone, and ridge regression."""
    fit, figure = run.fit.dropna(subset="held_out"), Figure(figsize=(7.4, 2.9), layout="constrained")
    panels = (
        ("held_out", "The model", "held_out_mse", _BLUE),
        ("held_out_network", "Its network alone", "network_held_out_mse", _BLUE),
        ("held_out_ridge", "Ridge regression", "ridge_held_out_mse", GREY),
    )
    axes = figure.subplots(1, 3, sharex=True, sharey=True)
    for panel, (column, title, error, colour) in zip(axes, panels, strict=True):
        alpha = min(0.7, 15 / math.sqrt(len(fit)))
        panel.scatter(
            fit["measured"], fit[column], s=7, c=colour, alpha=alpha, lw=0, rasterized=len(fit) > 1_500
        )
        panel.axline((fit["measured"].mean(),) * 2, slope=1, color=INK, lw=0.6)
        panel.set(xlabel="Measured", box_aspect=1)
        panel.set_title(f"{title}: MSE {run.summary[error]:.3g}", size="medium")
    axes[0].set_ylabel("Predicted")
    figure.suptitle("Conditions that were held out of the training", size="medium", weight="bold")
    return figure


def strengths_chart(run: ContinuousRun) -> Figure:
    """Each link's strength with its interval, and beside it the signal that it carries."""
    shown = run.strengths.dropna(subset="strength")[:MOST_LINKS]
    figure, rows = _rows_figure(shown["rule"].tolist(), 5.2), np.arange(len(shown))
    signals = bool(shown["signal"].notna().any())
    left, *right = figure.subplots(1, 1 + signals, sharey=True, squeeze=False)[0]
    colours = np.where(shown["origin"] == "added", ADDED, _BLUE).tolist()
    left.hlines(rows, shown["low"], shown["high"], colours, lw=1, alpha=0.6)
    left.scatter(shown["strength"], rows, s=14, c=colours, zorder=3, clip_on=False)
    left.set_yticks(rows, shown["rule"])
    left.set(xlim=(0, None), ylim=(len(shown) - 0.4, -0.6), xlabel="Strength, with its 90% interval")
    for panel in right:
        panel.barh(rows, shown["signal"], 0.65, color=colours)
        panel.set_xlabel("Signal: how far cutting it moves a readout")
    title = f"{len(shown)} of {len(run.strengths):,} links" + ", by their signal" * signals
    figure.suptitle(title + "; added links in orange" * (ADDED in colours), size="medium", weight="bold")
    return figure


def _map(table: pd.DataFrame, marked: pd.DataFrame, title: str, scale: str) -> Figure:
    """A row for each item and a column for each cell line, in colours around 0."""
    figure = _rows_figure(table.index.tolist(), max(4.6, 1.6 + 0.36 * table.shape[1]))
    axes, reach = figure.subplots(), float(np.nanmax(np.abs(table.to_numpy()))) or 1.0
    cells = axes.pcolormesh(table.to_numpy(), cmap="PuOr_r", vmin=-reach, vmax=reach, ec="white", lw=0.6)
    down, across = np.nonzero(marked.reindex_like(table).to_numpy(bool))
    axes.scatter(across + 0.5, down + 0.5, s=16, c="white", ec=INK, lw=0.7)
    down, across = np.nonzero(table.isna().to_numpy())
    axes.scatter(across + 0.5, down + 0.5, marker="x", s=10, c=_PALE, lw=0.6)
    axes.set_xticks(np.arange(table.shape[1]) + 0.5, table.columns, rotation=45, ha="right")
    axes.set_yticks(np.arange(len(table)) + 0.5, table.index)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(cells, label=scale, shrink=min(1, 16 / len(table)))
    figure.suptitle(title, size="medium", weight="bold")
    return figure


def differences_chart(run: ContinuousRun) -> Figure:
    rows = run.differences
    rules = rows["rule"].unique()[: min(MOST_LINKS, max(15, len(run.summary["differing_links"])))]
    apart, clear = (
        rows.pivot(index="rule", columns="cell_line", values=key).loc[rules]
        for key in ("difference", "differs")
    )
    title = "The links in which the cell lines differ most\nA dot marks a clear difference"
    return _map(apart, clear, title, "Strength, less the lines' median")


def inhibitions_chart(run: ContinuousRun) -> Figure:
    rows = run.inhibitions.assign(choice=run.inhibitions["inhibitors"].map(" + ".join))
    best = (
        rows.groupby("choice")["gain"].mean().sort_values(ascending=False, kind="stable").index[:MOST_CHOICES]
    )
    title = (
        f"Inhibitors and pairs, ranked for the goal: {', '.join(run.summary['goal']) or 'all readouts low'}"
    )
    if len(run.summary["cell_lines"]) > 1:
        gains, lows = (
            rows.pivot(index="choice", columns="cell_line", values=key).loc[best] for key in ("gain", "low")
        )
        return _map(
            gains,
            lows > 0,
            f"{title}\nA dot marks a gain whose interval is above 0, and a cross a drug not tested",
            "Gain towards the goal",
        )
    shown, figure = rows.set_index("choice").loc[best], _rows_figure(best.tolist(), 4.6)
    axes, places = figure.subplots(), np.arange(len(best))
    axes.barh(
        places, shown["gain"], 0.65, color=[_BLUE if len(each) > 1 else _PALE for each in shown["inhibitors"]]
    )
    axes.hlines(places, shown["low"], shown["high"], INK, lw=0.8)
    axes.axvline(0, color=INK, lw=0.6)
    axes.set_yticks(places, best)
    axes.set(ylim=(len(best) - 0.4, -0.6), xlabel="Gain towards the goal, with its 90% interval")
    figure.suptitle(title, size="medium", weight="bold")
    return figure


def course_chart(run: ContinuousRun) -> Figure:
    """A row for each condition and a column for each readout: the data, the fit, and held-out predictions."""
    fit, model, readouts = run.fit, run.model, run.roles.readouts[:MOST_READOUTS] or list(run.model.readouts)
    every = fit.drop_duplicates("condition").sort_values("condition").to_dict("records")
    shown = [every[i] for i in np.unique(np.linspace(0, len(every) - 1, MOST_CONDITIONS).round().astype(int))]
    conditions = [Condition.of_row(row) for row in shown]
    times = np.linspace(model.times[0], model.times[-1], 61).tolist()
    curves = model.clipped(
        model.simulate(model.fits, conditions, times, readouts, tolerance=1e-3)[0].mean(axis=-1)
    )
    labels = [(each.cell_line + ": ") * (len(model.fits.cell_lines) > 1) + each.label for each in conditions]
    size = max(4.5, 1.05 * len(readouts) + max(map(text_width, labels)) / 72 + 0.7), 0.6 * len(shown) + 1.3
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(
        len(shown), len(readouts), sharex=True, sharey=model.bounded or "col", squeeze=False
    )
    for (row, column), axes in np.ndenumerate(grid):
        own = fit[(fit["condition"] == shown[row]["condition"]) & (fit["readout"] == readouts[column])]
        axes.plot(own["time"], own["measured"], "o", ms=2.2, color=INK, label="Measured")
        axes.plot(times, curves[:, row, column], color=_BLUE, lw=1.1, label="Fitted")
        if own["held_out"].notna().any():
            axes.plot(
                own["time"],
                own["held_out"],
                ".--",
                ms=2,
                color=ADDED,
                lw=0.7,
                label="Predicted when held out",
            )
        axes.set_title(readouts[column] * (row == 0), size="medium")
        axes.set_ylabel(labels[row] * (column == 0), rotation=0, ha="right", va="center")
    figure.legend(*grid[-1, 0].get_legend_handles_labels(), loc="outside upper right", ncols=3, frameon=False)
    figure.supxlabel(
        "Time" + f" ({len(shown)} of {len(every):,} conditions)" * (len(shown) < len(every)), size="medium"
    )
    return figure
