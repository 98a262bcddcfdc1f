"""Kernel: Yen's k shortest simple paths, with postponed and rationed spur searches.

Every prefix of a found path stands for the paths that start with it and then leave all found ones (Lawler's
partition). It waits in a queue under a lower bound, and is searched only when that bound comes first, as in
PNC (Al Zoobi, Coudert and Nisse). A search that exhausts its budget goes back with a better bound and twice
the budget, so a dead end costs little until it matters, and never more than a few whole searches. For k
paths, n nodes, m edges and a fixed flow, that makes O(k n m log n) comparisons at worst.

Nothing here depends on k, so the result for k is a prefix of the result for any larger k.
"""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Indices, Offsets, Records
from cellwiring.engine.jit import kernel, step
from cellwiring.engine.paths.arcs import END, Arcs
from cellwiring.engine.paths.labels import Label, label, load, pop, precedes, push
from cellwiring.engine.paths.signaling import Cell
from cellwiring.engine.paths.spur import Spur, begin, extend, open_frontier, search
from cellwiring.engine.paths.trie import Trie, lineage, register, write

FIRST_BUDGET = 4
"""A prefix's first search may try 2 to this power of arcs."""
TURN = 1 << 20
"""About how many arcs to try before returning to Python, where Ctrl-C is heard."""

COUNTS = np.dtype([("entries", "i8"), ("queued", "i8"), ("found", "i8")], align=True)


class Yen(NamedTuple):
    queue: Records
    """Bounds on prefixes, with the budget's exponent in `slot`; and whole paths, with -1 - their spur entry."""
    found: Indices
    """For each path in order, the entry of its last protein."""
    counts: Records


@step
def _keep(yen: Yen, spur: Spur, trie: Trie, root: int, path: Label) -> Label:
    """Move a new path's entries from scratch space into the trie proper."""
    entries, counts = trie.entries, yen.counts[0]
    start, parent = counts.entries, root
    for scratch in spur.lineage[entries[root].depth : lineage(entries, path.slot, spur.lineage)]:
        write(entries, counts.entries, parent, entries[scratch].node, entries[scratch].edge)
        parent, counts.entries = counts.entries, counts.entries + 1
    register(trie, start, counts.entries)
    return label(path.cost, path.ones, path.signal, entries[parent].parent, path.node, -1 - root)


@step
def _partition(yen: Yen, spur: Spur, arcs: Arcs, cell: Cell, trie: Trie, path: Label) -> None:
    """Queue a bound for each prefix of a path, from the one at which it left the others."""
    entries, counts, root = trie.entries, yen.counts[0], -1 - path.slot
    begin(spur, arcs, cell, entries, root)
    length, depth = lineage(entries, path.prefix, spur.lineage), entries[root].depth
    while True:
        u = entries[spur.prefix[0].entry].node
        if arcs.edges.offsets[u + 1] - arcs.edges.offsets[u] > 1 and open_frontier(spur, arcs, cell, trie):
            best = load(spur.frontier, 0)
            bound = label(best.cost, best.ones, best.signal, best.prefix, best.node, FIRST_BUDGET)
            counts.queued = push(entries, yen.queue, counts.queued, bound)
        if depth == length:
            return
        extend(spur, arcs, cell, entries, spur.lineage[depth])
        depth += 1


@kernel
def advance(yen: Yen, spur: Spur, arcs: Arcs, cell: Cell, trie: Trie) -> None:
    """Find paths until `found` is full, the queue is empty, the turn is over, or an array could overflow."""
    entries, counts, work = trie.entries, yen.counts[0], 0
    while counts.queued and counts.found < len(yen.found) and work < TURN:
        if min(len(entries) - counts.entries, len(yen.queue) - counts.queued) < len(spur.visits):
            return
        first, counts.queued = pop(entries, yen.queue, counts.queued)
        if first.slot >= 0:
            root, budget = first.prefix, 1 << first.slot
            begin(spur, arcs, cell, entries, root)
            result = search(spur, arcs, cell, trie, counts.entries, budget)
            work += budget + entries[root].depth
            if result.node == END:
                continue
            if result.node < 0:
                first = label(result.cost, result.ones, result.signal, root, result.node, first.slot + 1)
            else:
                first = _keep(yen, spur, trie, root, result)
            if first.slot >= 0 or (counts.queued and precedes(entries, load(yen.queue, 0), first)):
                counts.queued = push(entries, yen.queue, counts.queued, first)
                continue
        yen.found[counts.found] = first.prefix
        counts.found += 1
        _partition(yen, spur, arcs, cell, trie, first)


@kernel
def spell(entries: Records, found: Indices, offsets: Offsets, out: Indices) -> None:
    """Write the entries of each found path, in order, from its offset on."""
    for index in range(len(found)):
        lineage(entries, found[index], out[offsets[index] :])
