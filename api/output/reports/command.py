"""The command line that repeats a run."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cellwiring.engine.options import Declared

_LINE = 100


def asked_options(properties: Mapping[str, Any], options: Sequence[Declared]) -> dict[str, Any]:
    """Those that were given, and the datasets that were taken for being the only ones of their kind."""
    given = {
        name: json.loads(value) for name, _, value in (text.partition("=") for text in properties["asked"])
    }
    implied = {o.name: properties.get(o.name) for o in options if o.option.names == o.name}
    chosen = {o.name: properties.get(o.name) for o in options if o.option.plugins}
    asked = {name: value for name, value in (implied | chosen).items() if isinstance(value, str)} | given
    return {option.name: asked[option.name] for option in options if option.name in asked}


def command_line(command: str, options: Sequence[Declared], values: Mapping[str, Any]) -> str:
    """For a POSIX shell, in which every value stays text."""
    given = [(option, values[option.name]) for option in options if option.name in values]
    words = [
        word for option, value in given if not option.option.positional for word in _flagged(option, value)
    ]
    arguments = [str(item) for option, value in given if option.option.positional for item in _items(value)]
    if any(argument.startswith("-") for argument in arguments):
        words += ["--", *map(shlex.quote, arguments)]
    else:
        words[:0] = map(shlex.quote, arguments)
    lines = [f"cellwiring {command}"]
    for word in words:
        if len(lines[-1]) + len(word) < _LINE:
            lines[-1] += f" {word}"
        else:
            lines.append(f"  {word}")
    return " \\\n".join(lines)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _flagged(option: Declared, value: Any) -> Iterator[str]:
    on, _, off = " ".join(option.flags).partition("/")
    flag = on.split()[0]
    if option.types == (bool,):
        yield from [flag] if value else off.split()[:1]
    elif isinstance(value, dict):
        yield from (shlex.join([flag, f"{key}:={json.dumps(item)}"]) for key, item in value.items())
    elif option.takes_names:
        yield shlex.join([flag, ",".join(map(str, _items(value)))])
    else:
        yield from (shlex.join([flag, str(item)]) for item in _items(value))
