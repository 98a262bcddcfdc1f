"""A table's cells by column, checked, with the line that each row came from."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.errors import InputError, listing
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, file_error, shown
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import Spellings, folded
from cellwiring.loader.tables.ids import (
    BLANKS,
    NO_NAME,
    NUMERIC,
    REWRITTEN,
    complaint,
    unusual,
    without_decimals,
)
from cellwiring.loader.tables.layout import SEPARATOR_NAMES
from cellwiring.loader.tables.lines import Rows, Strings, flags, holds, initials, matches
from cellwiring.loader.tables.numbers import MISSING, ambiguous_numbers, parse_numbers

_FEW_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class Table:
    """Data rows, which may differ in length. Columns count from 0; `header` is empty if the file has none."""

    source: Source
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

    @cached_property
    def _starts(self) -> Offsets:
        return np.asarray(self.cells.offsets.to_numpy()[:-1], dtype=np.int64)

    @cached_property
    def _columns(self) -> dict[int, Column]:
        return {}

    @cached_property
    def _shortest(self) -> int:
        return int(self.lengths.min(initial=np.iinfo(np.int32).max))

    @cached_property
    def width(self) -> int:
        """The number of columns: those of the header, or else of the longest row."""
        return len(self.header) or int(self.lengths.max())

    def keeping(self, rows: Flags) -> "Table":
        """The flagged rows."""
        return self if rows.all() else replace(self, cells=self.cells.filter(rows), lines=self.lines[rows])

    def head(self, rows: int) -> "Table":
        return replace(self, cells=self.cells[:rows], lines=self.lines[:rows])

    def error(self, row: int | np.integer, message: str) -> InputError:
        """An error about a row."""
        return file_error(self.source, int(self.lines[row]), message)

    def empty_cell_error(self, row: int, what: str) -> InputError:
        """An error about a row that lacks `what`, perhaps because it has another separator."""
        text = shown(self.separator.join(cell.strip() for cell in self.cells[row].as_py()))
        remedy = (
            f"Fill it in, with {SEPARATOR_NAMES[self.separator]} between cells, or start the line with #."
        )
        return self.error(row, f"{text} has no {what}. {remedy}")

    def header_error(self, message: str) -> InputError:
        """An error about the header, or about the whole file if it has none."""
        return file_error(self.source, self.header_line or None, message)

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
        return pc.utf8_trim_whitespace(self._untrimmed(column))

    def column(self, column: int | None) -> Column:
        """As `texts`, but each distinct cell once. None stands for a column that the file lacks."""
        if column is None:
            return Column.constant("", len(self))
        if column not in self._columns:
            coded = Column.of(self._untrimmed(column))
            self._columns[column] = Column(pc.utf8_trim_whitespace(coded.texts), coded.codes)
        return self._columns[column]

    def initials(self, column: int) -> Any:
        """The first byte of each untrimmed cell, or 0 where a row ends before it."""
        first = initials(self.cells.values, self._starts + column)
        return first if column < self._shortest else first * (self.lengths > column)

    def beginnings(self, rows: Offsets) -> list[str]:
        """The first 200 characters of some rows, with tabs between their cells."""
        cells = pc.list_slice(self.cells.take(rows), 0, 12)
        trimmed = pa.LargeListArray.from_arrays(cells.offsets, pc.utf8_trim_whitespace(cells.values))
        joined = pc.binary_join(trimmed, pa.scalar("\t", pa.large_string()))
        return list(pc.utf8_slice_codeunits(joined, 0, 200).to_pylist())

    def _untrimmed(self, column: int) -> Strings:
        if column < self._shortest:
            return self.cells.values.take(self._starts + column)
        return self.cells.values.take(pa.array(self._starts + column, mask=self.lengths <= column)).fill_null(
            ""
        )

    def rows(self) -> list[list[str]]:
        """The trimmed cells, row by row, for small files."""
        return [[cell.strip() for cell in row] for row in self.cells.to_pylist()]

    def mostly(self, column: int, pattern: str) -> bool:
        """Whether at least half of the column's non-empty cells, and one or more, match the pattern."""
        cells = self.column(column)
        return 2 * int(cells.matches(pattern).sum()) >= max(1, int((~cells.empty).sum()))

    def unused(self, used: Collection[int]) -> list[int]:
        """The columns that hold something and are not among `used`."""
        rest = [column for column in range(self.width) if column not in used]
        if len(rest) > _FEW_COLUMNS:
            return [column for column in np.unique(self._filled_cells()[1]).tolist() if column not in used]
        return [c for c in rest if (self.initials(c) > ord(" ")).any() or not self.column(c).empty.all()]

    def unused_notices(self, used: Collection[int]) -> list[str]:
        """A notice of the `unused` columns, if there are any."""
        labels = [self.label(column) for column in self.unused(used)]
        return [f"Did not use {counted(len(labels), 'column')}: {listing(labels)}."] if labels else []

    def names(self, column: int, what: str) -> Strings:
        """A column of ids. They are text, whatever they look like, and none may be empty."""
        return self.ids(column, what).cells()

    def ids(self, column: int, what: str, exempt: Flags | bool = False) -> Column:
        """As `names`, but each distinct id once. Rows that are `exempt` may hold anything."""
        cells = self.column(column)
        if not unusual(cells.texts, f"{NO_NAME}|{NUMERIC}").any():
            return cells
        for row in np.flatnonzero(cells.matches(f"{NO_NAME}|{REWRITTEN}") > exempt)[:1]:
            if name := cells[row]:
                raise self.error(row, f"{what} {complaint(name)}")
            raise self.empty_cell_error(row, what)
        return Column(without_decimals(cells.texts), cells.codes)

    def optional_ids(self, column: int | None, what: str) -> Column:
        """A column of ids, or of lists of them, with '' for those that are missing."""
        cells = self.column(column)
        if unusual(texts := cells.texts, NUMERIC).any():
            for row in np.flatnonzero(cells.matches(REWRITTEN))[:1]:
                raise self.error(row, f"{what} {complaint(cells[row])}")
            texts = without_decimals(texts)
        return Column(pc.if_else(pc.is_in(texts, BLANKS), "", texts), cells.codes)

    def amounts(self, column: int, what: str, *, optional: bool = False) -> Floats:
        """A column of numbers that are not negative. If they are `optional`, missing ones are NaN."""
        values = self._numbers(cells := self.texts(column), what, optional)
        if (values >= 1).any() and holds(cells, ","):
            self._refuse_thousands(cells)
        if (low := values < 0).any():
            raise self.error(low.argmax(), f"{what} {values[low][0]:.15g} is below 0. Give 0 or more.")
        return values

    def probabilities(self, column: int, what: str, *, optional: bool = False) -> Floats:
        """`amounts` that are at most 1."""
        values = self.amounts(column, what, optional=optional)
        if (high := values > 1).any():
            remedy = "The values are probabilities; rescale them to lie between 0 and 1."
            raise self.error(high.argmax(), f"{what} {values[high][0]:.15g} is above 1. {remedy}")
        return values

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Shape (rows, columns), with NaN where a value is missing. The columns share one decimal mark."""
        cells = [self.texts(column) for column in columns]
        values = [
            self._numbers(texts, f"{self.label(c)} value", True)
            for c, texts in zip(columns, cells, strict=True)
        ]
        self._refuse_thousands(pa.concat_arrays(cells))
        return np.column_stack(values)

    def refuse_short_rows(self, least: int | None = None) -> None:
        """For formats in which a lost cell would pass for a missing value. By default, none may be lost."""
        if (short := self.lengths < (len(self.header) if least is None else least)).any():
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
        wanted = f"the header has {len(self.header)}" if self.header else "the format has more"
        return self.error(row, f"the row has {cells}, but {wanted}. {remedy}")

    def _refuse_thousands(self, cells: Strings) -> None:
        """`cells` are one or more columns, end to end."""
        if (unclear := ambiguous_numbers(cells)).any():
            place = int(unclear.argmax())
            raise self.error(
                place % len(self),
                f"{cells[place].as_py()} may be a decimal or a number of thousands. "
                "Write decimal points throughout, and no thousands separators.",
            )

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
