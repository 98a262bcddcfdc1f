"""LocPL's file of localization scores: a protein, then a column for each compartment."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from cellwiring.engine.data.duplicates import encoded
from cellwiring.engine.data.localization import COMPARTMENTS, Localization, parts_of
from cellwiring.engine.errors import listing
from cellwiring.loader.files.sources import Source
from cellwiring.loader.formats.databases.comppi import comppi_localization, is_comppi_localization
from cellwiring.loader.messages import counted, on_lines
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.headers import PROTEIN_COLUMN, folded
from cellwiring.loader.tables.ids import odd_name_notices
from cellwiring.loader.tables.numbers import PROBABILITY
from cellwiring.loader.tables.reader import read_tables
from cellwiring.loader.tables.table import Table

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
    protein, compartments = _columns(first)
    ids, scores, gaps = [], [], []
    for table in chain([first], tables):
        table.refuse_long_rows()
        table.refuse_short_rows()
        ids.append(table.ids(protein, "protein").coded())
        columns = (table.probabilities(c, f"{name} score", optional=True) for name, c in compartments.items())
        scores.append(np.array(list(columns)))
        gaps.append(table.lines[np.isnan(scores[-1]).any(axis=0)])
    proteins, (place,) = encoded(pa.chunked_array(ids))
    written = np.hstack(scores).T
    content = Localization.among(proteins, place, list(compartments), np.fmax(written, 0))

    notices = [*table.notices, *first.unused_notices([protein, *compartments.values()])]
    if absent := [name for name in COMPARTMENTS if not parts_of(name, list(compartments))]:
        notices.append(f"The file has no column for {listing(absent)}.")
    if missing := np.count_nonzero(np.isnan(written)):
        notices.append(f"Read {counted(missing, 'missing score')} as 0, on {on_lines(np.concatenate(gaps))}.")
    if repeats := len(written) - len(proteins):
        repeated = proteins[np.bincount(place) > 1]
        notices.append(
            f"Merged {counted(repeats, 'repeated row')} of {listing(repeated, 5)}; "
            "a protein keeps its highest score in each compartment."
        )
    notices += odd_name_notices(pa.concat_arrays([part.dictionary for part in ids]))
    return Reading(content, len(written), tuple(notices), repeats)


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
