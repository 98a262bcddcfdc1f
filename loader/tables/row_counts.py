"""The account of a load: which rows were skipped, and why."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.skipped import MAX_LISTED, Skipped
from cellwiring.engine.errors import listing
from cellwiring.loader.files.sources import Frame
from cellwiring.loader.messages import counted, file_error
from cellwiring.loader.reading import Content, Reading
from cellwiring.loader.tables.table import Table


@dataclass
class RowCounts:
    """Counts rows chunk by chunk."""

    rows: int = 0
    reasons: dict[str, Skipped] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)

    def sift(self, table: Table, reasons: Mapping[str, Flags]) -> Flags:
        """The rows that no reason flags. Each of the others is put down to its first reason."""
        self.rows, self.columns = self.rows + len(table), table.described
        kept = np.ones(len(table), np.bool_)
        for reason, flagged in reasons.items():
            if len(rows := np.flatnonzero(kept & flagged)):
                kept[rows] = False
                skipped = self.reasons.setdefault(reason, Skipped(reason))
                listed = rows[: MAX_LISTED - len(skipped.lines)]
                skipped.count += len(rows)
                skipped.lines += table.lines[listed].tolist()
                skipped.rows += [
                    "\t".join(cells[:12])[:200] for cells in table.cells.take(listed).to_pylist()
                ]
        return kept

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(self.reasons[reason] for reason in sorted(self.reasons))

    @property
    def kept(self) -> int:
        return self.rows - sum(skipped.count for skipped in self.reasons.values())

    def refuse_nothing_kept(self, table: Table) -> None:
        if not self.kept:
            reasons = listing(f"{one.reason} ({counted(one.count, 'row')})" for one in self.skipped)
            raise file_error(
                table.source, None, f"every row is skipped: {reasons}. Check the file and the options."
            )

    def reading(
        self, content: Content, notices: Iterable[str], merged: int, format: str | None = None
    ) -> Reading[Content]:
        return Reading(content, self.rows, tuple(notices), merged, self.skipped, format, columns=self.columns)


def skipped_rows(table: Table, reasons: Mapping[str, Flags]) -> tuple[Skipped, ...]:
    """The account of a table that is read whole."""
    counts = RowCounts()
    counts.sift(table, reasons)
    return counts.skipped


def declined(table: Table) -> dict[str, Flags]:
    """The rows that a script gave a reason to skip, in a column named `skip`."""
    if not isinstance(table.source, Frame) or "skip" not in table.header:
        return {}
    column = table.column(table.header.index("skip"))
    reasons = enumerate(column.texts.to_pylist())
    return {
        reason: column.codes == code for code, reason in reasons if reason.casefold() not in ("", "false")
    }
