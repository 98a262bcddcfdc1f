"""The table reader under every format: cells by column, checked, with the line that each came from."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.errors import InputError, listing
from cellwiring.loader.cells import Lines, Rows, Strings, flags, matches, split_rows
from cellwiring.loader.layout import SEPARATOR_NAMES, HeaderTest, find_layout
from cellwiring.loader.numerals import MISSING, ambiguous_numbers, parse_numbers
from cellwiring.loader.text import read_text
from cellwiring.loader.wording import counted, fault, on_lines, shown

Spellings = Mapping[str, Sequence[str]]
"""For each column of a format, its names in `folded` form, the preferred one first."""

NO_NAME = r"^$|^#|[\x00-\x1f]"
"""What cannot be an id. Spreadsheet errors such as #N/A start with #."""

_PROBABILITIES = "The values are probabilities; rescale them to lie between 0 and 1."


def folded(name: str) -> str:
    """A column name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def naming(spellings: Spellings, *required: str) -> HeaderTest:
    """The test for a header that has all the `required` columns."""

    def is_header(cells: Sequence[str]) -> bool:
        names = set(map(folded, cells))
        return all(not names.isdisjoint(spellings[column]) for column in required)

    return is_header


@dataclass(frozen=True, eq=False)
class Table:
    """Data rows, which may differ in length. Columns count from 0; `header` is empty if the file has none."""

    path: Path
    separator: str
    header: tuple[str, ...]
    header_line: int
    cells: Rows
    lines: Offsets
    """The line of the file on which each row starts."""
    notices: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def lengths(self) -> Offsets:
        """The number of cells in each row."""
        return np.asarray(pc.list_value_length(self.cells), dtype=np.int64)

    @property
    def width(self) -> int:
        """The number of columns: those of the header, or else of the longest row."""
        return len(self.header) or int(self.lengths.max())

    def keeping(self, rows: Flags) -> "Table":
        """The flagged rows."""
        return replace(self, cells=self.cells.filter(rows), lines=self.lines[rows])

    def error(self, row: int | np.integer, message: str) -> InputError:
        """An error about a row."""
        return fault(self.path, int(self.lines[row]), message)

    def empty_cell_error(self, row: int, what: str) -> InputError:
        """An error about a row that lacks `what`, perhaps because it has another separator."""
        text = shown(self.separator.join(self.cells[row].as_py()))
        remedy = (
            f"Fill it in, with {SEPARATOR_NAMES[self.separator]} between cells, or start the line with #."
        )
        return self.error(row, f"{text} has no {what}. {remedy}")

    def header_error(self, message: str) -> InputError:
        """An error about the header, or about the whole file if it has none."""
        return fault(self.path, self.header_line or None, message)

    def label(self, column: int) -> str:
        """What a message calls the column."""
        return shown(self.header[column]) if self.header and self.header[column] else f"column {column + 1}"

    def locate(self, spellings: Spellings) -> dict[str, int]:
        """The place of each column that the header names."""
        names = [folded(name) for name in self.header]
        places = {}
        for column, known in spellings.items():
            if (name := next((name for name in known if name in names), None)) is not None:
                places[column] = names.index(name)
                if names.count(name) > 1:
                    raise self.header_error(f"two columns are named {self.label(places[column])}. Keep one.")
        return places

    def texts(self, column: int) -> Strings:
        """The trimmed cells of a column; '' where a row ends before it."""
        places = self.cells.offsets.to_numpy()[:-1].astype(np.int64) + column
        cells = self.cells.values.take(pa.array(places, mask=self.lengths <= column))
        return pc.utf8_trim_whitespace(cells.fill_null(""))

    def rows(self) -> list[list[str]]:
        """The trimmed cells, row by row, for small files."""
        return [[cell.strip() for cell in row] for row in self.cells.to_pylist()]

    def mostly(self, column: int, pattern: str) -> bool:
        """Whether at least half of the column's non-empty cells, and one or more, match the pattern."""
        cells = self.texts(column)
        return 2 * int(matches(cells, pattern).sum()) >= max(1, flags(pc.not_equal(cells, "")).sum())

    def unused(self, used: Collection[int]) -> list[int]:
        """The columns that hold something and are not among `used`."""
        if all(column in used for column in range(self.width)):
            return []
        return [column for column in np.unique(self._filled_cells()[1]).tolist() if column not in used]

    def unused_notices(self, used: Collection[int]) -> list[str]:
        """A notice of the `unused` columns, if there are any."""
        labels = [self.label(column) for column in self.unused(used)]
        return [f"Did not use {counted(len(labels), 'column')}: {listing(labels)}."] if labels else []

    def names(self, column: int, what: str) -> Strings:
        """A column of ids. They are text, whatever they look like, and none may be empty."""
        cells = self.texts(column)
        distinct = pc.unique(cells)
        if (bad := matches(distinct, NO_NAME)).any():
            row = pc.index(cells, distinct[int(bad.argmax())]).as_py()
            if name := cells[row].as_py():
                raise self.error(
                    row, f"{what} {shown(name)} starts with # or holds a control character. Mend it."
                )
            raise self.empty_cell_error(row, what)
        return cells

    def amounts(self, column: int, what: str, *, optional: bool = False) -> Floats:
        """A column of numbers that are not negative. If they are `optional`, missing ones are NaN."""
        values = self._numbers(self.texts(column), what, optional)
        if (low := values < 0).any():
            raise self.error(low.argmax(), f"{what} {values[low][0]:.15g} is below 0. {_PROBABILITIES}")
        return values

    def probabilities(self, column: int, what: str, *, optional: bool = False) -> Floats:
        """`amounts` that are at most 1."""
        values = self.amounts(column, what, optional=optional)
        if (high := values > 1).any():
            raise self.error(high.argmax(), f"{what} {values[high][0]:.15g} is above 1. {_PROBABILITIES}")
        return values

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Shape (rows, columns), with NaN where a value is missing. The columns share one decimal mark."""
        cells = [self.texts(column) for column in columns]
        values = [
            self._numbers(texts, f"{self.label(c)} value", True)
            for c, texts in zip(columns, cells, strict=True)
        ]
        if (unclear := ambiguous_numbers(joined := pa.concat_arrays(cells))).any():
            place = int(unclear.argmax())
            raise self.error(
                place % len(self),
                f"{joined[place].as_py()} may be a decimal or a number of thousands. "
                "Write decimal points throughout, and no thousands separators.",
            )
        return np.column_stack(values)

    def refuse_short_rows(self) -> None:
        """For formats in which a lost cell would pass for a missing value."""
        if (short := self.lengths < len(self.header)).any():
            raise self._misfit(int(short.argmax()), "Add the missing cells, empty if need be.")

    def refuse_long_rows(self) -> None:
        """Cells past the header's last column mean that the others may have slipped."""
        if self.header and (self.lengths > len(self.header)).any():
            rows, columns = self._filled_cells()
            if (past := columns >= len(self.header)).any():
                remedy = "Name every column, and put quotes around a cell that holds the separator."
                raise self._misfit(int(rows[past.argmax()]), remedy)

    def _filled_cells(self) -> tuple[Offsets, Offsets]:
        """The row and the column of every cell that is not empty."""
        places = np.flatnonzero(flags(pc.not_equal(pc.utf8_trim_whitespace(self.cells.flatten()), "")))
        starts = np.cumsum(self.lengths) - self.lengths
        rows = np.repeat(np.arange(len(self)), self.lengths)[places]
        return rows, places - starts[rows]

    def _misfit(self, row: int, remedy: str) -> InputError:
        cells = f"{counted(self.lengths[row], 'cell')} between {SEPARATOR_NAMES[self.separator]}"
        return self.error(row, f"the row has {cells}, but the header has {len(self.header)}. {remedy}")

    def _numbers(self, cells: Strings, what: str, optional: bool) -> Floats:
        values = parse_numbers(cells)
        bad = np.isnan(values)
        if optional and bad.any():
            bad &= ~matches(cells, MISSING)
        if bad.any():
            row = int(bad.argmax())
            if not (text := cells[row].as_py()):
                raise self.empty_cell_error(row, what)
            remedy = "Write it like 0.75" + (", or NA if it is missing." if optional else ".")
            if re.match(r"\d{1,3}[., ]\d{3}\b", text):
                remedy += " Leave out thousands separators."
            if row == 0 and not self.header:
                remedy += " If this line is a header, its names are not known: start it with #."
            raise self.error(row, f"{what} {shown(text)} is not a finite number. {remedy}")
        return values


