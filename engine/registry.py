"""Finding plug-ins: the modules of one of our folders, and other packages' entry points."""

import logging
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from typing import Any, Generic, TypeVar

from cellwiring.engine.options import declared

Plugin = TypeVar("Plugin")


@dataclass(frozen=True, eq=False)
class Registry(Generic[Plugin]):
    """Each module of `package` defines one subclass of `base`, which is named after the file."""

    package: str
    base: type[Any]
    entry_points: str | None = None

    def names(self) -> list[str]:
        """These are known without importing any."""
        return list(self._loaders)

    def get(self, name: str) -> type[Plugin] | None:
        """A plug-in that is broken gets a warning, and stops nothing else."""
        if name not in self._loaded and name in self._loaders:
            try:
                plugin = self._loaders[name]()
                if not issubclass(plugin, self.base):
                    raise TypeError(f"it is no {self.base.__name__}")
                declared(plugin)
                self._loaded[name] = plugin
            except Exception as error:
                self._loaded[name] = None
                self.warn(name, f"{type(error).__name__}: {error}")
        return self._loaded.get(name)

    def all(self) -> dict[str, type[Plugin]]:
        return {name: plugin for name in self.names() if (plugin := self.get(name))}

    def warn(self, name: str, cause: str) -> None:
        logging.getLogger("cellwiring").warning("The plug-in %r is left out: %s.", name, cause)

    @cached_property
    def _loaded(self) -> dict[str, type[Plugin] | None]:
        return {}

    @cached_property
    def _loaders(self) -> dict[str, Callable[[], Any]]:
        modules = pkgutil.iter_modules(import_module(self.package).__path__)
        loaders: dict[str, Callable[[], Any]] = {
            module.name.replace("_", "-"): partial(self._defined_in, module.name) for module in modules
        }
        if self.entry_points:
            from importlib.metadata import entry_points  # slow to import

            for point in sorted(entry_points(group=self.entry_points), key=lambda point: point.name):
                if point.name in loaders:
                    self.warn(point.value, f"the name {point.name!r} is taken")
                loaders.setdefault(point.name, point.load)
        return loaders

    def _defined_in(self, module: str) -> type:
        name = f"{self.package}.{module}"
        classes = (value for value in vars(import_module(name)).values() if isinstance(value, type))
        (plugin,) = (found for found in classes if issubclass(found, self.base) and found.__module__ == name)
        return plugin
