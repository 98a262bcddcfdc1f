"""An extracted part of an interactome."""

from __future__ import annotations

from dataclasses import dataclass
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

    @cached_property
    def edges(self) -> pd.DataFrame:
        """tail, head, weight, directed and evidence. An undirected interaction is one row."""
        return _edge_table(self.network).assign(
            directed=self.network.directed, evidence=self.network.evidence
        )

    def to_networkx(self) -> nx.DiGraph[str]:
        """The network as the path search sees it: an undirected interaction is an edge each way."""
        return digraph(_edge_table(self.network.both_directions()))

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
