"""Which proteins a reconstruction cannot do without."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from cellwiring import engine, queries
from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_columns
from cellwiring.api.workflows.execution import Task
from cellwiring.api.workflows.follow_ups import FollowUp, find_reconstruction, request_of
from cellwiring.api.workflows.runs import reconstruction
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Option
from cellwiring.engine.progress import Progress

if TYPE_CHECKING:
    from cellwiring.engine.data.table import Findings

_MOST_PROVED = 100_000
"""In more edges than this, each direction counted, a proof for each protein would take many minutes."""


class KnockoutRun(Run):
    """`knockouts` has protein, rank, role, cut, lost, cost, lost_proteins and symbol."""

    @property
    def content(self) -> str:
        return f"knockout of {self.summary['proteins']:,} proteins of {self.summary['run']!r}"

    def describe(self) -> str:
        top = self.rows("knockouts", 10).drop(columns="lost_proteins").dropna(axis="columns", how="all")
        return f"{self}\n\n{as_columns(top)}"


@dataclass(frozen=True, kw_only=True)
class Knockout(FollowUp):
    """Remove a reconstruction's proteins one at a time, and rank them by what that cuts off or costs."""

    command = "knockout"

    run: Annotated[str, Option("A stored reconstruction.", names="run", positional=True)]
    top: Annotated[
        int, Option("Solve again without each of this many proteins, those on which most hangs.", 0, 2_000)
    ] = 100

    @property
    def about(self) -> tuple[str, ...]:
        return (self.run,)

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        return KnockoutRun

    def prepare(self, graph: "queries.Graph") -> Task:
        run = find_reconstruction(graph, self.run)
        if not run.properties["proteins"]:
            raise InputError(f"The run {self.run!r} has no protein to knock out.")
        proteins, edges = queries.read_proteins(graph, run), queries.read_edges(graph, run)
        given = proteins["protein"][proteins["role"] != "intermediate"].tolist()
        pairs = list(zip(edges["tail"], edges["head"], strict=True))
        sources = run.properties.get("causes") or run.properties["receptors"]
        if not run.properties.get("directed", True) or set(sources) == set(run.properties["regulators"]):
            sources = []
        ids = proteins["protein"].tolist()
        cut = engine.cut_off(pairs, ids, sources, [p for p in given if p not in sources])
        scan = engine.Scan(
            ids,
            proteins["role"].tolist(),
            cut,
            self.top,
            *(self._again(graph, run) if self.top else (None, None)),
        )
        properties = {"run": self.run, "top": self.top}
        return Task(
            _scan, scan, properties, queries.used_by(graph, run), (), "Knocking out", len(scan.tried) + 1
        )

    def _again(self, graph: "queries.Graph", run: "queries.Entry") -> tuple["engine.Method", Any]:
        """The run's method and its inputs."""
        held, kind = run.properties, reconstruction.Reconstruct
        gone = [
            d.name for d in queries.used_by(graph, run) if d.properties["retired"] and d.kind != "identifiers"
        ]
        if "measurements_run" in held and held["measurements_run"] not in {
            e.id for e in queries.entries(graph, "run")
        }:
            gone.append(held["measurements"])
        if gone:
            raise InputError(
                f"{gone[0]!r} was replaced or deleted since {run.name!r} was made, so that "
                "cannot be solved again. "
                "Reconstruct anew, or pass `top` 0 to look only at the stored network."
            )
        request = kind.of(request_of(run, [option.name for option in kind.options()]))
        data = request.prepare(graph).data
        if "flow_start" in held and hasattr(data, "flow"):
            moves = tuple(tuple(move.split(">")) for move in held["flow_moves"])
            data = replace(
                data,
                flow=engine.Flow(
                    tuple(held["flow_compartments"]), moves, held["flow_start"], held["flow_end"]
                ),
            )
        method: Any = request.chosen_method.settled(data)
        if "quick" in method.parameters and len(engine.network_of(data).tail) > _MOST_PROVED:
            method = replace(method, quick=True)
        return method, data


def _scan(scan: "engine.Scan", progress: Progress) -> "Findings":
    from cellwiring.api.workflows.batch.workers import local  # slow to import

    outcomes: list[Any] = []
    with local(None, threads=True) as workers:
        calls = (
            [partial(engine.outcomes, scan.method, scan.data, p) for p in (None, *scan.tried)]
            if scan.tried
            else []
        )
        for future in [workers.submit(call) for call in calls]:
            while not workers.finished([future]):
                progress(len(outcomes))
            outcomes.append(workers.result(future))
    return scan.findings(outcomes)
