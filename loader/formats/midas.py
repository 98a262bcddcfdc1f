"""Perturbation experiments in MIDAS (Saez-Rodriguez et al. 2008)."""

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.errors import listing, suggestion
from cellwiring.loader.files.sources import Source
from cellwiring.loader.formats.midas_header import MidasColumns, is_midas_header, midas_columns
from cellwiring.loader.messages import counted, file_error, on_lines, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.lines import matches
from cellwiring.loader.tables.numbers import NUMBER
from cellwiring.loader.tables.reader import read_table
from cellwiring.loader.tables.row_counts import skipped_rows
from cellwiring.loader.tables.table import Table

MAX_VALUES = 50_000_000
"""Times x conditions x readouts, measured or not."""


def read_midas(source: Source, *, cell_line: str | None = None) -> Reading[Experiment]:
    """Read the experiment on one cell line. Values are kept as written, raw or normalised.

    The conditions are the treatments measured after the first time. Replicates are averaged, a baseline may
    serve many conditions, and what was not measured is NaN.
    """
    whole = read_table(source, is_midas_header)
    columns = midas_columns(whole)
    whole.refuse_short_rows()
    notices = [*whole.notices, *columns.notices]
    table = _rows_of_cell_line(whole, columns, cell_line, notices)
    stimuli, inhibitors, readouts = map(sorted, (columns.stimuli, columns.inhibitors, columns.readouts))
    cue_columns = [columns.stimuli[n] for n in stimuli] + [columns.inhibitors[n] for n in inhibitors]
    treatments, treatment = np.unique(_applied(table, cue_columns, notices), axis=0, return_inverse=True)
    time, value = _measurements(table, columns, readouts)

    rows, readout = np.nonzero(~np.isnan(time))
    times, moment = np.unique(time[rows, readout], return_inverse=True)
    if len(times) < 2:
        found = f"every row is at time {times[0]:g}" if len(times) else "no row has a time"
        raise file_error(source, None, f"{found}. An experiment needs rows at time 0 and at a later time.")
    if times[0]:
        notices.append(f"No row is at time 0, so the first time, {times[0]:g}, is the baseline.")
    shape = len(times), len(treatments), len(readouts)
    if np.prod(shape) > MAX_VALUES:
        size = "{:,} times x {:,} treatments x {:,} readouts".format(*shape)
        raise file_error(source, None, f"{size} is over the limit of {MAX_VALUES:,} values. Round the times.")
    means = _means(
        np.ravel_multi_index((moment, treatment[rows], readout), shape), value[rows, readout], shape
    )
    measured = np.zeros(shape[:2], np.bool_)
    measured[moment, treatment[rows]] = True
    conditions = np.flatnonzero(measured[1:].any(axis=0))
    baseline = _baselines(treatments, np.flatnonzero(measured[0]), conditions)
    idle = ~np.isin(treatment, np.concatenate([conditions, baseline]))
    keys = np.column_stack([treatment, np.nan_to_num(time, nan=np.inf)])[~idle]
    if replicates := len(keys) - len(np.unique(keys, axis=0)):
        notices.append(
            f"Averaged {counted(replicates, 'replicate row')} with others of the same treatment and time."
        )

    values = means[:, conditions]
    values[0] = np.where(baseline[:, None] >= 0, means[0, baseline], np.nan)
    cues = np.array([*stimuli, *(f"{name}i" for name in inhibitors)])
    names = ["+".join(cues[applied]) or "untreated" for applied in treatments[conditions]]
    notices += _coverage_notices(np.array(names), baseline, conditions, measured, times)
    if idle.any():
        notices.append(f"Did not use {on_lines(table.lines[idle])}: no later row has that baseline.")
    stimulated, inhibited = np.hsplit(treatments[conditions], [len(stimuli)])
    experiment = Experiment(
        tuple(stimuli),
        tuple(inhibitors),
        tuple(readouts),
        tuple(times.tolist()),
        np.ascontiguousarray(stimulated),
        np.ascontiguousarray(inhibited),
        np.ascontiguousarray(values),
    )
    reasons = {
        "another cell line": ~np.isin(whole.lines, table.lines),
        "a baseline that no later row has": np.isin(whole.lines, table.lines[idle]),
    }
    return Reading(experiment, len(whole), tuple(notices), replicates, skipped_rows(whole, reasons))


def _rows_of_cell_line(table: Table, columns: MidasColumns, wanted: str | None, notices: list[str]) -> Table:
    rows_of = _cell_lines(table, columns, notices)
    choices = listing(sorted(rows_of), len(rows_of))
    if wanted is None:
        if len(rows_of) > 1:
            message = f"the file holds {len(rows_of)} cell lines. Choose one with `cell_line`: {choices}."
            raise file_error(table.source, None, message)
        return table
    named = [wanted] if wanted in rows_of else [n for n in rows_of if n.casefold() == wanted.casefold()]
    if len(named) != 1:
        remedy = (
            f"Choose from: {choices}.{suggestion(wanted, rows_of)}" if rows_of else "Leave out `cell_line`."
        )
        raise file_error(table.source, None, f"no row is of cell line {shown(wanted)}. {remedy}")
    chosen = table.keeping(rows_of[named[0]])
    if others := len(table) - len(chosen):
        notices.append(f"Kept cell line {named[0]} and skipped {counted(others, 'row')} of other cell lines.")
    return chosen


