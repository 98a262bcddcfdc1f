"""Perturbation experiments in MIDAS (Saez-Rodriguez et al. 2008)."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets, Texts
from cellwiring.engine.data.experiment import Condition, Experiment, check_size
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.formats.midas_header import UNNAMED, MidasColumns, midas_columns
from cellwiring.loader.messages import counted, file_error, on_lines, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.lines import matches
from cellwiring.loader.tables.numbers import NUMBER
from cellwiring.loader.tables.row_counts import skipped_rows
from cellwiring.loader.tables.table import Table


def midas_of(whole: Table, *, cell_line: str | None = None) -> Reading[Experiment]:
    """The conditions are the treatments measured after the first time. A baseline may serve many of them."""
    columns = midas_columns(whole)
    whole.refuse_short_rows()
    notices = [*whole.notices, *columns.notices]
    table, lines = _rows_of_cell_line(whole, columns, cell_line, notices)
    stimuli, inhibitors, readouts = map(sorted, (columns.stimuli, columns.inhibitors, columns.readouts))
    cues = [("stimulus", name) for name in stimuli] + [("inhibitor", name) for name in inhibitors]
    doses = _doses(table, [columns.stimuli[n] for n in stimuli] + [columns.inhibitors[n] for n in inhibitors])
    line_names, line = np.unique(lines, return_inverse=True)
    treatments, treatment = np.unique(np.column_stack([line, doses]), axis=0, return_inverse=True)
    time, value = _measurements(table, columns, readouts)

    rows, readout = np.nonzero(~np.isnan(time))
    times, moment = np.unique(time[rows, readout], return_inverse=True)
    if not len(times) or (len(times) == 1 and times[0] <= 0):
        found = f"every row is at time {times[0]:g}" if len(times) else "no row has a time"
        raise file_error(table.source, None, f"{found}. An experiment needs rows at a time after 0.")
    if len(times) == 1:
        notices.append(f"Every row is at time {times[0]:g}, so there is no baseline.")
        times, moment = np.array([0, *times]), moment + 1
    elif times[0]:
        notices.append(f"No row is at time 0, so the first time, {times[0]:g}, is the baseline.")
    with _in_file(table):
        check_size(len(times), len(treatments), len(readouts))
    measured = np.zeros((len(times), len(treatments)), np.bool_)
    measured[moment, treatment[rows]] = True
    conditions = np.flatnonzero(measured[1:].any(axis=0))
    baseline = _baselines(treatments, np.flatnonzero(measured[0]), conditions)
    idle = ~np.isin(treatment, np.concatenate([conditions, baseline]))
    keys = np.column_stack([treatment, np.nan_to_num(time, nan=np.inf)])[~idle]
    if replicates := len(keys) - len(np.unique(keys, axis=0)):
        notices.append(
            f"Kept {counted(replicates, 'replicate row')}: others have the same treatment and time."
        )

    # A condition's own rows keep their replicates. A baseline that it borrows counts once, as its mean.
    place = np.full(len(treatments), -1)
    place[conditions] = np.arange(len(conditions))
    single, first = value[rows, readout], moment == 0
    own = place[treatment[rows]] >= 0
    shape = len(treatments), len(readouts)
    means = _means(
        np.ravel_multi_index((treatment[rows][first], readout[first]), shape), single[first], shape
    )
    borrowing, lent = np.nonzero(
        ((baseline >= 0) & (baseline != conditions))[:, None] & ~np.isnan(means[baseline])
    )
    cells = np.hstack([[moment[own], place[treatment[rows][own]], readout[own]], [0 * lent, borrowing, lent]])
    listed = [
        Condition.of(dict(zip(cues, row[1:], strict=True)), str(line_names[int(row[0])]))
        for row in treatments[conditions].tolist()
    ]
    values = np.concatenate([single[own], means[baseline[borrowing], lent]])
    with _in_file(table):
        experiment = Experiment.of(
            listed, readouts, times.tolist(), (cells[0], cells[1], cells[2]), values, cues
        )

    if measured[0].any():
        names = [_spelled(each, with_line=len(line_names) > 1) for each in listed]
        notices += _coverage_notices(np.array(names), baseline, conditions, measured, times)
    if idle.any():
        notices.append(f"Did not use {on_lines(table.lines[idle])}: no later row has that baseline.")
    reasons = {
        "another cell line": ~np.isin(whole.lines, table.lines),
        "a baseline that no later row has": np.isin(whole.lines, table.lines[idle]),
    }
    return Reading(experiment, len(whole), tuple(notices), 0, skipped_rows(whole, reasons))


@contextmanager
def _in_file(table: Table) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise file_error(table.source, None, str(error)) from None


def _spelled(condition: Condition, *, with_line: bool) -> str:
    cues = (
        name + "i" * (role == "inhibitor") + f" ({dose:g})" * (dose != 1)
        for (role, name), dose in condition.doses.items()
    )
    return ("+".join(cues) or "untreated") + f" in {condition.cell_line}" * with_line


def _rows_of_cell_line(
    table: Table, columns: MidasColumns, wanted: str | None, notices: list[str]
) -> tuple[Table, Texts]:
    """The rows to read, and the cell line of each."""
    rows_of = _cell_lines(table, columns, notices)
    choices, lines = listing(sorted(rows_of), len(rows_of)), np.full(len(table), "", object)
    for name, rows in rows_of.items():
        lines[rows] = "" if list(rows_of) == [UNNAMED] else name
    if wanted is None:
        if len(rows_of) > 1:
            notices.append(f"Kept {len(rows_of)} cell lines: {choices}. `cell_line` loads one alone.")
        return table, lines
    named = [wanted] if wanted in rows_of else [n for n in rows_of if n.casefold() == wanted.casefold()]
    if len(named) != 1:
        remedy = (
            f"Choose from: {choices}.{suggestion(wanted, rows_of)}" if rows_of else "Leave out `cell_line`."
        )
        raise file_error(table.source, None, f"no row is of cell line {shown(wanted)}. {remedy}")
    chosen = table.keeping(rows_of[named[0]])
    if others := len(table) - len(chosen):
        notices.append(f"Kept cell line {named[0]} and skipped {counted(others, 'row')} of other cell lines.")
    return chosen, lines[rows_of[named[0]]]


def _cell_lines(table: Table, columns: MidasColumns, notices: list[str]) -> dict[str, Flags]:
    """The rows of each cell line that has any. Its column marks them with 1, or one column names them all."""
    labels = [c for c in columns.cell_lines.values() if not table.mostly(c, NUMBER) and table.mostly(c, ".")]
    marks = {name: column for name, column in columns.cell_lines.items() if column not in labels}
    if labels and not marks:
        names = table.names(labels.pop(0), "cell line").to_numpy(zero_copy_only=False)
        rows_of = {name: names == name for name in set(names)}
    else:
        rows_of = {name: _doses(table, [column])[:, 0] > 0 for name, column in marks.items()}
        rows_of = {name: rows for name, rows in rows_of.items() if rows.any()}
    notices += [f"Did not use {table.label(column)}: it holds labels, not 0 or 1." for column in labels]
    if rows_of and (wrong := np.sum(list(rows_of.values()), axis=0) != 1).any():
        row = wrong.argmax()
        marked = " and ".join(name for name, rows in rows_of.items() if rows[row]) or "no cell line"
        raise table.error(row, f"the row is marked as {marked}. Put 1 in exactly one cell line column.")
    return rows_of


def _doses(table: Table, columns: list[int]) -> Floats:
    """Shape (rows, columns). A blank means that the treatment was not given."""
    doses = table.numbers(columns)
    for column, dose in zip(columns, doses.T, strict=True):
        cells, label = table.texts(column), table.label(column)
        if (bad := ~(dose >= 0) & matches(cells, ".")).any():
            row = int(bad.argmax())
            raise table.error(
                row,
                f"{label} is {cells[row].as_py()}. Write 1 or the dose where it applies, and 0 elsewhere.",
            )
    return np.nan_to_num(doses) + 0.0


def _measurements(table: Table, columns: MidasColumns, readouts: list[str]) -> tuple[Floats, Floats]:
    """The time and the value for each row and readout."""
    both = table.numbers([places[name] for places in (columns.times, columns.readouts) for name in readouts])
    time, value = np.hsplit(both + 0.0, 2)
    for row, readout in np.argwhere(np.isnan(time) & ~np.isnan(value))[:1]:
        name = readouts[readout]
        raise table.error(row, f"{name} has a value but no time. Fill in {table.label(columns.times[name])}.")
    return time, value


def _means(cells: Offsets, values: Floats, shape: tuple[int, int]) -> Floats:
    """The mean for each cell of an array. Values are summed in ascending order, whatever that of lines."""
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    size = int(np.prod(shape))
    sums, counts = np.bincount(cells[order], values[order], size), np.bincount(cells[order], minlength=size)
    means: Floats = np.divide(sums, counts, out=np.full(size, np.nan), where=counts > 0)
    return means.reshape(shape)


def _baselines(treatments: Floats, at_start: Offsets, conditions: Offsets) -> Offsets:
    """For each condition, the treatment whose time-0 row is its baseline, or -1. Column 0 is the cell line.

    That row is of the same line, and agrees with the condition on every cue that some time-0 row of the line
    applies, so a control for each inhibitor serves all stimuli. A lone time-0 row serves the whole line.
    """
    baselines = np.full(len(conditions), -1)
    for line in np.unique(treatments[:, 0]):
        starts, own = at_start[treatments[at_start, 0] == line], treatments[conditions, 0] == line
        telling = treatments[starts].any(axis=0) & (len(starts) > 1)
        by_cues = {treatments[index, telling].tobytes(): index for index in starts}
        baselines[own] = [by_cues.get(treatments[index, telling].tobytes(), -1) for index in conditions[own]]
    return baselines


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
