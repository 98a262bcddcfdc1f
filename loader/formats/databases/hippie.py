"""HIPPIE's tab format."""

from cellwiring.loader.edges.filters import TAXA
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows, Format
from cellwiring.loader.tables import Column, Table, spelled
from cellwiring.loader.tables.ids import BLANK

_ORDER = "name a", "entrez a", "name b", "entrez b", "score", "info"
_COLUMNS = {
    **{f"accession {side}": (f"uniprotaccession{side}",) for side in "ab"},
    **{f"name {side}": (f"uniprotname{side}",) for side in "ab"},
    **spelled("entrez a", "entrez b", "score", "info"),
}


def _looks_like(table: Table) -> bool:
    return table.mostly(5, "^(?:experiments|pmids|sources):")


def _protein(table: Table, side: str) -> Column:
    """It goes by its accession or its entry name if it has just one, or else by Entrez's id."""
    accession, name = (
        table.column(f"{role} {side}").extract("^(?P<it>[^,;|]+)$") for role in ("accession", "name")
    )
    ids = accession.replace(BLANK, "").otherwise(name)
    return ids.otherwise(table.optional_ids(f"entrez {side}", "Entrez id")) if ids.empty.any() else ids


def _rows(table: Table) -> EdgeRows:
    table.refuse_short_rows(5)
    a, b = _protein(table, "a"), _protein(table, "b")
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


_MARK = "HIPPIE's tab format, whose last column reads like experiments:...;pmids:..."
FORMAT = Format(_MARK, _rows, _COLUMNS, ("accession a", "accession b", "score", "info"), _looks_like, _ORDER)
