"""Lists of proteins, such as those expressed in a tissue."""

from collections.abc import Sequence
from pathlib import Path

from cellwiring.loader.headers import PROTEIN_COLUMN, folded
from cellwiring.loader.names import odd_name_notices
from cellwiring.loader.reading import Reading
from cellwiring.loader.table_reader import read_table
from cellwiring.loader.wording import counted

_SYMBOL_COLUMN = ("symbol", "genesymbol")


def read_protein_list(path: Path) -> Reading[tuple[str, ...]]:
    """The distinct ids in the first column, in ascending order."""
    table = read_table(path, _is_header)
    if len(table) == 1 and not table.header and table.unused([0]):
        raise table.error(0, "the only row has several cells. Put one protein on each line.")
    proteins = tuple(sorted(set(table.names(0, "protein").to_pylist())))
    notices = [*table.notices, *table.unused_notices([0]), *odd_name_notices(proteins)]
    if repeats := len(table) - len(proteins):
        notices.append(f"Merged {counted(repeats, 'repeated row')}.")
    return Reading(proteins, len(table), tuple(notices), repeats)


def _is_header(cells: Sequence[str]) -> bool:
    return folded(cells[0]) in PROTEIN_COLUMN + _SYMBOL_COLUMN
