"""Placing a diagram's nodes in rows, after Sugiyama, Tagawa and Toda (1981).

A link that skips rows passes each through a slot of its own, so that it crosses no node. Links of one look
into one node share their slots.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np

from cellwiring.api.output.diagram.columns import Grid, columns
from cellwiring.api.output.diagram.diagram import Diagram, Link, Node

MOST_ROUTED = 700
"""With more links than this, nobody can follow one by eye: they go straight, and rows are simply filled."""
_GAP, _SLOT = 8.0, 4.0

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
    steps = [step for route in routes for step in pairwise(route) if row[step[0]] != row[step[1]]]
    number = {slot: index for index, slot in enumerate(widths)}
    ends = np.array([(number[tail], number[head]) for tail, head in dict.fromkeys(steps)], int).reshape(-1, 2)
    # A link should fan out at its tail and then run straight to its head.
    pull = np.where(ends[:, 0] < len(diagram.nodes), 1.0, 4.0)
    rows, sizes = np.array([row[slot] for slot in widths]), np.array(list(widths.values()))
    x, width = columns(Grid(rows, sizes, ends[:, 0], ends[:, 1], pull), thorough=routed)
    return Layers(row, dict(zip(widths, x.tolist(), strict=True)), width, routes)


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
