"""What a load returns: its dataset, and what it understood of the file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cellwiring.api.results.stored import Loaded
from cellwiring.api.results.text import readable, side_by_side
from cellwiring.engine.data.skipped import Skipped

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Loading(Loaded):
    understood: Mapping[str, Any] = field(default_factory=dict)
    """The `format`, the `columns` used, the `direction`, and the first `rows` as they are stored."""
    dry_run: bool = False
    """Whether nothing was stored."""
    _skipped: Sequence[Skipped] = ()

    @cached_property
    def summary(self) -> dict[str, Any]:
        return Loaded(self._graph, self._entry).summary | {
            "understood": dict(self.understood),
            "dry_run": self.dry_run,
        }

    @property
    def content(self) -> str:
        return "a dry run, so nothing is stored" if self.dry_run else super().content

    @cached_property
    def skipped(self) -> pd.DataFrame:
        import pandas as pd

        rows = (
            (line, one.reason, row)
            for one in self._skipped
            for line, row in zip(one.lines, one.rows, strict=True)
        )
        return pd.DataFrame(sorted(rows), columns=["line", "reason", "row"])

    def describe(self) -> str:
        said = self.understood
        facts = {
            "Format": said["format"],
            "Columns": ", ".join(f"{role} = {column}" for role, column in said["columns"].items()),
            "Direction": said["direction"],
        }
        rows = side_by_side(
            [
                [key, *(readable(row[key]) for row in said["rows"])]
                for first in said["rows"][:1]
                for key in first
            ]
        )
        shown = "".join(f"{fact}: {text}\n" for fact, text in facts.items() if text) + rows
        text = f"{self}\n{self.account}\n" if self.dry_run else super().describe()
        return text + "".join(c if c.isprintable() or c == "\n" else "?" for c in shown)
