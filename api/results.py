"""What the workflows return. A run's tables are read from the graph, by Cypher, when first asked for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from cellwiring import engine, queries
from cellwiring.queries.reporting import log

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_COUNTED = ("proteins", "interactions", "scores", "receptors", "regulators", "species", "links", "and_gates")


@dataclass(frozen=True, repr=False)
class Stored(ABC):
    """One version of a dataset, or one run."""

    _graph: queries.Graph
    _entry: queries.Entry

    @property
    def id(self) -> str:
        """What `dataset` or `run` holds on its relationships."""
        return self._entry.id

    @property
    def name(self) -> str:
        return self._entry.name

    @property
    def kind(self) -> str:
        return self._entry.kind

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The properties of its node: every parameter, its counts and its notices."""
        return {k: queries.plain(v) for k, v in sorted(self._entry.properties.items()) if v is not None}

    @property
    @abstractmethod
    def content(self) -> str:
        """What it holds, in a few words."""

    def __repr__(self) -> str:
        return f"{self.kind} {self.name!r}: {self.content}"

    def _table(self, statement: str, **parameters: Any) -> pd.DataFrame:
        table = queries.table(self._graph, statement, {"run": self.id, **parameters})
        queries.check_current(self._graph, self._entry)
        return table


class Dataset(Stored):
    @property
    def content(self) -> str:
        counts = {key: self.summary[key] for key in (*_COUNTED, "conditions") if key in self.summary}
        counts |= {
            key: len(self.summary.get(key, ())) for key in ("stimuli", "inhibitors", "readouts", "times")
        }
        return ", ".join(f"{key.replace('and_', 'AND ')} {count:,}" for key, count in counts.items() if count)


class ReconstructionRun(Stored):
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
        network = _digraph(self.edges)
        for row in self.proteins.to_dict("records"):
            network.add_node(
                row.pop("protein"), **{str(k): v for k, v in row.items() if v is not None and v == v}
            )
        return network


class TrainingRun(Stored):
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
        return _digraph(_edge_table(self.network.both_directions()))

    def __repr__(self) -> str:
        return f"subgraph: interactions {len(self.network.tail):,}"


def _edge_table(network: engine.Interactome) -> pd.DataFrame:
    import pandas as pd

    ids = pd.array(network.proteins, dtype="str")
    return pd.DataFrame({"tail": ids[network.tail], "head": ids[network.head], "weight": network.weight})


def _digraph(edges: pd.DataFrame) -> nx.DiGraph[str]:
    import networkx as nx

    network: nx.DiGraph[str] = nx.DiGraph()
    keys = list(edges.columns[2:])
    rows = zip(*(edges[column].tolist() for column in edges), strict=True)
    network.add_edges_from((tail, head, dict(zip(keys, values, strict=True))) for tail, head, *values in rows)
    return network


def stored(graph: queries.Graph, entry: queries.Entry) -> Stored:
    kinds = {"reconstruction": ReconstructionRun, "training": TrainingRun}
    return (kinds[entry.properties["job"]] if entry.kind == "run" else Dataset)(graph, entry)


def run_properties(job: str, method: str, notices: Iterable[str]) -> dict[str, Any]:
    """What every run records."""
    from importlib.metadata import version

    return {"job": job, "method": method, "version": version("cellwiring"), "notices": list(notices)}


Result = TypeVar("Result", bound=Stored)


def announced(result: Result) -> Result:
    """Log a new result's notices. They wait until now so that a failure gives its one message alone."""
    for notice in result.summary["notices"]:
        log.warning("%s", notice)
    return result
