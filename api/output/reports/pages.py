"""A run as a page. Every value reaches it through Jinja's escaping, and the page may load nothing."""

import base64
import hashlib
from dataclasses import dataclass
from importlib import resources
from typing import Any, cast

import jinja2

from cellwiring import queries
from cellwiring.api.output import figures
from cellwiring.api.output.figures.choices import Palette
from cellwiring.api.output.figures.pathway import PathwayView
from cellwiring.api.output.reports.explorer import explorer_data
from cellwiring.api.results.document import Document, safe_stem
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import readable

_MOST_ROWS, _NOTEBOOK_ROWS = 1_000, 10
_CAPTIONS = {
    "network": (
        "The model",
        "The gates that the best model selects. A species is on if any link or AND gate into it is.",
    ),
    "fit": (
        "Data against prediction",
        "Each row is a condition, with a dot for each stimulus and inhibitor that was applied. "
        "Purple marks activity that the model misses, and orange activity that it predicts wrongly.",
    ),
    "beta_path": (
        "The beta path",
        "As added links get dearer, the best model gives them up and fits less well. "
        "The links that last to the right are those that the data need most.",
    ),
    "family": (
        "The family",
        "How often each gate occurs among the listed models, which all fit about as well as this one.",
    ),
    "precision_recall": (
        "Precision and recall",
        "Of the known pathway's edges, as ranks are added. As in the LocPL paper, precision counts only a "
        "sample of the other edges, 50 for each known one, so it is higher than the share that is known.",
    ),
    "f1": ("F1", "The harmonic mean of that precision and recall, up to each rank."),
    "ties": ("Ties", "How the signaling score tells apart the largest group of paths with one score."),
    "posfrac": ("PosFrac", "The share of a path's edges that the known pathway has."),
}


def _asset(name: str) -> str:
    return (
        resources.files("cellwiring.api.output.reports")
        .joinpath("templates", name)
        .read_text(encoding="utf-8")
    )


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FunctionLoader(_asset), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_TEMPLATES.filters.update(readable=readable, thousands="{:,}".format)


@dataclass(frozen=True)
class _Table:
    name: str
    rows: list[dict[Any, Any]]
    total: int


def _table(run: Run, name: str, most: int) -> _Table:
    rows = run.rows(name, most).dropna(axis="columns", how="all").to_dict("records")
    return _Table(name, rows, run.length(name))


def _pictures(run: Run, count: int | None = None) -> dict[str, Document]:
    drawings = list(figures.figures(run).items())[:count]
    return {name: figures.rendered(f"{run.name}-{name}", draw, "svg") for name, draw in drawings}


def report_page(run: Run, k: int, palette: Palette) -> str:
    script, tables = _asset("figures.js"), run.tables
    parts: dict[str, Any] = {"explorer": None, "pictures": {}}
    if "paths" in tables and "objective" not in run.summary:
        view = PathwayView(cast(ReconstructionRun, run), run.rows("paths", k))
        script += _asset("network.js") + _asset("explorer.js")
        parts |= {"explorer": explorer_data(view), "view": view, "palette": palette}
        tables = tuple(name for name in tables if name != "paths")
    else:
        parts["pictures"] = _pictures(run)
    return _TEMPLATES.get_template("report.html").render(
        parts,
        run=run,
        stem=safe_stem(run.name),
        captions=_CAPTIONS,
        tables=[table for name in tables if (table := _table(run, name, _MOST_ROWS)).rows],
        datasets=[dataset.properties for dataset in queries.used_by(run._graph, run._entry)],
        styles=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def notebook_view(run: Run) -> str:
    """The main figure and the top of the main table. Without a script, it shows in any viewer."""
    table = _table(run, run.tables[0], _NOTEBOOK_ROWS)
    return _TEMPLATES.get_template("notebook.html").render(run=run, pictures=_pictures(run, 1), table=table)
