"""ComPPI's three downloads: localizations, interactions, and compartments, which holds both."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Floats, positions
from cellwiring.engine.data.duplicates import encoded
from cellwiring.engine.data.localization import COMPPI_COMPARTMENTS, Localization
from cellwiring.engine.errors import listing
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.messages import counted, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import folded, naming
from cellwiring.loader.tables.ids import odd_name_notices
from cellwiring.loader.tables.numbers import parse_numbers
from cellwiring.loader.tables.row_counts import RowCounts
from cellwiring.loader.tables.table import Table

_COLUMNS = {
    "a": ("proteina", "interactora"),
    "b": ("proteinb", "interactorb"),
    "score": ("interactionscore",),
    "evidence": ("interactionexperimentalsystemtype",),
    "papers": ("interactionpubmedid",),
    "taxon a": ("taxonomyida",),
    "taxon b": ("taxonomyidb",),
    "protein": ("proteinname", "interactor"),
}
_SCORES = re.compile("majorloc([ab]?)withlocscore([ab]?)")

is_comppi_header = naming(_COLUMNS, "a", "b", "score")


def comppi_rows(table: Table) -> EdgeRows:
    """Undirected edges weighted by the interaction score. Those that score 0 are kept, for filters to see."""
    places = table.locate(_COLUMNS)
    table.refuse_short_rows()
    taxa = [table.column(places[column]) for column in ("taxon a", "taxon b") if column in places]
    return EdgeRows(
        (table.ids(places["a"], "Protein A"), table.ids(places["b"], "Protein B")),
        np.zeros(len(table), np.bool_),
        table.probabilities(places["score"], "interaction score"),
        table.column(places["evidence"]) if "evidence" in places else None,
        table.optional_ids(places["papers"], "PubMed id") if "papers" in places else None,
        organisms=(taxa[0], taxa[-1]) if taxa else None,
    )


def is_comppi_localization(cells: Sequence[str]) -> bool:
    return any(_SCORES.fullmatch(folded(cell)) for cell in cells)


def comppi_localization(tables: Iterable[Table]) -> Reading[Localization]:
    """Scores in all six compartments. A repeated protein keeps its highest score in each."""
    account, ids, scores, lines = RowCounts(), [], [], []
    for table in tables:
        table.refuse_long_rows()
        table.refuse_short_rows()
        sides = [(table.ids(protein, "protein"), _scores(table, cells)) for protein, cells in _sides(table)]
        located = [values.max(axis=1) > 0 for _, values in sides]
        account.sift(table, {"no score in any compartment": ~np.any(located, axis=0)})
        for (names, values), rows in zip(sides, located, strict=True):
            ids.append(names.keeping(rows).coded())
            scores.append(values[rows])
            lines.append(table.lines[rows])
    if not account.kept:
        raise account.nothing_kept(table)
    proteins, (index,) = encoded(pa.chunked_array(ids))
    content = Localization.among(proteins, index, list(COMPPI_COMPARTMENTS.values()), np.concatenate(scores))
    first = np.full(len(proteins), table.lines[-1])
    np.minimum.at(first, index, np.concatenate(lines))
    notices = [*table.notices, *odd_name_notices(pa.concat_arrays([part.dictionary for part in ids]))]
    if merged := account.kept - len(pc.unique(first)):
        notices.append(f"Merged {counted(merged, 'row')} without a new protein; the highest scores are kept.")
    return Reading(content, account.rows, tuple(notices), merged, account.skipped, "comppi")


def _sides(table: Table) -> list[tuple[int, int]]:
    """Each column of proteins, with that of their scores."""
    places, sides = table.locate(_COLUMNS), []
    for column, name in enumerate(table.header):
        if match := _SCORES.fullmatch(folded(name)):
            if (side := match[1] or match[2] or "protein") not in places:
                raise table.header_error(
                    f"no column names the proteins of {shown(name)}. Keep ComPPI's header."
                )
            sides.append((places[side], column))
    return sides


def _scores(table: Table, column: int) -> Floats:
    """Shape (rows, 6), from cells like `cytosol:0.8|nucleus:0.7`."""
    cells = table.column(column)
    lists = pc.split_pattern(cells.texts, "|")
    owner, items = pc.list_parent_indices(lists).to_numpy(), Column.of(lists.values)
    names = items.extract(r"^\s*(?P<it>[^:]*?)\s*:")
    place = positions(pc.utf8_lower(names.texts).to_pylist(), list(COMPPI_COMPARTMENTS))[items.codes]
    value = parse_numbers(items.extract(r":\s*(?P<it>\S*)\s*$").texts)[items.codes]
    given = ~items.matches(r"(?i)^\s*(?:n/a(?::.*)?)?\s*$")
    if (bad := given & ~((place >= 0) & (value >= 0) & (value <= 1))).any():
        raise table.error(
            (cells.codes == owner[bad.argmax()]).argmax(),
            f"{shown(items[bad.argmax()])} is not a compartment with a score from 0 to 1. Write it like "
            f"cytosol:0.8, for one of {listing(COMPPI_COMPARTMENTS)}.",
        )
    scores = np.zeros((len(cells.texts), len(COMPPI_COMPARTMENTS)))
    np.maximum.at(scores, (owner[given], place[given]), value[given])
    return scores[cells.codes]
