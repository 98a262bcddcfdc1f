"""Two reconstructions in one diagram."""

from typing import Any

from cellwiring.api.output.diagram.diagram import GREY, Diagram, Link, Node, Tier
from cellwiring.api.output.figures.marks import tint
from cellwiring.api.output.figures.measured import depths, labels
from cellwiring.api.results.text import records, scalars

_COLOURS = {"both": GREY, "first": "#e69f00", "second": "#0072b2", "opposite": "#cc79a7"}
"""From Okabe and Ito's palette."""


def difference_diagram(run: Any, most: int) -> Diagram:
    """The best edges of either run, up to `most` proteins."""
    proteins = {row["protein"]: scalars(row) for row in records(run.proteins)}
    edges: list[Any] = sorted(map(scalars, records(run.edges)), key=_rank)
    shown: dict[str, None] = {}
    for row in edges:
        if len(shown) < most:
            shown |= {row["tail"]: None, row["head"]: None}
    directed, label = run.summary["directed"], labels(proteins)
    links = [_link(row, directed) for row in edges if row["tail"] in shown and row["head"] in shown]
    names = list(proteins if len(proteins) <= most else shown or proteins)[: most + 1]
    depth = depths(names, [(link.tail, link.head) for link in links], directed=directed)
    tiers = [
        Tier([_node(name, label[name], proteins[name]) for name in depth if depth[name] == level])
        for level in sorted(set(depth.values()))
    ]
    meanings = {
        "both": "In both",
        "first": f"Only in {run.summary['first']}",
        "second": f"Only in {run.summary['second']}",
        "opposite": "Opposite signs",
    }
    key: Any = [[(_node(status, "", {"status": status}), meaning) for status, meaning in meanings.items()]]
    if len(names) < len(proteins):
        key.append([(None, f"{len(names):,} of {len(proteins):,} proteins: those of the best edges.")])
    return Diagram(tiers, links, key)


def _rank(row: Any) -> Any:
    return min(row[column] for column in ("first_rank", "second_rank") if column in row)


def _node(name: str, label: str, row: Any) -> Node:
    return Node(
        name,
        label,
        "ellipse",
        ((tint(_COLOURS[row["status"]], 0.2 if row["status"] == "both" else 0.5), 1.0),),
        data=row,
    )


def _link(row: Any, directed: bool) -> Link:
    tip: Any = (
        "none" if not directed else "bar" if row.get("first_sign", row.get("second_sign")) == -1 else "arrow"
    )
    return Link(row["tail"], row["head"], tip, _COLOURS[row["status"]], data=row)
