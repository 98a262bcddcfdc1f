"""Progress and notices. Both go to standard error: bars on a terminal, and otherwise the package's log."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

log = logging.getLogger("cellwiring")


class Watcher(Protocol):
    """What takes the place of standard error for a job or a batch. Either method may raise to stop it."""

    def step(self, doing: str, done: int, total: int | None) -> None: ...

    def publishing(self) -> None: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def publishing() -> None:
    """Say that a result is about to appear in the graph, after which it is too late to cancel."""
    if watching := watcher.get():
        watching.publishing()


@contextmanager
def progress(doing: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show that a step is under way. The function that this yields takes how much of `total` is done."""
    if watching := watcher.get():
        watching.step(doing, 0, total)
        yield lambda done: watching.step(doing, done, total)
        return
    if not (sys.stderr and sys.stderr.isatty()):
        with _logged(doing, total) as show:
            yield show
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def _logged(doing: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Log a line once a step has taken a second, and then at doubling intervals."""
    finished, done = threading.Event(), [0]

    def watch() -> None:
        pause = 1.0
        while not finished.wait(pause):
            log.info("%s ...%s", doing, f" {done[0] / total:.0%}" if total else "")
            pause *= 2

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda count: done.__setitem__(0, count)
    finally:
        finished.set()
