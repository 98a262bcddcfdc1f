"""Lists of proteins, such as those expressed in a tissue."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import PROTEIN_COLUMN, Table, folded, odd_name_notices, read_table

_NAMES = (
    *PROTEIN_COLUMN,
    "symbol",
    "genesymbol",
    "symbols",
    "receptor",
    "receptors",
    "regulator",
    "regulators",
    "tf",
    "tfs",
)


def read_protein_list(source: Source) -> Reading[tuple[str, ...]]:
    """The distinct ids in the column that the header names, or else in the first; in ascending order."""
    table = read_table(source, _is_header)
    if len(table) == 1 and not table.header and table.unused([0]):
        raise table.error(0, "the only row has several cells. Put one protein on each line.")
    table = _under_header(table)
    column = table.with_roles({"protein": _NAMES}).places.get("protein", 0)
    proteins = tuple(sorted(set(table.names(column, "protein").to_pylist())))
    notices = [*table.notices, *table.unused_notices([column]), *odd_name_notices(proteins)]
    if repeats := len(table) - len(proteins):
        notices.append(f"Merged {counted(repeats, 'repeated row')}.")
    return Reading(proteins, len(table), tuple(notices), repeats)


def _is_header(cells: Sequence[str]) -> bool:
    return folded(cells[0]) in _NAMES


def _under_header(table: Table) -> Table:
    """A later column may be the one. Its name tells, unless rows have such words."""
    first, *rows = ([folded(cell) for cell in row] for row in table.head(20).rows())
    if table.header or not rows or not set(first).intersection(_NAMES).difference(*rows):
        return table
    return replace(table.keeping(np.arange(len(table)) > 0), header=tuple(table.cells[0].as_py()))
