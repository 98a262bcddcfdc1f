"""STRING's downloads and R's STRINGdb, whose scores are thousandths; and its website's export and its API."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.tables import Column, Table, folded, spelled

_COLUMNS = {
    "a": ("protein1", "node1", "from", "preferrednamea"),
    "b": ("protein2", "node2", "to", "preferrednameb"),
    "id a": ("node1stringid", "stringida"),
    "id b": ("node2stringid", "stringidb"),
    "combined score": ("combinedscore",),
    **spelled("score", "positive", "negative"),
}
_API = "id a", "id b", "a", "b", "taxon", "score"
_CHANNELS = (
    *("neighborhood", "neighborhoodonchromosome", "fusion", "genefusion", "cooccurence", "cooccurrence"),
    *("phylogeneticcooccurrence", "coexpression", "experimental", "experiments", "database", "textmining"),
    *("experimentallydeterminedinteraction", "databaseannotated", "automatedtextmining"),
)
_API_CHANNELS = {
    "nscore": "neighborhood", "fscore": "fusion", "pscore": "cooccurrence", "ascore": "coexpression",
    "escore": "experimental", "dscore": "database", "tscore": "textmining",
}  # fmt: skip
_NO_THOUSANDTHS = "combined score {} is not a whole number up to 1000, as the others are. Mend it."


def _looks_like(table: Table) -> bool:
    return table.width == 13 and table.mostly(0, r"^[0-9]+\.\S+$") and table.mostly(4, "^[0-9]+$")


def _rows(table: Table) -> EdgeRows:
    """Regulatory links have a direction. The file's name tells them, or the columns of their signs."""
    table.refuse_short_rows()
    named = [table.ids(side, f"protein {side}") for side in "ab" if side in table]
    ends = [table.ids(f"id {side}", "STRING id") for side in "ab" if "id a" in table] or named
    score = table.amounts(role := "combined score" if "combined score" in table else "score", role)
    if (score > 1).any():
        table.refuse((score > 1000) | (score != np.floor(score)), table.column(role), _NO_THOUSANDTHS)
        score = score / 1000
    directed = "regulatory" in Path(str(table.source)).name or ("positive" in table and "negative" in table)
    organisms = [end.extract(r"^(?P<it>[0-9]+)\.") for end in ends]
    return EdgeRows(
        ends, directed, score, _channels(table), None, named if "id a" in table else (), organisms
    )


def _channels(table: Table) -> Column | None:
    """The evidence is the channels that score above 0."""
    header = [_API_CHANNELS.get(name, name) for name in table.header]
    names = [folded(name).removesuffix("transferred") for name in header]
    if not (columns := [column for column, name in enumerate(names) if name in _CHANNELS][:62]):
        return None
    scoring = [table.amounts(column, f"{table.label(column)} score") > 0 for column in columns]
    sets = Column.of(pa.array(sum(rows.astype(np.int64) << bit for bit, rows in enumerate(scoring))))
    kinds = [re.sub(r"[\W_]+", "_", header[column].casefold()) for column in columns]
    return sets.each(lambda bits: "|".join(kind for bit, kind in enumerate(kinds) if int(bits) >> bit & 1))


_MARK = "STRING's links, whose header names protein1, protein2 and combined_score"
FORMAT = Format(
    _MARK, _rows, _COLUMNS, ("a", "b", "combined score"), _looks_like, _API, ("id a", "id b", "score")
)
