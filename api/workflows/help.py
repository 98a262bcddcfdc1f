"""Options in words, by method, for `--help` and for `help()`."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cellwiring.engine.options import Declared, plain_keywords


def sections(options: Iterable[Declared]) -> dict[str, list[Declared]]:
    """The common options, and then those that only some methods have, the most widely shared first."""
    grouped: dict[str, list[Declared]] = {}
    for option in sorted(options, key=lambda option: (bool(option.only), -len(option.only), *option.only)):
        title = f"Options of {', '.join(option.only)}" if option.only else "Options"
        grouped.setdefault("Arguments" if option.option.positional else title, []).append(option)
    return grouped


def described(option: Declared) -> str:
    defaults = option.only or {"": option.default}
    if all(default is inspect.Parameter.empty for default in defaults.values()):
        return f"{option.option.help} Required."
    telling = {
        name: default
        for name, default in defaults.items()
        if not any(default is blank for blank in (None, False, inspect.Parameter.empty))
        and default not in ((), "")
    }
    if len(telling) == len(defaults) and len(set(telling.values())) == 1:
        return f"{option.option.help} By default {telling.popitem()[1]}."
    by_method = ", ".join(f"{default} for {name}" for name, default in telling.items())
    return f"{option.option.help} By default {by_method}." if telling else option.option.help


def as_function(
    name: str, description: str, options: Sequence[Declared], call: Callable[[dict[str, Any]], Any]
) -> Callable[..., Any]:
    """A function that hands `call` its options, with a short signature and a line of help for each."""
    by_position = [option.name for option in options if option.option.positional]

    def function(*arguments: Any, **given: Any) -> Any:
        if len(arguments) > len(by_position) or given.keys() & by_position[: len(arguments)]:
            raise TypeError(f"Call it as {name}{inspect.signature(function)}.")
        return call(dict(zip(by_position, arguments, strict=False)) | plain_keywords(given, options))

    parameter = inspect.Parameter
    signature = [
        *(parameter(name, parameter.POSITIONAL_OR_KEYWORD) for name in by_position),
        *(
            parameter(o.name, parameter.KEYWORD_ONLY)
            for o in options
            if o.required and not o.option.positional
        ),
        parameter("options", parameter.VAR_KEYWORD),
    ]
    parts = [
        "\n".join(
            [f"{title}:", *(f"    {option.name}: {' '.join(described(option).split())}" for option in group)]
        )
        for title, group in sections(options).items()
    ]
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = "cellwiring.api", "\n\n".join([description, *parts])
    vars(function).update(__signature__=inspect.Signature(signature), options=tuple(options))
    return function
