"""Results as the command line prints them: text for people, TSV for tables, or JSON."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cellwiring.api.subgraph import Subgraph

if TYPE_CHECKING:
    import pandas as pd


def as_json(result: Any) -> str:
    return json.dumps(as_data(result), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def as_data(value: Any) -> Any:
    """A result as lists, dictionaries and scalars. A result of our own classes stands for its `summary`."""
    match value:
        case str() | int() | None:
            return value
        case float():
            return value if math.isfinite(value) else None
        case list() | tuple():
            return [as_data(item) for item in value]
        case dict():
            return {key: as_data(item) for key, item in value.items()}
    import pandas as pd

    match value:
        case Subgraph():
            return as_data(value.edges)
        case pd.DataFrame():
            return as_data(value.to_dict("records"))
    return as_data(value.summary)


def _cell(value: Any, separators: str = "|>") -> str:
    """A list is joined by `|`, and a list within it by `>`."""
    match value:
        case str():
            return value
        case list() if separators:
            return separators[0].join([_cell(item, separators[1:]) for item in value])
        case bool() | list() | dict():
            return json.dumps(as_data(value), ensure_ascii=False)
    return "" if value is None or value != value else str(value)


def scalars(attributes: Mapping[Any, Any]) -> dict[str, str | float]:
    """For formats that know neither lists nor missing values."""
    known = ((str(key), as_data(value)) for key, value in attributes.items())
    return {key: _cell(v) if isinstance(v, list | dict) else v for key, v in known if v is not None}


def as_tsv(table: pd.DataFrame) -> str:
    """At full precision. Text that a spreadsheet would take for a formula gets a leading apostrophe."""

    def cells(values: list[Any]) -> list[str]:
        texts = [value if type(value) is str else _cell(value) for value in values]
        return ["'" + text if text[:1] in "=+-@\t\r" and _is_formula(text) else text for text in texts]

    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(cells(list(table.columns)))
    writer.writerows(zip(*(cells(table[column].tolist()) for column in table), strict=True))
    return out.getvalue() if len(table.columns) else ""


def _is_formula(text: str) -> bool:
    """Numbers, and lists of them, are harmless."""
    return not re.fullmatch(r"(?:-?\d[\d.]*+(?:e[+-]?\d++)?\|?)*+", text)


def readable(value: Any) -> str:
    """A cell with its number to six digits."""
    return f"{value:.6g}" if isinstance(value, float) and value == value else _cell(value)


def as_columns(table: pd.DataFrame) -> str:
    """Aligned for reading."""
    columns = [_padded([str(name), *map(readable, table[name].tolist())]) for name in table]
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _padded(texts: list[str]) -> list[str]:
    width = max(map(len, texts))
    return [text.ljust(width) for text in texts]


def as_text(result: Any, *, aligned: bool) -> str:
    """`aligned` says whether a result that is just a table is meant for a person or for a program."""
    import pandas as pd

    match result:
        case Subgraph():
            return as_text(result.edges, aligned=aligned)
        case pd.DataFrame():
            return as_columns(result) if aligned else as_tsv(result)
        case dict():
            return "".join(f"{key + ':':<15}{_cell(value)}\n" for key, value in result.items())
        case str():
            return result
    return str(result.describe())
