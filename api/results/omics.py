"""Stored activities, knock-outs and differences."""

from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_columns


class ActivityRun(Run):
    """`activities` has tf, sample, its measured targets, score, p_value and padj; the strongest first."""

    @property
    def content(self) -> str:
        samples = len(self.summary["samples"])
        return f"ulm, factors {self.summary['factors']:,}" + (f", samples {samples:,}" if samples > 1 else "")


class KnockoutRun(Run):
    """`knockouts` has protein, rank, role, cut, lost, cost, lost_proteins and symbol."""

    @property
    def content(self) -> str:
        return f"knockout of {self.summary['proteins']:,} proteins of {self.summary['run']!r}"

    def describe(self) -> str:
        top = self.rows("knockouts", 10).drop(columns="lost_proteins").dropna(axis="columns", how="all")
        return f"{self}\n\n{as_columns(top)}"


class DiffRun(Run):
    """`proteins` and `edges` have a `status`, and each run's rank, sign and confidence."""

    @property
    def content(self) -> str:
        held = self.summary
        return f"diff of {held['first']!r} and {held['second']!r}: " + "; ".join(
            f"{what} {held[f'{what}_both']:,} shared, {held[f'{what}_first']:,} only in the first, "
            f"{held[f'{what}_second']:,} only in the second, {held[f'{what}_opposite']:,} of opposite sign"
            for what in ("proteins", "edges")
        )
