"""Results as the command line prints them: text for people, TSV for tables, or JSON."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

from cellwiring.api.results.subgraph import Subgraph

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = tuple("=+-@\t\r")


class Columns(dict[str, list[Any]]):
    """A table as plain lists."""


def _columns(table: pd.DataFrame | Columns) -> Columns:
    return (
        table if isinstance(table, Columns) else Columns({key: table[key].tolist() for key in table.columns})
    )


def as_json(result: Any) -> str:
    """The standard library indents in Python, which takes several times as long as all the rest."""
    from pydantic_core import to_json

    return to_json(as_data(result), indent=2).decode() + "\n"


def as_data(value: Any) -> Any:
    """A result as lists, dictionaries and scalars. A result of our own classes stands for its `summary`."""
    match value:
        case str() | int() | None:
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case list() | tuple():
            return [item if type(item) is str else as_data(item) for item in value]
        case Columns():
            return records(value)
        case dict():
            return {key: as_data(item) for key, item in value.items()}
    import pandas as pd

    match value:
        case Subgraph():
            return as_data(value.edges)
        case pd.DataFrame():
            return records(value)
    return as_data(value.summary)


def records(table: pd.DataFrame | Columns) -> list[dict[str, Any]]:
    """A table's rows, with None for what is missing."""
    columns = _columns(table)
    plain = (column if _joined(column) is not None else as_data(column) for column in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*plain, strict=True)]


def _joined(column: list[Any]) -> list[str] | None:
    """What `_cell` gives, but quickly, if all are texts, or lists of texts, or lists of lists of them."""
    kinds = set(map(type, column))
    if kinds == {list}:
        kinds = set(map(type, chain.from_iterable(column)))
        if kinds == {list} and set(map(type, chain.from_iterable(chain.from_iterable(column)))) == {str}:
            return ["|".join(map(">".join, lists)) for lists in column]
        return list(map("|".join, column)) if kinds == {str} else None
    return column if kinds == {str} else None


def _cell(value: Any, separators: str = "|>") -> str:
    """A list is joined by `|`, and a list within it by `>`."""
    match value:
        case str():
            return value
        case list() if separators:
            return separators[0].join([_cell(item, separators[1:]) for item in value])
        case bool():
            return "true" if value else "false"
        case list() | dict():
            return json.dumps(as_data(value), ensure_ascii=False)
    return "" if value is None or value != value else str(value)


def scalars(attributes: Mapping[Any, Any]) -> dict[str, str | float]:
    """For formats that know neither lists nor missing values."""
    known = ((str(key), as_data(value)) for key, value in attributes.items())
    return {key: _cell(v) if isinstance(v, list | dict) else v for key, v in known if v is not None}


def as_tsv(table: pd.DataFrame | Columns) -> str:
    """At full precision. Text that a spreadsheet would take for a formula gets a leading apostrophe."""

    def cells(values: list[Any]) -> list[str]:
        if set(map(type, values)) <= {int, float}:
            return [repr(value) if value == value else "" for value in values]
        texts = _joined(values) or list(map(_cell, values))
        return [
            "'" + text if text.startswith(_FORMULA_STARTS) and _is_formula(text) else text for text in texts
        ]

    out, columns = io.StringIO(), _columns(table)
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(cells(list(columns)))
    writer.writerows(zip(*map(cells, columns.values()), strict=True))
    return out.getvalue() if columns else ""


def _is_formula(text: str) -> bool:
    """Numbers, and lists of them, are harmless."""
    return not re.fullmatch(r"(?:-?\d[\d.]*+(?:e[+-]?\d++)?\|?)*+", text)


def readable(value: Any) -> str:
    """A cell with its number to six digits."""
    return f"{value:.6g}" if isinstance(value, float) and value == value else _cell(value)


def as_columns(table: pd.DataFrame | Columns) -> str:
    """Aligned for reading."""
    return side_by_side([[str(name), *map(readable, cells)] for name, cells in _columns(table).items()])


def side_by_side(columns: list[list[str]]) -> str:
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*map(_padded, columns), strict=True))


def _padded(texts: list[str]) -> list[str]:
    width = max(map(len, texts))
    return [text.ljust(width) for text in texts]


def as_text(result: Any, *, aligned: bool) -> str:
    """`aligned` says whether a result that is just a table is meant for a person or for a program."""
    match result:
        case Subgraph():
            return as_text(result.edges, aligned=aligned)
        case dict() if not isinstance(result, Columns):
            return "".join(f"{key + ':':<15}{_cell(value)}\n" for key, value in result.items())
        case str():
            return result
    if isinstance(result, Columns) or hasattr(type(result), "to_csv"):  # to ask pandas would be to import it
        return as_columns(result) if aligned else as_tsv(result)
    return str(result.describe())
