"""Reading interactions of any format, in chunks."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.errors import InputError, listing
from cellwiring.loader.choices import InteractionFormat
from cellwiring.loader.edges import detection
from cellwiring.loader.edges.detection import FORMATS
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.merging import collect_edges
from cellwiring.loader.edges.plain_table import EdgeTable, spellings_with
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.files.sources import Source
from cellwiring.loader.files.xml import read_xml
from cellwiring.loader.formats.databases.kgml import kgml_frame
from cellwiring.loader.messages import file_error, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import Spellings, Table, naming, read_tables


def read_interactome(
    source: Source,
    *,
    format: InteractionFormat | None = None,
    columns: Collection[str] = (),
    directed: bool | None = None,
    max_weight: float | None = None,
    costs: bool = False,
    keep_isoforms: bool = False,
    sieve: RowFilter | None = None,
) -> Reading[Interactome]:
    """Read a network. `directed` overrides all that the file says of direction; `max_weight` caps weights.

    `columns` has entries like `tail=Bait`. With `costs`, weights are not probabilities and may be above 1.
    """
    if max_weight is not None and not 0 < max_weight <= (np.inf if costs else 1):
        raise InputError(
            f"`max_weight` is {max_weight:g}. Weights are probabilities; give one above 0, up to 1."
        )
    if costs and sieve and sieve.min_weight is not None:
        raise InputError("With `costs`, `min_weight` would skip the best edges. Leave it out.")
    spellings = spellings_with(columns, costs=costs)
    found, first, tables = open_interactions(source, format, columns, spellings)
    if costs and found in FORMATS:
        raise file_error(source, None, f"the scores of the format {found} are no costs. Leave out `costs`.")
    fold_isoforms = found in FORMATS and found != "comppi" and not keep_isoforms
    sieve = replace(sieve or RowFilter(), fold_isoforms=fold_isoforms)
    plain = None
    if found not in FORMATS:
        plain = EdgeTable(
            first,
            directed=directed,
            spellings=spellings,
            unstated=False if found == "spras" else None,
            unbounded=costs or max_weight is not None,
            also_used=first.locate({"rank": ("rank",)}).values() if found == "spras" else (),
        )
    del first
    chunks = edge_chunks(tables, found, plain, directed)
    reading = collect_edges(chunks, sieve, max_weight=max_weight, costs=costs)
    return replace(reading, format=found, notices=(*(plain.notices if plain else ()), *reading.notices))


def read_comppi_interactions(source: Source) -> Reading[Interactome]:
    """ComPPI's interactions or compartments download."""
    return read_interactome(source, format="comppi")


def open_interactions(
    source: Source, format: InteractionFormat | None, columns: Collection[str], spellings: Spellings
) -> tuple[str, Table, Iterator[Table]]:
    """The format, which the header or the first rows tell unless it is given; the first chunk; all chunks."""
    detection.check_format(format, InteractionFormat)
    if columns and format not in (None, "table"):
        raise InputError(f"`columns` is for plain tables, and cannot go with the format {format}.")
    kgml = format == "kgml" if format else detection.has_ending(source, ".xml", ".kgml")
    if kgml and isinstance(source, Path):
        (table,) = read_tables(kgml_frame(read_xml(source), boxes=False), bool)
        return "kgml", table, iter([table])
    formats = [name for name in FORMATS if format in (None, name) and not columns]
    tables = read_tables(source, detection.any_header(formats, naming(spellings, "tail", "head")))
    first = next(tables)
    located = first.locate(spellings)
    if absent := [given for given in columns if given.partition("=")[0].strip() not in located]:
        names = listing(map(shown, first.header or first.head(1).rows()[0]))
        raise first.header_error(
            f"no header has the columns for {listing(absent)} and both ends; it starts with {names}."
        )
    found = detection.recognised(first, formats, named=format is not None) or format or "table"
    return found, first, chain([first], tables)


def edge_chunks(
    tables: Iterator[Table], format: str, plain: Callable[[Table], EdgeRows] | None, directed: bool | None
) -> Iterator[tuple[Table, EdgeRows]]:
    for table in tables:
        if plain:
            table.refuse_long_rows()
        rows = plain(table) if plain else detection.checked_rows(format, table)
        yield table, rows if directed is None else replace(rows, directed=directed)
