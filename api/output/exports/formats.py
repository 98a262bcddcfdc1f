"""Which formats a run has, by the tables that it holds, and each of them as a file."""

from functools import partial

from cellwiring.api.output import exports
from cellwiring.api.results.document import Document
from cellwiring.api.results.stored import Export, Run
from cellwiring.api.results.text import as_tsv
from cellwiring.engine.errors import InputError

FILE_FORMATS = {
    "spras": (".tsv", {"edges": "as_spras"}),
    "graphml": (".graphml", {"edges": "as_graphml", "gates": "as_graphml"}),
    "cx2": (".cx2", {"edges": "network_cx2", "gates": "model_cx2"}),
    "sif": (".sif", {"edges": "network_sif", "gates": "model_sif"}),
    "bnet": (".bnet", {"gates": "as_bnet"}),
    "sbml": (".sbml", {"gates": "as_sbml"}),
    "midas": (".csv", {"fit": "as_midas"}),
}
"""Each format's suffix, and the function of `exports` that writes it for a run whose class has this table."""
_ALIASES: dict[str | None, str | None] = {"sbml-qual": "sbml", "tsv": None}


def _files(run: Run) -> dict[str, Export]:
    found = {
        name: Export(suffix, lambda run, writer=writer: getattr(exports, writer)(run))  # type: ignore[misc]
        for name, (suffix, writers) in FILE_FORMATS.items()
        for table, writer in writers.items()
        if table in run.TABLES
    }
    lines = run.summary["cell_lines"] if "strengths" in run.TABLES else []
    for line in lines:
        write = partial(lambda line, run: exports.as_ode_sbml(run, line), line)
        found["sbml" if len(lines) == 1 else f"sbml-{line}"] = Export(".sbml", write)
    return found | dict(run.EXPORTS)


def export_formats(run: Run) -> list[str]:
    """The run's tables, and then its file formats."""
    return [*run.tables, *_files(run)]


def export_suffix(format: str | None) -> str:
    """Known before anything is read, so that a file's name can be checked first."""
    return FILE_FORMATS.get((format or "").partition("-")[0], (".tsv",))[0]


def export_document(run: Run, format: str | None = None) -> Document:
    """Any export as a file. A table is tab-separated."""
    format = checked_format(run, format)
    suffix, write = _files(run).get(format) or Export(".tsv", lambda run: as_tsv(run.table(format)))
    return Document(
        run.name if suffix == f".{format}" else f"{run.name}-{format}", suffix, write(run).encode()
    )


def checked_format(run: Run, format: str | None) -> str:
    formats = export_formats(run)
    chosen = _ALIASES.get(format, format) or formats[0]
    if chosen not in formats:
        raise InputError(
            f"The {run.summary['job']} {run.name!r} has no format {chosen!r}. Choose {', '.join(formats)}."
        )
    return chosen
