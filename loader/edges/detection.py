"""The databases' formats of interactions, and telling them apart."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.files.sources import Source
from cellwiring.loader.formats.databases import comppi, kgml, mitab, physical, signaling
from cellwiring.loader.messages import file_error
from cellwiring.loader.tables.headers import HeaderTest
from cellwiring.loader.tables.table import Table


class Format(NamedTuple):
    rows: Callable[[Table], EdgeRows]
    is_header: HeaderTest
    mark: str
    """What a file of the format has, to end the sentence `this is not ...`."""
    looks_like: Callable[[Table], bool] | None = None
    """The test for a file without a header, where the format allows one."""


FORMATS = {
    "mitab": Format(
        mitab.mitab_rows,
        mitab.is_mitab_header,
        "MITAB, which has 15 or more columns between tabs, and ids like uniprotkb:P00533",
        mitab.looks_like_mitab,
    ),
    "biogrid": Format(
        physical.biogrid_rows,
        physical.is_biogrid_header,
        "BioGRID's tab2 or tab3, whose header names Entrez Gene Interactor A and Experimental System",
    ),
    "hippie": Format(
        physical.hippie_rows,
        lambda _: False,
        "HIPPIE's tab format, which has no header, and a sixth column like experiments:...;pmids:...",
        physical.looks_like_hippie,
    ),
    "string": Format(
        physical.string_rows,
        physical.is_string_header,
        "STRING's links, whose header names protein1, protein2 and combined_score",
    ),
    "phosphosite": Format(
        signaling.phosphosite_rows,
        signaling.is_phosphosite_header,
        "PhosphoSitePlus's kinase-substrate dataset, whose header names KIN_ACC_ID and SUB_ACC_ID",
    ),
    "pathway-commons": Format(
        signaling.commons_rows,
        signaling.is_commons_header,
        "Pathway Commons' SIF, whose rows read like AKT1 controls-state-change-of IRS1",
        signaling.looks_like_commons,
    ),
    "comppi": Format(
        comppi.comppi_rows,
        comppi.is_comppi_header,
        "ComPPI's interactions download, whose header names Protein A, Protein B and Interaction Score",
    ),
    "omnipath": Format(
        signaling.omnipath_rows,
        signaling.is_omnipath_header,
        "OmniPath's interactions, whose header names source, target, is_stimulation and is_inhibition",
    ),
    "signor": Format(
        signaling.signor_rows,
        signaling.is_signor_header,
        "SIGNOR's download, whose header names ENTITYA, IDA, ENTITYB, IDB and EFFECT",
    ),
    "kgml": Format(kgml.kgml_rows, lambda _: False, "KGML"),
}


def check_format(format: str | None, choices: Any) -> None:
    if format is not None and format not in (known := get_args(choices)):
        raise InputError(
            f"There is no format {format!r}.{suggestion(format, known) or f' Choose from {listing(known)}.'}"
        )


def has_ending(source: Source, *endings: str) -> bool:
    """Whether a file's name has one of these endings, perhaps before that of its compression."""
    return isinstance(source, Path) and any(suffix.lower() in endings for suffix in source.suffixes[-2:])


def any_header(formats: Collection[str], plain: HeaderTest) -> HeaderTest:
    def is_header(cells: Sequence[str]) -> bool:
        return plain(cells) or any(FORMATS[name].is_header(cells) for name in formats)

    return is_header


def recognised(table: Table, formats: Collection[str], *, named: bool) -> str | None:
    """The first of the formats that the table has. If the user `named` the one format, it must."""
    sample = table.head(200)
    for name in formats:
        known = FORMATS[name]
        if known.is_header(table.header) if table.header else known.looks_like and known.looks_like(sample):
            return name
        if named:
            line = table.header_line or int(table.lines[0])
            raise file_error(
                table.source, line, f"this is not {known.mark}. Use that file as it was downloaded."
            )
    return None


def checked_rows(format: str, table: Table) -> EdgeRows:
    if format != "mitab":  # DIP's rows have cells that its header does not name
        table.refuse_long_rows()
    return FORMATS[format].rows(table)
