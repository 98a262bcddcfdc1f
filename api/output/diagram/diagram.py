"""What a picture of a network shows, before anything has a place. Lengths are in points."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

FONT_SIZE = 8.0
INK, GREY = "#1f2328", "#6b7480"

Stripes = Sequence[tuple[str, float]]
"""A fill: colours side by side, each with its share of the width."""


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """No less than the usual sans-serif fonts need. An estimate lets a browser draw the same picture."""

    def ems(letter: str) -> float:
        if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.36 if letter in " .,:;'!|()-Ifijlt" else 0.7 if letter.isupper() else 0.63

    return size * sum(map(ems, text))


@dataclass(frozen=True, eq=False)
class Node:
    id: str
    label: str
    shape: Literal["triangle", "rectangle", "ellipse", "gate"]
    """A triangle has its label above it. A gate is a small ellipse."""
    fill: Stripes = (("#ffffff", 1.0),)
    border: str = INK
    border_width: float = 0.6
    data: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def size(self) -> tuple[float, float]:
        """Of the shape alone. One without a label is a legend's sample."""
        if not self.label:
            return 15.0, 11.0
        fixed = {"triangle": (22.0, 17.0), "gate": (23.0, 11.0)}
        margin = 9 if self.shape == "rectangle" else 13
        return fixed.get(self.shape) or (max(24.0, text_width(self.label) + margin), 17.0)

    @cached_property
    def width(self) -> float:
        """Of the shape and its label together."""
        return max(self.size[0], text_width(self.label, self.font_size))

    @property
    def font_size(self) -> float:
        return 5.5 if self.shape == "gate" else FONT_SIZE

    @property
    def baseline(self) -> float:
        """Of the label, below the node's centre."""
        return -self.size[1] / 2 - 2.5 if self.shape == "triangle" else 0.36 * self.font_size

    @property
    def ink(self) -> str:
        """The colour in which the label is easiest to read."""
        light = sum(share * _luminance(colour) for colour, share in self.fill)
        return "#000000" if self.shape == "triangle" or light > 0.18 else "#ffffff"


def _luminance(colour: str) -> float:
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@dataclass(frozen=True, eq=False)
class Link:
    tail: str
    head: str
    tip: Literal["arrow", "bar", "none"] = "arrow"
    colour: str = GREY
    width: float = 0.8
    dashed: bool = False
    data: Mapping[str, Any] = field(default_factory=dict)


Key = Sequence[Sequence[tuple[Node | Link | None, str]]]
"""A legend: lines of samples, each with its meaning; or of text alone."""


@dataclass(frozen=True)
class Tier:
    """Nodes that lie below all those of the tiers before. Tiers in a row with one `band` share a backdrop."""

    nodes: Sequence[Node]
    """Roughly upstream first."""
    band: str = ""


@dataclass(frozen=True)
class Diagram:
    tiers: Sequence[Tier]
    links: Sequence[Link]
    """The most important first: of a loop, the last link is the one that is drawn upwards."""
    legend: Key

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for tier in self.tiers for node in tier.nodes}
