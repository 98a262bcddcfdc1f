"""Reading prior knowledge of any format."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.loader.choices import PknFormat
from cellwiring.loader.edges.detection import any_header, check_format, checked_rows, has_ending, recognised
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.signed_links import Links
from cellwiring.loader.files.sources import Source
from cellwiring.loader.files.xml import Document, read_xml
from cellwiring.loader.formats.bnet import read_bnet
from cellwiring.loader.formats.databases.kgml import kgml_frame
from cellwiring.loader.formats.sif import SIF, is_sif_header, sif_of
from cellwiring.loader.messages import counted, file_error
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.columns import distinct_pairs, named_pairs
from cellwiring.loader.tables.reader import read_table
from cellwiring.loader.tables.row_counts import RowCounts
from cellwiring.loader.tables.table import Table

_SIGNED_TABLES = ("omnipath", "signor", "mitab")


def read_pkn(
    source: Source, *, format: PknFormat | None = None, sieve: RowFilter | None = None
) -> Reading[LogicNetwork]:
    """The ending of the file's name, or else its header, tells the format unless it is given."""
    check_format(format, PknFormat)
    if isinstance(source, Path):
        if format in ("kgml", "sbml") or (not format and has_ending(source, ".xml", ".kgml", ".sbml")):
            return _of_xml(read_xml(source), format, sieve)
        if format == "bnet" or (not format and has_ending(source, ".bnet")):
            _refuse_filters(source, sieve)
            return read_bnet(source)
    formats = [name for name in _SIGNED_TABLES if format in (None, name)]
    table = read_table(source, any_header(formats, is_sif_header), SIF)
    if found := recognised(table, formats, named=format is not None):
        return _signed_links(table, found, sieve or RowFilter())
    _refuse_filters(source, sieve)
    return sif_of(table)


def _of_xml(document: Document, format: PknFormat | None, sieve: RowFilter | None) -> Reading[LogicNetwork]:
    if format == "kgml" or (not format and document.root.tag == "pathway"):
        return _signed_links(read_table(kgml_frame(document, boxes=True), bool), "kgml", sieve or RowFilter())
    _refuse_filters(document.path, sieve)
    from cellwiring.loader.formats.sbml import sbml_model  # libsbml is slow to import

    return sbml_model(document)


def _refuse_filters(source: Source, sieve: RowFilter | None) -> None:
    if sieve not in (None, RowFilter()):
        raise file_error(
            source, None, "a model has no organisms, evidence or weights. Leave out the filters."
        )


def _signed_links(table: Table, format: str, sieve: RowFilter) -> Reading[LogicNetwork]:
    """A species goes by its gene symbol, or else by its id, and maps to its proteins."""
    rows, account = sieve.sift(table, checked_rows(format, table)), RowCounts()
    assert rows.signs is not None and rows.symbols is not None
    tail, head = (symbol.otherwise(end) for symbol, end in zip(rows.symbols, rows.ends, strict=True))
    reasons = {
        "no direction": ~rows.directed,
        "no sign": ~(rows.signs[0] | rows.signs[1]),
        "self-loop": tail.equals(head),
    }
    kept = account.sift(table, {**rows.skip, **reasons})
    notices = [*table.notices, *sieve.notices(table)]
    if not account.kept:
        raise account.nothing_kept(table)
    row, negative = np.nonzero((rows.signs & kept).T)
    sources, targets = (names.keeping(row) for names in (tail, head))
    links = Links.of(sources.coded(), negative == 0, targets.coded(), row)
    if both := np.count_nonzero((np.diff(links.source) == 0) & (np.diff(links.target) == 0)):
        notices.append(f"Kept both signs for {counted(both, 'pair')} of species.")
    ids = [end.without_isoforms() for end in rows.ends]
    known = "^[0-9]+$" if format == "kgml" else f"^{ACCESSION}$"
    maps = distinct_pairs(
        [
            named_pairs(end, name, kept & end.matches(known))
            for end, name in zip(ids, (tail, head), strict=True)
        ]
    )
    merged = account.kept - len(set(links.row.tolist()))
    reading = Reading(
        links.network(), account.rows, tuple(notices), merged, account.skipped, format, species=sorted(maps)
    )
    symbols = {protein: name for protein, name in sorted(maps, reverse=True) if name != protein}
    return reading if format == "kgml" else replace(reading, symbols=symbols)
