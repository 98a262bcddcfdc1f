"""A diagram with everything in its place, in points from the top left. Matplotlib and the report draw it."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from cellwiring.api.output.diagram.diagram import Diagram, Key, Link, Node, text_width
from cellwiring.api.output.diagram.layers import MOST_ROUTED, Layers, Slot, layers

Point = tuple[float, float]
TIP = 4.5
"""The length of an arrowhead. A curve stops that far short of its node."""
_MARGIN, _HALF_ROW, _LEGEND_LINE = 8.0, 7.0, 16.0
_LEAST_WIDTH = 440.0
_BACKDROPS = ("#eef0f3", "#fafbfc")


class Curve(NamedTuple):
    link: Link
    points: list[Point]
    """A start, and then two control points and an end for each cubic piece."""


class Band(NamedTuple):
    label: str
    top: float
    bottom: float
    colour: str


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    bands: list[Band]
    nodes: dict[Node, Point]
    curves: list[Curve]


class Legend(NamedTuple):
    samples: Scene
    texts: list[tuple[str, Point]]


def scene(diagram: Diagram) -> Scene:
    placed = layers(diagram)
    left = _MARGIN + (14 if any(tier.band for tier in diagram.tiers) else 0)
    width = max(left + placed.width + _MARGIN, _LEAST_WIDTH)
    left = (left + width - _MARGIN - placed.width) / 2
    ys, bands = _heights(diagram, placed)
    at = {slot: (left + x, ys[placed.row[slot]]) for slot, x in placed.x.items()}
    nodes = {node: at[name] for name, node in diagram.nodes.items()}
    return Scene(width, bands[-1].bottom, bands, nodes, _curves(diagram, placed, at))


def _heights(diagram: Diagram, placed: Layers) -> tuple[list[float], list[Band]]:
    """Rows lie further apart where more links run between them."""
    traffic: dict[int, int] = defaultdict(int)
    for tail, head in {step for route in placed.routes for step in pairwise(route)}:
        traffic[min(placed.row[tail], placed.row[head])] += 1
    ys: list[float] = []
    bands: list[Band] = []
    y = 0.0
    for label, tiers in groupby((tier for tier in diagram.tiers if tier.nodes), lambda tier: tier.band):
        nodes = [node for tier in tiers for node in tier.nodes]
        rows = range(len(ys), max(placed.row[node.id] for node in nodes) + 1)
        top = y
        padding = max(0.0, text_width(label) + 10 - 40 * len(rows)) / 2
        y += padding + (_half_gap(traffic[rows[0] - 1]) if ys else 28)
        for row in rows:
            ys.append(y)
            y += _half_gap(traffic[row]) * (1 if row == rows[-1] else 2)
        y += padding
        bands.append(Band(label, top, y, _BACKDROPS[len(bands) % 2]))
    return ys, bands


def _half_gap(links: int) -> float:
    return min(16.0 + 2.2 * math.sqrt(links), 36.0)


def _curves(diagram: Diagram, placed: Layers, at: dict[Slot, Point]) -> list[Curve]:
    """Links meet a node at its top or bottom, each look and direction at a port of its own."""
    routed = len(diagram.links) <= MOST_ROUTED
    sides: dict[tuple[Slot, int], dict[Hashable, float]] = defaultdict(dict)
    ends = []
    for link, route in zip(diagram.links, placed.routes, strict=True):
        down = placed.row[link.head] - placed.row[link.tail]
        leaving = (link.tail, 1 if down >= 0 else -1), "out"
        entering = (link.head, -1 if down > 0 else 1), (link.tip, link.colour, link.dashed)
        for (side, port), neighbour in ((leaving, route[1]), (entering, route[-2])):
            sides[side].setdefault(port, at[neighbour][0])
        ends.append((leaving, entering))

    @cache
    def anchor(side: tuple[Slot, int], port: Hashable) -> Point:
        (name, direction), ports = side, sorted(sides[side], key=sides[side].__getitem__)
        node, (x, y) = diagram.nodes[str(name)], at[name]
        width, height = node.size
        shift = (ports.index(port) - (len(ports) - 1) / 2) * min(9.0, 0.8 * width / len(ports))
        rounded = node.shape in ("ellipse", "gate")
        reach = height / 2 * (math.sqrt(1 - (2 * shift / width) ** 2) if rounded else 1)
        return x + shift, y + direction * (reach + (11 if node.shape == "triangle" and direction < 0 else 0))

    curves = []
    for link, route, (leaving, entering) in zip(diagram.links, placed.routes, ends, strict=True):
        direction, (x, y) = leaving[0][1], anchor(*entering)
        stops = [anchor(*leaving)]
        for slot in route[1:-1]:
            stops += [(at[slot][0], at[slot][1] + way * direction * _HALF_ROW) for way in (-1, 1)]
        stops.append((x, y + entering[0][1] * {"arrow": TIP, "bar": 2, "none": 0}[link.tip]))
        points = stops[:1]
        for (x0, y0), (x1, y1) in pairwise(stops):
            bend = min(abs(y1 - y0) / 2, math.inf if routed else 30.0) if entering[0][1] != direction else 16
            points += [(x0, y0 + direction * bend), (x1, y1 + entering[0][1] * bend), (x1, y1)]
        curves.append(Curve(link, points))
    return curves


def legend(lines: Key, width: float) -> Legend:
    """Lines that are wider than `width` are broken."""
    nodes, curves, texts = {}, [], []
    y = widest = 0.0
    for line in lines:
        x, y = _MARGIN, y + _LEGEND_LINE
        for sample, meaning in line:
            size = sample.size[0] if isinstance(sample, Node) else 22.0 if sample else -4.0
            if x > _MARGIN and x + size + text_width(meaning) > width - _MARGIN:
                x, y = _MARGIN, y + _LEGEND_LINE
            middle = y - 5
            if isinstance(sample, Node):
                nodes[sample] = (x + size / 2, middle)
            elif sample:
                curves.append(Curve(sample, [(x + step * (size - TIP) / 3, middle) for step in range(4)]))
            texts.append((meaning, (x + size + 4, middle)))
            x += size + text_width(meaning) + 14
            widest = max(widest, x - 6)
    return Legend(Scene(widest, y + _MARGIN, [], nodes, curves), texts)
