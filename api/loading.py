"""Loading files into the graph. A file is read and checked whole before the graph is touched."""

import hashlib
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cellwiring import loader, queries
from cellwiring.api.options import DataFile, File, Help, NewName, Replace
from cellwiring.api.results import Dataset, announced
from cellwiring.queries.kinds import Kind
from cellwiring.queries.reporting import progress

Content = TypeVar("Content")

illustrative: ContextVar[bool | None] = ContextVar("illustrative", default=None)
"""While this is set, datasets are marked as made up."""


def load_interactome(
    file: DataFile,
    *,
    name: NewName,
    directed: Annotated[
        bool | None, Help("Override what the file says of direction.", "--directed/--undirected")
    ] = None,
    max_weight: Annotated[float | None, Help("Cap weights at this value. No edge is dropped.")] = None,
    replace: Replace = False,
) -> Dataset:
    """Load a network of tail, head and weight, as PathLinker reads it."""
    options: dict[str, Any] = {"directed": directed, "max_weight": max_weight}
    return _load(
        "interactome", name, replace, loader.read_interactome, queries.store_interactome, file, **options
    )


def load_localization(file: DataFile, *, name: NewName = "localization", replace: Replace = False) -> Dataset:
    """Load each protein's ComPPI score in each compartment, as LocPL reads them."""
    return _load("localization", name, replace, loader.read_localization, queries.store_localization, file)


def load_comppi(file: DataFile, *, name: NewName = "comppi", replace: Replace = False) -> Dataset:
    """Load ComPPI's interaction scores, by which locpl then filters edges."""
    return _load("comppi", name, replace, loader.read_comppi_interactions, queries.store_interactome, file)


def load_pin(file: DataFile, *, name: NewName, replace: Replace = False) -> Dataset:
    """Load a protein interaction network, whose evidence counts weigh the links that training infers."""
    return _load("pin", name, replace, loader.read_pin, queries.store_interactome, file)


def load_identifiers(
    file: DataFile,
    *,
    name: Annotated[str | None, Help("The name to store it under; the file's, if left out.")] = None,
    replace: Replace = False,
) -> Dataset:
    """Load gene symbols and other names of proteins, or the proteins of a model's species."""
    from cellwiring.queries.identifiers import store_identifiers

    name = Path(file).name if name is None else name
    return _load("identifiers", name, replace, loader.read_identifiers, store_identifiers, file)


def load_pathway(
    nodes: Annotated[File, Help("The pathway's proteins, each with its type.")],
    *,
    edges: Annotated[File | None, Help("The pathway's known edges.")] = None,
    name: NewName,
    replace: Replace = False,
) -> Dataset:
    """Load a pathway's receptors, regulators and other members."""
    known = None if edges is None else Path(edges).expanduser()
    return _load("pathway", name, replace, loader.read_pathway, queries.store_pathway, nodes, edges=known)


def load_pkn(file: DataFile, *, name: NewName, replace: Replace = False) -> Dataset:
    """Load a prior-knowledge network from SIF, with its AND gates."""
    return _load("pkn", name, replace, loader.read_sif, queries.store_pkn, file)


def load_experiment(
    file: DataFile,
    *,
    name: NewName,
    cell_line: Annotated[str | None, Help("Which one to load, if the file has several.")] = None,
    replace: Replace = False,
) -> Dataset:
    """Load a perturbation experiment from MIDAS."""
    return _load(
        "experiment", name, replace, loader.read_midas, queries.store_experiment, file, cell_line=cell_line
    )


def _load(
    kind: Kind,
    name: str,
    replace: bool,
    read: Callable[..., "loader.Reading[Content]"],
    store: Callable[["queries.Draft", Content], None],
    file: File,
    **options: Any,
) -> Dataset:
    path = Path(file).expanduser()
    with progress(f"Reading {path.name}"):
        reading = read(path, **options)
    properties = {"rows": reading.rows, "notices": list(reading.notices), "illustrative": illustrative.get()}
    properties |= _described("", path)
    for option, value in options.items():
        properties |= _described(f"{option}_", value) if isinstance(value, Path) else {option: value}
    graph = queries.open_graph()
    with queries.new_entry(graph, kind, name, properties, replace=replace) as draft:
        store(draft, reading.content)
    return announced(Dataset(graph, queries.Entry(draft.properties)))


def _described(prefix: str, path: Path) -> dict[str, Any]:
    """A file's name and sum. A pipe has no sum, as it can be read only once."""
    described = {f"{prefix}file": path.name}
    if path.is_file():
        with path.open("rb") as stream:
            described[f"{prefix}sha256"] = hashlib.file_digest(stream, "sha256").hexdigest()
    return described
