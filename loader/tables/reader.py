"""The reader under every format that is a table: from a file or a script's rows to `Table`s.

A title of up to 20 lines above a header, a repeat of the header, a last row labelled `Total` and a first
column that numbers the rows are passed over. Ids are case-sensitive text; `1956.0` is read as `1956`.

What is rare or has lost something is refused: an id with thousands separators or an exponent, a negative
number written as `(1)` or `1-`, a title above a file that has no header, and `1,234` unless other cells show
that the comma is decimal. In a file without a header, a column of remarks is refused or read as the next
optional column.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags
from cellwiring.engine.errors import InputError, listing
from cellwiring.loader.files.decompression import MAX_BYTES, MAX_CHUNKED_BYTES
from cellwiring.loader.files.sources import Columns, Frame, Sheet, Source
from cellwiring.loader.files.text import read_chunks
from cellwiring.loader.files.workbook import WORKBOOKS, read_sheet
from cellwiring.loader.messages import file_error, on_lines, shown
from cellwiring.loader.tables.headers import HeaderTest, folded
from cellwiring.loader.tables.layout import find_layout
from cellwiring.loader.tables.lines import OPEN_QUOTE, SPACES, Lines, Strings, matches, split_rows
from cellwiring.loader.tables.numbers import NUMBER
from cellwiring.loader.tables.table import Table

_LINE_NOTICES = (
    "A quoted cell runs on past {}; all up to its closing quote is one cell.",
    "Skipped comments among the rows, on {}.",
    "Skipped the header where it is repeated, on {}.",
)


class Dialect(NamedTuple):
    """Where a format departs from the rules of all tables."""

    comment: str = "#"
    """Lines that start with this mark are skipped, as those with # are."""
    after: str = ""
    """If one of the first lines matches this pattern, the table starts below it."""
    tabs_first: bool = False
    """Whether spaces separate cells only in a file that has no tab."""
    ragged: bool = False
    """Whether the caller answers for rows that are longer than the header."""


_PLAIN = Dialect()


def read_table(source: Source, is_header: HeaderTest, dialect: Dialect = _PLAIN) -> Table:
    """Read a file whole. It has one or more data rows, none longer than its header if it has one."""
    parts = list(read_tables(source, is_header, dialect, MAX_BYTES))
    cells, lines = pa.concat_arrays([part.cells for part in parts]), [part.lines for part in parts]
    table = replace(parts[-1], cells=cells, lines=np.concatenate(lines))
    if not dialect.ragged:
        table.refuse_long_rows()
    return table


def read_tables(
    source: Source, is_header: HeaderTest, dialect: Dialect = _PLAIN, most: int = MAX_CHUNKED_BYTES
) -> Iterator[Table]:
    """Read a file in chunks, each of one or more rows. The last has the notices of all."""
    entries, source = (source.entries, source.table) if isinstance(source, Columns) else ((), source)
    for entry in (entry for entry in entries if "=" not in entry):
        raise InputError(
            f"`columns` has {shown(entry)}. Write a role, = and a column, as in tail=Bait,head=2."
        )
    given = [(role.strip(), name.strip()) for role, _, name in (entry.partition("=") for entry in entries)]
    notices, names = list[str](), [name for _, name in given]
    if isinstance(source, Frame):
        tables: Iterable[Table] = [_of_frame(source)]
    elif isinstance(source, Sheet) or source.suffix.lower() in WORKBOOKS:
        tables = _tables(*read_sheet(source, notices), is_header, dialect, names, notices)
    else:
        tables = _tables(source, read_chunks(source, most, notices), is_header, dialect, names, notices)
    return (_as_given(table, given) if given else table for table in tables)


