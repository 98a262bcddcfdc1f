"""`report`."""

from typing import Annotated

from cellwiring.api import reports
from cellwiring.api.catalogue import run as stored_run
from cellwiring.api.documents import Document, writable
from cellwiring.api.figures.choices import MOST_REPORT_PATHS, Palette
from cellwiring.api.figures.workflows import Colours, RunName, check_choice
from cellwiring.api.options import File, Help, check_range
from cellwiring.api.results import Run


def report(
    run: RunName,
    *,
    file: Annotated[File | None, Help("The file to write. By default, RUN.html.", "-o --output")] = None,
    k: Annotated[int, Help("The most paths to include.", "-k")] = MOST_REPORT_PATHS,
    palette: Colours = "paper",
) -> Document:
    """Write a run as one HTML file that works offline."""
    path = None if file is None else writable(file)
    return report_document(stored_run(run), k=k, palette=palette).save(path)


def report_document(run: Run, *, k: int = MOST_REPORT_PATHS, palette: Palette = "paper") -> Document:
    """The report, without writing it."""
    check_range("-k", k, 1, MOST_REPORT_PATHS)
    check_choice("The palette", palette, Palette)
    return Document(run.name, ".html", reports.report_page(run, k, palette).encode())
