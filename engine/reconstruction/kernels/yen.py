"""Kernel: Yen's k shortest simple paths, with postponed and rationed spur searches.

Every prefix of a found path stands for the paths that start with it and then leave all found ones (Lawler's
partition). It waits in a queue under a lower bound, and is searched only when that bound comes first, as in
PNC (Al Zoobi, Coudert and Nisse). A search that exhausts its budget goes back with a better bound and twice
the budget, so a dead end costs little until it matters, and never more than a few whole searches.

Where a prefix's best walk is not simple, it is cheaper still to split that walk's first step off as a prefix
of its own. Done without end, that would wander among dead ends, so each path found pays for one split. For
k paths, n nodes, m edges and a fixed flow, the worst case is thus O(k n m log n) comparisons.

Nothing here depends on k, so the result for k is a prefix of the result for any larger k.
"""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Indices, Offsets, Records
from cellwiring.engine.jit import kernel, step
from cellwiring.engine.reconstruction.kernels.arcs import END, REST, Arcs
from cellwiring.engine.reconstruction.kernels.path_order import Label, label, load, pop, precedes, push
from cellwiring.engine.reconstruction.kernels.signaling import Cell
from cellwiring.engine.reconstruction.kernels.spur import Spur, begin, descend, extend, open_frontier, search
from cellwiring.engine.reconstruction.kernels.trie import Trie, lineage, register, write

FIRST_BUDGET = 4
"""A prefix's first search may try 2 to this power of arcs."""
TURN = 1 << 20
"""About how many arcs to try before returning to Python, where Ctrl-C is heard."""

NOWHERE = -1

COUNTS = np.dtype([(name, "i8") for name in ("entries", "queued", "found", "splits", "work")], align=True)


class Yen(NamedTuple):
    queue: Records
    """Bounds on prefixes, with the budget's exponent in `slot`; and paths, with -1 - their spur entry."""
    found: Indices
    """For each path in order, the entry of its last protein."""
    counts: Records


@step
def _keep(yen: Yen, spur: Spur, trie: Trie, last: int) -> int:
    """Move the entries from the current prefix to `last` out of scratch space. Return the new `last`."""
    entries, counts, parent = trie.entries, yen.counts[0], spur.prefix[0].entry
    start = counts.entries
    for scratch in spur.lineage[entries[parent].depth : lineage(entries, last, spur.lineage)]:
        write(entries, counts.entries, parent, entries[scratch].node, entries[scratch].edge)
        parent, counts.entries = counts.entries, counts.entries + 1
    register(trie, start, counts.entries)
    return int(parent)


@step
def _partition(yen: Yen, spur: Spur, arcs: Arcs, cell: Cell, trie: Trie, last: int) -> None:
    """Queue a bound for each prefix from the current one down to `last`."""
    entries, counts = trie.entries, yen.counts[0]
    length = lineage(entries, last, spur.lineage)
    for depth in range(entries[spur.prefix[0].entry].depth, length + 1):
        if open_frontier(spur, arcs, cell, trie, True):
            best = load(spur.frontier, 0)
            bound = label(best.cost, best.ones, best.signal, best.prefix, best.node, FIRST_BUDGET)
            counts.queued = push(entries, yen.queue, counts.queued, bound)
        if depth < length:
            extend(spur, arcs, cell, entries, spur.lineage[depth])


@step
def _resolve(yen: Yen, spur: Spur, arcs: Arcs, cell: Cell, trie: Trie, bound: Label) -> int:
    """Work on the current prefix, whose bound came first. Return the entry to partition to, or NOWHERE."""
    entries, counts, root = trie.entries, yen.counts[0], bound.prefix
    opened = open_frontier(spur, arcs, cell, trie, False)
    if not opened:
        return NOWHERE
    result = descend(spur, arcs, cell, trie, opened, counts.entries)
    searched = result.node == REST
    if searched and counts.splits < counts.found:
        counts.splits += 1
        return _keep(yen, spur, trie, counts.entries)
    if searched:
        counts.work += 1 << bound.slot
        result = search(spur, arcs, cell, trie, opened, counts.entries, 1 << bound.slot)
    if result.node == END:
        return NOWHERE
    prefix, slot = root, bound.slot + 1
    if result.node != REST:
        prefix, slot = entries[_keep(yen, spur, trie, result.slot)].parent, -1 - root
    result = label(result.cost, result.ones, result.signal, prefix, result.node, slot)
    # A search has marked nodes beyond the prefix, so its path must go through the queue and begin anew.
    if searched or (counts.queued and precedes(entries, load(yen.queue, 0), result)):
        counts.queued = push(entries, yen.queue, counts.queued, result)
        return NOWHERE
    return _emit(yen, result)


@step
def _emit(yen: Yen, path: Label) -> int:
    yen.found[yen.counts[0].found] = path.prefix
    yen.counts[0].found += 1
    return path.prefix


@kernel
def advance(yen: Yen, spur: Spur, arcs: Arcs, cell: Cell, trie: Trie) -> None:
    """Find paths until `found` is full, the queue is empty, the turn is over, or an array could overflow."""
    entries, counts = trie.entries, yen.counts[0]
    counts.work = 0
    while counts.queued and counts.found < len(yen.found) and counts.work < TURN:
        if min(len(entries) - counts.entries, len(yen.queue) - counts.queued) < len(spur.visits):
            return
        first, counts.queued = pop(entries, yen.queue, counts.queued)
        is_path = first.slot < 0
        begin(spur, arcs, cell, entries, -1 - first.slot if is_path else first.prefix)
        last = _emit(yen, first) if is_path else _resolve(yen, spur, arcs, cell, trie, first)
        counts.work += 1 + entries[first.prefix].depth
        if last != NOWHERE:
            _partition(yen, spur, arcs, cell, trie, last)


@kernel
def spell(entries: Records, found: Indices, offsets: Offsets, out: Indices) -> None:
    """Write the entries of each found path, in order, from its offset on."""
    for index in range(len(found)):
        lineage(entries, found[index], out[offsets[index] :])
