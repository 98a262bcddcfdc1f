"""Storing how often resamples chose each edge or gate."""

from collections.abc import Collection, Mapping

import numpy as np

from cellwiring.engine.resampling import Item
from cellwiring.queries.database.writing import OWNER, Draft

STORE = (
    OWNER
    + """
UNWIND range(0, size($rank) - 1) AS i
CREATE (owner)-[:FOUND]->(found:Stability:Cellwiring {
  rank: $rank[i], count: $count[i], stability: $stability[i], in_run: $in_run[i],
  tail: $tail[i], head: $head[i], rule: $rule[i]
})
"""
)

_TABLE = """
MATCH (:Cellwiring {{id: $run}})-[:FOUND]->(found:Stability)
RETURN {}, found.stability AS stability, found.count AS count, found.in_run AS in_run{}
ORDER BY found.rank
"""
_SYMBOLS = "".join(
    f", COLLECT {{ MATCH (protein:Cellwiring {{id: found.{end}}}) RETURN protein.symbol }}[0] AS {end}_symbol"
    for end in ("tail", "head")
)
STABILITY_TABLES = {
    "edges": _TABLE.format("found.tail AS tail, found.head AS head", _SYMBOLS),
    "gates": _TABLE.format("found.rule AS rule", ""),
}


def store_stability(draft: Draft, counts: Mapping[Item, int], in_run: Collection[Item]) -> None:
    """The draft says how many `resamples` there were, and whether its `items` are edges or gates."""
    items = sorted({*counts, *in_run}, key=lambda item: (-counts.get(item, 0), item))
    count = np.array([counts.get(item, 0) for item in items])
    keys = ("tail", "head") if draft.properties["items"] == "edges" else ("rule",)
    columns = {
        "rank": np.arange(len(items)) + 1,
        "count": count,
        "stability": count / draft.properties["resamples"],
        "in_run": np.array([item in in_run for item in items]),
        **{key: np.array([item[i] for item in items], object) for i, key in enumerate(keys)},
    }
    absent = dict.fromkeys({"tail", "head", "rule"}.difference(keys))
    draft.write_columns("Storing stabilities", STORE, columns, **absent)
    draft.properties.update(
        chosen=len(items), always_chosen=int((count == draft.properties["resamples"]).sum())
    )
