"""Running a batch. This thread prepares and stores each run, and the workers compute."""

from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from cellwiring import queries
from cellwiring.api.workflows.batch.grid import members
from cellwiring.api.workflows.batch.options import BatchOptions
from cellwiring.api.workflows.batch.reruns import PlannedRun, data_sum, plan, stability_key
from cellwiring.api.workflows.batch.workers import Workers
from cellwiring.api.workflows.execution import RunKind, Task, announced, stored_run
from cellwiring.api.workflows.runs.stability import Stability, Tally
from cellwiring.engine.errors import CellwiringError, DatabaseError, InputError, listing
from cellwiring.engine.progress import Progress, unwatched
from cellwiring.engine.resampling import Resampler
from cellwiring.queries.progress import hidden, progress


def run_batch(kind: type[RunKind], asked: BatchOptions, fixed: Mapping[str, Any]) -> pd.DataFrame:
    """A run that fails does not stop the others, unless Neo4j is the cause."""
    if asked.resamples and kind.items is None:
        raise InputError(f"`{kind.command}` cannot be resampled. Leave out `resamples`.")
    planned = plan(members(kind, asked.name, asked.vary or [], fixed), asked)
    skipped, graph = [not one.pending for one in planned], queries.open_graph()
    if pending := [one for one in planned if one.pending]:
        total = sum(1 + one.stability * asked.resamples for one in pending)
        pool = asked.started(threads=kind.threads)
        with pool as workers, progress(f"Running {total:,} tasks", total) as show, hidden():
            _Batch(graph, asked, workers, show).run(pending)
    if failed := [one for one in planned if one.failure]:
        causes = listing((f"\n  {one.member.name}: {one.failure}" for one in failed), 10).replace(
            ", \n", "\n"
        )
        raise CellwiringError(
            f"{len(failed):,} of {len(planned):,} runs failed. A rerun skips the others, which are stored."
            + causes
        )
    return pd.DataFrame(
        {
            "run": one.member.name,
            **one.member.varied,
            "status": "skipped" if was_skipped else "computed",
            "content": one.run and stored_run(graph, one.run).content,
            **({"stability": one.member.stability_name} if asked.resamples else {}),
        }
        for one, was_skipped in zip(planned, skipped, strict=True)
    )


@dataclass
class _Batch:
    graph: "queries.Graph"
    asked: BatchOptions
    workers: Workers
    show: Progress
    done: int = 0
    under_way: dict[Future[Any], tuple[PlannedRun, RunKind, Task]] = field(default_factory=dict)

    def run(self, pending: list[PlannedRun]) -> None:
        """One task more than there are workers is under way, so that none waits for a write."""
        waiting = pending[::-1]
        while waiting or self.under_way:
            while waiting and len(self.under_way) <= self.workers.count:
                with _failing_alone(planned := waiting.pop()):
                    task = (request := planned.member.request()).prepare(self.graph)
                    future = self.workers.submit(partial(task.compute, task.data, unwatched))
                    self.under_way[future] = planned, request, task
            for future in self.workers.finished(self.under_way):
                planned, request, task = self.under_way.pop(future)
                with _failing_alone(planned):
                    with task.diagnosed():
                        result = self.workers.result(future)
                    self._store(planned, request, task, result)

    def _store(self, planned: PlannedRun, request: RunKind, task: Task, result: Any) -> None:
        asked, member = self.asked, planned.member
        marks: dict[str, Any] = {
            "batch": asked.name,
            "batch_key": member.key,
            "batch_data": data_sum(task.data),
        }
        if planned.run is None:
            run = request.publish(self.graph, task._replace(properties={**task.properties, **marks}), result)
            planned.run = announced(run, f"{member.name}: ")._entry
        self._advance(1)
        if planned.stability:
            sample = request.sampler(task.data, asked.resample_noise)
            resampler = Resampler(task.once or task.compute, sample, request.chosen, asked.resample_seed)
            counts: Counter[tuple[str, ...]] = self.workers.tally(resampler, asked.resamples, self._advance)
            marks |= {key: value for key, value in vars(asked).items() if key.startswith("resample")}
            marks |= {"method": "resampling", "items": request.items, "of_run": member.name}
            marks["batch_key"] = stability_key(member, asked)
            stability = Stability(name=member.stability_name, replace=True)
            task = task._replace(properties=marks, notices=())
            stability.publish(self.graph, task, Tally(counts, request.chosen(result)))

    def _advance(self, count: int) -> None:
        self.done += count
        self.show(self.done)


@contextmanager
def _failing_alone(planned: PlannedRun) -> Iterator[None]:
    try:
        yield
    except DatabaseError:
        raise
    except CellwiringError as error:
        planned.failure = error
