"""The workflows, written once. Use as `import cellwiring.api as cw`."""

from importlib import import_module
from typing import Any

import lazy_loader

_listed, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _plugged_in() -> Any:
    return import_module("cellwiring.api.workflows.commands").plugged_in()


def __getattr__(name: str) -> Any:
    """A name that the stub lacks may be that of a plug-in's function."""
    if name in __all__ or name.startswith("_") or name not in _plugged_in():
        return _listed(name)
    return globals().setdefault(name, _plugged_in()[name]())


def __dir__() -> list[str]:
    return [*__all__, *_plugged_in()]
