"""A table's cells by column, checked, with the line that each row came from."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, file_error, shown
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import Spellings, folded
from cellwiring.loader.tables.ids import BLANK, DECIMALS, REWRITTEN, UNPRINTABLE, complaint
from cellwiring.loader.tables.layout import SEPARATOR_NAMES
from cellwiring.loader.tables.lines import Rows, Strings, matches
from cellwiring.loader.tables.numbers import MISSING, ambiguous_numbers, parse_numbers

Key = int | str
"""A column's place, counted from 0, or its role in `Table.places`. A role that the file lacks is empty."""


@dataclass(frozen=True, eq=False)
class Table:
    """Data rows, which may differ in length. `header` is empty if the file has none."""

    source: Source
    separator: str
    header: tuple[str, ...]
    header_line: int
    cells: Rows
    lines: Offsets
    """The line of the file on which each row starts."""
    notices: tuple[str, ...] = ()
    places: Mapping[str, int] = field(default_factory=dict)
    """The column of each role."""
    given: Sequence[tuple[str, int | None]] = ()
    """The roles that the user gave to columns, or took from all."""
    shift: int = 0
    """1 if the file has a first column of row numbers, which is left out."""
    _columns: dict[tuple[int, int], tuple[Rows, Column]] = field(default_factory=dict, repr=False)
    """Those worked out so far, each with its rows. Tables that are made from this one share them."""

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, role: str) -> bool:
        return role in self.places

    @cached_property
    def lengths(self) -> Offsets:
        """The number of cells in each row."""
        return np.asarray(pc.list_value_length(self.cells), dtype=np.int64)

    @property
    def width(self) -> int:
        """The number of columns: those of the header, or else of the longest row."""
        return len(self.header) or int(self.lengths.max(initial=0))

    def keeping(self, rows: Flags) -> "Table":
        """The flagged rows."""
        return self if rows.all() else replace(self, cells=self.cells.filter(rows), lines=self.lines[rows])

    def head(self, rows: int) -> "Table":
        return replace(self, cells=self.cells[:rows], lines=self.lines[:rows])

    def error(self, row: int | np.integer, message: str) -> InputError:
        """An error about a row."""
        return file_error(self.source, int(self.lines[row]), message)

    def refuse(self, rows: Flags, cells: Column, message: str) -> None:
        """Stop at the first flagged row, if there is one. Its cell takes the place of {} in the message."""
        if rows.any():
            raise self.error(row := rows.argmax(), message.replace("{}", shown(cells[row]), 1))

    def empty_cell_error(self, row: int | np.integer, what: str) -> InputError:
        """An error about a row that lacks `what`, perhaps because it has another separator."""
        text, between = shown(self.separator.join(self.cells[row].as_py())), SEPARATOR_NAMES[self.separator]
        remedy = f"Fill it in, with {between} between cells, or start the line with #."
        return self.error(row, f"{text} has no {what}. {remedy}")

    def header_error(self, message: str) -> InputError:
        """An error about the header, or about the whole file if it has none."""
        return file_error(self.source, self.header_line or None, message)

    def label(self, key: Key) -> str:
        """What a message calls the column."""
        column = self.places[key] if isinstance(key, str) else key
        return (
            shown(self.header[column])
            if self.header and self.header[column]
            else f"column {column + 1 + self.shift}"
        )

    @property
    def described(self) -> dict[str, str]:
        """For each role, the name or the number of its column."""
        names = {column: name for column, name in enumerate(self.header) if name}
        return {role: names.get(c, self.label(c)) for role, c in self.places.items() if c < self.width}

    def locate(self, spellings: Spellings) -> dict[str, int]:
        """The column of each role: as the user gave it, or else as the header names it."""
        given, places = dict(self.given), {}
        names = ["=" if column in given.values() else folded(name) for column, name in enumerate(self.header)]
        for role, known in spellings.items():
            if (column := given.get(role)) is not None:
                places[role] = column
            elif (
                role not in given
                and (name := next((name for name in known if name in names), None)) is not None
            ):
                places[role] = names.index(name)
                if names.count(name) > 1:
                    raise self.header_error(f"two columns are named {self.label(places[role])}. Keep one.")
        return places

    def with_roles(
        self, spellings: Spellings, order: Sequence[str] = (), required: Sequence[str] = ()
    ) -> "Table":
        """Its columns go by the roles that `locate` finds; without a header, by those in `order`."""
        for role in (role for role, _ in self.given if role not in spellings):
            remedy = f"Before = goes one of {listing(spellings)}.{suggestion(role, spellings)}"
            raise InputError(f"`columns` names {shown(role)}, which this table cannot have. {remedy}")
        places = self.locate(spellings) if self.header else {role: place for place, role in enumerate(order)}
        if lacking := [role for role in required if role not in places]:
            example = ",".join(f"{role}=NAME" for role in lacking)
            among = listing(map(self.label, range(self.width)))
            remedy = f"Say which is which by `columns`, as in {example}, with a name or a number."
            raise self.header_error(
                f"no column is known as the {' or the '.join(lacking)} among {among}. {remedy}"
            )
        return replace(self, places=places)

    def texts(self, key: Key) -> Strings:
        """The cells of a column; '' where a row ends before it."""
        if (column := self.places.get(key) if isinstance(key, str) else key) is None:
            return self.constant("").cells()
        places, short = self.cells.offsets.to_numpy()[:-1] + column, self.lengths <= column
        if short.all():
            return pa.repeat(pa.scalar("", pa.large_string()), len(self))
        return self.cells.values.take(pa.array(places, mask=short if short.any() else None)).fill_null("")

    def column(self, key: Key) -> Column:
        """As `texts`, but each distinct cell once."""
        if (column := self.places.get(key) if isinstance(key, str) else key) is None:
            return self.constant("")
        if (known := (id(self.cells), column)) not in self._columns:
            self._columns[known] = self.cells, Column.of(self.texts(column))
        return self._columns[known][1]

    def constant(self, text: str) -> Column:
        return Column(pa.array([text], pa.large_string()), np.zeros(len(self), np.int32))

    def checked(self, key: Key, pattern: str, message: str) -> Column:
        """A column whose cells all match the pattern. The message is as for `refuse`."""
        self.refuse(~(cells := self.column(key)).matches(pattern), cells, message)
        return cells

    def rows(self) -> list[list[str]]:
        """The cells, row by row, for small files."""
        return list(self.cells.to_pylist())

    def mostly(self, key: Key, pattern: str) -> bool:
        """Whether at least half of the column's non-empty cells, and one or more, match the pattern."""
        cells = self.column(key)
        return 2 * int(cells.matches(pattern).sum()) >= max(1, int((~cells.empty).sum()))

    def unused(self, used: Collection[int] = ()) -> list[int]:
        """The columns that hold something, have no role and are not among `used`."""
        spare = set(range(self.width)) - {*used, *self.places.values()}
        if len(self):  # mostly the first row settles it
            filled = {column for column, cell in enumerate(self.cells[0].as_py()) if cell}
            if spare <= filled:
                return sorted(spare)
        return sorted(spare.intersection(np.flatnonzero(np.bincount(self._filled[1])).tolist()))

    def unused_notices(self, used: Collection[int] = ()) -> list[str]:
        """A notice of the `unused` columns, if there are any."""
        labels = [self.label(column) for column in self.unused(used)]
        return [f"Did not use {counted(len(labels), 'column')}: {listing(labels)}."] if labels else []

    def names(self, key: Key, what: str) -> Strings:
        """A column of ids. They are text, whatever they look like, and none may be empty."""
        return self.ids(key, what).cells()

    def ids(self, key: Key, what: str, exempt: Flags | bool = False) -> Column:
        """As `names`, but each distinct id once. Rows that are `exempt` may hold anything."""
        self.refuse_long_names(cells := self.column(key))
        for row in np.flatnonzero(cells.matches(f"{UNPRINTABLE}|{REWRITTEN}") > exempt)[:1]:
            if name := cells[row]:
                raise self.error(row, f"{what} {complaint(name)}")
            raise self.empty_cell_error(row, what)
        return cells.replace(DECIMALS, r"\1")

    def refuse_long_names(self, *columns: Column) -> None:
        for cells in columns:
            for row in np.flatnonzero(cells.too_long)[:1]:
                raise self.error(row, complaint(cells[row]))

    def optional_ids(self, key: Key, what: str) -> Column:
        """A column of ids, or of lists of them, with '' for those that are missing."""
        cells = self.column(key)
        for row in np.flatnonzero(cells.matches(REWRITTEN))[:1]:
            raise self.error(row, f"{what} {complaint(cells[row])}")
        return cells.replace(f"{DECIMALS}|{BLANK}", r"\1")

    def amounts(self, key: Key, what: str, *, optional: bool = False) -> Floats:
        """A column of numbers that are not negative. If they are `optional`, missing ones are NaN."""
        values = self._numbers(cells := self.texts(key), what, optional)
        if (values >= 1).any():
            self._refuse_thousands(cells)
        if (low := values < 0).any():
            raise self.error(low.argmax(), f"{what} {values[low][0]:.15g} is below 0. Give 0 or more.")
        return values

    def probabilities(self, key: Key, what: str, *, optional: bool = False) -> Floats:
        """`amounts` that are at most 1."""
        values = self.amounts(key, what, optional=optional)
        if (high := values > 1).any():
            remedy = "The values are probabilities; rescale them to lie between 0 and 1."
            raise self.error(high.argmax(), f"{what} {values[high][0]:.15g} is above 1. {remedy}")
        return values

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Shape (rows, columns), with NaN where a value is missing. The columns share one decimal mark."""
        values = [self._numbers(self.texts(c), f"{self.label(c)} value", True) for c in columns]
        self._refuse_thousands(pa.concat_arrays(map(self.texts, columns)))
        return np.column_stack(values)

    def refuse_short_rows(self, least: int | None = None) -> None:
        """For formats in which a lost cell would pass for a missing value. By default, none may be lost."""
        if (short := self.lengths < (len(self.header) if least is None else least)).any():
            raise self._misfit(int(short.argmax()), "Add the missing cells, empty if need be.")

    def refuse_long_rows(self) -> None:
        """Cells past the header's last column mean that the others may have slipped."""
        if self.header and (self.lengths > len(self.header)).any():
            rows, columns = self._filled
            for row in rows[columns >= len(self.header)][:1]:
                raise self._misfit(
                    row, "Name every column, and put quotes around a cell that holds the separator."
                )

    @cached_property
    def _filled(self) -> tuple[Offsets, Offsets]:
        """The row and the column of every cell that is not empty."""
        places = np.flatnonzero(pc.binary_length(self.cells.flatten()))
        rows = np.repeat(np.arange(len(self)), self.lengths)[places]
        return rows, places - (np.cumsum(self.lengths) - self.lengths)[rows]

    def _misfit(self, row: int, remedy: str) -> InputError:
        cells = f"{counted(self.lengths[row], 'cell')} between {SEPARATOR_NAMES[self.separator]}"
        wanted = f"the header has {len(self.header)}" if self.header else "the format has more"
        return self.error(row, f"the row has {cells}, but {wanted}. {remedy}")

    def _refuse_thousands(self, cells: Strings) -> None:
        """`cells` are one or more columns, end to end."""
        for place in np.flatnonzero(ambiguous_numbers(cells))[:1]:
            remedy = "Write decimal points throughout, and no thousands separators."
            raise self.error(
                place % len(self), f"{cells[place]} may be a decimal or a number of thousands. {remedy}"
            )

    def _numbers(self, cells: Strings, what: str, optional: bool) -> Floats:
        values = parse_numbers(cells)
        bad = np.isnan(values) & ~matches(cells, MISSING) if optional else np.isnan(values)
        for row in np.flatnonzero(bad)[:1]:
            if not (text := cells[row].as_py()):
                raise self.empty_cell_error(row, what)
            remedy = "Write it like 0.75" + (", or NA if it is missing." if optional else ".")
            if re.match(r"\d{1,3}[., ]\d{3}\b", text):
                remedy += " Leave out thousands separators."
            if row == 0 and not self.header:
                remedy += " If this line is a header, give `columns`."
            raise self.error(row, f"{what} {shown(text)} is not a finite number. {remedy}")
        return values
