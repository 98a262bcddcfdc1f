"""Reading the options that a workflow declares, for the fronts that are made from them."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from cellwiring.api.options import File, Help


@dataclass(frozen=True)
class Option:
    name: str
    type: Any
    help: Help
    default: Any
    positional: bool = False

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def takes_file(self) -> bool:
        """Whether a value, or an item of one, can be a path."""
        pending = [self.type]
        while pending and pending[-1] != get_args(File)[-1]:
            pending += get_args(pending.pop())
        return bool(pending)


def options_of(workflow: Callable[..., Any]) -> Iterator[Option]:
    for parameter in inspect.signature(workflow).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            (group,) = get_args(parameter.annotation)
            for name, annotation in get_type_hints(group, include_extras=True).items():
                kind, described = get_args(annotation)
                yield Option(name, kind, described, None)
        else:
            kind, described = get_args(parameter.annotation)
            yield Option(
                parameter.name,
                kind,
                described,
                parameter.default,
                parameter.kind is not parameter.KEYWORD_ONLY,
            )
