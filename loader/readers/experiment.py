"""Experiments: MIDAS, or a long or a wide table, which is rewritten as MIDAS."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cellwiring.engine.data.experiment import MAX_VALUES
from cellwiring.loader.files.sources import Frame, Source
from cellwiring.loader.formats.midas import midas_of
from cellwiring.loader.formats.midas_header import is_midas_header
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import Table, naming, odd_name_notices, read_table
from cellwiring.loader.tables.numbers import MISSING, NUMBER

_COLUMNS = {
    "time": ("time", "timepoint", "timemin", "minutes", "timeh", "hours", "t"),
    "readout": (
        "readout",
        "protein",
        "phosphoprotein",
        "analyte",
        "antibody",
        "marker",
        "species",
        "variable",
    ),
    "value": ("value", "measured", "measurement", "signal", "intensity"),
    "stimuli": ("stimuli", "stimulus", "stimulation", "ligand", "treatment"),
    "inhibitors": ("inhibitors", "inhibitor"),
    "stimulus_dose": ("stimulusdose", "liganddose"),
    "inhibitor_dose": ("inhibitordose",),
    "dose": ("dose", "concentration"),
    "cell_line": ("cellline", "celltype", "cell"),
    "replicate": ("replicate", "rep"),
    "stimulus": (),
    "inhibitor": (),
}
_NOTHING = re.compile(
    r"[Nn]o|(?i:|-|0|na|nan|none|control|ctrl|untreated|unstimulated|vehicle|dmso|pbs|mock)"
)
"""NO, in capitals, is nitric oxide."""
_BETWEEN_CUES = re.compile(r" *(?:\+(?=.*\w)(?! *[+|,;&])|[|;&]|,(?![0-9,]*\))) *")
"""Not the + of Ca2+, nor the commas of PI(3,4,5)P3."""
_ON, _OFF = r"(?i)^(?:1(?:\.0)?|true|yes|\+)$", r"(?i)^(?:0(?:\.0)?|false|no|-|)$"
_Cells = dict[str, list[str]]
"""Columns by their names in MIDAS."""


def read_experiment(source: Source, **options: Any) -> Reading[Any]:
    """A long table has a row for each value, and a wide one a column for each readout."""
    table = read_table(source, lambda cells: is_midas_header(cells) or naming(_COLUMNS, "time")(cells))
    prefixed = is_midas_header(table.header) or any(re.match(r"(?i)(TR|DA|DV) *:", n) for n in table.header)
    if not table.given and (prefixed or not table.header):
        return replace(midas_of(table, **options), format="midas")
    table = table.with_roles(_COLUMNS, required=["time"])
    long = "readout" in table and not table.mostly("readout", NUMBER)
    if long:
        table = table.with_roles(_COLUMNS, required=["value"])
    table.refuse_short_rows()
    treatments, readouts = _sorted_columns(table, long)
    conditions = _named_treatments(table) | {"DA:ALL": table.texts("time").to_pylist()}
    conditions |= {
        name: table.column(c).replace(_ON, "1").replace(_OFF, "0").cells().to_pylist()
        for name, c in treatments.items()
    }
    if len(conditions) == 1:
        remedy = "Name a column stimuli or inhibitors, or give `columns` stimulus=EGF,inhibitor=MEKi."
        raise table.header_error(f"no column holds a treatment. {remedy}")
    if "cell_line" in table:
        conditions["TR:CellLine"] = table.names("cell_line", "cell line").to_pylist()
    if long:
        rows, cells = _widened(table, conditions)
    else:
        rows, cells = (
            list(range(len(table))),
            conditions | {name: table.texts(c).to_pylist() for name, c in readouts.items()},
        )
    columns = [pa.array(column, pa.large_string()) for column in cells.values()]
    lines = None if isinstance(table.source, Frame) and not long else table.lines[rows].tolist()
    reading = midas_of(read_table(Frame(str(table.source), tuple(cells), columns, lines), bool), **options)
    reading = replace(reading, rows=len(table), merged=reading.merged + len(table) - len(rows))
    used = {name: table.header[column] for name, column in (treatments | readouts).items()}
    notices = (
        *table.notices,
        *table.unused_notices([*treatments.values(), *readouts.values()]),
        *reading.notices,
        *odd_name_notices([name.split(":")[1] for name in cells]),
    )
    return replace(
        reading,
        format="long table" if long else "wide table",
        notices=notices,
        columns=table.described | used,
    )


def _sorted_columns(table: Table, long: bool) -> tuple[dict[str, int], dict[str, int]]:
    """Treatments, which are on or off, or stand before the time as in MIDAS; and readouts."""
    roles = {
        column: role
        for role, column in table.given
        if column is not None and role in ("stimulus", "inhibitor")
    }
    free = [column for column in table.unused(roles) if table.header[column]]
    numbers = [column for column in free if table.column(column).matches(f"{NUMBER}|{MISSING}").mean() > 0.5]
    switches = [column for column in free if table.column(column).matches(f"{_ON}|{_OFF}").all()]
    time, graded = table.places["time"], [column for column in numbers if column not in switches]
    in_order = not roles and min([time, *free]) < time < max([time, *graded])
    readouts = [c for c in graded or numbers if not long and (c > time or (graded and not in_order))]
    settled = in_order or bool(roles)
    for column in sorted({*numbers, *switches}):
        name, cells = table.header[column], table.column(column)
        zeros, repeats = cells.matches(_OFF).any(), 2 * len(cells.texts) <= len(table)
        if column not in readouts and (column in switches or (zeros and (repeats or not long))):
            roles[column] = "inhibitor" if name.endswith("i") else "stimulus"
        elif not long and (column not in readouts or (graded and zeros and repeats and not settled)):
            remedy = "Put treatments before the time and readouts after it, or give `columns` stimulus=NAME."
            raise table.header_error(f"{table.label(column)} may hold doses, or a readout. {remedy}")
    treatments = {
        _treatment(table.header[column], role == "inhibitor"): column for column, role in roles.items()
    }
    return treatments, {f"DV:{table.header[column]}": column for column in readouts}


def _treatment(name: str, inhibits: bool) -> str:
    return f"TR:{name}:{'Inhibitors' if inhibits else 'Stimuli'}"


def _named_treatments(table: Table) -> _Cells:
    """From cells like EGF+TNF or none."""
    cells: _Cells = defaultdict(lambda: ["0"] * len(table))
    for role, dose in _dose_columns(table).items():
        doses = table.texts(dose).to_pylist()
        for row, text in enumerate(table.texts(role).to_pylist()):
            for name in (name for name in _BETWEEN_CUES.split(text) if not _NOTHING.fullmatch(name)):
                cells[_treatment(name, role == "inhibitors")][row] = doses[row] or "1"
    return dict(cells)


def _dose_columns(table: Table) -> dict[str, str]:
    """The role of the doses of each column of names. A plain `dose` is of the only one that has none."""
    doses = {"stimuli": "stimulus_dose", "inhibitors": "inhibitor_dose"}
    undosed = [role for role, dose in doses.items() if role in table and dose not in table]
    if "dose" in table and len(undosed) == 1:
        doses[undosed[0]] = "dose"
    used = [dose for role, dose in doses.items() if role in table]
    for dose in ("dose", "stimulus_dose", "inhibitor_dose"):
        if dose in table and dose not in used:
            raise table.header_error(
                f"it is unclear what {table.label(dose)} is the dose of. Name it stimulus_dose or "
                "inhibitor_dose, beside a column of stimuli or inhibitors; or put each dose in its "
                "treatment's own column."
            )
    return doses


def _widened(table: Table, conditions: _Cells) -> tuple[list[int], _Cells]:
    """The first row of each sample, and the samples. A readout that comes again is a replicate."""
    table.numbers([table.places["value"]])
    samples: dict[tuple[Sequence[str], int], dict[str, str]] = {}
    seen, rows = Counter[tuple[Sequence[str], str]](), []
    keys = zip(*conditions.values(), table.texts("replicate").to_pylist(), strict=True)
    names, values = table.names("readout", "readout").to_pylist(), table.texts("value").to_pylist()
    for row, (key, name, value) in enumerate(zip(keys, names, values, strict=True)):
        seen[key, name] += 1
        if (sample := (key, seen[key, name])) not in samples:
            rows.append(row)
        samples.setdefault(sample, {})[name] = value
    if len(samples) * len(readouts := np.unique(names)) > MAX_VALUES:
        raise table.header_error(
            f"samples x readouts is over the limit of {MAX_VALUES:,} values. Round the times."
        )
    cells = {name: [column[row] for row in rows] for name, column in conditions.items()}
    return rows, cells | {
        f"DV:{name}": [sample.get(name, "") for sample in samples.values()] for name in readouts
    }