def _cell_lines(table: Table, columns: MidasColumns, notices: list[str]) -> dict[str, Flags]:
    """The rows of each cell line that has any. Its column marks them with 1, or one column names them all."""
    labels = [c for c in columns.cell_lines.values() if not table.mostly(c, NUMBER) and table.mostly(c, ".")]
    marks = {name: column for name, column in columns.cell_lines.items() if column not in labels}
    if labels and not marks:
        names = table.names(labels.pop(0), "cell line").to_numpy(zero_copy_only=False)
        rows_of = {name: names == name for name in set(names)}
    else:
        rows_of = {name: _applied(table, [column], notices)[:, 0] for name, column in marks.items()}
        rows_of = {name: rows for name, rows in rows_of.items() if rows.any()}
    notices += [f"Did not use {table.label(column)}: it holds labels, not 0 or 1." for column in labels]
    if rows_of and (wrong := np.sum(list(rows_of.values()), axis=0) != 1).any():
        row = wrong.argmax()
        marked = " and ".join(name for name, rows in rows_of.items() if rows[row]) or "no cell line"
        raise table.error(row, f"the row is marked as {marked}. Put 1 in exactly one cell line column.")
    return rows_of


def _applied(table: Table, columns: list[int], notices: list[str]) -> Flags:
    """Shape (rows, columns): where a treatment was given. A blank means that it was not."""
    doses = table.numbers(columns)
    for column, dose in zip(columns, doses.T, strict=True):
        cells, label = table.texts(column), table.label(column)
        if (bad := ~(dose >= 0) & matches(cells, ".")).any():
            row = int(bad.argmax())
            raise table.error(
                row, f"{label} is {cells[row].as_py()}. Write 1 where it applies and 0 elsewhere."
            )
        given = np.flatnonzero(dose > 0)
        if len(other := given[dose[given] != dose[given[:1]]]):
            raise table.error(
                other[0],
                f"{label} is {dose[other[0]]:g} here and {dose[given[0]]:g} on line {table.lines[given[0]]}. "
                "A Boolean model knows only on and off: keep one dose, or give each its own column.",
            )
        if len(given) and dose[given[0]] != 1:
            notices.append(f"Read dose {dose[given[0]]:g} of {label} as on.")
    return doses > 0


def _measurements(table: Table, columns: MidasColumns, readouts: list[str]) -> tuple[Floats, Floats]:
    """The time and the value for each row and readout."""
    both = table.numbers([places[name] for places in (columns.times, columns.readouts) for name in readouts])
    time, value = np.hsplit(both + 0.0, 2)
    for row, readout in np.argwhere(np.isnan(time) & ~np.isnan(value))[:1]:
        name = readouts[readout]
        raise table.error(row, f"{name} has a value but no time. Fill in {table.label(columns.times[name])}.")
    return time, value


def _means(cells: Offsets, values: Floats, shape: tuple[int, int, int]) -> Floats:
    """The mean for each cell of an array. Values are summed in ascending order, whatever that of lines."""
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    size = int(np.prod(shape))
    sums, counts = np.bincount(cells[order], values[order], size), np.bincount(cells[order], minlength=size)
    means: Floats = np.divide(sums, counts, out=np.full(size, np.nan), where=counts > 0)
    return means.reshape(shape)


def _baselines(treatments: Flags, at_start: Offsets, conditions: Offsets) -> Offsets:
    """For each condition, the treatment whose time-0 row is its baseline, or -1.

    That row agrees with the condition on every cue that some time-0 row applies, so a control for each
    inhibitor serves all stimuli. A lone time-0 row serves every condition.
    """
    telling = treatments[at_start].any(axis=0) & (len(at_start) > 1)
    by_cues = {treatments[index, telling].tobytes(): index for index in at_start}
    return np.array([by_cues.get(treatments[index, telling].tobytes(), -1) for index in conditions], np.int64)


def _coverage_notices(
    names: np.ndarray, baseline: Offsets, conditions: Offsets, measured: Flags, times: Floats
) -> list[str]:
    notices = []
    if shared := np.count_nonzero((baseline >= 0) & (baseline != conditions)):
        notices.append(f"Used a shared control as the baseline of {counted(shared, 'condition')}.")
    absent = np.vstack([baseline < 0, ~measured[1:, conditions]])
    if count := np.count_nonzero(absent):
        first = zip(*np.unravel_index(np.flatnonzero(absent)[:12], absent.shape), strict=True)
        gaps = listing(f"{names[condition]} at time {times[moment]:g}" for moment, condition in first)
        more = f" and {count - 12:,} more" if count > 12 else ""
        notices.append(f"Kept as missing what has no row: {gaps}{more}.")
    return notices
