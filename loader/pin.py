"""Protein interaction networks (PINs), in which an edge's length is 1 over its count of evidence."""

from pathlib import Path

import numpy as np

from cellwiring.engine.interactome import Interactome
from cellwiring.loader.edges import edge_reading
from cellwiring.loader.interactome import EDGE_COLUMNS, is_edge_header
from cellwiring.loader.reading import Reading
from cellwiring.loader.table import read_table


def read_pin(path: Path) -> Reading[Interactome]:
    """Undirected edges of weight exp(-1 / count), so that -ln weight is the length."""
    table = read_table(path, is_edge_header)
    places = table.locate({**EDGE_COLUMNS, "count": ("evidencecount", "count")})
    if "count" not in places:
        raise table.header_error("no header names the columns protein_a, protein_b and evidence_count.")
    count = table.amounts(places["count"], "evidence count")
    if (low := count < 1).any():
        raise table.error(low.argmax(), "the evidence count is below 1.")
    ends = table.names(places["tail"], "tail"), table.names(places["head"], "head")
    return edge_reading(table, ends, np.exp(-1 / count), np.zeros(len(table), np.bool_), None, [])
