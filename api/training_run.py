"""A stored training."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring import queries
from cellwiring.api.rendering import as_columns
from cellwiring.api.results import Run

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class TrainingRun(Run):
    TABLES = ("gates", "fit")

    @property
    def content(self) -> str:
        proof = "proved optimal" if self.proved_optimal else "not proved optimal, gap {gap:.3g}"
        return ("MSE {mse:.4f}, size {size}, candidate gates {candidate_gates:,}, " + proof).format_map(
            self.summary
        )

    @property
    def mse(self) -> float:
        return float(self.summary["mse"])

    @property
    def size(self) -> int:
        """The number of inputs of the selected gates."""
        return int(self.summary["size"])

    @property
    def proved_optimal(self) -> bool:
        return bool(self.summary["proved_optimal"])

    @cached_property
    def gates(self) -> pd.DataFrame:
        """The selected gates: rule, output, inputs, signs and origin."""
        return self._table(queries.models.GATES)

    @cached_property
    def fit(self) -> pd.DataFrame:
        """The predicted and the measured value of each readout in each condition."""
        return self._table(queries.models.FIT).astype({"measured": float})

    def to_networkx(self) -> nx.DiGraph[str]:
        """Species and gates as nodes with a `kind`; edges with a `sign`. A gate is named by its rule."""
        import networkx as nx

        network: nx.DiGraph[str] = nx.DiGraph()
        for rule, output, inputs, signs, origin in self.gates.itertuples(index=False):
            network.add_nodes_from([*inputs, output], kind="species")
            network.add_node(rule, kind="gate", origin=origin)
            network.add_edges_from(
                (name, rule, {"sign": sign}) for name, sign in zip(inputs, signs, strict=True)
            )
            network.add_edge(rule, output, sign=1)
        return network

    def describe(self) -> str:
        return f"{self}\n\n{as_columns(self.gates[['rule', 'origin']])}"
