"""How a picture shows measured values, signs and confidence."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from cellwiring.api.output.diagram.diagram import GREY, INK, Link, Node, Stripes
from cellwiring.engine.measurements.thresholds import ROBUST, SPECIFIC

UP, DOWN = "#ca3b32", "#2f72b5"
"""Red and blue, which colour-blind readers can tell apart."""
UNSIGNED = "#e08214"
_FAINT = "#a9b0b9"

Row = Mapping[str, Any]
Line = list[tuple[Node | Link | None, str]]


def tint(colour: str, strength: float) -> str:
    """From white at 0 to the colour itself at 1."""
    return "#" + bytes(round(255 - strength * (255 - channel)) for channel in bytes.fromhex(colour[1:])).hex()


def value_fill(value: float, most: float, *, signed: bool) -> Stripes:
    colour = UNSIGNED if not signed else UP if value > 0 else DOWN
    return ((tint(colour, 0.1 + 0.75 * min(1.0, abs(value) / most) if value else 0), 1.0),)


def value_key(values: Iterable[float], most: float, *, signed: bool) -> Line:
    negative = any(value < 0 for value in values)
    shares = (-1, -0.5, 0.5, 1) if negative else (0.25, 0.5, 0.75, 1)
    samples = [
        (
            Node(f"value {share}", "", "rectangle", value_fill(share * most, most, signed=signed)),
            f"{share * most:.2g}",
        )
        for share in shares
    ]
    return [(None, "Measured value:"), *samples]


def with_specificity(node: Node) -> Node:
    """Only for what the method added: a given protein is specific by its nature."""
    if (specificity := node.data.get("specificity")) is None or node.data.get("role") != "intermediate":
        return node
    if specificity <= SPECIFIC:
        return replace(node, border=INK, border_width=1.7)
    return replace(node, border=_FAINT, label=node.label + "†" * (node.data["by_chance"] >= ROBUST))


def with_robustness(link: Link, row: Row) -> Link:
    return replace(link, dashed=row.get("robustness", 1) < ROBUST)


def confidence_key(rows: Iterable[Row]) -> list[Line]:
    if not any("robustness" in row for row in rows):
        return []
    return [
        [
            (Node("specific", "", "ellipse", border_width=1.7), f"Specific (adjusted p ≤ {SPECIFIC})"),
            (Node("unspecific", "", "ellipse", border=_FAINT), "Not specific"),
            (None, "† Found for most shuffled inputs"),
            (Link("", "", "none", GREY, dashed=True), "In under half of the noisy repeats"),
        ]
    ]
