"""Placing a diagram's nodes in rows, after Sugiyama, Tagawa and Toda (1981).

A link that skips rows passes each through a slot of its own, so that it crosses no node. Links of one look
into one node share their slots. Each row is then ordered by the mean place of its neighbours.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np

from cellwiring.api.figures.diagram import Diagram, Link, Node

MOST_ROUTED = 700
"""With more links than this, nobody can follow one by eye: they go straight, and rows are simply filled."""
_GAP, _SLOT, _SWEEPS = 8.0, 4.0, 12

Slot = Hashable
"""A node's id, or a tuple for a place where links pass."""


@dataclass(frozen=True)
class Layers:
    row: dict[Slot, int]
    x: dict[Slot, float]
    width: float
    routes: list[list[Slot]]
    """For each link, from its tail to its head."""


def layers(diagram: Diagram) -> Layers:
    routed = len(diagram.links) <= MOST_ROUTED
    row = _rows(diagram, routed)
    widths: dict[Slot, float] = {name: node.width + _GAP for name, node in diagram.nodes.items()}
    routes: list[list[Slot]] = []
    for link in diagram.links:
        start, stop = row[link.tail], row[link.head]
        step = 1 if stop > start else -1
        passed = range(start + step, stop, step) if routed else ()
        slots = {(link.head, link.tip, link.colour, link.dashed, number): number for number in passed}
        row.update(slots.items())
        widths.update((slot, _SLOT) for slot in slots)
        routes.append([link.tail, *slots, link.head])
    x, width = _columns(row, widths, routes, _SWEEPS if routed else 2)
    return Layers(row, x, width, routes)


def _rows(diagram: Diagram, routed: bool) -> dict[Slot, int]:
    """Each node takes the first row with room that lies below the earlier nodes that it is linked with."""
    room = max(520.0, 9.5 * math.sqrt(sum(node.width + _GAP for node in diagram.nodes.values())))
    linked = defaultdict(list)
    links = diagram.links if routed else ()
    for link in links:
        linked[link.head].append(link.tail)
        linked[link.tail].append(link.head)
    row: dict[Slot, int] = {}
    for tier in diagram.tiers:
        first = max(row.values(), default=-1) + 1
        # A tier a little too wide for one row gets one all the same, and otherwise rows of equal length.
        total = sum(node.width + _GAP for node in tier.nodes)
        limit = total / math.ceil(total / (1.3 * room)) + 40 if total else 0
        used: dict[int, float] = defaultdict(float)
        for node in _upstream_first(tier.nodes, links):
            number = max([first, *(row[other] + 1 for other in linked[node.id] if other in row)])
            while used[number] and used[number] + node.width > limit:
                number += 1
            row[node.id] = number
            used[number] += node.width + _GAP
    return row


def _upstream_first(nodes: Sequence[Node], links: Sequence[Link]) -> list[Node]:
    """An order that every link follows, but for those that close a loop of earlier ones."""
    index = {node.id: number for number, node in enumerate(nodes)}
    network: nx.DiGraph[int] = nx.DiGraph()
    network.add_nodes_from(index.values())
    for link in links:
        tail, head = index.get(link.tail), index.get(link.head)
        if tail is not None and head is not None and not nx.has_path(network, head, tail):
            network.add_edge(tail, head)
    return [nodes[number] for number in nx.lexicographical_topological_sort(network)]


def _columns(
    row: dict[Slot, int], widths: dict[Slot, float], routes: list[list[Slot]], sweeps: int
) -> tuple[dict[Slot, float], float]:
    rows: list[list[Slot]] = [[] for _ in range(max(row.values()) + 1)]
    for slot, number in row.items():
        rows[number].append(slot)
    steps = list(dict.fromkeys(step for route in routes for step in pairwise(route)))
    neighbours = defaultdict(list)
    for tail, head in steps:
        neighbours[tail].append(head)
        neighbours[head].append(tail)
    # Some slack lets a chain run straight down.
    width = max(sum(widths[slot] for slot in slots) for slots in rows)
    width = max(1.08 * width, min(1.5 * width, 420.0))
    x = {slot: width * (place + 0.5) / len(slots) for slots in rows for place, slot in enumerate(slots)}

    def settle(slots: list[Slot], side: int, spread: float) -> None:
        """Move a row towards its neighbours above (side -1), below (1) or both (0), without overlaps."""
        wish = {}
        for slot in slots:
            near = [x[other] for other in neighbours[slot] if side * (row[other] - row[slot]) >= 0]
            wish[slot] = sum(near) / len(near) if near else x[slot]
        slots.sort(key=lambda slot: (wish[slot], x[slot]))
        sizes = np.array([widths[slot] for slot in slots])
        sizes += spread * (width - sizes.sum()) / len(slots)
        packed = sizes.cumsum() - sizes / 2
        shift = np.array([wish[slot] for slot in slots]) - packed
        # Neighbours do not overlap if their shifts ascend, as both of these envelopes do.
        shift = (np.maximum.accumulate(shift) + np.minimum.accumulate(shift[::-1])[::-1]) / 2
        x.update(zip(slots, (packed + shift.clip(0, max(0, width - sizes.sum()))).tolist(), strict=True))

    def crossings() -> int:
        between = defaultdict(list)
        for step in steps if sweeps == _SWEEPS else ():
            upper, lower = sorted(step, key=row.__getitem__)
            between[row[upper]].append((x[upper], x[lower]))
        ends = (np.array(pairs).T for pairs in between.values())
        return sum(int(((top[:, None] < top) & (bottom[:, None] > bottom)).sum()) for top, bottom in ends)

    tried = []
    for sweep in range(sweeps):
        for side in (-1, 1, 0) if sweep % 2 else (1, -1, 0):
            for slots in rows[::-1] if side > 0 else rows:
                settle(slots, side, 0.6)
        tried.append((crossings(), -sweep, dict(x)))
    x = min(tried)[2]
    for _ in range(3):
        for slots in rows:
            settle(slots, 0, 0.3)
    if sweeps == _SWEEPS:
        _straighten(x, rows, widths, [step for step in steps if row[step[0]] != row[step[1]]], width)
    return x, width


def _straighten(
    x: dict[Slot, float],
    rows: list[list[Slot]],
    widths: dict[Slot, float],
    steps: list[tuple[Slot, Slot]],
    width: float,
) -> None:
    """Put linked slots that are nearly in line exactly so, wherever their rows have the room."""
    pairs = [pair for slots in rows for pair in pairwise(slots)]
    after, before = dict(pairs), {right: left for left, right in pairs}

    def limit(slot: Slot, beside: dict[Slot, Slot], way: int, wall: float) -> float:
        edge = x[beside[slot]] - way * widths[beside[slot]] / 2 if slot in beside else wall
        return edge - way * widths[slot] / 2

    column = {slot: [slot] for slot in x}
    for tail, head in sorted(steps, key=lambda step: abs(x[step[0]] - x[step[1]])):
        if column[tail] is column[head] or abs(x[tail] - x[head]) > 18:
            continue
        joined = column[tail] + column[head]
        least = max(limit(slot, before, -1, 0) for slot in joined)
        most = min(limit(slot, after, 1, width) for slot in joined)
        if least <= most:
            place = min(max(sum(x[slot] for slot in joined) / len(joined), least), most)
            for slot in joined:
                x[slot], column[slot] = place, joined
