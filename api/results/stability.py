"""The stored stabilities of a run's edges or gates."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring import queries
from cellwiring.api.results.stored import Run

if TYPE_CHECKING:
    import pandas as pd


class StabilityRun(Run):
    TABLES = ("stability",)

    @property
    def content(self) -> str:
        text = "resamples {resamples:,}, {items} {chosen:,}, always chosen {always_chosen:,}"
        return text.format_map(self.summary)

    @cached_property
    def stability(self) -> pd.DataFrame:
        """tail and head, or rule; the share and the count of resamples that chose it; whether the run did.

        Edges also have their ends' symbols.
        """
        return self._table(queries.STABILITY_TABLES[self.summary["items"]])
