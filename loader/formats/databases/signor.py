"""SIGNOR's download."""

from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows, Format
from cellwiring.loader.tables import Table, spelled

_REQUIRED = "entity a", "id a", "entity b", "id b", "effect"
_COLUMNS = spelled(*_REQUIRED, "type a", "type b", "mechanism", "tax id", "pmid", "score")
_NO_EFFECT = "effect {} is not known. Write up-regulates, down-regulates, form complex or unknown."


def _rows(table: Table) -> EdgeRows:
    """The organism is that of the experiment: SIGNOR maps the proteins themselves to human ones."""
    table.refuse_short_rows()
    effect = table.checked("effect", "(?i)^(?:(?:up|down)-regulates.*|form complex|unknown|)$", _NO_EFFECT)
    other_a, other_b = (~table.column(f"type {side}").matches("(?i)^(?:protein|)$") for side in "ab")
    return EdgeRows(
        (table.ids("id a", "IDA", other_a), table.ids("id b", "IDB", other_b)),
        ~effect.matches("(?i)^form complex$"),
        table.probabilities("score", "score", optional=True) if "score" in table else None,
        table.column("mechanism").otherwise(table.constant("SIGNOR")),
        table.optional_ids("pmid", "PubMed id").items(";", "^ *(?P<it>[0-9]+) *$"),
        (table.column("entity a"), table.column("entity b")),
        [table.column("tax id").extract("^(?P<it>[0-9]+)")] if "tax id" in table else (),
        (effect.matches("(?i)^up"), effect.matches("(?i)^down")),
        {NO_PROTEIN: other_a | other_b},
    )


_MARK = "SIGNOR's download, whose header names ENTITYA, IDA, ENTITYB, IDB and EFFECT"
FORMAT = Format(_MARK, _rows, _COLUMNS, _REQUIRED)
