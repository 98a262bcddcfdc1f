"""Keeping extracted datasets, without ever serving one that an edit has outdated.

Neo4j Community has no change feed, but it numbers its commits. An *epoch* is a stretch of commits that are
all ours, named after its first. Ours never alter a published dataset, so within an epoch an extraction stays
true. A writer counts its commits, and extends the epoch only if the database's number rose by just that many.
Any other commit, or any doubt, starts a new epoch.

The number is read from a bookmark, whose layout is Neo4j's own affair. So only the private server, whose
version we pin, has a cache. It lies in that server's folder and is emptied at every start.
"""

import base64
import hashlib
import os
import pickle
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from filelock import FileLock

from cellwiring.queries.database.connection import Graph

Content = TypeVar("Content")

_POLL = 0.002
_MOST_PARTS = 4
_LAYOUT = 3
"""Raise this when a cached class changes, as a server can outlive an upgrade."""
_INTEGER_BYTES = {0xC8: 1, 0xC9: 2, 0xCA: 4, 0xCB: 8}
"""PackStream's markers for integers that do not fit in the marker itself."""

_extend_epoch: ContextVar[Callable[[], int] | None] = ContextVar("extend_epoch", default=None)
"""Set for the writer, which may read datasets too, and must not wait for itself."""

_whole_at: dict[str, frozenset[str]] = {}
"""On a user's own server, the bookmarks at which each run was last found whole."""


class Version(Protocol):
    @property
    def id(self) -> str: ...


def cached(graph: Graph, dataset: Version, extract: Callable[[], Content], part: str = "") -> Content:
    """What `extract` gives for the dataset now, or for the part of it that this text describes.

    Callers share the result, and must not alter it.
    """
    folder = graph.address.cache
    if folder is None or (epoch := _settled_epoch(graph, folder)) is None:
        return extract()
    stem = f"{dataset.id}.{epoch}.{_LAYOUT}."
    file = folder / (stem + hashlib.sha256(part.encode()).hexdigest())
    with suppress(OSError):
        return cast(Content, _loaded(file))
    content = extract()
    with suppress(OSError):  # a full disk costs only speed
        files = sorted(folder.glob(f"{dataset.id}.*"), key=os.path.getmtime, reverse=True)
        for rank, other in enumerate(files, 1):
            if rank >= _MOST_PARTS or not other.name.startswith(stem):
                other.unlink(missing_ok=True)
                _loaded.cache_clear()
        _write_whole(file, pickle.dumps(content, protocol=5))
    return content


def check_once(graph: Graph, run_id: str, check: Callable[[], None]) -> None:
    """Call `check`, unless it has passed and nobody has edited the graph since. Read just before."""
    folder = graph.address.cache
    if folder is None:
        if not (state := frozenset(graph.bookmarks())) or _whole_at.get(run_id) != state:
            check()
            _whole_at[run_id] = state
        return
    epoch = _epoch(folder, _seen_commit(graph))
    with suppress(OSError, ValueError):
        if int((folder / f"{run_id}.whole").read_text()) == epoch:
            return
    check()
    _note_whole(folder, run_id, epoch)


def vouch(graph: Graph, run_id: str) -> None:
    """For the writer: the run that it has just stored needs no check while this epoch lasts."""
    if graph.address.cache is not None and (extend := _extend_epoch.get()):
        _note_whole(graph.address.cache, run_id, extend())


def _note_whole(folder: Path, run_id: str, epoch: int | None) -> None:
    with suppress(OSError):
        _write_whole(folder / f"{run_id}.whole", str(epoch).encode())


def forget(graph: Graph, dataset_id: str) -> None:
    if graph.address.cache is not None:
        for file in graph.address.cache.glob(f"{dataset_id}.*"):
            file.unlink(missing_ok=True)


@contextmanager
def discounting_own_commits(graph: Graph) -> Iterator[None]:
    """For the one writer to wrap its work in, just after a statement that shows it the last commit."""
    folder = graph.address.cache
    if folder is None or (before := _seen_commit(graph)) is None:
        yield
        return
    epoch, counted = _epoch(folder, before) or before, graph.commits

    def extend() -> int:
        if _seen_commit(graph) == (after := before + graph.commits - counted):
            with suppress(OSError):
                _write_whole(folder / "epoch", f"{epoch} {after}".encode())
        return epoch

    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(_writer_lock(folder).acquire(poll_interval=_POLL))
        held.callback(_extend_epoch.reset, _extend_epoch.set(extend))
        yield
        extend()


def _settled_epoch(graph: Graph, folder: Path) -> int | None:
    """A writer's commits are accounted for when it ends, so others wait as long as an extraction might."""
    if extend := _extend_epoch.get():
        extend()
    with suppress(OSError), ExitStack() as held:  # a time-out is an OSError
        if not extend:
            held.enter_context(_writer_lock(folder).acquire(timeout=1, poll_interval=_POLL))
        graph.read("RETURN 1")
        return _epoch(folder, _seen_commit(graph))
    return None


def _writer_lock(folder: Path) -> FileLock:
    return FileLock(folder / "writing")


def _epoch(folder: Path, commit: int | None) -> int | None:
    with suppress(OSError, ValueError):
        first, last = map(int, (folder / "epoch").read_text().split())
        if commit is not None and first <= commit <= last:
            return first
    return commit


def _seen_commit(graph: Graph) -> int | None:
    """The last commit that Neo4j has told us of."""
    return max(filter(None, map(_commit_in, graph.bookmarks())), default=None)


def _commit_in(bookmark: str) -> int | None:
    """A bookmark lists each database's 16-byte id and last commit, in PackStream. `system` has the id 1."""
    packed, numbers = base64.b64decode(bookmark.removeprefix("FB:"))[1:], []
    while packed.startswith(b"\xcc\x10"):
        database, width = packed[2:18], _INTEGER_BYTES.get(packed[18], 0)
        if database != (1).to_bytes(16):
            numbers.append(int.from_bytes(packed[19 : 19 + width]) if width else packed[18])
        packed = packed[19 + width :]
    return numbers[0] if len(numbers) == 1 else None


@lru_cache(maxsize=6)
def _loaded(file: Path) -> Any:
    return pickle.loads(file.read_bytes())  # only this user can write in the server's folder


def _write_whole(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"draft-{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
