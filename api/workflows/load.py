"""Loading a file, or a script's rows, as a dataset of any kind. All is checked before any is stored."""

import hashlib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from cellwiring import loader, queries
from cellwiring.api.results.stored import Loaded, Loading
from cellwiring.api.workflows.execution import announced
from cellwiring.api.workflows.help import as_function
from cellwiring.engine.errors import InputError
from cellwiring.engine.name_lists import assignments
from cellwiring.engine.options import REQUIRED, Declared, File, Option, built, declared
from cellwiring.loader.kind import DATASET_KINDS, DatasetKind
from cellwiring.queries.progress import progress


def load_function(kind: str) -> Callable[..., Any]:
    plugin = _plugin(kind)
    argument, about = plugin.source
    options = [Declared(argument, File, Option(about, positional=True), REQUIRED), *declared(plugin)]
    description = inspect.getdoc(plugin) or ""
    return as_function(f"load_{kind}", description, options, lambda o: load(kind, _source(o, argument), o))


def add_function(kind: str) -> Callable[..., Any]:
    plugin = _plugin(kind)
    argument = "data" if plugin.source[0] == "file" else plugin.source[0]
    about = f"A DataFrame, or rows that are dictionaries or tuples; for edges, also a graph. {plugin.rows}"
    options = [Declared(argument, Any, Option(about, positional=True), REQUIRED), *declared(plugin)]

    def add(given: dict[str, Any]) -> Loaded:
        tables = {
            o.name: _frame(given[o.name], o.name)
            for o in options
            if o.takes_file and given.get(o.name) is not None
        }
        request = built(plugin, _with_name(given, kind) | tables)
        if request.name is None:
            raise InputError("Give `name`. The name to store it under.")
        if request.sheet is not None:
            raise InputError(f"`sheet` is for a workbook. Leave it out, or call load_{kind}.")
        reading = _read(request, _frame(plugin.table_of(_source(given, argument)), kind))
        return store_reading(kind, request, reading, _origin(request))

    return as_function(f"add_{kind}", f"As `load_{kind}`, for data in memory.", options, add)


def load(kind: str, file: File, given: Mapping[str, Any], **marks: Any) -> Loaded:
    """`marks` become properties of the dataset."""
    if not isinstance(file, str | os.PathLike):
        raise TypeError(f"Give the path of a file. For data in memory, call add_{kind}.")
    plugin, path = _plugin(kind), Path(file).expanduser()
    files = {
        o.name: Path(given[o.name]).expanduser()
        for o in declared(plugin)
        if o.takes_file and given.get(o.name)
    }
    request = built(plugin, _with_name(given, path.name) | files)
    if request.name is None:
        request = built(plugin, vars(request), name=path.name)
    with progress(f"Reading {path.name}"):
        reading = _read(request, path if request.sheet is None else loader.Sheet(path, request.sheet))
    return store_reading(kind, request, reading, {"file": path, **_origin(request), **marks})


def _with_name(given: Mapping[str, Any], name: str) -> dict[str, Any]:
    """A dry run needs none."""
    return {**given, "name": given.get("name") or name} if given.get("dry_run") else dict(given)


def _read(request: DatasetKind, table: Any) -> "loader.Reading[Any]":
    return request.read(loader.Columns(table, assignments(request.columns)) if request.columns else table)


def store_reading(
    kind: str, request: DatasetKind, reading: "loader.Reading[Any]", origin: Mapping[str, Any]
) -> Loaded:
    """Store it whole or not at all. `origin` says where it came from; a file in it gets its sum."""
    properties: dict[str, Any] = {"notices": list(reading.notices)}
    for key, value in {**origin, "format": reading.format}.items():
        properties |= _described(key, value) if isinstance(value, Path) else {key: value}

    def content(draft: "queries.Draft") -> None:
        request.store(draft, reading)
        queries.store_account(draft, reading.rows, reading.merged, reading.skipped)

    graph: Any = None
    if request.dry_run:
        counts = queries.row_counts(reading.rows, reading.merged, reading.skipped)
        entry = queries.Entry(properties | counts | {"kind": kind, "name": request.name})
    else:
        graph = queries.open_graph()
        entry = queries.store(graph, kind, request.name, properties, content, replace=request.replace)
    return announced(
        Loading(graph, entry, None, loader.understood(reading), request.dry_run, reading.skipped)
    )


def _plugin(kind: str) -> type[DatasetKind]:
    if (plugin := DATASET_KINDS.get(kind)) is None:
        raise InputError(f"Datasets of the kind {kind!r} cannot be loaded, as its module is broken.")
    return plugin


def _source(given: Mapping[str, Any], argument: str) -> Any:
    if argument not in given:
        raise TypeError(f"Give {argument}, the first argument.")
    return given[argument]


def _origin(request: DatasetKind) -> dict[str, Any]:
    """Its options, as properties."""
    values = (
        (o, getattr(request, o.name))
        for o in declared(type(request))
        if o.name not in ("name", "replace", "dry_run")
    )
    return {
        o.name: assignments(value) if o.takes_names and value is not None else value
        for o, value in values
        if not isinstance(value, loader.Frame)
    }


def _described(key: str, path: Path) -> dict[str, Any]:
    """A file's name and sum. A pipe has no sum, as it can be read only once."""
    prefix = "" if key == "file" else f"{key}_"
    described = {f"{prefix}file": path.name}
    if path.is_file():
        with path.open("rb") as stream:
            described[f"{prefix}sha256"] = hashlib.file_digest(stream, "sha256").hexdigest()
    return described


def _frame(data: Any, name: str) -> "loader.Frame":
    import networkx as nx  # slow to import

    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise TypeError(
            f"Give the {name} as a DataFrame, a graph or rows. For a file, call a load_ function."
        )
    if isinstance(data, nx.Graph):
        return loader.graph_frame(data, f"the {name}", signed=name == "pkn")
    return loader.Frame.of(data, f"the {name}")


def store_built(
    kind: str, name: str, reading: "loader.Reading[Any]", origin: Mapping[str, Any], *, replace: bool
) -> Loaded:
    """For a dataset that was made from others, not read."""
    return store_reading(kind, _plugin(kind)(name=name, replace=replace), reading, origin)
