"""Long work, in a queue. Jobs live in the server's memory, so none outlasts it. Results are in the graph."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from cellwiring.api.http.errors import Failure, described
from cellwiring.api.http.worker import Report, Worker
from cellwiring.engine.errors import NotFoundError

MAX_QUEUED = 32
MAX_KEPT = 1000
"""Finished jobs that are remembered."""
_UNLISTED = ""


class Progress(BaseModel):
    step: str = Field(examples=["Storing 20,000 paths"])
    done: int = Field(examples=[5000])
    total: int | None = Field(examples=[20000])


class Job(BaseModel):
    id: str = Field(examples=["5f0c6d1e9a7b3c24"])
    workflow: str = Field(examples=["reconstruct"])
    name: str | None = Field(description="What the result is stored as.", examples=["wnt"])
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"] = "queued"
    progress: Progress | None = None
    submitted_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None
    result: Any = Field(default=None, description="What the command prints with `--json`.")
    error: Failure | None = None


@dataclass(eq=False)
class Ticket:
    job: Job
    task: Callable[[], Any]
    tidy: Callable[[], None]
    cancelled: bool = False
    finished: Future[None] = field(default_factory=Future)


class Jobs:
    def __init__(self, workers: int) -> None:
        self._tickets: dict[str, Ticket] = {}
        self._waiting: deque[Ticket] = deque()
        self._idle = [Worker() for _ in range(workers)]
        """A stack, so that a worker that is warm gets the next job."""
        self._warming: Callable[[], Any] | None = None
        self._lock = threading.RLock()

    def check_room(self) -> None:
        if len(self._waiting) >= MAX_QUEUED:
            raise HTTPException(429, f"{MAX_QUEUED} jobs are waiting. Try later.", {"Retry-After": "5"})

    def has_idle_worker(self) -> bool:
        return bool(self._idle)

    def submit(
        self,
        workflow: str,
        name: str | None,
        task: Callable[[], Any],
        tidy: Callable[[], None] = lambda: None,
    ) -> Ticket:
        """`tidy` is called when the job ends, however it does."""
        job = Job(id=secrets.token_hex(8), workflow=workflow, name=name, submitted_at=datetime.now(UTC))
        with self._lock:
            self.check_room()
            for old in [t for t in self._tickets.values() if t.finished.done()][:-MAX_KEPT]:
                del self._tickets[old.job.id]
            ticket = self._tickets[job.id] = Ticket(job, task, tidy)
            ticket.finished.set_running_or_notify_cancel()  # so that a client that stops waiting ends nothing
            self._waiting.append(ticket)
            self._dispatch()
        return ticket

    def warm(self, task: Callable[[], Any]) -> None:
        """Have a worker do this, unlisted, if none has had any work yet; and again after each load."""
        with self._lock:
            self._warming = task
            if not self._tickets:
                self.submit(_UNLISTED, None, task)

    def all(self) -> list[Job]:
        with self._lock:
            return [t.job for t in reversed(self._tickets.values()) if t.job.workflow != _UNLISTED]

    def find(self, id: str) -> Ticket:
        if (ticket := self._tickets.get(id)) is None:
            raise NotFoundError(
                f"There is no job {id!r}. A restart ends and forgets all jobs; finished results are kept."
            )
        return ticket

    def cancel(self, ticket: Ticket) -> None:
        with self._lock:
            ticket.cancelled = True
            if ticket in self._waiting:
                self._waiting.remove(ticket)
                _finish(ticket, ("cancelled", None))

    def cancel_all(self) -> None:
        with self._lock:
            self._warming = None
            for ticket in self._tickets.values():
                self.cancel(ticket)

    def close(self) -> None:
        self.cancel_all()
        for ticket in list(self._tickets.values()):
            ticket.finished.result()
        with self._lock:
            for worker in self._idle:
                worker.end()

    def _dispatch(self) -> None:
        while self._waiting and self._idle:
            threading.Thread(target=self._run, args=(self._waiting.popleft(), self._idle.pop())).start()

    def _run(self, ticket: Ticket, worker: Worker) -> None:
        def look(report: Report | None) -> bool:
            if report and report[0] == "step":
                step, done, total = report[1]
                _update(ticket, progress=Progress(step=step, done=done, total=total))
            return ticket.cancelled

        _update(ticket, state="running", started_at=datetime.now(UTC))
        try:
            last = worker.run(ticket.task, look)
        except Exception as error:
            last = "failure", described(error)
            raise
        finally:
            with self._lock:
                self._idle.append(worker)
                if self._warming and not self._waiting and _changed_the_network(ticket.job, last):
                    self.submit(_UNLISTED, None, self._warming)
                _finish(ticket, last)
                self._dispatch()


def _changed_the_network(job: Job, last: Report) -> bool:
    if last[0] != "result":
        return False
    return job.workflow == "fetch" or (
        job.workflow in ("load_interactome", "load_localization") and not last[1]["dry_run"]
    )


def _update(ticket: Ticket, **changes: Any) -> None:
    """A reader holds one whole state of the job, never half a change."""
    ticket.job = ticket.job.model_copy(update=changes)


def _finish(ticket: Ticket, last: Report) -> None:
    outcome = {
        "result": {"state": "succeeded", "result": last[1], "progress": None},
        "failure": {"state": "failed", "error": last[1]},
        "cancelled": {"state": "cancelled"},
    }[last[0]]
    ticket.tidy()
    _update(ticket, finished_at=datetime.now(UTC), **outcome)
    ticket.finished.set_result(None)
