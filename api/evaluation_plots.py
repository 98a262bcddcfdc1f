"""The plots of the LocPL paper, with a panel for each pathway and one for their aggregate."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from textwrap import fill

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cellwiring.api.assessment import Assessment

_COLORS = {"pathlinker": "#D55E00", "locpl": "#0072B2", "color-coding": "#009E73", "guided": "#000000"}
"""From Okabe and Ito's palette, which colour-blind readers can tell apart."""
_DASHES = ("-", "--", ":", "-.")
_COLUMNS = 3

Line = tuple[np.ndarray, np.ndarray]


def _precision_recall(assessment: Assessment) -> Line:
    return assessment.judgement.curve.recall, assessment.judgement.curve.precision


def _f1(assessment: Assessment) -> Line:
    return assessment.judgement.curve.rank, assessment.judgement.curve.f1


def _posfrac(assessment: Assessment) -> Line:
    return np.arange(1, len(assessment.judgement.posfrac) + 1), assessment.judgement.posfrac


def _ties(assessment: Assessment) -> Line:
    if len(assessment.tied_signaling) < 2:
        return np.empty(0), np.empty(0)
    counts, bounds = np.histogram(assessment.tied_signaling, bins=25, range=(0, 1))
    return np.repeat(bounds, 2), np.pad(np.repeat(counts, 2), 1)


_PLOTS: dict[str, tuple[Callable[[Assessment], Line], str, str]] = {
    "precision-recall": (_precision_recall, "Recall", "Precision"),
    "f1": (_f1, "Rank of the path; for guided, of the edge", "F1"),
    "posfrac": (_posfrac, "Window of paths", "PosFrac"),
    "ties": (_ties, "Signaling score", "Paths in the largest tie"),
}


def draw(assessments: list[Assessment], folder: Path, suffix: str) -> None:
    """Write each plot that has something to show."""
    folder.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context({"text.parse_math": False}):
        for name, (line_of, across, up) in _PLOTS.items():
            panels = defaultdict(list)
            for assessment in assessments:
                if len((line := line_of(assessment))[0]):
                    panels[assessment.pathway].append((assessment, line))
            if not panels:
                continue
            rows, columns = -(-len(panels) // _COLUMNS), min(len(panels), _COLUMNS)
            figure = Figure(figsize=(4.6 * columns, 3.7 * rows), layout="constrained")
            for place, (pathway, lines) in enumerate(panels.items(), 1):
                axes = figure.add_subplot(
                    rows, columns, place, title=fill(pathway, 40), xlabel=across, ylabel=up
                )
                _fill(axes, lines)
            figure.savefig(folder / f"{name}.{suffix}", dpi=130)


def _fill(axes: Axes, lines: list[tuple[Assessment, Line]]) -> None:
    """A method has its colour. If it has several runs in the panel, dashes and names tell them apart."""
    runs, drawn, labels = Counter(assessment.method for assessment, _ in lines), Counter[str](), []
    for assessment, line in lines:
        method = assessment.method
        dashes, marker = _DASHES[drawn[method] % len(_DASHES)], "o" if len(line[0]) < 20 else ""
        axes.plot(
            *line, color=_COLORS.get(method), linestyle=dashes, linewidth=1.3, marker=marker, markersize=3
        )
        drawn[method] += 1
        labels.append(method if runs[method] == 1 else assessment.run)
    axes.set_ylim(bottom=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(axes.lines, labels, loc="best", frameon=False, fontsize="small")
