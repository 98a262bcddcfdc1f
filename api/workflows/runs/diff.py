"""What two reconstructions share, and where they differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from cellwiring import engine, queries
from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_columns, records
from cellwiring.api.workflows.execution import Task
from cellwiring.api.workflows.follow_ups import FollowUp, find_reconstruction
from cellwiring.engine.options import Option

if TYPE_CHECKING:
    from cellwiring.engine.data.table import Findings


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

    def describe(self) -> str:
        shown = ["protein", "symbol", "status", "first_rank", "second_rank", "first_sign", "second_sign"]
        top = self.rows("proteins", 10).filter(shown).dropna(axis="columns", how="all")
        return f"{self}\n\n{as_columns(top)}"


@dataclass(frozen=True, kw_only=True)
class Diff(FollowUp):
    """Store the proteins and edges that two reconstructions share, and those in which they differ."""

    command = "diff"

    first: Annotated[str, Option("A stored reconstruction.", names="run", positional=True)]
    second: Annotated[str, Option("Another.", names="run", positional=True)]

    @property
    def about(self) -> tuple[str, ...]:
        return self.first, self.second

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        return DiffRun

    def prepare(self, graph: "queries.Graph") -> Task:
        runs = [find_reconstruction(graph, name) for name in self.about]
        proteins = [records(queries.read_proteins(graph, run)) for run in runs]
        networks = {(run.properties.get("interactome"), run.properties.get("pkn")) for run in runs}
        # Two networks may call a protein by two kinds of id.
        names = [
            {row["protein"]: (len(networks) > 1 and row["symbol"]) or row["protein"] for row in rows}
            for rows in proteins
        ]
        shared = {*names[0]} & {*names[1]}
        sides = [
            engine.Side(
                rows, records(queries.read_edges(graph, run)), own, run.properties.get("directed", True)
            )
            for run, rows, own in zip(runs, proteins, names, strict=True)
        ]
        notices = []
        if not shared and set(names[0].values()).isdisjoint(names[1].values()) and len(networks) > 1:
            notices.append(
                "The runs share no protein. If their networks use two kinds of id, load a mapping with "
                "`cellwiring load identifiers FILE`."
            )
        used = [dataset for run in runs for dataset in queries.used_by(graph, run)]
        return Task(_compare, sides, {"first": self.first, "second": self.second}, used, notices, "Comparing")


def _compare(sides: Any, progress: Any) -> "Findings":
    return engine.difference(*sides)
