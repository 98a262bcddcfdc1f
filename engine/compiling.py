"""Telling a caller that the engine waits for the compiler, which happens once for each kernel."""

from collections.abc import Callable
from contextvars import ContextVar

on_compile: ContextVar[Callable[[str | None], None] | None] = ContextVar("on_compile", default=None)
"""Gets the name of each function that the compiler takes up, and None when it is done."""
