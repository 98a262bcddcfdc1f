"""Lay a network out for the path kernels, run them, and grow their arrays as they fill."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cellwiring.engine.arrays import Flags, Floats, Indices, Records
from cellwiring.engine.interactome import Interactome
from cellwiring.engine.paths import arcs, labels, signaling, spur, trie, yen
from cellwiring.engine.paths.flow import SCORE_FLOOR, Flow
from cellwiring.engine.paths.results import Paths, Signaling, without_noise

OFF_FLOW = 1e4
"""The signaling cost of ending in the wrong compartment. It is finite so that no path is lost."""

Array = TypeVar("Array", bound=NDArray[Any])


def cell_of(scores: Floats, flow: Flow) -> signaling.Cell:
    """The dynamic program's input, from localization scores of shape (proteins, the flow's compartments)."""
    start, end = flow.compartments.index(flow.start), flow.compartments.index(flow.end)
    costs = np.full((len(scores) + 2, len(flow.compartments)), OFF_FLOW)
    costs[:-2], costs[-1, end] = -np.log(np.maximum(scores, SCORE_FLOOR)), 0.0
    return signaling.Cell(costs, flow.move_bits(), start, end)


def signaling_along(paths: Paths, scores: Floats, flow: Flow) -> Signaling:
    count, lengths = len(paths.offsets) - 1, np.diff(paths.offsets)
    table = np.empty((lengths.max(initial=0) + 1, len(flow.compartments)))
    found = Signaling(np.zeros(count), np.zeros(count, np.bool_), np.zeros(len(paths.nodes), np.int32))
    signaling.follow_flow(cell_of(scores, flow), scores, paths, table, found)
    return found._replace(score=without_noise(found.score))


class PathSearch:
    """The simple paths from `sources` to `targets` over the `usable` edges of a directed network.

    They come in order of score, number of edges of weight 1, signaling score in `cell`, and node numbers.
    An edge costs -ln of its weight, unless `costs` are given. `copies` is for a network unrolled into layers.
    """

    def __init__(
        self,
        network: Interactome,
        usable: Flags,
        sources: Flags,
        targets: Flags,
        cell: signaling.Cell | None,
        costs: Floats | None = None,
        copies: int = 1,
    ) -> None:
        size, self._copies = len(network.proteins), copies
        self._cell = cell or signaling.Cell(np.zeros((size + 2, 1)), (0,), 0, 0)
        self._edges, self._edge_numbers = _with_terminals(network, usable, sources, targets)
        if costs is not None:
            self._edges.cost[:] = np.append(costs, 0.0)[self._edge_numbers[: len(self._edges.cost)]]
        self._root = np.array([(-1, size, -1, 0)], trie.ENTRY)
        self._remaining = self._measure(self._edges, self._cell)

    def on_a_route(self) -> Flags:
        """For each protein, whether some walk from a source to a target holds it."""
        size = len(self._cell.costs)
        reached = np.zeros(size, np.bool_)
        arcs.mark_reachable(self._edges, size - 2, reached, np.empty(size, np.int32))
        return np.array((reached & self._remaining.distance["settled"])[:-2])

    def first(self, k: int, on_progress: Callable[[int], None] | None = None) -> Paths:
        """The first k paths, or all if there are fewer."""
        nodes, compartments = self._cell.costs.shape
        states = nodes * compartments
        scratch = _spur(nodes, compartments, self._copies)
        pool = np.empty(
            len(self._edges.other) * sum(1 + bits.bit_count() for bits in self._cell.moves) + states + 1,
            labels.LABEL,
        )
        ranked = arcs.Arcs(
            self._edges, self._remaining, pool, np.zeros(2 * states, arcs.RANKING), np.ones(1, np.int64)
        )
        tree = trie.Trie(self._root, np.zeros(0, np.int32), np.zeros((1, compartments), np.int32))
        queue = np.array([(0.0, 0.0, 0, trie.ROOT, arcs.REST, yen.FIRST_BUDGET)], labels.LABEL)
        counts = np.array([(1, int(self._remaining.distance["settled"][-2]), 0, 0, 0)], yen.COUNTS)
        found, count, room = np.empty(k, np.int32), counts[0], len(scratch.visits)
        expected = min(3 * k, 100_000)
        while count["queued"] and count["found"] < k:
            if len(tree.entries) < count["entries"] + room:
                tree = _grown_trie(tree, int(count["entries"]), 2 * int(count["entries"]) + room + expected)
            if len(queue) < count["queued"] + room:
                queue = _grown(queue, count["queued"], 2 * count["queued"] + room + expected)
            yen.advance(yen.Yen(queue, found, counts), scratch, ranked, self._cell, tree)
            if on_progress:
                on_progress(int(count["found"]))
        entries = tree.entries
        del tree, queue, ranked, pool  # at a million paths these take more memory than the result
        return self._spelled(entries, found[: count["found"]])

    def _measure(self, edges: arcs.Edges, cell: signaling.Cell) -> arcs.Remaining:
        into = arcs.Edges(np.zeros_like(edges.offsets), np.empty_like(edges.other), np.empty_like(edges.cost))
        arcs.reverse(edges, into)
        remaining = arcs.Remaining(np.zeros(len(cell.costs), arcs.DISTANCE), np.zeros_like(cell.costs))
        remaining.distance["cost"] = np.inf
        arcs.measure_remaining(
            into, cell, remaining, self._root, np.empty(len(edges.other) + 1, labels.LABEL)
        )
        return remaining

    def _spelled(self, entries: Records, found: Indices) -> Paths:
        offsets = np.concatenate([[0], np.cumsum(entries["depth"][found], dtype=np.int64)])
        spelled = np.empty(offsets[-1], np.int32)
        yen.spell(entries, found, offsets, spelled)
        return Paths(offsets, entries["node"][spelled], self._edge_numbers[entries["edge"][spelled]])


def _with_terminals(
    network: Interactome, usable: Flags, sources: Flags, targets: Flags
) -> tuple[arcs.Edges, Indices]:
    """Add a source before the sources and a sink after the targets. Also return each edge's old number."""
    count = np.count_nonzero(usable) + np.count_nonzero(sources) + np.count_nonzero(targets)
    offsets, numbers = np.empty(len(sources) + 3, np.int64), np.empty(count + 1, np.int32)
    edges = arcs.Edges(offsets, np.empty(count + 1, np.int32), np.empty(count + 1))
    whole = arcs.Edges(np.append(0, np.cumsum(network.out_degrees)), network.head, network.weight)
    arcs.lay_out(whole, usable, sources, targets, edges, numbers)
    cost = edges.cost[:count]
    np.negative(np.log(cost, out=cost), out=cost)
    return arcs.Edges(offsets, edges.other[:count], cost), numbers


def _spur(nodes: int, compartments: int, copies: int) -> spur.Spur:
    visits = (nodes + 1) * compartments
    return spur.Spur(
        prefix=np.zeros(1, spur.PREFIX),
        rows=np.empty((2, compartments)),
        lineage=np.empty(nodes, np.int32),
        arrivals=np.zeros(nodes, spur.ARRIVAL),
        closed=np.zeros(nodes * compartments, np.int64),
        visits=np.empty(visits, spur.VISIT),
        frontier=np.empty(visits, labels.LABEL),
        copies=copies,
    )


def _grown(array: Array, used: int, size: int) -> Array:
    larger: Any = np.zeros((size, *array.shape[1:]), array.dtype)
    larger.view(np.uint8)[: array[:used].view(np.uint8).shape[0]] = array[:used].view(np.uint8)
    return larger  # type: ignore[no-any-return]


def _grown_trie(old: trie.Trie, used: int, size: int) -> trie.Trie:
    children = np.zeros(1 << (size + size // 2).bit_length(), np.int32)
    new = trie.Trie(_grown(old.entries, used, size), children, _grown(old.cursors, used, size))
    trie.register(new, 1, used)
    return new
