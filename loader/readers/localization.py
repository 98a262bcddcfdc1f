"""Localization scores: ComPPI's download, or LocPL's table of a protein and a column for each compartment."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa

from cellwiring.engine.data.duplicates import encoded
from cellwiring.engine.data.localization import COMPARTMENTS, COMPPI_COMPARTMENTS, Localization, parts_of
from cellwiring.engine.errors import listing
from cellwiring.loader.files.sources import Source
from cellwiring.loader.formats.databases.comppi import comppi_scores, is_comppi_localization
from cellwiring.loader.messages import counted, on_lines
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import PROBABILITY, PROTEIN_COLUMN, RowCounts, Table, folded, odd_name_notices
from cellwiring.loader.tables.reader import read_tables

_OTHER_SPELLINGS = {"Cytosol": ("cytoplasm",), "Nucleus": ("nuclear",), "Mitochondria": ("mitochondrion",)}
_SPELLINGS = {name: (folded(name), *_OTHER_SPELLINGS.get(name, ())) for name in COMPARTMENTS}


def read_localization(source: Source) -> Reading[Localization]:
    """Read the scores. A missing one is 0; a repeated protein keeps its highest score in each compartment."""
    tables = read_tables(source, lambda cells: _is_header(cells) or is_comppi_localization(cells))
    first = next(tables)
    comppi = is_comppi_localization(first.header)
    places = {} if comppi else _columns(first)
    compartments = list(COMPPI_COMPARTMENTS.values()) if comppi else list(places)[1:]
    counts, ids, scores, origins = RowCounts(), [], [], []
    for table in (replace(table, places=places) for table in chain([first], tables)):
        table.refuse_long_rows()
        table.refuse_short_rows()
        if comppi:
            sides = list(comppi_scores(table))
        else:
            columns = (table.probabilities(name, f"{name} score", optional=True) for name in compartments)
            sides = [(table.ids("protein", "protein"), np.column_stack(list(columns)))]
        located = [np.asarray(values.any(axis=1) | (not comppi)) for _, values in sides]
        counts.sift(table, {"no score in any compartment": ~np.any(located, axis=0)})
        for (names, values), rows in zip(sides, located, strict=True):
            ids.append(names.keeping(rows).coded())
            scores.append(values[rows])
            origins.append(table.lines[rows])
    counts.refuse_nothing_kept(table)
    proteins, (place,) = encoded(pa.chunked_array(ids))
    written, lines = np.concatenate(scores), np.concatenate(origins)
    content = Localization.among(proteins, place, compartments, np.fmax(written, 0))

    notices = [*table.notices, *(() if comppi else first.unused_notices(places.values()))]
    if absent := [name for name in COMPARTMENTS if not parts_of(name, compartments)]:
        notices.append(f"The file has no column for {listing(absent)}.")
    if (gaps := np.isnan(written)).any():
        where = on_lines(lines[gaps.any(axis=1)])
        notices.append(f"Read {counted(gaps.sum(), 'missing score')} as 0, on {where}.")
    np.minimum.at(earliest := np.full(len(proteins), lines.max()), place, lines)
    if merged := counts.kept - int(np.count_nonzero(np.bincount(earliest))):
        notices.append(
            f"Merged {counted(merged, 'repeated row')} of {listing(proteins[np.bincount(place) > 1], 5)}; "
            "a protein keeps its highest score in each compartment."
        )
    return counts.reading(
        content, [*notices, *odd_name_notices(proteins)], merged, "comppi" if comppi else None
    )


def _is_header(cells: Sequence[str]) -> bool:
    known = not set(map(folded, cells)).isdisjoint(chain(*_SPELLINGS.values()))
    return len(cells) > 1 and (known or folded(cells[0]) in PROTEIN_COLUMN)


def _columns(table: Table) -> dict[str, int]:
    """The column of proteins, and those of the compartments: ours in their order, then others by name."""
    others = {role: () for role, _ in table.given if role not in ("protein", *_SPELLINGS)}
    compartments = table.locate(_SPELLINGS | others)
    rest = [column for column in range(len(table.header)) if column not in compartments.values()]
    protein = table.locate({"protein": PROTEIN_COLUMN}).get("protein", rest[0] if rest else None)
    for name, column in sorted((table.header[column], column) for column in rest if column != protein):
        if name and table.mostly(column, PROBABILITY) and compartments.setdefault(name, column) != column:
            raise table.header_error(f"two columns are named {table.label(column)}. Keep one.")
    if protein is None or not compartments:
        example = " ".join(("#Node", *COMPARTMENTS))
        raise table.header_error(f"no header names the protein and its compartments. Start with: {example}")
    return {"protein": protein} | compartments
