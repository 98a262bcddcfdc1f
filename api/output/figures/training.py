"""Charts of a training: its fit, its beta path and its family."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from cellwiring.api.output.diagram.diagram import GREY, INK, text_width
from cellwiring.api.output.figures.model import ADDED
from cellwiring.api.results.training import TrainingRun

MOST_BARS = 60
MOST_SHAPES = 1_500
"""A heat map with more cells is an image. A shape for each would be slow to write and to open."""
_BLUE, _PALE, _FADED = "#0072b2", "#c4c8cd", "#8b939c"
_CELL = 11.0


def fit_chart(run: TrainingRun) -> Figure:
    """A row for each condition and time: its cues, the data, the predictions, and their difference."""
    fit = run.fit.sort_values(["time", "condition"])
    rows = fit.drop_duplicates(["time", "condition"])
    measured, predicted = (
        fit.pivot(index=["time", "condition"], columns="readout", values=column).astype(float)
        for column in ("measured", "predicted")
    )
    stimuli, inhibitors, _ = run.roles
    treatments = {key: names for key, names in (("stimuli", stimuli), ("inhibitors", inhibitors)) if names}
    panels = [*treatments.values(), *[list(measured.columns)] * 3]
    step = min(_CELL, 2400 / len(rows))
    left, gap, bottom = 52.0, 12.0, 44.0
    labels = max(text_width(name) for names in panels for name in names)
    widths = [max(_CELL * len(names), 46.0) for names in panels]
    width, tall = left + sum(widths) + gap * len(panels), step * len(rows)
    height = bottom + tall + labels + 26
    figure = Figure(figsize=(width / 72, height / 72))
    titles = [*(column.capitalize() for column in treatments), "Measured", "Predicted", "Error"]
    lefts = left + np.cumsum([0, *widths]) + gap * np.arange(len(panels) + 1)
    times = rows["time"].to_numpy()
    axes = []
    for x, size, names, title in zip(lefts, widths, panels, titles, strict=False):
        panel = figure.add_axes((x / width, bottom / height, size / width, tall / height))
        panel.set(xlim=(0, len(names)), ylim=(len(rows), 0), yticks=[])
        panel.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90)
        panel.tick_params(length=0, labeltop=True, labelbottom=False)
        panel.spines[:].set(visible=True, color=_PALE)
        for row in np.flatnonzero(np.diff(times)).tolist():
            panel.axhline(row + 1, color=INK, lw=1)
        figure.text((x + size / 2) / width, 1 - 12 / height, title, ha="center", weight="bold")
        axes.append(panel)
    shown = range(0, len(rows), math.ceil(9 / step))
    several = len(set(times)) > 1
    numbers = rows["condition"].tolist()
    axes[0].set_yticks(
        np.add(shown, 0.5), [f"{numbers[i]}, {times[i]:g}" if several else str(numbers[i]) for i in shown]
    )
    axes[0].set_ylabel("Condition, time" if several else f"Condition, at time {times[0]:g}")
    for panel, (column, names) in zip(axes, treatments.items(), strict=False):
        applied = np.array([[name in given for name in names] for given in rows[column]])
        for cells, size, colour in ((applied, 0.55, INK), (~applied, 0.2, _PALE)):
            down, across = np.nonzero(cells)
            panel.scatter(across + 0.5, down + 0.5, s=(size * step) ** 2, c=colour, lw=0)

    def bar(first: int, last: int) -> Axes:
        span = lefts[last] + widths[last] - lefts[first]
        return figure.add_axes(((lefts[first] + 7) / width, 30 / height, (span - 14) / width, 6 / height))

    count = len(panels)
    level = _heatmap(axes[-3], measured, "Blues", 0)
    _heatmap(axes[-2], predicted, "Blues", 0)
    error = _heatmap(axes[-1], predicted - measured, "PuOr_r", -1)
    figure.colorbar(
        level, bar(count - 3, count - 2), orientation="horizontal", ticks=[0, 0.5, 1], label="Activity"
    )
    figure.colorbar(
        error,
        bar(count - 1, count - 1),
        orientation="horizontal",
        ticks=[-1, 0, 1],
        label="Model \N{MINUS SIGN} data",
    )
    if measured.isna().any(axis=None):
        figure.text(8 / width, 30 / height, "\N{MULTIPLICATION SIGN} not scored", color=GREY)
    return figure


def _heatmap(axes: Axes, values: pd.DataFrame, colours: str, least: float) -> ScalarMappable:
    down, across = np.nonzero(values.isna().to_numpy())
    axes.scatter(across + 0.5, down + 0.5, marker="x", s=12, c=GREY, lw=0.6, zorder=2)
    scale: dict[str, Any] = {"cmap": colours, "vmin": least, "vmax": 1}
    if values.size <= MOST_SHAPES:
        return axes.pcolormesh(values.to_numpy(), ec="white", lw=0.4, **scale)
    rows, columns = values.shape
    axes.vlines(range(1, columns), 0, rows, "white", lw=0.4)
    return axes.imshow(values, aspect="auto", interpolation="none", extent=(0, columns, rows, 0), **scale)


def beta_chart(run: TrainingRun) -> Figure:
    """The error of the best model at each beta, and under it the betas at which each added link is kept."""
    path = run.beta_path.sort_values("beta_from")
    starts, stops = path["beta_from"].to_numpy(float), path["beta_to"].to_numpy(float)
    chosen = run.summary.get("beta")
    marks = [beta for beta in (*starts, *stops, chosen or 0) if 0 < beta < math.inf] or [1.0]
    least, most = min(marks) / (1 if starts[0] else 3), max(marks) * 3
    edges = np.array([max(starts[0], least), *starts[1:], most])
    kept: dict[str, list[tuple[float, float]]] = {}
    for index, rules in enumerate(path["added_links"]):
        for rule in rules:
            kept.setdefault(rule, []).append((edges[index], edges[index + 1] - edges[index]))
    rules = sorted(kept, key=lambda rule: (-sum(kept[rule][-1]), rule))
    heights = [1.7, 0.15 * len(rules) + 0.15]
    figure = Figure(figsize=(4.6 + _inches(rules), sum(heights) + 0.9), layout="constrained")
    upper, lower = figure.subplots(2, sharex=True, height_ratios=heights)
    for column, label, colour in (("mse", "Fitted", _BLUE), ("held_out_mse", "Held out", GREY)):
        if path[column].notna().any():
            upper.stairs(path[column], edges, baseline=None, color=colour, lw=1.5, label=label)
    upper.set(xscale="log", xlim=(least, most), ylabel="Mean squared error")
    upper.yaxis.set_major_locator(MaxNLocator(5))
    for row, rule in enumerate(rules):
        lower.broken_barh(kept[rule], (row - 0.32, 0.64), color=ADDED, lw=0.3)
    lower.set_yticks(range(len(rules)), rules)
    lower.set(ylim=(len(rules) - 0.3, -0.71), xlabel="\N{GREEK SMALL LETTER BETA}, the cost of an added link")
    lower.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    lower.xaxis.set_minor_locator(NullLocator())
    if chosen and chosen < math.inf:
        for axes in (upper, lower):
            line = axes.axvline(chosen, color=INK, lw=0.8, ls="--", clip_on=False)
        line.set_label(f"This model, \N{GREEK SMALL LETTER BETA} = {chosen:.4g}")
    if not path["proved"].all():
        upper.set_title("Not proved optimal at every value", size="medium")
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return figure


def family_chart(run: TrainingRun) -> Figure:
    """The share of the family's models that select each gate."""
    family = run.family.sort_values(["frequency", "rule"], ascending=[False, True])
    shown = family[:MOST_BARS]
    added, own = (shown["origin"] == "added").to_numpy(), set(run.gates["rule"])
    figure = Figure(figsize=(3.8 + _inches(shown["rule"]), 0.15 * len(shown) + 1.2), layout="constrained")
    axes = figure.subplots()
    for label, colour, members in (("Prior knowledge", _BLUE, ~added), ("Added", ADDED, added)):
        if members.any():
            axes.barh(np.flatnonzero(members), shown["frequency"][members], 0.7, color=colour, label=label)
    axes.set_yticks(range(len(shown)), shown["rule"])
    for tick in axes.get_yticklabels():
        tick.set_color(INK if tick.get_text() in own else _FADED)
    label = f"Share of the family's {run.summary['family_models']:,} models"
    label += " listed so far" if family["partial"].any() else ""
    label += "" if own.issuperset(shown["rule"]) else "\nGates named in grey are not in this model"
    if len(shown) < len(family):
        label += f"\nThe {len(shown)} most frequent of {len(family):,} gates"
    axes.set(xlim=(0, 1), ylim=(len(shown) - 0.4, -0.6), xlabel=label)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return figure


def _inches(labels: Iterable[str]) -> float:
    return max(map(text_width, labels), default=0) / 72
