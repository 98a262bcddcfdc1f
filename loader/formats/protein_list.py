"""Lists of proteins, such as those expressed in a tissue."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cellwiring.loader.messages import counted
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import PROTEIN_COLUMN, Table, folded, odd_name_notices, read_table

_NAMES = (*PROTEIN_COLUMN, "symbol", "genesymbol")


def read_protein_list(path: Path) -> Reading[tuple[str, ...]]:
    """The distinct ids in the column that the header names, or else in the first; in ascending order."""
    table = read_table(path, _is_header)
    if len(table) == 1 and not table.header and table.unused([0]):
        raise table.error(0, "the only row has several cells. Put one protein on each line.")
    table, column = _under_header(table)
    proteins = tuple(sorted(set(table.names(column, "protein").to_pylist())))
    notices = [*table.notices, *table.unused_notices([column]), *odd_name_notices(proteins)]
    if repeats := len(table) - len(proteins):
        notices.append(f"Merged {counted(repeats, 'repeated row')}.")
    return Reading(proteins, len(table), tuple(notices), repeats)


def _is_header(cells: Sequence[str]) -> bool:
    return folded(cells[0]) in _NAMES


def _under_header(table: Table) -> tuple[Table, int]:
    """A later column may be the one, as after pandas' index. Its name tells, unless rows have such words."""
    if not table.header and len(table) > 1:
        first, *rows = table.head(20).rows()
        for column in (column for column, name in enumerate(first) if folded(name) in _NAMES):
            if not any(folded(cell) in _NAMES for row in rows for cell in row[column : column + 1]):
                return replace(table.keeping(np.arange(len(table)) > 0), header=tuple(first)), column
    return table, 0
