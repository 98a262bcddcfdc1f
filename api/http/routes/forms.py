"""The options of every command that starts a job, as JSON Schema, from which a client can make its forms."""

import inspect
from functools import cache
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cellwiring.api.http.requests import request_model, submissions
from cellwiring.api.http.responses import Page, Paged, Row
from cellwiring.api.results.text import as_data
from cellwiring.api.workflows.commands import Command
from cellwiring.engine.options import REQUIRED, Declared, declared

router = APIRouter(tags=["forms"])


class Form(BaseModel):
    command: str = Field(examples=["reconstruct"])
    path: str = Field(description="Where to POST it.", examples=["/reconstructions"])
    description: str
    encoding: Literal["json", "multipart"]
    upload_path: str | None = Field(description="Where a JSON form goes as multipart, if it has files.")
    fields: Row = Field(alias="schema")


@router.get("/forms", response_model=Page[Form])
def list_forms(paging: Paged) -> Any:
    """A property may have `x-dataset` (what kind of thing it names), `x-proteins` and `x-advanced`.

    With `x-only` it belongs to some methods or models alone, and has their defaults; `x-required` lists those
    that need it. The property that chooses among them has their `x-descriptions`.
    """
    return paging.of_list(_forms())


@cache
def _forms() -> list[Row]:
    return [
        {
            "command": command.words,
            "path": command.path,
            "description": command.description,
            "encoding": "multipart" if paths[command.path or ""] else "json",
            "upload_path": next((path for path in paths if path != command.path), None),
            "schema": _schema(command, uploads=paths[command.path or ""]),
        }
        for command, paths in submissions()
    ]


def _schema(command: Command, *, uploads: bool) -> Row:
    schema = request_model(command.function, command.name, uploads=uploads).model_json_schema()
    files = request_model(command.function, command.name, uploads=True).model_json_schema()["properties"]
    options = [option for option in declared(command.function) if not option.option.local]
    chooser = next((option.name for option in options if option.option.plugins), "")
    properties = files | schema["properties"]
    return schema | {
        "properties": {
            o.name: properties[o.name] | _marks(o, chooser) for o in options if not o.option.writes
        }
    }


def _marks(option: Declared, chooser: str) -> Row:
    about, defaults = option.option, {k: None if v is REQUIRED else v for k, v in option.only.items()}
    plugins = about.plugins().all() if about.plugins else {}
    marks = {
        "enum": list(option.choices),
        "x-dataset": about.names != "protein" and about.names,
        "x-proteins": about.names == "protein",
        "x-advanced": about.advanced,
        "x-only": defaults and {chooser: as_data(defaults)},
        "x-required": [choice for choice, default in option.only.items() if default is REQUIRED],
        "x-descriptions": {
            name: (inspect.getdoc(kind) or "").split("\n\n")[0] for name, kind in plugins.items()
        },
    }
    bounds = {"minimum": about.least, "maximum": about.most, "exclusiveMinimum": about.above}
    return {k: v for k, v in marks.items() if v} | {k: v for k, v in as_data(bounds).items() if v is not None}
