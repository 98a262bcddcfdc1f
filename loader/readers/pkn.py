"""Reading prior knowledge of any format."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.loader.choices import PknFormat
from cellwiring.loader.edges.detection import any_header, checked_rows, opened_as, recognised
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.files.sources import Source
from cellwiring.loader.files.xml import Document
from cellwiring.loader.formats.bnet import read_bnet
from cellwiring.loader.formats.sif import SIF, Link, is_sif_header, sif_of
from cellwiring.loader.messages import counted, file_error
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import RowCounts, Table, odd_name_notices, read_table

_SIGNED_TABLES = ("omnipath", "signor", "mitab")


def read_pkn(
    source: Source, *, format: PknFormat | None = None, row_filter: RowFilter | None = None
) -> Reading[LogicNetwork]:
    """What the file holds tells the format unless it is given."""
    found, opened = opened_as(source, format, signed=True)
    if isinstance(opened, Document):
        from cellwiring.loader.formats.sbml import sbml_model  # libsbml is slow to import

        _refuse_filters(source, row_filter)
        return sbml_model(opened)
    if found == "bnet" and isinstance(source, Path):
        _refuse_filters(source, row_filter)
        return read_bnet(source)
    formats = [name for name in _SIGNED_TABLES if found in (None, name)]
    table = read_table(opened, any_header(formats, is_sif_header), SIF._replace(ragged=True))
    known = None if table.given else recognised(table, formats, named=format is not None)
    if database := "kgml" if found == "kgml" else known:
        return _signed_links(table, database, row_filter or RowFilter())
    _refuse_filters(source, row_filter)
    table.refuse_long_rows()
    return replace(sif_of(table, insisted=format == "sif"), format=found or "sif")


def _refuse_filters(source: Source, row_filter: RowFilter | None) -> None:
    if row_filter not in (None, RowFilter()):
        raise file_error(source, None, "a model has no organisms, evidence or weights. Leave out filters.")


def _signed_links(table: Table, format: str, row_filter: RowFilter) -> Reading[LogicNetwork]:
    """A species goes by its gene symbol, or else by its id, and maps to its proteins."""
    table, unsifted = checked_rows(format, table)
    table.refuse_long_names(*unsifted.ends, *unsifted.symbols)
    rows, counts = row_filter.sift(table, unsifted), RowCounts()
    tail, head = (symbol.otherwise(end) for symbol, end in zip(rows.symbols, rows.ends, strict=True))
    reasons = {
        "no direction": ~np.broadcast_to(rows.directed, len(table)),
        "no sign": ~(rows.signs[0] | rows.signs[1]),
        "self-loop": tail.equals(head),
    }
    kept = counts.sift(table, {**rows.skip, **reasons})
    notices = [*table.notices, *row_filter.notices(table)]
    counts.refuse_nothing_kept(table)
    row, negative = np.nonzero((np.array(rows.signs) & kept).T)
    sources, targets = (names.keeping(row).cells().to_pylist() for names in (tail, head))
    links: dict[Link, int] = {}
    for link, place in zip(
        map(Link, sources, (1 - 2 * negative).tolist(), targets), row.tolist(), strict=True
    ):
        links.setdefault(link, place)
    if both := len(links) - len({(source, target) for source, _, target in links}):
        notices.append(f"Kept both signs for {counted(both, 'pair')} of species.")
    known, maps = "^[0-9]+$" if format == "kgml" else f"^{ACCESSION}$", set[tuple[str, str]]()
    for ids, names in zip((end.without_isoforms() for end in rows.ends), (tail, head), strict=True):
        maps |= ids.pairs(names, kept & ids.matches(known))
    network = LogicNetwork.of(link.gate for link in links)
    reading = counts.reading(
        network, notices + odd_name_notices(network.species), counts.kept - len(set(links.values())), format
    )
    symbols = {protein: name for protein, name in sorted(maps, reverse=True) if name != protein}
    return replace(reading, species=sorted(maps), symbols={} if format == "kgml" else symbols)
