"""The LocPL paper's plots, with a panel for each pathway and their aggregate; and the proteins' accuracy."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cellwiring.api.results.evaluation import EvaluationRun

_COLORS = {"pathlinker": "#D55E00", "locpl": "#0072B2", "color-coding": "#009E73", "guided": "#000000"}
"""From Okabe and Ito's palette, which colour-blind readers can tell apart."""
_DASHES = ("-", "--", ":", "-.")
_COLUMNS = 3
_BASELINES = {"degree_baseline": ("By degree", "o"), "popular_baseline": ("By other pathways", "D")}

Series = dict[str, Any]
"""The properties of an `Assessment` node."""


class Plot(NamedTuple):
    across: str
    up: str
    values: str
    """The property that has what goes up."""
    line: Callable[[Series], tuple[Any, Any]]
    counted: bool = False
    """Whether only whole numbers go across."""


def _steps(counts: list[int]) -> tuple[Any, Any]:
    return np.repeat(np.linspace(0, 1, len(counts) + 1), 2), np.pad(np.repeat(counts, 2), 1)


_PLOTS = {
    "precision_recall": Plot(
        "Recall", "Precision", "curve_precision", lambda s: (s["curve_recall"], s["curve_precision"])
    ),
    "f1": Plot(
        "Rank of the path; for guided, of the edge",
        "F1",
        "curve_f1",
        lambda s: (s["curve_rank"], s["curve_f1"]),
        counted=True,
    ),
    "posfrac": Plot(
        "Window of paths",
        "PosFrac",
        "window_posfrac",
        lambda s: (np.arange(1, len(s["window_posfrac"]) + 1), s["window_posfrac"]),
        counted=True,
    ),
    "ties": Plot(
        "Signaling score", "Paths in the largest tie", "tie_histogram", lambda s: _steps(s["tie_histogram"])
    ),
}


def plots(run: EvaluationRun) -> dict[str, Callable[[], Figure]]:
    """What draws each plot that has something to show."""
    shown = {name: [s for s in run.series if s[plot.values]] for name, plot in _PLOTS.items()}
    drawn = {name: partial(_figure, _PLOTS[name], series) for name, series in shown.items() if series}
    judged = [series for series in run.series if "protein_accuracy" in series]
    return {**drawn, **({"proteins": partial(_proteins, judged)} if judged else {})}


def _proteins(series: list[Series]) -> Figure:
    """A bar for each run, with marks where the two baselines reach."""
    figure = Figure(figsize=(6.6, 1.2 + 0.22 * len(series)), layout="constrained")
    axes, rows = (
        figure.add_subplot(xlabel="protein_accuracy: average precision of the proteins not given"),
        range(len(series)),
    )
    colors = [_COLORS.get(one["method"], "#888888") for one in series]
    axes.barh(rows, [one["protein_accuracy"] for one in series], 0.6, color=colors, alpha=0.6)
    for name, (meaning, marker) in _BASELINES.items():
        if any(name in one for one in series):
            axes.plot(
                [one.get(name, np.nan) for one in series],
                rows,
                marker,
                color="black",
                mfc="white",
                label=meaning,
            )
    axes.set_yticks(rows, [one["run"][-60:] for one in series])
    axes.set_ylim(len(series) - 0.4, -0.6)
    figure.legend(loc="outside upper center", ncols=2, frameon=False, fontsize="small")
    return figure


def _figure(plot: Plot, series: list[Series]) -> Figure:
    panels = defaultdict(list)
    for one in series:
        panels[one["pathway"]].append(one)
    rows, columns = -(-len(panels) // _COLUMNS), min(len(panels), _COLUMNS)
    figure = Figure(figsize=(3.3 * columns, 2.7 * rows), layout="constrained")
    for place, (pathway, lines) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(
            rows, columns, place, title=fill(pathway, 40), xlabel=plot.across, ylabel=plot.up
        )
        _fill(axes, plot, lines)
    return figure


def _fill(axes: Axes, plot: Plot, series: list[Series]) -> None:
    """A method has its colour. If it has several runs in the panel, dashes and names tell them apart."""
    runs, drawn, labels = Counter(one["method"] for one in series), Counter[str](), []
    for one in series:
        method, line = one["method"], plot.line(one)
        dashes, marker = _DASHES[drawn[method] % len(_DASHES)], "o" if len(line[0]) < 20 else ""
        axes.plot(
            *line, color=_COLORS.get(method), linestyle=dashes, linewidth=1, marker=marker, markersize=2
        )
        drawn[method] += 1
        labels.append(method if runs[method] == 1 else one["run"])
    axes.set_ylim(bottom=0)
    if plot.counted:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.legend(axes.lines, labels, loc="best", frameon=False, fontsize="small")