def read_table(path: Path, is_header: HeaderTest) -> Table:
    """Read a file that has one or more data rows, none longer than its header if it has one."""
    text, notices = read_text(path)
    lines = Lines.of(text)
    del text
    layout = find_layout(path, lines, is_header)
    cells, numbers, quoting = split_rows(path, lines, layout.header_line, layout.separator)
    notices += [*layout.notices, *quoting]
    if len(numbers) and len(comments := np.flatnonzero(lines.comment[numbers[0] :]) + numbers[0] + 1):
        notices.append(f"Skipped comments among the rows, on {on_lines(comments)}.")
    table = Table(path, layout.separator, layout.header, layout.header_line, cells, numbers, tuple(notices))
    if not len(table) or not len(table := _without_repeated_headers(table)):
        cause = "has no data rows" if (lines.comment | lines.filled).any() else "is empty"
        raise fault(path, None, f"the file {cause}. Check the download or the export that made it.")
    table.refuse_long_rows()
    return table


def _without_repeated_headers(table: Table) -> Table:
    """Files that were joined end to end have a header for each part."""
    repeats = np.full(len(table), bool(table.header))
    for column, name in enumerate(table.header):
        if repeats.any():
            repeats &= flags(pc.equal(table.texts(column), name))
    if not repeats.any():
        return table
    notice = f"Skipped the header where it is repeated, on {on_lines(table.lines[repeats])}."
    return replace(table.keeping(~repeats), notices=(*table.notices, notice))


def odd_name_notices(names: Iterable[str]) -> list[str]:
    """Notices of ids that are kept as they are, though they may be a slip."""
    distinct = pa.array(sorted(set(names)), pa.large_string())
    month = "(?:Mar|Sep|Oct|Dec|Feb|Nov|Apr)"
    kinds = {
        "Each of these is read as one name, with its spaces or punctuation": r"[ ,;]",
        "These look like symbols that a spreadsheet made into dates": rf"^(?:\d+-{month}|{month}-\d+)$",
    }
    found = {kind: distinct.filter(matches(distinct, pattern)).to_pylist() for kind, pattern in kinds.items()}
    return [f"{kind}: {listing(map(shown, odd), 5)}." for kind, odd in found.items() if odd]
