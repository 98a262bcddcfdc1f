"""Tables of measurements: plain values, matrices of samples, and the results of other tools."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.duplicates import encoded
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.errors import listing
from cellwiring.loader.files.sources import Source
from cellwiring.loader.formats import statistics
from cellwiring.loader.formats.statistics import ROLES, is_header
from cellwiring.loader.messages import counted, file_error, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import (
    Column,
    Dialect,
    RowCounts,
    Table,
    declined,
    folded,
    odd_name_notices,
    read_table,
)
from cellwiring.loader.tables.ids import MAX_ID
from cellwiring.loader.tables.numbers import FRACTION, MISSING, NUMBER

MAX_PROTEINS = 200_000
MAX_SAMPLES = 1_000
MAX_VALUES = 5_000_000

_RESIDUE = r"p?(?:[STY]|Ser|Thr|Tyr)-?[0-9]+[sty]?"
_SITE = rf"^(.+?)[-_ :;.(]+{_RESIDUE}(?:[-_ :;,/]*{_RESIDUE})*(?:_+M?[0-9]|-p)?[);]?$"
"""As in EGFR_Y1068, P00533-pY1068 or MAPK1(T185,Y187). The first group is the protein."""
_SYMBOL = re.compile(r"[A-Z][A-Za-z0-9-]{1,14}")
_VALUE = re.compile(
    rf"{NUMBER}|(?i:{MISSING.removeprefix('(?i)')}|[+-]?inf(?:inity)?$|null$|-$|#[A-Z/0]+[!?]$)"
)
"""A cell that names no sample: a number, or what a program writes for lack of one."""
_LEAST_P = 1e-300


def read_measurements(
    source: Source,
    *,
    columns: Sequence[str] = (),
    mapping: Source | None = None,
    p_values: bool | None = None,
    transposed: bool | None = None,
) -> Reading[ProteinValues]:
    """A protein with several rows, such as its phosphosites, keeps each sample's largest in size."""
    table = _table(source)
    if _has_samples_in_rows(table) if transposed is None else transposed:
        table = _transposed(table)
    table = table.with_roles(ROLES)
    named_by = table.places.get("protein" if mapping is None else "site", 0)
    table = replace(table, places={**table.places, "protein": named_by})
    if table.mostly("protein", FRACTION):
        raise table.header_error(
            f"{table.label('protein')} holds numbers, not proteins. Give `columns` protein=NAME."
        )
    choice = statistics.value_columns(table, columns)
    table = choice.table
    _check_size(source, len(table) * len(choice.columns), MAX_VALUES, "values", "Name fewer with `column`")
    if table.header and len(choice.columns) > 1:
        table.refuse_short_rows(max(choice.columns) + 1)
    values = table.numbers(choice.columns) if choice.columns else statistics.flagged(table)
    notices = [*table.notices, *choice.notices]
    if choice.p_values if p_values is None else p_values:
        for column in choice.columns:
            table.probabilities(column, "the p-value", optional=True)
        values, signed = -np.log10(np.maximum(values, _LEAST_P)) + 0.0, False
        notices.append("Read the values as p-values, and stored -log10 of each. These have no direction.")
    else:
        signed = choice.signed

    names = table.optional_ids("protein", "the protein")
    reasons = {**declined(table), **choice.skipped, "no protein": names.empty}
    if mapping is not None:
        proteins_of = _mapping(mapping)
        names = names.each(lambda site: proteins_of.get(site, ""))
        reasons["not in the mapping"] = names.empty
    elif 2 * names.matches(_SITE).sum() > len(table):
        names = names.replace(_SITE, r"\1")
        notices.append("Read the names as phosphosites, and took the protein of each.")
    reasons[f"a name of over {MAX_ID:,} characters"] = names.too_long
    counts = RowCounts()
    kept = counts.sift(table, reasons | {"no value": np.isnan(np.fmax.reduce(values, axis=1))})
    counts.refuse_nothing_kept(table)
    proteins, (place,) = encoded(names.keeping(kept).coded())
    _check_size(source, len(proteins), MAX_PROTEINS, "proteins", "Give one row to each gene or protein")
    samples, values, cell = _by_sample(table, choice, values[kept], kept, len(proteins))
    content = ProteinValues.among(proteins, place, values, samples, signed=signed)
    if merged := counts.kept - len(np.unique(place * len(samples) + cell)):
        notices.append(_merging(content, place, values, merged))
    return counts.reading(content, [*notices, *odd_name_notices(proteins)], merged, choice.format)


def _check_size(source: Source, count: int, most: int, what: str, remedy: str) -> None:
    if count > most:
        raise file_error(source, None, f"there are {count:,} {what}, and the limit is {most:,}. {remedy}.")