def _as_given(table: Table, given: list[tuple[str, str]]) -> Table:
    header = table.header or ("",) * table.width
    places = {folded(name): column for column, name in enumerate(header) if name}
    places |= {str(column + 1): column for column in range(len(header))}
    if absent := [name for _, name in given if name and folded(name) not in places]:
        start = listing(map(shown, table.header or table.head(1).rows()[0]))
        raise table.header_error(
            f"there is no column {listing(map(shown, absent))}. The table starts with {start}."
        )
    return replace(table, header=header, given=[(role, places.get(folded(name))) for role, name in given])


def _tables(
    source: Path | Sheet,
    chunks: Iterable[Strings],
    is_header: HeaderTest,
    dialect: Dialect,
    given: Collection[str],
    notices: list[str],
) -> Iterator[Table]:
    continued, comments, repeats = noted = [list[Any]() for _ in _LINE_NOTICES]
    layout = held = None
    first, rest, has_text = 1, pa.array([], pa.large_string()), False
    for chunk in chunks:
        lines = Lines.of(pa.concat_arrays([rest, chunk]) if len(rest) else chunk, first, dialect.comment)
        has_text |= bool((lines.comment | lines.filled).any())
        if layout is None:
            if dialect.after and (ruled := matches(chunk[:100], dialect.after)).any():
                lines.filled[: ruled.argmax() + 1] = False
            layout = find_layout(source, lines, is_header, given)
            if dialect.tabs_first and layout[:2] == (SPACES, ()) and matches(chunk, "\t").any():
                layout = layout._replace(separator="\t")
            lines.filled[: layout.header_line] = False
            notices += [*layout.notices, *["The first column only numbers the rows."] * layout.row_numbers]
        split = split_rows(source, lines, layout.separator)
        table = Table(source, layout.separator, layout.header, layout.header_line, split.rows, split.lines)
        among = np.flatnonzero(lines.comment[: split.stop]) + first
        comments.append(among[among > (0 if held else split.lines.min(initial=first + split.stop))])
        continued.append(np.array(split.continued, np.int32))
        repeats.append(table.lines[repeated := _repeated_headers(table)])
        if len(table := table.keeping(~repeated)):
            if layout.row_numbers:
                table = replace(table, header=table.header[1:], cells=pc.list_slice(table.cells, 1), shift=1)
            if held:
                yield held
            held = table
        first, rest = first + split.stop, lines.texts[split.stop :]
    if len(rest):
        raise file_error(source, first, OPEN_QUOTE)
    if held is None:
        cause = "has no data rows" if has_text else "is empty"
        raise file_error(source, None, f"the file {cause}. Check the download or the export that made it.")
    found = zip(_LINE_NOTICES, map(np.concatenate, noted), strict=True)
    notices += [sentence.format(on_lines(lines)) for sentence, lines in found if len(lines)]
    if len(held) > 1 and _is_total(*held.cells[-1].as_py()):
        notices.append(f"Skipped the row of totals, on line {held.lines[-1]}.")
        held = held.head(len(held) - 1)
    yield replace(held, notices=tuple(notices))


def _is_total(label: str, *sums: str) -> bool:
    named = folded(label) in ("total", "totals", "grandtotal")
    return named and any(sums) and all(not cell or re.match(NUMBER, cell) for cell in sums)


def _of_frame(frame: Frame) -> Table:
    width = len(frame.columns)
    if not width or not (rows := len(frame.columns[0])):
        raise file_error(frame, None, "there are no rows.")
    by_row = pa.concat_arrays(frame.columns).take(np.arange(width * rows).reshape(width, rows).T.ravel())
    cells = pa.LargeListArray.from_arrays(np.arange(rows + 1) * width, pc.utf8_trim_whitespace(by_row))
    lines = np.arange(1, rows + 1) if frame.lines is None else np.array(frame.lines)
    return Table(frame, "\t", frame.header, 0, cells, lines)


def _repeated_headers(table: Table) -> Flags:
    """Files that were joined end to end have a header for each part."""
    repeated = np.full(len(table), bool(table.header))
    for column, name in enumerate(table.header):
        if repeated.any():
            repeated &= np.asarray(pc.equal(table.texts(column), name))
    return repeated
