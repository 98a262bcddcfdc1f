"""STRING's downloads, whose scores are thousandths, and its website's export."""

import re

import numpy as np
import pyarrow as pa

from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.tables import Column, Table, folded

_COLUMNS = {
    "a": ("protein1", "node1"),
    "b": ("protein2", "node2"),
    "score": ("combinedscore",),
    "id a": ("node1stringid",),
    "id b": ("node2stringid",),
}
_CHANNELS = (
    *("neighborhood", "neighborhoodonchromosome", "fusion", "genefusion", "cooccurence", "cooccurrence"),
    *("phylogeneticcooccurrence", "coexpression", "experimental", "experiments", "database", "textmining"),
    *("experimentallydeterminedinteraction", "databaseannotated", "automatedtextmining"),
)
_NO_THOUSANDTHS = (
    "combined score {} is not a whole number up to 1000, as STRING's are. "
    "For scores from 0 to 1, give `columns` weight=combined_score, and `directed`."
)


def _rows(table: Table) -> EdgeRows:
    table.refuse_short_rows()
    named = table.ids("a", "protein 1"), table.ids("b", "protein 2")
    exported = "id a" in table and "id b" in table
    ends = [table.ids(f"id {side}", "STRING id") for side in "ab"] if exported else named
    if folded(table.label("a")) == "protein1":
        score = table.amounts("score", "combined score")
        table.refuse((score > 1000) | (score != np.floor(score)), table.column("score"), _NO_THOUSANDTHS)
        score = score / 1000
    else:
        score = table.probabilities("score", "combined score")
    organisms = [end.extract(r"^(?P<it>[0-9]+)\.") for end in ends]
    return EdgeRows(ends, False, score, _channels(table), None, named if exported else (), organisms)


def _channels(table: Table) -> Column | None:
    """The evidence is the channels that score above 0."""
    names = [folded(name).removesuffix("transferred") for name in table.header]
    if not (columns := [column for column, name in enumerate(names) if name in _CHANNELS][:62]):
        return None
    scoring = [table.amounts(column, f"{table.label(column)} score") > 0 for column in columns]
    sets = Column.of(pa.array(sum(rows.astype(np.int64) << bit for bit, rows in enumerate(scoring))))
    kinds = [re.sub(r"[\W_]+", "_", table.header[column].casefold()) for column in columns]
    return sets.each(lambda bits: "|".join(kind for bit, kind in enumerate(kinds) if int(bits) >> bit & 1))


_MARK = "STRING's links, whose header names protein1, protein2 and combined_score"
FORMAT = Format(_MARK, _rows, _COLUMNS, ("a", "b", "score"))
