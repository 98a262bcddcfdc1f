"""Running a batch. Each run goes through its workflow, in a thread; only the engine call goes elsewhere."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context, ContextVar
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from cellwiring import queries
from cellwiring.api.results.stored import run_properties
from cellwiring.api.workflows.batch import delegation
from cellwiring.api.workflows.batch.reruns import Duty, Resampling, data_sum
from cellwiring.api.workflows.batch.workers import StoppedError, Workers
from cellwiring.api.workflows.catalogue import stored
from cellwiring.engine import resampling
from cellwiring.engine.errors import CellwiringError, DatabaseError, listing
from cellwiring.queries.progress import log, progress, watcher
from cellwiring.queries.provenance import used_by
from cellwiring.queries.runs.stability import store_stability

_run_name: ContextVar[str | None] = ContextVar("run_name", default=None)


def _named(record: logging.LogRecord) -> bool:
    """Say which run a notice is about."""
    if name := _run_name.get():
        record.msg, record.args = f"{name}: {record.getMessage()}", ()
    return True


@dataclass
class Batch:
    workflow: Callable[..., Any]
    items: str
    """What gets a stability: `edges` or `gates`."""
    name: str
    sampling: Resampling
    workers: Workers
    _turn: threading.Lock = field(default_factory=threading.Lock)
    """For the graph. An extraction in the midst of another thread's write could not use the cache."""

    def run(self, pending: list[Duty]) -> None:
        """A run that fails does not stop the others, unless Neo4j is the cause."""
        total = sum(1 + duty.stability * self.sampling.resamples for duty in pending)
        done, counting = 0, threading.Lock()

        def advance(count: int) -> None:
            nonlocal done
            with counting:
                done += count
                show(done)

        with (
            progress(f"Running {total:,} tasks", total) as show,
            ThreadPoolExecutor(self.workers.count + 1) as pool,
        ):
            log.addFilter(_named)
            try:
                list(pool.map(lambda duty: Context().run(self._do, duty, advance), pending))
            finally:
                self.workers.stopped.set()
                log.removeFilter(_named)

    def _do(self, duty: Duty, advance: Callable[[int], None]) -> None:
        watcher.set(delegation.Unwatched())
        _run_name.set(duty.member.name)
        try:
            call, result = self._through_workflow(duty)
            advance(1)
            if duty.stability:
                asked = self.sampling
                counts = self.workers.tally(
                    call, asked.resamples, asked.resample_noise, asked.resample_seed, advance
                )
                with self._turn:
                    self._store(duty, counts, resampling.chosen(result))
        except DatabaseError:
            raise
        except CellwiringError as error:
            duty.failure = error

    def _through_workflow(self, duty: Duty) -> tuple[partial[Any], Any]:
        """The engine call and its result. A run that is finished is not stored again."""
        made, member = [], duty.member

        def delegate(call: partial[Any]) -> Any:
            with self._out_of_turn():
                delegation.marks.set(
                    {"batch": self.name, "batch_key": member.key, "batch_data": data_sum(call)}
                )
                made.append((call, self.workers.compute(call)))
            return made[-1][1]

        delegation.delegate.set(delegate)
        with self._turn:
            if self.workers.stopped.is_set():
                raise StoppedError
            if duty.run is None:
                member.bound(self.workflow)()
                duty.run = queries.find(queries.open_graph(), "run", member.name)
            else:
                delegate(delegation.engine_call(member.bound(self.workflow)))
        return made[-1]

    @contextmanager
    def _out_of_turn(self) -> Iterator[None]:
        self._turn.release()
        try:
            yield
        finally:
            self._turn.acquire()

    def _store(self, duty: Duty, counts: Counter[resampling.Item], in_run: set[resampling.Item]) -> None:
        assert duty.run is not None
        graph = queries.open_graph()
        properties = run_properties("stability", "resampling", []) | asdict(self.sampling)
        properties |= {
            "items": self.items,
            "of_run": duty.run.name,
            "batch_key": self.sampling.key(duty.member),
        }
        name, used = duty.member.stability_name, used_by(graph, duty.run)
        queries.store(
            graph,
            "run",
            name,
            properties,
            lambda draft: store_stability(draft, counts, in_run),
            replace=True,
            used=used,
        )


def account(all_duties: list[Duty], skipped: list[bool], sampling: Resampling) -> list[dict[str, Any]]:
    """A row for each run; or one error for all that failed."""
    if failed := [duty for duty in all_duties if duty.failure]:
        causes = listing((f"\n  {duty.member.name}: {duty.failure}" for duty in failed), 10).replace(
            ", \n", "\n"
        )
        raise CellwiringError(
            f"{len(failed):,} of {len(all_duties):,} runs failed. A rerun skips the others, which are stored."
            + causes
        )
    graph = queries.open_graph()
    return [
        {
            "run": duty.member.name,
            **duty.member.varied,
            "status": "skipped" if was_skipped else "computed",
            "content": duty.run and stored(graph, duty.run).content,
            **({"stability": duty.member.stability_name} if sampling.resamples else {}),
        }
        for duty, was_skipped in zip(all_duties, skipped, strict=True)
    ]
