"""Turning a workflow into a command, from the options that its signature declares."""

import inspect
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

import typer

from cellwiring.api import rendering
from cellwiring.api.documents import writable
from cellwiring.api.options import File, Help, Names, Parameters
from cellwiring.engine.errors import InputError

_TYPED_AS: dict[Any, Any] = {
    File: Path,
    File | None: Path | None,
    Names | None: str | None,
    Parameters | None: list[str] | None,
}
_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_JSON = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_OUTPUT = Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")]


def command(workflow: Callable[..., Any], *, did: str = "", table: bool = False) -> Callable[..., None]:
    """`did` goes before a text result. A command whose result is a `table` can write it to a file."""

    def invoke(*, as_json: bool, output: Path | None = None, **options: Any) -> None:
        if options.get("parameters"):
            options["parameters"] = dict(map(_parameter, options["parameters"]))
        output = output and writable(output)
        result = workflow(**options)
        aligned = output is None and sys.stdout.isatty()
        text = rendering.as_json(result) if as_json else did + rendering.as_text(result, aligned=aligned)
        if output:
            output.write_text(text, encoding="utf-8", newline="")
        else:
            sys.stdout.write(text)

    parameters = [
        *_declared(workflow),
        inspect.Parameter("as_json", _KEYWORD, default=False, annotation=_JSON),
    ]
    if table:
        parameters.append(inspect.Parameter("output", _KEYWORD, default=None, annotation=_OUTPUT))
    invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    invoke.__doc__ = workflow.__doc__
    return invoke


def _declared(workflow: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(workflow).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            (group,) = get_args(parameter.annotation)
            for name, annotation in get_type_hints(group, include_extras=True).items():
                yield _for_typer(inspect.Parameter(name, _KEYWORD, default=None, annotation=annotation))
        else:
            yield _for_typer(parameter)


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    """A required parameter that Python takes by position is an argument; all others are options."""
    described: Help
    kind, described = get_args(parameter.annotation)
    if parameter.kind is not _KEYWORD and parameter.default is parameter.empty:
        info = typer.Argument(help=described.text)
    else:
        flags = described.flags or "--" + parameter.name.replace("_", "-")
        metavar = {Names | None: "A,B", Parameters | None: "NAME=VALUE"}.get(kind)
        info = typer.Option(*flags.split(), help=described.text, metavar=metavar)
    return parameter.replace(kind=_KEYWORD, annotation=Annotated[_TYPED_AS.get(kind, kind), info])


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
