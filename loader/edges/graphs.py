"""Graphs, from networkx, GraphML or CX2, handed to the table reader as a script's rows would be."""

import io
import json
from pathlib import Path
from typing import Any

import networkx as nx

from cellwiring.engine.errors import InputError
from cellwiring.loader.files.sources import Frame
from cellwiring.loader.files.text import read_text
from cellwiring.loader.files.xml import Document
from cellwiring.loader.messages import file_error

_DAMAGE = nx.NetworkXError, LookupError, TypeError, ValueError, AttributeError, RecursionError, SyntaxError


def graph_frame(graph: Any, name: str, *, signed: bool) -> Frame:
    """An edge's attributes are its columns. A node's `symbol` is kept, and one that is a gate stays one."""
    nodes = graph.nodes
    gates = [node for node in graph if "gate" in (nodes[node].get("kind"), nodes[node].get("shape"))]
    ids = {node: node for node in graph} | {node: f"and{place}" for place, node in enumerate(gates, 1)}
    rows = []
    for tail, head, attributes in graph.edges(data=True):
        if signed:
            rows.append({**attributes, "source": ids[tail], "target": ids[head]})
        else:
            symbols = {"tail_symbol": nodes[tail].get("symbol"), "head_symbol": nodes[head].get("symbol")}
            ends = {"tail": ids[tail], "head": ids[head]}
            rows.append({"directed": graph.is_directed(), **attributes, **ends, **symbols})
    if signed and not graph.is_directed():
        raise InputError(f"{name}: a link has a direction, and this graph has none. Give a directed graph.")
    return Frame.of(rows + [{"source": node} for node in nx.isolates(graph) if signed], name)


def graphml_frame(document: Document, *, signed: bool) -> Frame:
    try:
        graph = nx.read_graphml(io.BytesIO(document.content))
    except _DAMAGE as error:
        raise file_error(document.path, None, f"the GraphML is damaged ({error}). Export it again.") from None
    return _named(graph, document.path, signed)


def cx2_frame(path: Path, *, signed: bool) -> Frame:
    text = read_text(path)
    graph: Any = nx.MultiDiGraph()
    try:
        parts: list[dict[str, Any]] = json.loads(text)
        declared = [one for part in parts for one in part.get("attributeDeclarations", ())]
        for aspect in "nodes", "edges":
            columns = {key: to for one in declared for key, to in one.get(aspect, {}).items()}
            for item in (item for part in parts for item in part.get(aspect, ())):
                values = {
                    key: item.get("v", {}).get(to.get("a", key), to.get("v")) for key, to in columns.items()
                }
                if aspect == "nodes":
                    graph.add_nodes_from([(item["id"], values)])
                else:
                    graph.add_edges_from([(item["s"], item["t"], values)])
    except _DAMAGE:
        raise file_error(
            path, None, "this is JSON, but no CX2. Export the network as CX2 or as a table."
        ) from None
    return _named(graph, path, signed)


def _named(graph: Any, path: Path, signed: bool) -> Frame:
    """Cytoscape and igraph number the nodes, and keep what they are called in `name`."""
    names = {node: str(name) for node, name in graph.nodes(data="name") if name is not None}
    return graph_frame(nx.relabel_nodes(graph, names), str(path), signed=signed)
