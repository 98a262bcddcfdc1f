"""From cells to numbers, with a decimal point or a decimal comma."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.loader.tables.lines import Strings, matches, may_hold

NUMBER = r"^[+\-−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+\-]?[0-9]+)?$"  # noqa: RUF001
PROBABILITY = r"^(?:0?[.,][0-9]+|[01](?:[.,]0*)?|[0-9](?:[.,][0-9]*)?[eE]-[0-9]+)$"
FRACTION = r"^[+\-]?(?:[0-9]*[.,][0-9]*[1-9][0-9]*|[0-9][0-9.,]*[eE]-[0-9]+)$"
MISSING = r"(?i)^(?:|na|nan|n/a|#n/a)$"
_GROUPED = r"^[^0-9.,]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


def parse_numbers(cells: Strings) -> Floats:
    """The value of each trimmed cell, or NaN where it is no finite number."""
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        cells = pc.if_else(matches(cells, NUMBER), cells, "nan")
        for written, meant in (",", "."), ("\N{MINUS SIGN}", "-"), ("+", ""):
            cells = pc.replace_substring(cells, written, meant)
        values = cells.cast(pa.float64())
    return np.where(np.isfinite(values := values.to_numpy()), values, np.nan)


def ambiguous_numbers(cells: Strings) -> Flags:
    """The cells like 1,234 whose mark may group thousands, for all that the other cells show."""
    if not may_hold(cells, ",") or not (comma := matches(cells, ",")).any():
        return np.zeros(len(cells), np.bool_)
    grouped = matches(cells, _GROUPED)
    return grouped & (matches(cells, r"\.").any() or not (comma & ~grouped).any())
