"""How the engine, which prints nothing, tells its caller how far it has got."""

from collections.abc import Callable
from contextvars import ContextVar

Progress = Callable[[int], None]
"""Takes how much of the work is done. It may raise, to stop the work."""

on_compile: ContextVar[Callable[[str | None], None] | None] = ContextVar("on_compile", default=None)
"""Gets the name of each function that the compiler takes up, and None when it is done."""


def unwatched(_done: int) -> None:
    """The `Progress` of a caller who does not care."""
