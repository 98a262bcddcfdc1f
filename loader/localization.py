"""LocPL's file of localization scores: a protein, then a column for each compartment."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from cellwiring.engine.errors import listing
from cellwiring.engine.localization import COMPARTMENTS, Localization, parts_of
from cellwiring.loader.comppi import comppi_localization, is_comppi_localization
from cellwiring.loader.headers import PROTEIN_COLUMN, folded
from cellwiring.loader.names import odd_name_notices
from cellwiring.loader.numerals import PROBABILITY
from cellwiring.loader.reading import Reading
from cellwiring.loader.sources import Source
from cellwiring.loader.table import Table
from cellwiring.loader.table_reader import joined, read_tables
from cellwiring.loader.wording import counted, on_lines

_OTHER_SPELLINGS = {
    "Cytosol": ("cytoplasm",),
    "Nucleus": ("nuclear",),
    "Mitochondria": ("mitochondrion",),
}
_SPELLINGS = {name: (folded(name), *_OTHER_SPELLINGS.get(name, ())) for name in COMPARTMENTS}


def read_localization(source: Source) -> Reading[Localization]:
    """Read the scores. A missing one is 0; a repeated protein keeps its highest score in each compartment."""
    tables = read_tables(source, lambda cells: _is_header(cells) or is_comppi_localization(cells))
    first = next(tables)
    if is_comppi_localization(first.header):
        return comppi_localization(chain([first], tables))
    table = joined([first, *tables])
    table.refuse_long_rows()
    protein, compartments = _columns(table)
    table.refuse_short_rows()
    ids = table.ids(protein, "protein")
    written = np.column_stack(
        [table.probabilities(column, f"{name} score", optional=True) for name, column in compartments.items()]
    )
    content = Localization.of(ids.coded(), list(compartments), np.fmax(written, 0))

    notices = [*table.notices, *table.unused_notices([protein, *compartments.values()])]
    if absent := [name for name in COMPARTMENTS if not parts_of(name, list(compartments))]:
        notices.append(f"The file has no column for {listing(absent)}.")
    if (missing := np.isnan(written)).any():
        lines = on_lines(table.lines[missing.any(axis=1)])
        notices.append(f"Read {counted(missing.sum(), 'missing score')} as 0, on {lines}.")
    if repeats := len(table) - len(content.proteins):
        repeated = sorted(name for name, rows in Counter(ids.cells().to_pylist()).items() if rows > 1)
        notices.append(
            f"Merged {counted(repeats, 'repeated row')} of {listing(repeated, 5)}; "
            "a protein keeps its highest score in each compartment."
        )
    notices += odd_name_notices(ids.texts)
    return Reading(content, len(table), tuple(notices), repeats)


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(folded, cells))
    compartments = sum(not names.isdisjoint(spellings) for spellings in _SPELLINGS.values())
    return len(cells) > 1 and (compartments > 0 or folded(cells[0]) in PROTEIN_COLUMN)


def _columns(table: Table) -> tuple[int, dict[str, int]]:
    """The column of proteins, and those of the compartments: ours in their order, then others by name."""
    compartments = table.locate(_SPELLINGS)
    rest = [column for column in range(len(table.header)) if column not in compartments.values()]
    protein = table.locate({"protein": PROTEIN_COLUMN}).get("protein", rest[0] if rest else None)
    for name, column in sorted((table.header[column], column) for column in rest if column != protein):
        if name and table.mostly(column, PROBABILITY) and compartments.setdefault(name, column) != column:
            raise table.header_error(f"two columns are named {table.label(column)}. Keep one.")
    if protein is None or not compartments:
        example = " ".join(("#Node", *COMPARTMENTS))
        raise table.header_error(f"no header names the protein and its compartments. Start with: {example}")
    return protein, compartments
