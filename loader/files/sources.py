"""Where a table comes from: a file, one sheet of a workbook, or a script's own data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pyarrow as pa


@dataclass(frozen=True)
class Sheet:
    """A named sheet of a workbook. A workbook's plain path stands for its first sheet that has cells."""

    path: Path
    name: str

    def __str__(self) -> str:
        return f"{self.path}, sheet {self.name!r}"


@dataclass(frozen=True, eq=False)
class Frame:
    """Rows held in memory, as Arrow columns of text. `header` is empty if the columns have no names."""

    name: str
    header: tuple[str, ...]
    columns: Sequence[Any]
    lines: Sequence[int] | None = None
    """The line of a file that each row came from. Without them, rows count from 1."""

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, data: Any, name: str, lines: Sequence[int] | None = None) -> Self:
        """From a DataFrame, or from rows that are dictionaries, named tuples or plain tuples."""
        import pandas as pd

        if not isinstance(data, pd.DataFrame):
            rows = data if isinstance(data, Mapping) else [_row(row) for row in data]
            data = pd.DataFrame(rows, dtype=object)
        named = any(isinstance(label, str) for label in data.columns)
        if named and (index := [level for level in data.index.names if level and level not in data]):
            data = data.reset_index(index)
        header = tuple(map(str, data.columns)) if named else ()
        return cls(name, header, [_texts(column) for _, column in data.items()], lines)


@dataclass(frozen=True)
class Columns:
    """A table, and which of its columns is which, in entries like `tail=Bait`, `head=2` or `weight=`."""

    table: Path | Sheet | Frame
    entries: Sequence[str]

    def __str__(self) -> str:
        return str(self.table)


Source = Path | Sheet | Frame | Columns


def _row(row: Any) -> Any:
    return row._asdict() if hasattr(row, "_asdict") else row


def _texts(column: Any) -> Any:
    """Arrow writes numbers so that they read back exactly, and an id like 1956.0 as 1956."""
    if column.dtype == object:
        column = column.map(cell_text, na_action="ignore").astype(object)
    return pa.chunked_array(pa.table({"": column})[0]).cast(pa.large_string()).combine_chunks().fill_null("")


def cell_text(value: Any) -> str:
    """A value as a file would hold it. The items of a collection are joined by `|`."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "|".join(map(cell_text, value))
    return str(value)
