"""A stored reconstruction."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring import queries
from cellwiring.api.results.stored import Run
from cellwiring.api.results.subgraph import digraph
from cellwiring.api.results.text import Columns, as_columns
from cellwiring.engine.errors import listing
from cellwiring.engine.measurements.thresholds import ROBUST, SPECIFIC

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_SHOWN_DIRECT = 20


class ReconstructionRun(Run):
    TABLES = ("paths", "edges", "proteins", "direct")

    @property
    def content(self) -> str:
        counts = [
            f"{name} {count:,}" for name in ("paths", "edges", "proteins") if (count := self.summary[name])
        ]
        if "objective" in self.summary:
            bound = "proved optimal" if self.summary.get("proved_optimal") else "not proved optimal"
            counts.append(f"objective {self.summary['objective']:.6g} ({bound})")
        return ", ".join([self.summary["method"], *counts])

    @property
    def tables(self) -> tuple[str, ...]:
        if self.summary["paths"]:
            return super().tables
        return *(
            ("edges", "proteins") if self.summary["edges"] else ("proteins", "edges")
        ), *self._entry.tables

    def rows(self, name: str, count: int, *, skip: int = 0) -> pd.DataFrame:
        return self.top(count, skip=skip) if name == "paths" else super().rows(name, count, skip=skip)

    def length(self, name: str) -> int:
        return int(self.summary["paths"]) if name == "paths" else super().length(name)

    def top(self, count: int, *, skip: int = 0) -> pd.DataFrame:
        """The first rows of `paths`, or those after the first `skip`, without reading the rest."""
        columns = queries.read_paths(self._graph, self._entry, range(skip + 1, skip + count + 1))
        return queries.as_frame(list(columns), columns)

    @cached_property
    def paths(self) -> pd.DataFrame:
        """rank, score, signaling_score, path, compartments, floored, tie_rank and symbols, in rank order."""
        return self.top(self.summary["paths"])

    @cached_property
    def edges(self) -> pd.DataFrame:
        """tail, head, rank, number of paths, weight, guided's score, and symbols.

        The rank is that of the first path with the edge; for guided, it is the edge's own.
        A run whose edges have no direction says so in `directed`.
        """
        edges = queries.read_edges(self._graph, self._entry)
        return edges if self.summary.get("directed", True) else edges.assign(directed=False)

    @cached_property
    def proteins(self) -> pd.DataFrame:
        """protein, symbol, the rank of its first path (or its own), its number of paths, and its role."""
        return queries.read_proteins(self._graph, self._entry)

    @cached_property
    def direct(self) -> pd.DataFrame:
        """The receptor-to-regulator edges that locpl and guided set aside: tail, head, weight, symbols."""
        return self._table(queries.DIRECT)

    def to_networkx(self) -> nx.DiGraph[str]:
        """The ranked proteins and edges, with the columns of their tables as attributes."""
        network = digraph(
            self.edges.drop(columns=["tail_symbol", "head_symbol"]).dropna(axis="columns", how="all")
        )
        for _, _, held in network.edges(data=True):
            for key in [key for key, value in held.items() if value is None or value != value]:
                del held[key]
        for row in self.proteins.to_dict("records"):
            network.add_node(
                row.pop("protein"), **{str(k): v for k, v in row.items() if v is not None and v == v}
            )
        return network

    def describe(self) -> str:
        return self._head() + (self._belief() if "repeats" in self.summary else "")

    def _belief(self) -> str:
        added = self.proteins[self.proteins["role"] == "intermediate"]
        if not len(added):
            return ""
        added = added.assign(name=added["symbol"].fillna(added["protein"]))
        robust = added[added["robustness"] >= ROBUST]
        kinds = {
            "Robust and specific": robust[robust["specificity"] <= SPECIFIC],
            "Robust, but not specific": robust[~(robust["specificity"] <= SPECIFIC)].sort_values("by_chance"),
            "Not robust": added[added["robustness"] < ROBUST],
            "Found for most shuffled inputs too": added[added["by_chance"] >= ROBUST],
        }
        lines = (f"  {kind}: {listing(rows['name'], 8) or 'none'}\n" for kind, rows in kinds.items())
        return f"\nProteins that the method added: {len(added):,}\n{''.join(lines)}"

    def _head(self) -> str:
        if not self.summary["paths"]:
            rows = self.rows(self.tables[0], 10).drop(columns=["evidence", "publications"], errors="ignore")
            return f"{self}\n\n{as_columns(rows.dropna(axis='columns', how='all'))}"
        top = queries.read_paths(self._graph, self._entry, range(1, 11))  # no pandas, which is slow to import
        named = ["symbols"] if top["symbols"] != top["path"] else []
        shown = ["rank", "score", "signaling_score", "path", *named]
        text = f"{self}\n\n{as_columns(Columns({key: top[key] for key in shown if None not in top[key]}))}"
        if self.summary["direct_edges"]:
            text += "\nDirect receptor-to-regulator edges, which are not ranked as paths:\n"
            edges = self._graph.read(queries.DIRECT, run=self.id)[:_SHOWN_DIRECT]
            direct = {key: [edge[key] for edge in edges] for first in edges[:1] for key in first}
            text += as_columns(Columns({key: cells for key, cells in direct.items() if set(cells) != {None}}))
            if (more := self.summary["direct_edges"] - _SHOWN_DIRECT) > 0:
                text += f"and {more:,} more: export them with --format direct.\n"
        return text
