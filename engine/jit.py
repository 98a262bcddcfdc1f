"""The one way in which kernels are compiled. Only kernel modules import this, as numba is slow to import."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

from cellwiring.engine.progress import on_compile

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime a kernel cannot allocate, and in return pays for no reference counts, which
# otherwise cost an atomic operation for every array of a named tuple in every call.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile an entry point, cached on disk. The caller supplies every array."""
    config: Any = numba.config
    usual = config.CACHE_DIR
    root = Path(usual or platformdirs.user_cache_path("cellwiring", appauthor=False) / "kernels")
    config.CACHE_DIR = str(root / _source_sum(Path(inspect.getfile(function)).parent))
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


@cache
def _source_sum(folder: Path) -> str:
    """Of all that a kernel may import. numba itself would watch only the kernel's own file."""
    files = [Path(__file__), Path(__file__).with_name("arrays.py"), *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def step(function: Function) -> Function:
    """Compile a part of a kernel, to be called from kernels only. It is inlined into them."""
    return _part(function, inline=True)


def subroutine(function: Function) -> Function:
    """As `step`, for a part that is too large or too rarely called to be worth a copy at each call."""
    return _part(function, inline=False)


def _part(function: Function, *, inline: bool) -> Function:
    options: dict[str, Any] = {"forceinline": inline, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options, **_OPTIONS)(function)
    resolve = compiled.get_call_template

    plain: Any = numba.types.unliteral

    def resolve_widened(arguments: Any, keywords: Any) -> Any:
        # Left alone, numba compiles a copy for each integer width, and for each constant, that it is given.
        wide = (numba.int64 if isinstance(a, numba.types.Integer) else plain(a) for a in arguments)
        return resolve(tuple(wide), keywords)

    compiled.get_call_template = resolve_widened
    return cast(Function, compiled)


class _Announcer(event.Listener):
    """Compiling a kernel compiles its parts on the way. numba compiles in one thread at a time."""

    def __init__(self) -> None:
        self._names: list[str] = []

    def on_start(self, event: Any) -> None:
        self._names.append(event.data["dispatcher"].py_func.__name__)
        self._announce()

    def on_end(self, event: Any) -> None:
        self._names.pop()
        self._announce()

    def _announce(self) -> None:
        if tell := on_compile.get():
            tell(self._names[-1].lstrip("_") if self._names else None)


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
