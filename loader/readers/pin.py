"""Protein interaction networks (PINs), in which an edge's length is 1 over its count of evidence."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.data.interactome import Interactome
from cellwiring.loader.choices import InteractionFormat
from cellwiring.loader.edges.detection import FORMATS
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.merging import collect_edges
from cellwiring.loader.edges.plain_table import EDGE_COLUMNS, EdgeTable
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.files.sources import Source
from cellwiring.loader.readers.interactome import edge_chunks, open_interactions
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.table import Table

_COUNT = ("evidencecount", "count", "evidences", "experiments", "expevidences")
_COLUMNS = {"count": _COUNT} | {role: EDGE_COLUMNS[role] for role in list(EDGE_COLUMNS)[2:]}


def read_pin(
    source: Source, *, format: InteractionFormat | None = None, row_filter: RowFilter | None = None
) -> Reading[Interactome]:
    """Undirected edges of weight exp(-1 / count), so that -ln weight is the length.

    Without a column of counts, an edge counts its publications or its kinds of evidence, whichever are more.
    """
    found, first, tables = open_interactions(source, format)
    row_filter = replace(row_filter or RowFilter(), fold_isoforms=found in FORMATS)
    counts = first.locate(_COLUMNS).get("count") if found not in FORMATS else None
    plain = None
    if found not in FORMATS:
        if counts is None and {"evidence", "publications"}.isdisjoint(first.locate(_COLUMNS)):
            raise first.header_error(
                "nothing gives the evidence of an edge. Start with the header protein_a protein_b "
                "evidence_count, or give `columns` a count, evidence or publications."
            )
        plain = EdgeTable(first, directed=False, spellings=_COLUMNS, also_used=range(first.width))

    def weighted(table: Table, rows: EdgeRows) -> EdgeRows:
        if counts is None:
            return replace(rows, weight=np.ones(len(table)))
        count = table.amounts(counts, "evidence count")
        bad = (count < 1) | (count != np.floor(count))
        table.refuse(bad, table.column(counts), "evidence count {} is not 1, 2, 3 or the like.")
        return replace(rows, weight=np.exp(-1 / count))

    chunks = ((table, weighted(table, rows)) for table, rows in edge_chunks(tables, found, plain, False))
    reading = replace(collect_edges(chunks, row_filter), format=found)
    if counts is not None:
        return reading
    network = reading.content
    lists = (pa.array(texts) for texts in (network.evidence, network.publications) if texts is not None)
    bars = np.max([np.zeros(len(network.tail)), *(pc.count_substring(texts, "|") for texts in lists)], axis=0)
    return replace(reading, content=replace(network, weight=np.exp(-1 / (bars + 1))))
