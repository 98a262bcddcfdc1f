"""A network exactly as PathLinker takes it."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

import pyarrow.compute as pc

from cellwiring.engine.data.interactome import Interactome
from cellwiring.loader.edges.ends import is_edge_header
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.merging import collect_edges
from cellwiring.loader.edges.plain_table import EdgeTable
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.reader import read_tables
from cellwiring.loader.tables.table import Table


def read_pathlinker_network(path: Path, *, costs: bool, max_weight: float | None) -> Reading[Interactome]:
    """Tail, head and weight lead whatever a header says, rows are directed, and a last repeat wins."""
    first = next(tables := map(_three_columns, read_tables(path, is_edge_header)))
    read = EdgeTable(first, directed=True, unbounded=costs or max_weight is not None)
    chunks = map(read, chain([first], tables))
    reading = collect_edges(chunks, RowFilter(), max_weight=max_weight, costs=costs, last_wins=True)
    return replace(reading, notices=(*read.notices, *reading.notices))


def _three_columns(table: Table) -> Table:
    table.refuse_long_rows()
    cells = pc.list_slice(table.cells, 0, 3) if table.lengths.max() > 3 else table.cells
    return replace(table, header=(), cells=cells)
