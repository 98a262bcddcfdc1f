"""What two reconstructions share, and where they differ.

Direction counts only if both runs have one. Runs on two networks are compared by gene symbol.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from cellwiring.engine.data.table import Findings, Table

STATUSES = ("opposite", "first", "second", "both")
"""In both with other signs, only in the first, only in the second, and alike in both."""
_COMPARED = ("rank", "sign", "value", "robustness", "specificity")

Row = dict[str, Any]


class Side(NamedTuple):
    """The rows of a run's tables. `names` says what a protein is called in the comparison."""

    proteins: list[Row]
    edges: list[Row]
    names: Mapping[str, str]
    directed: bool


def difference(first: Side, second: Side) -> Findings:
    """If either run's edges have no direction, direction is not compared."""
    order: Any = tuple if first.directed and second.directed else frozenset
    # Rows come best first, and of two with one key the better stands.
    proteins = [{side.names[row["protein"]]: row for row in side.proteins[::-1]} for side in (first, second)]
    edges = [
        {order(side.names[row[end]] for end in ("tail", "head")): row for row in side.edges[::-1]}
        for side in (first, second)
    ]
    ids = {name: row["protein"] for rows in proteins[::-1] for name, row in rows.items()}
    own = [{protein: ids[name] for protein, name in side.names.items()} for side in (first, second)]
    tables = [
        Table("proteins", "COMPARES", _columns(proteins, own, ("protein",)), ("protein",)),
        Table("edges", "ComparedEdge", _columns(edges, own, ("tail", "head")), ("tail", "head")),
    ]
    summary: dict[str, Any] = {"directed": order is tuple}
    for table in tables:
        counts = Counter(table.columns["status"])
        summary |= {f"{table.name}_{status}": counts[status] for status in STATUSES}
        summary[f"{table.name}_jaccard"] = counts["both"] / counts.total() if counts else None
    return Findings(tables, summary)


def _columns(
    sides: list[dict[Any, Row]], ids: list[dict[str, str]], keys: tuple[str, ...]
) -> dict[str, list[Any]]:
    rows = []
    for key in {*sides[0], *sides[1]}:
        one, other = sides[0].get(key, {}), sides[1].get(key, {})
        opposed = (one.get("sign") or 0) * (other.get("sign") or 0) < 0
        status = "opposite" if opposed else "both" if one and other else "first" if one else "second"
        named = [ids[0][one[column]] if one else ids[1][other[column]] for column in keys]
        rank = min(row["rank"] for row in (one, other) if row)
        rows.append(((STATUSES.index(status), rank, named), status, {"first": one, "second": other}))
    rows.sort(key=lambda row: row[0])
    columns: dict[str, list[Any]] = {
        key: [row[0][2][place] for row in rows] for place, key in enumerate(keys)
    }
    columns["status"] = [status for _, status, _ in rows]
    for name in _COMPARED:
        found = {
            f"{side}_{name}": [held[side].get(name) for _, _, held in rows] for side in ("first", "second")
        }
        if name == "rank" or any(cell is not None for column in found.values() for cell in column):
            columns |= found
    return columns
