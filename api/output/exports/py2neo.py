"""py2neo `Subgraph`s out and in, for scripts written with that library (the extra `cellwiring[py2neo]`)."""

from typing import TYPE_CHECKING, Any

from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.subgraph import Subgraph
from cellwiring.api.results.text import as_data
from cellwiring.api.results.training import TrainingRun
from cellwiring.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def to_py2neo(result: ReconstructionRun | TrainingRun | Subgraph) -> Any:
    """A run's network or an extraction as a `py2neo.Subgraph`, with the labels and types of our graph.

    It is a copy, bound to no server. Its nodes lack the label `Cellwiring`, so they stay the script's own.
    """
    try:
        import py2neo
    except ModuleNotFoundError as error:
        raise InputError("py2neo is not installed. Install the extra: cellwiring[py2neo].") from error

    if isinstance(result, Subgraph):
        rows = as_data(result.edges)
        edges = [(row.pop("tail"), row.pop("head"), row) for row in rows]
        found: dict[str, Any] = {name: {} for tail, head, _ in edges for name in (tail, head)}
    else:
        network = result.to_networkx()
        found, edges = as_data(dict(network.nodes)), as_data(list(network.edges(data=True)))

    nodes = {}
    for name, properties in found.items():
        label = properties.pop("kind", "protein").capitalize()
        key = {"Protein": "id", "Species": "name", "Gate": "rule"}[label]
        nodes[name] = py2neo.Node(label, **properties | {key: name})

    def kind(head: str) -> str:
        into = {"Gate": "INPUT", "Species": "OUTPUT"}.get(*nodes[head].labels)
        return into or ("INTERACTS" if isinstance(result, Subgraph) else "RANKED")

    links = [py2neo.Relationship(nodes[tail], kind(head), nodes[head], **data) for tail, head, data in edges]
    return py2neo.Subgraph(nodes.values(), links)


def from_py2neo(subgraph: Any, *, key: str = "id") -> "pd.DataFrame":
    """A subgraph's relationships as a table for `add_interactome` or `add_pkn`, with their properties.

    `key` is the property that names a node. A node with the label `Gate` becomes one of SIF's AND nodes.
    """
    import pandas as pd

    if subgraph is None or not subgraph.relationships:  # py2neo gives None for a result without rows
        raise InputError("The subgraph has no relationships. Have its query return them, not just nodes.")
    gates = sorted(
        (node for node in subgraph.nodes if node.has_label("Gate")), key=lambda node: str(node["rule"])
    )
    names = {node: f"and{number}" for number, node in enumerate(gates, 1)}

    def name(node: Any) -> Any:
        if node not in names and node[key] is None:
            raise InputError(
                f"The node {node!r} has no {key!r}. Name the property that identifies it with key=."
            )
        return names.get(node, node[key])

    rows = [
        ({"sign": 1} if link.start_node in names else {})
        | dict(link)
        | {"tail": name(link.start_node), "head": name(link.end_node)}
        for link in subgraph.relationships
    ]
    others = sorted({column for row in rows for column in row} - {"tail", "head"})
    return pd.DataFrame(
        sorted(rows, key=lambda row: (str(row["tail"]), str(row["head"]))),
        columns=["tail", "head", *others],
        dtype=object,
    )
