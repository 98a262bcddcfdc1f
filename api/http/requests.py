"""Request models, made from the options that workflows declare. No field is ever a path."""

import json
import math
import operator
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator
from starlette.datastructures import UploadFile as Upload

from cellwiring.api.workflows.commands import Command, commands
from cellwiring.engine.options import (
    Declared,
    declared,
)

WITH_FILES = "/with-files"
MAX_FILE_NAME = 50
"""Characters kept of an upload's name. The end is kept, as readers look at the suffix."""

_Integer = Annotated[int, Field(gt=-(2**53), lt=2**53)]
"""As large as every JSON client can hold."""


def request_model(
    workflow: Callable[..., Any],
    title: str,
    *,
    uploads: bool = False,
    example: dict[str, Any] | None = None,
    base: type[BaseModel] | None = None,
) -> type[BaseModel]:
    """With `uploads`, each option that takes a file is one. Without, it is left out."""
    fields: dict[str, Any] = {}
    for option in declared(workflow):
        if not option.option.local and (kind := _field_type(option, uploads)) is not None:
            default = ... if option.required else None if option.default in ((), math.inf) else option.default
            # The manual would fill the field with a value of its own. An empty field counts as left out.
            blank = uploads and default in (..., None)
            examples = [[] if get_origin(kind) is list else ""] if blank else None
            fields[option.name] = kind, Field(default, description=option.option.help, examples=examples)
    config = ConfigDict(extra="forbid", json_schema_extra={"examples": [example]} if example else None)
    checks: Any = {"unicode": model_validator(mode="before")(_unicode_only)}
    return create_model(title, __base__=base, __config__=config, __validators__=checks, **fields)


def _unicode_only(body: Any) -> Any:
    """JSON can spell half a surrogate pair, which no answer that quotes it could then hold."""
    try:
        json.dumps(body, ensure_ascii=False, default=repr).encode()
    except UnicodeError:
        raise ValueError("some text is not valid Unicode") from None
    return body


def submissions() -> Iterator[tuple[Command, dict[str, bool]]]:
    """Each command that starts a job, with its paths, and whether each takes files or else JSON."""
    for command in commands().values():
        if command.path is not None:
            paths = {command.path: command.stores not in (None, "run")}
            if not paths[command.path] and any(
                o.takes_file and not o.option.writes for o in declared(command.function)
            ):
                paths[command.path + WITH_FILES] = True
            yield command, paths


def _field_type(option: Declared, uploads: bool) -> Any:
    if uploads and option.takes_names:
        return str | None  # a form has no lists, so commas separate the names
    if not option.takes_file:
        return _concrete(option.type)
    return None if not uploads else UploadFile if option.required else UploadFile | None


def _alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _concrete(kind: Any) -> Any:
    if len(parts := _alternatives(kind)) > 1:
        return reduce(operator.or_, map(_concrete, parts))
    if get_origin(kind) in (Iterable, Collection, Sequence, list):
        return list[_concrete(get_args(kind)[0])]  # type: ignore[misc]
    return _Integer if kind is int else kind


def saved(value: Any, folder: Path) -> Any:
    """An upload becomes a file at `folder`, and any other value stays as it is."""
    if not isinstance(value, Upload):
        return value
    name = (value.filename or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(c if c.isalnum() or c in " .+-" else "_" for c in name)[-MAX_FILE_NAME:].strip(". ")
    folder.mkdir()
    with (path := folder / (name or "upload")).open("wb") as stream:
        shutil.copyfileobj(value.file, stream)
    return path
