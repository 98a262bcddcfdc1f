"""An extracted part of an interactome."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring import engine

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Subgraph:
    """A part of an interactome."""

    network: engine.Interactome
    symbols: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """tail, head, weight, directed and evidence; and publications and symbols, where there are any.

        An undirected interaction is one row.
        """
        network = self.network
        table = _edge_table(network).assign(directed=network.directed, evidence=network.evidence)
        if network.publications is not None:
            table["publications"] = network.publications
        for end in ("tail", "head") if self.symbols else ():
            table[f"{end}_symbol"] = table[end].map(self.symbols)
        return table

    def to_networkx(self) -> nx.DiGraph[str]:
        """The network as the path search sees it: an undirected interaction is an edge each way."""
        network = digraph(_edge_table(self.network.both_directions()))
        network.add_nodes_from((p, {"symbol": symbol}) for p, symbol in self.symbols.items() if p in network)
        return network

    def __repr__(self) -> str:
        return f"subgraph: interactions {len(self.network.tail):,}"


def _edge_table(network: engine.Interactome) -> pd.DataFrame:
    import pandas as pd

    ids = pd.array(network.proteins, dtype="str")
    return pd.DataFrame({"tail": ids[network.tail], "head": ids[network.head], "weight": network.weight})


def digraph(edges: pd.DataFrame) -> nx.DiGraph[str]:
    import networkx as nx

    network: nx.DiGraph[str] = nx.DiGraph()
    keys = list(edges.columns[2:])
    rows = zip(*(edges[column].tolist() for column in edges), strict=True)
    network.add_edges_from((tail, head, dict(zip(keys, values, strict=True))) for tail, head, *values in rows)
    return network
