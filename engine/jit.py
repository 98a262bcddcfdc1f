"""Marks for kernels and their parts. They are compiled on first use, unless Python is quicker."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, cached_property, update_wrapper
from typing import Any, Literal, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

_calls_left = 200_000
"""For the whole process. In Python, so many calls of parts take about as long as numba takes to load."""
_in_python = ContextVar("in_python", default=False)


def kernel(function: Function) -> Function:
    """An entry point, cached on disk. The caller supplies every array."""
    return cast(Function, _Code(function, "kernel"))


def step(function: Function) -> Function:
    """A part of a kernel, to be called from kernels only. It is inlined into them."""
    return cast(Function, _Code(function, "step"))


def subroutine(function: Function) -> Function:
    """As `step`, for a part that is too large or too rarely called to be worth a copy at each call."""
    return cast(Function, _Code(function, "subroutine"))


def python_first(work: Callable[[], Result]) -> Result:
    """Do small work without numba, unless that is loaded. If it proves long, start it again, compiled.

    Its kernels must not count on integers that wrap around, or on division by zero.
    """
    if _calls_left <= 0:
        return work()
    token = _in_python.set(True)
    try:
        return work()
    except _TooLongError:
        pass
    finally:
        _in_python.reset(token)
    return work()


def always_compile() -> None:
    """For a process that is there to stay, or that has loaded numba anyway."""
    global _calls_left
    _calls_left = 0


class _TooLongError(Exception):
    pass


class _Code:
    def __init__(self, function: Callable[..., Any], kind: Literal["kernel", "step", "subroutine"]) -> None:
        update_wrapper(self, function)
        self._function, self._kind = function, kind

    @cached_property
    def compiled(self) -> Any:
        from cellwiring.engine import compiler  # numba is slow to import

        always_compile()
        if self._kind == "kernel":
            return compiler.entry_point(self._function)
        return compiler.part(self._function, inline=self._kind == "step")

    @property
    def _numba_type_(self) -> Any:
        """What numba takes this for, where a kernel calls it."""
        return self.compiled._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        global _calls_left
        if self._kind != "kernel":  # so a kernel in Python has called it
            if (_calls_left := _calls_left - 1) < 0:
                raise _TooLongError
            return self._function(*arguments)
        if not _in_python.get():
            return self.compiled(*arguments)
        with np.errstate(all="ignore"):
            return self._function(*map(_for_python, arguments))


def _for_python(value: Any) -> Any:
    """The same memory, read as Python's numbers, which are quicker than numpy's and do not overflow."""
    if hasattr(value, "_make"):
        return value._make(map(_for_python, value))
    if not isinstance(value, np.ndarray) or value.ndim != 1 or not value.flags.aligned:
        return value
    return _Records(value) if value.dtype.names else value.data


class _Records:
    """A structured array whose records have their fields as attributes, as they do in compiled code."""

    def __init__(self, array: Any) -> None:
        self._array, self._rows = array, (_structure(array.dtype) * len(array)).from_buffer(array)

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        return _Records(self._array[index]) if type(index) is slice else self._rows[index]

    def __setitem__(self, index: int, record: Any) -> None:
        self._rows[index] = record


_structure = cache(np.ctypeslib.as_ctypes_type)
