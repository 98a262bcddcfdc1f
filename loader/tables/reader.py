"""The reader under every format that is a table: from a file or a script's rows to `Table`s."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags
from cellwiring.engine.errors import listing
from cellwiring.loader.files.sources import Frame, Sheet, Source
from cellwiring.loader.files.text import cleaned, read_chunks
from cellwiring.loader.files.workbook import WORKBOOKS, read_sheet
from cellwiring.loader.messages import file_error, on_lines, shown
from cellwiring.loader.tables.headers import HeaderTest, folded
from cellwiring.loader.tables.layout import Layout, find_layout
from cellwiring.loader.tables.lines import SPACES, Lines, flags, initials, matches, split_rows
from cellwiring.loader.tables.numbers import NUMBER
from cellwiring.loader.tables.table import Table

Chunk = TypeVar("Chunk")


@dataclass(frozen=True)
class Dialect:
    """Where a format departs from the rules of all tables."""

    comment: str = "#"
    """Lines that start with this are skipped, as those with # are."""
    after: str = ""
    """If one of the first lines matches this pattern, the table starts below it."""
    tabs_first: bool = False
    """Whether spaces separate cells only in a file that has no tab."""


_PLAIN = Dialect()


def read_table(source: Source, is_header: HeaderTest, dialect: Dialect = _PLAIN) -> Table:
    """Read a file whole. It has one or more data rows, none longer than its header if it has one."""
    if isinstance(source, Frame):
        return _of_frame(source, is_header)
    (table,) = _chunks(source, is_header, dialect, whole=True)
    table.refuse_long_rows()
    return table


def read_tables(source: Source, is_header: HeaderTest, dialect: Dialect = _PLAIN) -> Iterator[Table]:
    """Read a file in chunks, each of one or more rows. The last has the notices of all."""
    if isinstance(source, Frame):
        return iter([_of_frame(source, is_header)])
    return ahead(_chunks(source, is_header, dialect, whole=False))


def ahead(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """The chunks, of which another thread makes the next while this one is used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, chunks, None)
        while (chunk := coming.result()) is not None:
            coming = pool.submit(next, chunks, None)
            yield chunk


def _chunks(source: Path | Sheet, is_header: HeaderTest, dialect: Dialect, *, whole: bool) -> Iterator[Table]:
    notices: list[str] = []
    comments, repeats, continued = [], [], []
    layout = held = None
    first, rest, has_text = 1, b"", False
    chunks: Iterable[tuple[bytes, bool]]
    if isinstance(source, Sheet) or source.suffix.lower() in WORKBOOKS:
        source, text = read_sheet(source, notices)
        chunks = [(cleaned(source, text, notices), True)]
    else:
        chunks = read_chunks(source, notices, whole=whole)
    for chunk, last in chunks:
        lines = Lines.of(rest + chunk, first, dialect.comment)
        has_text |= bool((lines.comment | lines.filled).any())
        if layout is None:
            if dialect.after and (ruled := matches(lines.texts[:100], dialect.after)).any():
                lines.filled[: ruled.argmax() + 1] = False
            layout = find_layout(source, lines, is_header)
            if dialect.tabs_first and layout.separator == SPACES and not layout.header and b"\t" in chunk:
                layout = replace(layout, separator="\t")
        split = split_rows(source, lines, max(0, layout.header_line - first + 1), layout.separator, last=last)
        table = Table(
            source, layout.separator, layout.header, layout.header_line, split.rows, split.lines, ()
        )
        if held or len(table):
            among = np.flatnonzero(lines.comment[: split.stop]) + first
            comments.append(among[among > (0 if held else split.lines[0])].astype(np.int32))
        continued.append(np.array(split.continued, np.int64))
        if (repeated := _repeated_headers(table)).any():
            repeats.append(table.lines[repeated])
            table = table.keeping(~repeated)
        if len(table):
            if held:
                yield held
            held = table
        first, rest = first + split.stop, "".join(lines.texts[split.stop :].to_pylist()).encode()
    if held is None or layout is None:
        cause = "has no data rows" if has_text else "is empty"
        raise file_error(source, None, f"the file {cause}. Check the download or the export that made it.")
    if len(held) > 1 and _is_total(held.cells[-1].as_py()):
        notices.append(f"Skipped the row of totals, on line {held.lines[-1]}.")
        held = held.head(len(held) - 1)
    yield replace(held, notices=(*notices, *_line_notices(layout, continued, comments, repeats)))


def _line_notices(layout: Layout, *kinds: list[Any]) -> list[str]:
    sentences = (
        "A quoted cell runs on past {}; all up to its closing quote is one cell.",
        "Skipped comments among the rows, on {}.",
        "Skipped the header where it is repeated, on {}.",
    )
    found = zip(sentences, (np.concatenate(parts or [[]]) for parts in kinds), strict=True)
    return [*layout.notices, *(text.format(on_lines(lines)) for text, lines in found if len(lines))]


def _is_total(row: list[str]) -> bool:
    label, *sums = (cell.strip() for cell in row)
    named = folded(label) in ("total", "totals", "grandtotal")
    return named and any(sums) and all(not cell or re.match(NUMBER, cell) for cell in sums)


def _of_frame(frame: Frame, is_header: HeaderTest) -> Table:
    width = len(frame.columns)
    if not width or not (rows := len(frame.columns[0])):
        raise file_error(frame, None, "there are no rows.")
    if frame.header and not is_header(frame.header):
        names = listing(map(shown, frame.header))
        raise file_error(frame, None, f"the columns that are needed are not among {names}. Rename them.")
    by_row = pa.concat_arrays(list(frame.columns)).take(
        np.arange(width * rows).reshape(width, rows).T.ravel()
    )
    cells = pa.LargeListArray.from_arrays(np.arange(rows + 1) * width, by_row)
    lines = np.arange(1, rows + 1) if frame.lines is None else np.array(frame.lines)
    return Table(frame, "\t", frame.header, 0, cells, lines, ())


def _repeated_headers(table: Table) -> Flags:
    """Files that were joined end to end have a header for each part."""
    rows = np.flatnonzero(table.lengths >= len(table.header) if table.header else [])
    starts = table.cells.offsets.to_numpy()
    for column, name in enumerate(table.header):
        if len(rows) > 1 and name:  # the first bytes rule out nearly all rows
            initial = initials(table.cells.values, starts.take(rows) + column)
            rows = rows[(initial == name.encode()[0]) | (initial <= ord(" "))]
    for column, name in enumerate(table.header):
        if len(rows):
            cells = pc.utf8_trim_whitespace(table.cells.values.take(starts.take(rows) + column))
            rows = rows[flags(pc.equal(cells, name))]
    return np.bincount(rows, minlength=len(table)) > 0
