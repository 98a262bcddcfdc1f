"""Proteins and the weighted interactions between them."""

from dataclasses import dataclass

from cellwiring.engine.arrays import Flags, Floats, Indices, Texts

DEFAULT_WEIGHT = 0.75
"""The weight of every edge of a file that has none: the ceiling that the LocPL paper puts on weights."""


@dataclass(frozen=True, eq=False)
class Interactome:
    """A network in canonical form, so that nothing computed from it depends on the order of input lines.

    `proteins` holds distinct ids in ascending order of code points; `tail` and `head` index it. Edges are
    sorted by (tail, head, directed) and distinct in those three. No edge is a self-loop. An undirected
    interaction is one edge with tail < head.
    """

    proteins: Texts
    tail: Indices
    head: Indices
    weight: Floats
    directed: Flags
    evidence: Texts | None = None
    """For each edge, its kinds of evidence, sorted and joined by `|`; '' where it has none."""
