"""From rows of edges to an interactome, with an account of what was merged or dropped."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.interactome import Interactome
from cellwiring.loader.cells import Strings
from cellwiring.loader.reading import Reading
from cellwiring.loader.table import Table, odd_name_notices
from cellwiring.loader.wording import counted, on_lines


def edge_reading(
    table: Table,
    ends: tuple[Strings, Strings],
    weight: Floats,
    directed: Flags,
    evidence: Strings | None,
    notices: list[str],
) -> Reading[Interactome]:
    """The interactome of columns that have one entry for each row of `table`."""
    network = Interactome.of(*ends, weight, directed, evidence)
    if not len(network.tail):
        raise table.error(0, "every row joins a protein to itself. Check the first two columns.")
    proteins = pa.array(network.proteins, pa.large_string())
    tail, head = (pc.index_in(end, proteins).to_numpy().astype(np.int64) for end in ends)
    notices = [*table.notices, *notices, *odd_name_notices(network.proteins)]
    if (loop := tail == head).any():
        notices.append(f"Dropped {counted(loop.sum(), 'self-loop')}, on {on_lines(table.lines[loop])}.")

    backwards = ~directed & (tail > head)
    keys = (np.where(backwards, head, tail) * len(proteins) + np.where(backwards, tail, head)) * 2 + directed
    rows = np.flatnonzero(~loop)
    rows = rows[np.argsort(keys[rows])]
    edge = np.cumsum(np.diff(keys[rows], prepend=-1) != 0) - 1
    spellings = np.count_nonzero(np.bincount(edge * 2 + backwards[rows]))
    if mirrored := spellings - len(network.tail):
        notices.append(
            f"Stored {counted(mirrored, 'undirected pair')} listed in both directions as one edge each."
        )
    if repeats := len(rows) - spellings:
        notices.append(f"Merged {counted(repeats, 'repeated row')}; an edge keeps all its evidence.")
    if len(lower := np.sort(rows[weight[rows] < network.weight[edge]])):
        notices.append(
            f"An edge keeps its highest weight: passed over a lower one in {counted(len(lower), 'row')}, "
            f"on {on_lines(table.lines[lower])}."
        )
    return Reading(network, len(table), tuple(notices))
