"""`report`."""

from typing import Annotated, Any

from cellwiring.api.options import File, Help
from cellwiring.api.output import reports
from cellwiring.api.output.figures.choices import MOST_REPORT_PATHS, Palette
from cellwiring.api.results.document import Document
from cellwiring.api.results.saving import writable
from cellwiring.api.results.stored import Run
from cellwiring.api.workflows.catalogue import run as stored_run
from cellwiring.api.workflows.output import Colours, RunName, check_path_options


def report(
    run: RunName,
    *,
    file: Annotated[File | None, Help("The file to write. By default, RUN.html.", "-o --output")] = None,
    k: Annotated[
        int | None, Help(f"The most paths to include. By default {MOST_REPORT_PATHS:,}.", "-k")
    ] = None,
    palette: Colours = None,
) -> Document:
    """Write a run as one HTML file that works offline."""
    path = None if file is None else writable(file, ".html")
    return report_document(stored_run(run), k=k, palette=palette).save(path)


def report_document(run: Run, *, k: int | None = None, palette: Palette | None = None) -> Document:
    """The report, without writing it."""
    check_path_options(run, k, MOST_REPORT_PATHS, palette)
    page = reports.report_page(run, described(run), k or MOST_REPORT_PATHS, palette)
    return Document(run.name, ".html", page.encode())


def described(run: Run) -> dict[str, Any]:
    return reports.about(run) | {"command": None, "caveats": [], "form": None, "options": {}}
