"""Running a batch. Each run goes through its workflow, in a thread; only the engine call goes elsewhere."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import Context, ContextVar
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from cellwiring import queries
from cellwiring.api.batches import delegation
from cellwiring.api.batches.grid import Member, fingerprint
from cellwiring.api.batches.workers import Cores, StoppedError
from cellwiring.api.catalogue import stored
from cellwiring.api.results import run_properties
from cellwiring.engine import resampling
from cellwiring.engine.errors import CellwiringError, DatabaseError, NameInUseError, listing
from cellwiring.queries.reporting import log, progress, watcher
from cellwiring.queries.stability import store_stability, used_by


@dataclass(frozen=True)
class Resampling:
    resamples: int
    resample_noise: float
    resample_seed: int


@dataclass
class Duty:
    """What is still to do for one member."""

    member: Member
    run: "queries.Entry | None"
    """Its run, once that is finished."""
    stability: bool
    failure: CellwiringError | None = None

    @property
    def pending(self) -> bool:
        return self.run is None or self.stability


def stability_name(member: Member) -> str:
    return f"{member.name}.stability"


def duties(members: list[Member], sampling: Resampling, *, replace: bool, fresh: bool) -> list[Duty]:
    """A run is finished if it has these options, and its datasets were not replaced."""
    graph = queries.open_graph()
    runs = {entry.name: entry for entry in queries.entries(graph, "run")}

    def finished(name: str, key: str) -> "queries.Entry | None":
        if (run := runs.get(name)) is None:
            return queries.check_name(graph, "run", name, replace=True)
        same = run.properties.get("batch_key") == key
        if same and not any(dataset.properties["retired"] for dataset in used_by(graph, run)):
            return None if fresh else run
        if not replace:
            raise NameInUseError(
                f"The run {name!r} has other options or data. Choose another name, or pass --replace."
            )
        return None

    found = []
    for member in members:
        run = finished(member.name, member.key)
        stable = not sampling.resamples or finished(stability_name(member), _key(member, sampling))
        found.append(Duty(member, run, not stable or (run is None and sampling.resamples > 0)))
    return found


def _key(member: Member, sampling: Resampling) -> str:
    return fingerprint(
        [member.key, sampling.resamples, float(sampling.resample_noise), sampling.resample_seed]
    )


_run_name: ContextVar[str | None] = ContextVar("run_name", default=None)


def _named(record: logging.LogRecord) -> bool:
    """Say which run a notice is about."""
    if name := _run_name.get():
        record.msg, record.args = f"{name}: {record.getMessage()}", ()
    return True


class _NothingToStoreError(Exception):
    """Ends a workflow whose run is stored already, and which was called only to learn its engine call."""


@dataclass
class Batch:
    workflow: Callable[..., Any]
    items: str
    """What gets a stability: `edges` or `gates`."""
    name: str
    sampling: Resampling
    cores: Cores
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
            ThreadPoolExecutor(self.cores.count + 1) as pool,
        ):
            log.addFilter(_named)
            try:
                list(pool.map(lambda duty: Context().run(self._do, duty, advance), pending))
            finally:
                self.cores.stopped.set()
                log.removeFilter(_named)

    def step(self, doing: str, done: int, total: int | None) -> None:
        """The batch has one bar, and its runs have none."""

    def publishing(self) -> None:
        """A run that got this far is kept, even after an interruption."""

    def _do(self, duty: Duty, advance: Callable[[int], None]) -> None:
        watcher.set(self)
        _run_name.set(duty.member.name)
        try:
            call, result = self._through_workflow(duty)
            advance(1)
            if duty.stability:
                asked = self.sampling
                counts = self.cores.tally(
                    call, asked.resamples, asked.resample_noise, asked.resample_seed, advance
                )
                with self._turn:
                    self._store(duty, counts, resampling.chosen(result))
        except DatabaseError:
            raise
        except CellwiringError as error:
            duty.failure = error

    def _through_workflow(self, duty: Duty) -> tuple[partial[Any], Any]:
        made = []

        def delegate(call: partial[Any]) -> Any:
            with self._out_of_turn():
                made.append((call, self.cores.compute(call)))
            if duty.run is not None:
                raise _NothingToStoreError
            return made[-1][1]

        delegation.delegate.set(delegate)
        delegation.marks.set({"batch": self.name, "batch_key": duty.member.key})
        with self._turn, suppress(_NothingToStoreError):
            if self.cores.stopped.is_set():
                raise StoppedError
            self.workflow(name=duty.member.name, replace=True, **duty.member.options)
            duty.run = queries.find(queries.open_graph(), "run", duty.member.name)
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
            "batch_key": _key(duty.member, self.sampling),
        }
        name, used = stability_name(duty.member), used_by(graph, duty.run)
        with queries.new_entry(graph, "run", name, properties, replace=True, used=used) as draft:
            store_stability(draft, counts, in_run)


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
            **({"stability": stability_name(duty.member)} if sampling.resamples else {}),
        }
        for duty, was_skipped in zip(all_duties, skipped, strict=True)
    ]
