"""HIPPIE's tab format."""

from cellwiring.loader.edges.filters import TAXA
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows, Format
from cellwiring.loader.tables import Table, spelled

_COLUMNS = spelled("name a", "entrez a", "name b", "entrez b", "score", "info")


def _looks_like(table: Table) -> bool:
    return table.mostly(5, "^(?:experiments|pmids|sources):")


def _rows(table: Table) -> EdgeRows:
    """A protein goes by its entry name if it has just one, or else by Entrez's id."""
    table.refuse_short_rows(5)
    names = {side: table.column(f"name {side}").extract("^(?P<it>[^,]+)$") for side in "ab"}
    a, b = (names[side].otherwise(table.optional_ids(f"entrez {side}", "Entrez id")) for side in "ab")
    info = table.column("info").replace(",", "|")
    return EdgeRows(
        (a, b),
        False,
        table.probabilities("score", "score"),
        info.extract("experiments:(?P<it>[^;]*)"),
        info.extract("pmids:(?P<it>[^;]*)"),
        organisms=[table.constant(TAXA["human"])],
        skip={NO_PROTEIN: a.empty | b.empty},
    )


_MARK = "HIPPIE's tab format, which has no header, and a sixth column like experiments:...;pmids:..."
FORMAT = Format(_MARK, _rows, _COLUMNS, (), _looks_like)
