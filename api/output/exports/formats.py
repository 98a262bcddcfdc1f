"""`export`, and which formats a run has."""

from typing import TYPE_CHECKING, Annotated

from cellwiring.api.options import Help
from cellwiring.api.output import exports
from cellwiring.api.results.document import Document
from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_tsv
from cellwiring.api.workflows.catalogue import run as stored_run
from cellwiring.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FILE_FORMATS = {
    "spras": (".tsv", ("reconstruction",)),
    "graphml": (".graphml", ("reconstruction", "training")),
    "cx2": (".cx2", ("reconstruction", "training")),
    "sif": (".sif", ("reconstruction", "training")),
    "bnet": (".bnet", ("training",)),
    "sbml": (".sbml", ("training",)),
    "midas": (".csv", ("training",)),
}
"""Each format's suffix, and the jobs whose runs have it. `exports.as_FORMAT` writes it."""
_ALIASES: dict[str | None, str | None] = {"sbml-qual": "sbml", "tsv": None}


def export(
    run: Annotated[str, Help("A stored run.")],
    *,
    format: Annotated[
        str | None,
        Help(
            "One of the run's tables, such as paths, edges, gates or fit; by default its first. "
            f"Or a file format: {', '.join(FILE_FORMATS)}."
        ),
    ] = None,
) -> "pd.DataFrame | Document":
    """Give one of a run's tables, or a file for another tool."""
    result = stored_run(run)
    format = _checked(result, format)
    if format not in result.TABLES:
        return export_document(result, format)
    table: pd.DataFrame = getattr(result, format)
    return table


def export_formats(run: Run) -> list[str]:
    """The run's tables, and then its file formats."""
    return [*run.TABLES, *(name for name, (_, jobs) in FILE_FORMATS.items() if run.summary["job"] in jobs)]


def export_suffix(format: str | None) -> str:
    """Known before anything is read, so that a file's name can be checked first."""
    return FILE_FORMATS.get(_ALIASES.get(format) or format or "", (".tsv",))[0]


def export_document(run: Run, format: str | None = None) -> Document:
    """Any export as a file. A table is tab-separated."""
    format = _checked(run, format)
    text = as_tsv(getattr(run, format)) if format in run.TABLES else getattr(exports, f"as_{format}")(run)
    suffix = export_suffix(format)
    title = run.name if suffix == f".{format}" else f"{run.name}-{format}"
    return Document(title, suffix, text.encode())


def _checked(run: Run, format: str | None) -> str:
    formats = export_formats(run)
    chosen = _ALIASES.get(format, format) or formats[0]
    if chosen not in formats:
        raise InputError(
            f"The {run.summary['job']} {run.name!r} has no format {chosen!r}. Choose {', '.join(formats)}."
        )
    return chosen
