"""Processes that do the service's long or untrusted work, so that it can be stopped at any moment.

A worker stays for the next task, with its compiled kernels and extracted networks, and ends with the server.
"""

import _thread
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

import psutil
from loky.backend import get_context

from cellwiring.api.http import errors
from cellwiring.queries.progress import log, watcher

GRACE = 5.0
"""Seconds in which an interrupted worker must react, or be ended."""

Report = tuple[str, Any]
"""`started`, `step` or `finishing` (do not end me now); and last, `result`, `failure` or `cancelled`."""


class Worker:
    """The server's side. One thread at a time may use it."""

    def __init__(self) -> None:
        self._process: Any = None

    def run(self, task: Callable[[], Any], look: Callable[[Report | None], bool]) -> Report:
        """Run a task, and return its last report.

        `look` gets each earlier report, or None in a pause. It returns True to cancel the task, and may raise
        to end the worker at once.
        """
        if self._process is None or not self._process.is_alive():
            self._start()
        try:
            self._pipe.send(task)
            last = self._follow(look)
        except (EOFError, OSError):
            lost = "The worker process ended, perhaps for lack of memory."
            last = "failure", errors.Failure(status=500, code="worker_lost", message=lost)
        except BaseException:
            self.end()
            raise
        if last[0] == "cancelled":  # an interruption can leave a connection in any state
            self.end()
        return last

    def _follow(self, look: Callable[[Report | None], bool]) -> Report:
        asked, finishing = None, False
        while True:
            report: Report | None = self._pipe.recv() if self._pipe.poll(0.05) else None
            if report and report[0] in ("result", "failure", "cancelled"):
                return report
            finishing |= report is not None and report[0] == "finishing"
            if look(report) and asked is None:
                asked = time.monotonic()
                self._pipe.send(None)
            if asked is not None and not finishing and time.monotonic() > asked + GRACE:
                return "cancelled", None

    def memory(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss
        return 0

    def _start(self) -> None:
        self.end()
        context = get_context("loky")  # unlike `spawn`, it does not run the user's script again
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,))
        self._process.start()
        theirs.close()

    def end(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            if process.is_alive():
                psutil.Process(process.pid).kill()
            process.join()
            self._pipe.close()


class _Reporter:
    """The worker's side of one task."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe
        self._lock = threading.RLock()
        self._open, self._cancelled = True, False
        self._last = ("", 0.0)

    def cancel(self) -> None:
        with self._lock:
            if self._open and not self._cancelled:
                self._cancelled = True
                _thread.interrupt_main()

    def on_interrupt(self) -> None:
        if self._open:
            self._open = False
            raise KeyboardInterrupt

    def step(self, doing: str, done: int, total: int | None) -> None:
        if isinstance(sys.exception(), KeyboardInterrupt):  # it is removing what it had written
            self.send("finishing")
        if doing != self._last[0] or done == total or time.monotonic() > self._last[1] + 0.05:
            self._last = doing, time.monotonic()
            self.send("step", (doing, done, total))

    def publishing(self) -> None:
        with self._lock:
            self._open = False
            if self._cancelled:
                raise KeyboardInterrupt
        self.send("finishing")

    def send(self, kind: str, content: Any = None) -> None:
        with self._lock, suppress(OSError):
            self._pipe.send((kind, content))

    @contextmanager
    def watching(self) -> Iterator[None]:
        signal.signal(signal.SIGINT, lambda *_: self.on_interrupt())
        watcher.set(self)
        try:
            if self._cancelled:
                raise KeyboardInterrupt
            self.send("started")
            yield
        finally:
            self._open = False


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    log.addHandler(logging.NullHandler())  # notices reach the client in the result
    tasks: SimpleQueue[tuple[Callable[[], Any], _Reporter]] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, tasks), daemon=True).start()
    while True:
        task, reporter = tasks.get()
        try:
            with reporter.watching():
                last: Report = "result", task()
        except KeyboardInterrupt:
            last = "cancelled", None
        except Exception as error:
            last = "failure", errors.described(error)
            if last[1].code == "internal":
                traceback.print_exc()
        reporter.send(*last)


def _listen(pipe: Any, tasks: SimpleQueue[tuple[Callable[[], Any], _Reporter]]) -> None:
    """A message is a task, or None to cancel the last one. The pipe closes when the server ends."""
    try:
        while True:
            if (task := pipe.recv()) is not None:
                reporter = _Reporter(pipe)
                tasks.put((task, reporter))
            else:
                reporter.cancel()
    finally:
        os._exit(0)  # as after a crash, the next writer sweeps what is half written
