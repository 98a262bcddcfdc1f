"""A network exactly as PathLinker takes it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.interactome import Interactome
from cellwiring.loader.edges.ends import is_edge_header
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.merging import collect_edges
from cellwiring.loader.edges.plain_table import EdgeTable
from cellwiring.loader.messages import counted, on_lines
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.reader import read_table
from cellwiring.loader.tables.table import Table


def read_pathlinker_network(path: Path, *, costs: bool, max_weight: float | None) -> Reading[Interactome]:
    """Tail, head and weight lead whatever a header says, rows are directed, and a last repeat wins."""
    table = read_table(path, is_edge_header)
    table = replace(table, header=(), cells=pc.list_slice(table.cells, 0, 3))
    last = _last_rows(table)
    kept = table.keeping(last)
    read = EdgeTable(kept, directed=True, unbounded=costs or max_weight is not None)
    reading = collect_edges([read(kept)], RowFilter(), max_weight=max_weight, costs=costs)
    notices = [*read.notices, *reading.notices]
    if not last.all():
        passed = f"{counted(np.count_nonzero(~last), 'row')}, on {on_lines(table.lines[~last])}"
        notices.append(f"A repeated edge has the weight of its last row: passed over {passed}.")
    return Reading(reading.content, len(table), tuple(notices))


def _last_rows(table: Table) -> Flags:
    """The rows whose edge no later row has."""
    ends = (table.ids(column, end) for column, end in enumerate(("tail", "head")))
    tail, head = (Column.of(ids.texts).codes.astype(np.int64).take(ids.codes) for ids in ends)
    edges = tail * len(table) + head
    if np.diff(np.sort(edges)).all():  # far quicker than finding the rows
        return np.ones(len(table), np.bool_)
    last = np.zeros(len(table), np.bool_)
    last[len(table) - 1 - np.unique(edges[::-1], return_index=True)[1]] = True
    return last