def _table(source: Source) -> Table:
    """Samples may have any names, so a first row of words above numbers is a header too."""
    table = read_table(source, is_header, Dialect(ragged=True))
    first = table.head(1).rows()[0]
    words = not any(map(_VALUE.match, first[1:]))
    if (
        not table.header
        and len(table) > 1
        and (words or not first[0] or folded(first[0]) in ROLES["protein"])
    ):
        rest = table.keeping(np.arange(len(table)) > 0)
        table = replace(rest, header=tuple(first), header_line=int(table.lines[0]))
    if (
        table.header
        and (table.lengths == len(table.header) + 1).all()
        and not table.column(len(table.header)).empty.all()
    ):
        table = replace(table, header=("", *table.header))  # R's write.table does not name the row names
    table.refuse_long_rows()
    return table


def _has_samples_in_rows(table: Table) -> bool:
    """As decoupler and AnnData have them: a few rows, under many names that are all like gene symbols."""
    corner, *names = table.header or [""]
    many = len(names) > max(2 * len(table), 9) and folded(corner) not in ROLES["protein"]
    stems = {name.rstrip("0123456789") for name in names}
    return (
        many
        and 3 * len(stems) > len(names)
        and sum(map(bool, map(_SYMBOL.fullmatch, names))) > 0.9 * len(names)
    )


def _transposed(table: Table) -> Table:
    if not table.header:
        raise table.header_error("`transposed` needs a header that names the proteins.")
    table.refuse_short_rows()
    _check_size(table.source, len(table), MAX_SAMPLES, "samples", "Split the table")
    rows = table.rows()
    cells = pa.array(zip(table.header[1:], *(row[1:] for row in rows), strict=False), table.cells.type)
    header = "protein", *(row[0] for row in rows)
    notices = *table.notices, "Read each row as a sample, and each column as a protein."
    return replace(
        table, header=header, cells=cells, lines=np.full(len(cells), table.lines[0]), notices=notices
    )


def _mapping(source: Source) -> dict[str, str]:
    """Each site's proteins, as a group."""
    table = read_table(source, lambda cells: folded(cells[0]) in chain(ROLES["site"], ROLES["protein"]))
    groups: dict[str, set[str]] = {}
    sites, proteins = table.names(0, "the site"), table.optional_ids(1, "the protein").cells()
    for site, protein in zip(sites.to_pylist(), proteins.to_pylist(), strict=True):
        groups.setdefault(site, set()).add(protein)
    return {site: "|".join(sorted(group - {""})) for site, group in groups.items()}


def _by_sample(
    table: Table, choice: "statistics.Choice", values: Floats, kept: Flags, proteins: int
) -> tuple[list[str], Floats, np.ndarray]:
    """The samples, each row's values in them, and the row's own sample if a column names it."""
    if "sample" not in table or len(choice.columns) > 1:
        unnamed = "value" if len(choice.columns) < 2 else "column {}"
        samples = [(table.header and table.header[c]) or unnamed.format(c + 1) for c in choice.columns]
        if repeated := [name for name in samples if samples.count(name) > 1]:
            raise table.header_error(f"two columns are named {shown(repeated[0])}. Rename one.")
        _check_size(table.source, len(samples), MAX_SAMPLES, "samples", "Name fewer with `column`")
        return samples or ["value"], values, np.zeros(len(values), np.int64)
    named: Column = table.keeping(kept).ids("sample", "the sample")
    names, (sample,) = encoded(named.coded())
    _check_size(table.source, len(names), MAX_SAMPLES, "samples", "Split the table")
    _check_size(table.source, len(names) * proteins, MAX_VALUES, "values", "Split the table")
    _check_size(
        table.source,
        len(names) * len(values),
        10 * MAX_VALUES,
        "rows times samples",
        "Give each sample a column",
    )
    spread = np.full((len(values), len(names)), np.nan)
    spread[np.arange(len(values)), sample] = values[:, 0]
    return list(names), spread, sample


def _merging(content: ProteinValues, place: np.ndarray, values: Floats, merged: int) -> str:
    several = np.bincount(place, (~np.isnan(values)).sum(axis=1)) > (~np.isnan(content.values)).sum(axis=1)
    said = (
        f"Merged {counted(merged, 'further row')} of "
        f"{listing(content.proteins[several], 3) or 'some proteins'}: "
        "a protein keeps its value of largest size."
    )
    if opposed := len(np.unique(place[(values * content.values[place] < 0).any(axis=1)])):
        said += f" Of {counted(opposed, 'protein')}, the rows differ in sign."
    return said
