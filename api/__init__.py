"""The workflows, written once. Use as `import cellwiring.api as cw`."""

from importlib import import_module
from typing import Any

import lazy_loader

_from_stub, _, _in_stub = lazy_loader.attach_stub(__name__, __file__)


def _plugged_in() -> Any:
    return import_module("cellwiring.api.workflows.commands").plugged_in()


def __getattr__(name: str) -> Any:
    """A name that the stub lacks may be that of a plug-in's function."""
    if name == "__all__":
        return __dir__()
    if name in _in_stub or name.startswith("_") or name not in _plugged_in():
        return _from_stub(name)
    return globals().setdefault(name, _plugged_in()[name]())


def __dir__() -> list[str]:
    return [*_in_stub, *_plugged_in()]
