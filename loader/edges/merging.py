"""From rows of edges, of any format and in any number of chunks, to an interactome with its account."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cellwiring.engine.arrays import Flags, Floats, Indices
from cellwiring.engine.data.duplicates import Duplicates, encoded
from cellwiring.engine.data.interactome import DEFAULT_WEIGHT, Interactome
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.messages import counted, on_lines
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import RowCounts, Table, odd_name_notices

_LOOP = "self-loop"
_TEXTS = "tail", "head", "evidence", "publications"


def collect_edges(
    chunks: Iterable[tuple[Table, EdgeRows]],
    row_filter: RowFilter,
    *,
    max_weight: float | None = None,
    costs: bool = False,
    last_wins: bool = False,
) -> Reading[Interactome]:
    """Only codes are held from one chunk to the next, about 25 bytes a row.

    With `last_wins`, a row is passed over if a later one has its tail and head.
    """
    counts, held, symbols = RowCounts(), defaultdict[str, list[Any]](list), set[tuple[str, str]]()
    for table, unsifted in chunks:
        table.refuse_long_names(*unsifted.ends, *unsifted.symbols)
        rows = row_filter.sift(table, unsifted)
        counts.sift(table, {**rows.skip, _LOOP: rows.ends[0].equals(rows.ends[1])})
        kept = ~np.any([np.zeros(len(table), np.bool_), *rows.skip.values()], axis=0)
        for name, column in zip(_TEXTS, (*rows.ends, rows.evidence, rows.publications), strict=True):
            if column is not None:
                held[name].append(column.keeping(kept).coded())
        weights = np.nan if rows.weight is None else rows.weight
        for name, array in (
            ("directed", rows.directed),
            ("weight", weights),
            ("line", table.lines.astype(np.int32)),
        ):
            # Arrow's pool can hand freed memory back. The C heap keeps small blocks to itself.
            held[name].append(pa.array(np.broadcast_to(array, len(table))).filter(kept))
        for ids, names in zip(rows.ends, rows.symbols, strict=False):
            symbols |= ids.pairs(names, kept)
    notices = [*table.notices, *row_filter.notices(table)]
    if not counts.kept and list(counts.reasons) == [_LOOP]:
        raise table.error(0, "every row joins a protein to itself. Check the first two columns.")
    counts.refuse_nothing_kept(table)
    proteins, (tail, head) = encoded(pa.chunked_array(held.pop("tail")), pa.chunked_array(held.pop("head")))
    directed, weight, lines = (np.concatenate(held.pop(name)) for name in ("directed", "weight", "line"))
    pa.default_memory_pool().release_unused()
    lists = [pa.chunked_array(held.pop(name)) if name in held else None for name in _TEXTS[2:]]
    if last_wins and not (last := _last_rows(tail, head, len(proteins))).all():
        passed = f"{counted(np.count_nonzero(~last), 'row')}, on {on_lines(lines[~last])}"
        notices.append(f"A repeated edge has the weight of its last row: passed over {passed}.")
        tail, head, directed, weight, lines = (
            column[last] for column in (tail, head, directed, weight, lines)
        )
        lists = [None if texts is None else texts.filter(last) for texts in lists]
    _limit(weight, lines, max_weight, costs, notices)
    edges = Duplicates.of_edges(tail, head, directed, len(proteins))
    network = Interactome.merging(edges, proteins, tail, head, weight, directed, *lists, costs=costs)
    del lists
    weighted = _weighted(network, max_weight, notices)
    notices += odd_name_notices(proteins)
    if (loop := tail == head).any():
        notices.append(f"Dropped {counted(loop.sum(), 'self-loop')}, on {on_lines(lines[loop])}.")
    notices += _merge_notices(edges, network, ~directed & (tail > head), weight, lines)
    reading = counts.reading(weighted, notices, counts.kept - len(network.tail))
    return replace(
        reading, symbols=dict(sorted(symbols, reverse=True))
    )  # of several, the alphabetically first


def _last_rows(tail: Indices, head: Indices, proteins: int) -> Flags:
    last = np.zeros(len(tail), np.bool_)
    edges = Duplicates.of(tail.astype(np.int64) * proteins + head, ~last)
    last[np.maximum.reduceat(edges.rows, edges.starts)] = True
    return last


def _limit(weight: Floats, lines: Indices, cap: float | None, costs: bool, notices: list[str]) -> None:
    if not costs and (high := weight > 1).any():
        notices.append(
            f"Weights are probabilities: lowered {counted(high.sum(), 'weight')} above 1 "
            f"(up to {weight[high].max():g}), on {on_lines(lines[high])}."
        )
        weight[high] = 1
    if cap is not None and (high := weight > cap).any():
        notices.append(f"Capped {counted(high.sum(), 'weight')} at {cap:g}.")
        weight[high] = cap


def _weighted(network: Interactome, cap: float | None, notices: list[str]) -> Interactome:
    if not (lacking := np.isnan(network.weight)).any():
        return network
    weight = network.weight[~lacking].min(initial=min(DEFAULT_WEIGHT, cap or DEFAULT_WEIGHT))
    if lacking.all():
        notices.append(f"The file has no weights, so every edge gets {weight:g}.")
    else:
        notices.append(f"Gave the weight {weight:g} to {counted(lacking.sum(), 'edge')} without a score.")
    return replace(network, weight=np.where(lacking, weight, network.weight))


def _merge_notices(
    edges: Duplicates, network: Interactome, backwards: Flags, weight: Floats, lines: Indices
) -> list[str]:
    notices = []
    some, every = (edges.reduced(test, backwards) for test in (np.logical_or, np.logical_and))
    if mirrored := np.count_nonzero(some != every):
        notices.append(
            f"Stored {counted(mirrored, 'undirected pair')} listed in both directions as one edge each."
        )
    if repeats := len(edges.rows) - len(edges.starts) - mirrored:
        notices.append(f"Merged {counted(repeats, 'repeated row')}; an edge keeps all its evidence.")
    worst = np.fmax if network.costs else np.fmin
    torn = abs(edges.reduced(worst, weight) - network.weight) > 0
    places, sizes = edges.within(torn)
    rows = edges.rows[places]
    if len(worse := np.sort(rows[abs(weight[rows] - np.repeat(network.weight[torn], sizes)) > 0])):
        kept, other = ("lowest cost", "higher") if network.costs else ("highest weight", "lower")
        notices.append(
            f"An edge keeps its {kept}: passed over a {other} one in {counted(len(worse), 'row')}, "
            f"on {on_lines(lines[worse])}."
        )
    return notices
