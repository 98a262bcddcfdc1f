"""ComPPI's three downloads: localizations, interactions, and compartments, which holds both."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from cellwiring.engine.arrays import Floats, positions
from cellwiring.engine.data.localization import COMPPI_COMPARTMENTS
from cellwiring.engine.errors import listing
from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.messages import shown
from cellwiring.loader.tables import Column, Table, folded, parse_numbers

_COLUMNS = {
    "a": ("proteina", "interactora"),
    "b": ("proteinb", "interactorb"),
    "score": ("interactionscore",),
    "evidence": ("interactionexperimentalsystemtype",),
    "publications": ("interactionpubmedid",),
    "taxon a": ("taxonomyida",),
    "taxon b": ("taxonomyidb",),
    "protein": ("proteinname", "interactor"),
}
_SCORES = re.compile("majorloc([ab]?)withlocscore([ab]?)")


def _rows(table: Table) -> EdgeRows:
    """Undirected edges weighted by the interaction score. Those that score 0 are kept, for filters to see."""
    table.refuse_short_rows()
    return EdgeRows(
        (table.ids("a", "Protein A"), table.ids("b", "Protein B")),
        False,
        table.probabilities("score", "interaction score"),
        table.column("evidence") if "evidence" in table else None,
        table.optional_ids("publications", "PubMed id") if "publications" in table else None,
        organisms=[table.column(role) for role in ("taxon a", "taxon b") if role in table],
    )


_MARK = "ComPPI's interactions download, whose header names Protein A, Protein B and Interaction Score"
FORMAT = Format(_MARK, _rows, _COLUMNS, ("a", "b", "score"))


def is_comppi_localization(cells: Sequence[str]) -> bool:
    return any(_SCORES.fullmatch(folded(cell)) for cell in cells)


def comppi_scores(table: Table) -> Iterator[tuple[Column, Floats]]:
    """Each column of proteins, with their scores in the six compartments."""
    places = table.locate(_COLUMNS)
    for column, name in enumerate(table.header):
        if match := _SCORES.fullmatch(folded(name)):
            if (side := match[1] or match[2] or "protein") not in places:
                raise table.header_error(
                    f"no column names the proteins of {shown(name)}. Keep ComPPI's header."
                )
            yield table.ids(places[side], "protein"), _scores(table, column)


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
