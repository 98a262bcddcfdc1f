"""A stored reconstruction."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring import queries
from cellwiring.api.rendering import as_columns
from cellwiring.api.results import Run
from cellwiring.api.subgraph import digraph

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class ReconstructionRun(Run):
    TABLES = ("paths", "edges", "proteins", "direct")

    @property
    def content(self) -> str:
        return "{method}, paths {paths:,}, edges {edges:,}, proteins {proteins:,}".format_map(self.summary)

    def top(self, count: int | None) -> pd.DataFrame:
        """The first rows of `paths`, without reading the rest."""
        return self._table(queries.reconstructions.PATHS, most=count)

    @cached_property
    def paths(self) -> pd.DataFrame:
        """rank, score, signaling_score, path, compartments, floored and tie_rank, in rank order."""
        return self.top(None)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """tail, head, the rank of the first path that has the edge, its number of paths, and its weight."""
        return self._table(queries.reconstructions.EDGES)

    @cached_property
    def proteins(self) -> pd.DataFrame:
        """protein, symbol, the rank of its first path, its number of paths, and its role."""
        return self._table(queries.reconstructions.PROTEINS)

    @cached_property
    def direct(self) -> pd.DataFrame:
        """The receptor-to-regulator edges that locpl sets aside: tail, head and weight."""
        return self._table(queries.reconstructions.DIRECT)

    def to_networkx(self) -> nx.DiGraph[str]:
        """The ranked proteins and edges, with the columns of their tables as attributes."""
        network = digraph(self.edges)
        for row in self.proteins.to_dict("records"):
            network.add_node(
                row.pop("protein"), **{str(k): v for k, v in row.items() if v is not None and v == v}
            )
        return network

    def describe(self) -> str:
        top = self.top(10).dropna(axis="columns").filter(["rank", "score", "signaling_score", "path"])
        text = f"{self}\n\n{as_columns(top)}"
        if self.summary["direct_edges"]:
            text += "\nDirect receptor-to-regulator edges, which locpl does not rank:\n"
            text += as_columns(self.direct)
        return text
