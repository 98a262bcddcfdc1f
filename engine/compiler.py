"""The one way in which kernels are compiled. Only `jit` imports this, as numba is slow to import."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import event
from numba.core.compiler import Compiler
from numba.core.runtime.nrt import rtsys

from cellwiring.engine.progress import on_compile

# Without numba's runtime a kernel cannot allocate, and in return pays for no reference counts, which
# otherwise cost an atomic operation for every array of a named tuple in every call.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def entry_point(function: Callable[..., Any]) -> Any:
    config: Any = numba.config
    usual = config.CACHE_DIR
    root = Path(usual or platformdirs.user_cache_path("cellwiring", appauthor=False) / "kernels")
    config.CACHE_DIR = str(root / _source_sum(Path(inspect.getfile(function)).parent))
    try:
        compiled: Any = numba.njit(cache=True, **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = usual
    stored = compiled._cache

    def load(signature: Any, context: Any) -> Any:
        # numba would first set up its whole compiler, with SciPy, which doubles the time to load.
        rtsys.initialize(context)
        with stored._guard_against_spurious_io_errors():
            return stored._load_overload(signature, context)

    stored.load_overload = load
    return compiled


@cache
def _source_sum(folder: Path) -> str:
    """Of all that a kernel may import. numba itself would watch only the kernel's own file."""
    shared = (Path(__file__).with_name(f"{name}.py") for name in ("compiler", "jit", "arrays"))
    files = [*shared, *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def part(function: Callable[..., Any], *, inline: bool) -> Any:
    options: dict[str, Any] = {
        "forceinline": inline,
        "no_cpython_wrapper": True,
        "pipeline_class": _ForLinking,
    }
    compiled: Any = numba.njit(**options, **_OPTIONS)(function)
    resolve = compiled.get_call_template

    plain: Any = numba.types.unliteral

    def resolve_widened(arguments: Any, keywords: Any) -> Any:
        # Left alone, numba compiles a copy for each integer width, and for each constant, that it is given.
        wide = (numba.int64 if isinstance(a, numba.types.Integer) else plain(a) for a in arguments)
        return resolve(tuple(wide), keywords)

    compiled.get_call_template = resolve_widened
    return compiled


class _ForLinking(Compiler):
    """Stops short of machine code, which a part needs only within its kernels."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)  # type: ignore[no-untyped-call]
        context = self.state.targetctx = self.state.targetctx.subtarget()
        context.get_executable = lambda *_: [].clear  # a new built-in function, which serves only as a key
        library = self.state.library = context.codegen().create_library("part")
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)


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
