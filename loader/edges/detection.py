"""The databases' formats of interactions, and telling them apart."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.choices import InteractionFormat
from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import file_error
from cellwiring.loader.tables.headers import HeaderTest
from cellwiring.loader.tables.table import Table

FORMATS: dict[str, Format] = {
    name: import_module(f"cellwiring.loader.formats.databases.{name.replace('-', '_')}").FORMAT
    for name in get_args(InteractionFormat)
    if name not in ("table", "spras")
}


def check_format(format: str | None, choices: Any) -> None:
    if format is not None and format not in (known := get_args(choices)):
        hint = suggestion(format, known) or f" Choose from {listing(known)}."
        raise InputError(f"There is no format {format!r}.{hint}")


def has_ending(source: Source, *endings: str) -> bool:
    """Whether a file's name has one of these endings, perhaps before that of its compression."""
    return isinstance(source, Path) and any(suffix.lower() in endings for suffix in source.suffixes[-2:])


def any_header(formats: Collection[str], plain: HeaderTest) -> HeaderTest:
    return lambda cells: plain(cells) or any(FORMATS[name].is_header(cells) for name in formats)


def recognised(table: Table, formats: Collection[str], *, named: bool) -> str | None:
    """The first of the formats that the table has. If the user `named` the one format, it must."""
    for name in formats:
        known = FORMATS[name]
        if known.is_header(table.header) if table.header else known.looks_like(table.head(200)):
            return name
        if named:
            message = f"this is not {known.mark}. Use that file as it was downloaded."
            raise file_error(table.source, table.header_line or int(table.lines[0]), message)
    return None


def checked_rows(format: str, table: Table) -> EdgeRows:
    if format != "mitab":  # DIP's rows have cells that its header does not name
        table.refuse_long_rows()
    known = FORMATS[format]
    return known.rows(table.with_roles(known.columns, list(known.columns)))
