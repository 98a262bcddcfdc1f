"""Turning a workflow into a command, from the options that its signature declares."""

import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from cellwiring.api.options import File, Names, Parameters
from cellwiring.api.results import text as formatting
from cellwiring.api.results.saving import writable, write_whole
from cellwiring.api.signatures import Option, options_of
from cellwiring.engine.errors import InputError

_TYPED_AS: dict[Any, Any] = {
    File: Path,
    File | None: Path | None,
    Names: str,
    Names | None: str | None,
    Parameters | None: list[str] | None,
}
_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_JSON = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_OUTPUT = Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")]


def command(
    workflow: Callable[..., Any],
    *,
    did: str = "",
    brief: bool = False,
    table: bool = False,
    suffix: Callable[[dict[str, Any]], str] = lambda _: ".tsv",
) -> Callable[..., None]:
    """`did` goes before a text result, of which `brief` keeps one line.

    A `table` can go to a file, whose name must end in what `suffix` gives for the options.
    """
    opposites = {o.name: pair for o in options_of(workflow) if (pair := (o.help.flags or "").split("/"))[1:]}

    def invoke(*, as_json: bool, output: Path | None = None, **options: Any) -> None:
        if options.get("parameters"):
            options["parameters"] = dict(map(_parameter, options["parameters"]))
        for name, flags in opposites.items():
            if len(given := set(options[name] or ())) > 1:
                raise InputError(f"Give either {' or '.join(flags)}; not both.")
            options[name] = given.pop() if given else None
        output = output and writable(output, ".json" if as_json else suffix(options))
        result = workflow(**options)
        aligned = output is None and sys.stdout.isatty()
        shown = f"{result}\n" if brief else result
        text = formatting.as_json(result) if as_json else did + formatting.as_text(shown, aligned=aligned)
        if output:
            write_whole({output: text.encode()})
        else:
            sys.stdout.write(text)

    parameters = [
        *map(_for_typer, options_of(workflow)),
        inspect.Parameter("as_json", _KEYWORD, default=False, annotation=_JSON),
    ]
    if table:
        parameters.append(inspect.Parameter("output", _KEYWORD, default=None, annotation=_OUTPUT))
    invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    invoke.__doc__ = workflow.__doc__
    return invoke


def _for_typer(option: Option) -> inspect.Parameter:
    """A required option that Python takes by position is an argument."""
    if option.positional and option.required:
        info = typer.Argument(help=option.help.text)
    else:
        flags = option.help.flags or "--" + option.name.replace("_", "-")
        metavar = {Names: "A,B", Names | None: "A,B", Parameters | None: "NAME=VALUE"}.get(option.type)
        info = typer.Option(*flags.split(), help=option.help.text, metavar=metavar)
    kind = list[bool] | None if "/" in (option.help.flags or "") else _TYPED_AS.get(option.type, option.type)
    annotation = Annotated[kind, info]  # type: ignore[valid-type]
    return inspect.Parameter(option.name, _KEYWORD, default=option.default, annotation=annotation)


def _parameter(assignment: str) -> tuple[str, Any]:
    """A value is text unless it is marked as JSON, so that an id like 1956 stays an id."""
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InputError(f"--param {assignment!r} has no value. Write NAME=TEXT, or NAME:=JSON.")
    try:
        return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except ValueError as error:
        raise InputError(
            f"In --param {assignment!r}, the value is not JSON. For text, write NAME=TEXT."
        ) from error
