"""Loading from a script: a DataFrame, a networkx graph or rows, with the checks that files get."""

from collections.abc import Iterable, Mapping
from typing import Any

from cellwiring import loader, queries
from cellwiring.api.accounts import Loaded, stored
from cellwiring.engine.errors import InputError

Data = Any
"""A DataFrame, or rows that are dictionaries, named tuples or plain tuples. For edges, also a graph."""


def add_interactome(
    data: Data,
    *,
    name: str,
    directed: bool | None = None,
    max_weight: float | None = None,
    costs: bool = False,
    replace: bool = False,
) -> Loaded:
    """Store edges: `tail`, `head`, and any of `weight`, `directed`, `evidence`, `publications`,
    `tail_symbol`, `head_symbol` and `skip`, which holds the reason to skip a row.
    """
    options: dict[str, Any] = {"directed": directed, "max_weight": max_weight, "costs": costs}
    reading = loader.read_interactome(_frame(data, "the interactions"), **options)
    return stored("interactome", name, reading, queries.store_interactome, options, replace=replace)


def add_pin(data: Data, *, name: str, replace: bool = False) -> Loaded:
    """Store a PIN: `tail`, `head`, and `evidence_count` or else `evidence` or `publications`."""
    reading = loader.read_pin(_frame(data, "the interactions"))
    return stored("pin", name, reading, queries.store_interactome, {}, replace=replace)


def add_pkn(data: Data, *, name: str, replace: bool = False) -> Loaded:
    """Store links: `source`, `sign` and `target`, and perhaps `skip`. Nodes like `and1` are gates."""
    reading = loader.read_pkn(_frame(data, "the links", ("source", "target")))
    return stored("pkn", name, reading, queries.store_pkn, {}, replace=replace)


def add_localization(data: Data, *, name: str = "localization", replace: bool = False) -> Loaded:
    """Store scores: `protein`, and a column for each compartment."""
    reading = loader.read_localization(_frame(data, "the scores"))
    return stored("localization", name, reading, queries.store_localization, {}, replace=replace)


def add_identifiers(data: Data, *, name: str, replace: bool = False) -> Loaded:
    """Store names: `protein`, and any of `symbol`, `synonyms`, `entry_name`, `entrez`, `string`,
    `secondary`, `species` and `skip`.
    """
    from cellwiring.queries.datasets.identifiers import store_identifiers

    reading = loader.read_identifiers(_frame(data, "the names"))
    return stored("identifiers", name, reading, store_identifiers, {}, replace=replace)


def add_pathway(nodes: Data, *, edges: Data | None = None, name: str, replace: bool = False) -> Loaded:
    """Store a pathway: `node`, `type` and perhaps `symbol`; and its known edges."""
    known = None if edges is None else _frame(edges, "the edges")
    reading = loader.read_pathway(_frame(nodes, "the nodes"), known)
    return stored("pathway", name, reading, queries.store_pathway, {}, replace=replace)


def _frame(data: Data, name: str, ends: tuple[str, str] = ("tail", "head")) -> "loader.Frame":
    import networkx as nx

    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise TypeError(f"Give {name} as a DataFrame, a graph or rows. For a file, call a load_ function.")
    return loader.Frame.of(_edge_rows(data, ends) if isinstance(data, nx.Graph) else data, name)


def _edge_rows(graph: Any, ends: tuple[str, str]) -> list[Mapping[str, Any]]:
    """An edge's attributes are its columns. A node's `symbol` is kept."""
    rows: list[Mapping[str, Any]] = []
    for tail, head, attributes in graph.edges(data=True):
        row = {**attributes, **dict(zip(ends, (tail, head), strict=True))}
        if ends[0] == "tail":
            row.setdefault("directed", graph.is_directed())
            row |= {f"{end}_symbol": graph.nodes[row[end]].get("symbol") for end in ends}
        elif not graph.is_directed():
            raise InputError("A link has a direction, and this graph has none. Give a DiGraph.")
        rows.append(row)
    return rows
