"""The databases' formats of interactions, and telling them apart."""

import re
from collections.abc import Collection
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import get_args

from cellwiring.engine.errors import InputError
from cellwiring.loader.choices import InteractionFormat
from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.files.decompression import MAX_CHUNKED_BYTES, opened
from cellwiring.loader.files.sources import Columns, Source
from cellwiring.loader.files.workbook import WORKBOOKS
from cellwiring.loader.files.xml import Document, read_xml
from cellwiring.loader.formats.databases.kgml import kgml_frame
from cellwiring.loader.messages import file_error
from cellwiring.loader.tables.headers import HeaderTest
from cellwiring.loader.tables.table import Table

FORMATS: dict[str, Format] = {
    name: import_module(f"cellwiring.loader.formats.databases.{name.replace('-', '_')}").FORMAT
    for name in get_args(InteractionFormat)
    if name not in ("table", "spras", "graphml", "cx2")
}
_DOCUMENTS = "xml", "kgml", "sbml", "graphml", "cx2"
_PLAIN_RULE, _FORMULA = rb"[\w.]+ *,[\w. ]++\s++", rb"[\w.]+ *,[\w. ()]*[&!|][^,]*?[\r\n]"
_MARKS = {
    "xml": rb"<(?:\?xml|!DOCTYPE|!--|sbml|pathway|graphml)",
    "cx2": rb"\[\s*\{",
    "bnet": rb'(?i)"?targets?"?\s*[,;\t]\s*"?(?:factor|function)|(?:%b)*+%b' % (_PLAIN_RULE, _FORMULA),
}
_ENDINGS = {".xml": "xml", ".kgml": "xml", ".sbml": "xml", ".graphml": "xml", ".cx2": "cx2", ".bnet": "bnet"}


def opened_as(source: Source, format: str | None, *, signed: bool) -> tuple[str | None, Source | Document]:
    """The format, if it is given or is no table; and what to read, which for a graph is its rows."""
    if isinstance(source, Columns) and format not in (None, "table", "sif"):
        raise InputError(f"`columns` is for plain tables, and cannot go with the format {format}.")
    if not isinstance(source, Path) or (format := format or _by_beginning(source, signed)) not in _DOCUMENTS:
        return format, source
    document = None if format == "cx2" else read_xml(source)
    if document and format == "xml":
        format = {"pathway": "kgml", "graphml": "graphml"}.get(document.root.tag, "sbml")
    if document and format in ("sbml", "kgml"):
        return format, document if format == "sbml" else kgml_frame(document, boxes=signed)
    from cellwiring.loader.edges.graphs import cx2_frame, graphml_frame  # networkx is slow to import

    return format, graphml_frame(document, signed=signed) if document else cx2_frame(source, signed=signed)


def _by_beginning(path: Path, signed: bool) -> str | None:
    """What the file holds tells its format, or else its name does. A pipe can be read only once."""
    start = b""
    if path.is_file() and path.suffix.lower() not in WORKBOOKS:
        with opened(path, MAX_CHUNKED_BYTES) as stream:
            start = re.sub(rb"(?m)^#.*|[^\n\r\t -~]", b"", stream.read(100_000)).lstrip()
    by_content = (
        format for format, mark in _MARKS.items() if (signed or format != "bnet") and re.match(mark, start)
    )
    return next(chain(by_content, filter(None, map(_ENDINGS.get, map(str.lower, path.suffixes[-2:])))), None)


def any_header(formats: Collection[str], plain: HeaderTest) -> HeaderTest:
    return lambda cells: plain(cells) or any(FORMATS[name].is_header(cells) for name in formats)


def recognised(table: Table, formats: Collection[str], *, named: bool) -> str | None:
    """The first of the formats that the table has. If the user `named` the one format, it must."""
    for name in formats:
        known = FORMATS[name]
        if known.is_header(table.header) or known.looks_like(table.head(200)):
            return name
        if named:
            message = f"this is not {known.mark}. Use that file as it was downloaded."
            raise file_error(table.source, table.header_line or int(table.lines[0]), message)
    return None


def checked_rows(format: str, table: Table) -> tuple[Table, EdgeRows]:
    known = FORMATS[format]
    if format != "mitab":  # DIP's rows have cells that its header does not name
        table.refuse_long_rows()
    if format != "kgml" and not known.is_header(table.header):
        table = replace(table, header=())
    table = table.with_roles(known.columns, known.order or list(known.columns))
    return table, known.rows(table)
