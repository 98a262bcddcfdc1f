"""Request models, made from the options that workflows declare. No field is ever a path."""

import operator
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import reduce
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, create_model
from starlette.datastructures import UploadFile as Upload

from cellwiring.api.options import Names
from cellwiring.api.signatures import Option, options_of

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
    for option in options_of(workflow):
        if (kind := _field_type(option, uploads)) is not None:
            default = ... if option.required else option.default
            # The manual would fill the field with a value of its own. An empty field counts as left out.
            blank = uploads and default in (..., None)
            examples = [[] if get_origin(kind) is list else ""] if blank else None
            fields[option.name] = kind, Field(default, description=option.help.text, examples=examples)
    config = ConfigDict(extra="forbid", json_schema_extra={"examples": [example]} if example else None)
    return create_model(title, __base__=base, __config__=config, **fields)


def _field_type(option: Option, uploads: bool) -> Any:
    if uploads and option.type == Names | None:
        return str | None  # a form has no lists, so commas separate the names
    if not option.takes_file:
        return _concrete(option.type)
    if uploads:
        several = any(get_origin(part) in (list, Sequence) for part in _alternatives(option.type))
        upload = list[UploadFile] if several else UploadFile
        return upload if option.required else upload | None
    choices = [part for part in _alternatives(option.type) if get_origin(part) is Literal]
    if choices and NoneType in _alternatives(option.type):
        choices.append(NoneType)
    return reduce(operator.or_, choices) if choices else None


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
    if isinstance(value, list):
        return [saved(item, folder.with_name(f"{folder.name}{i}")) for i, item in enumerate(value)]
    if not isinstance(value, Upload):
        return value
    name = (value.filename or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(c if c.isalnum() or c in " .+-" else "_" for c in name)[-MAX_FILE_NAME:].strip(". ")
    folder.mkdir()
    with (path := folder / (name or "upload")).open("wb") as stream:
        shutil.copyfileobj(value.file, stream)
    return path
