"""A stored training."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from cellwiring.api.results.stored import Run
from cellwiring.api.results.text import as_columns
from cellwiring.engine.errors import listing
from cellwiring.queries.runs import boolean_read as statements

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class TrainingRun(Run):
    TABLES = (
        "gates",
        "fit",
        "links",
        "beta_path",
        "mechanisms",
        "inferred",
        "effects",
        "family",
        "models",
        "untried",
        "predictions",
    )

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
        """The selected gates: rule, output, inputs, signs, origin, time and the pkn_links behind each."""
        return self._read(statements.GATES)

    @cached_property
    def fit(self) -> pd.DataFrame:
        """The predicted and the measured value of each readout in each condition."""
        return self._read(statements.FIT, "measured")

    @cached_property
    def links(self) -> pd.DataFrame:
        """The evidence for each link that could be added: max_beta, ban_loss, pin_factor and methods."""
        return self._read(statements.LINKS, "max_beta", "ban_loss", "pin_factor")

    @cached_property
    def beta_path(self) -> pd.DataFrame:
        """The optimum for each range of beta. The last range has no end."""
        return self._read(statements.BETA_PATH, "beta_to", "held_out_mse")

    @cached_property
    def mechanisms(self) -> pd.DataFrame:
        """The ranked paths of proteins that could carry each added link."""
        return self._read(statements.MECHANISMS, "signaling_score")

    @cached_property
    def inferred(self) -> pd.DataFrame:
        """The network that each method inferred from the data alone."""
        return self._read(statements.INFERRED, "score")

    @cached_property
    def effects(self) -> pd.DataFrame:
        """FEED's ranking of what each stimulus does to each readout, with and without inhibitors."""
        return self._read(statements.EFFECTS)

    @cached_property
    def family(self) -> pd.DataFrame:
        """The share of the family's models that select each gate."""
        return self._read(statements.FAMILY)

    @cached_property
    def models(self) -> pd.DataFrame:
        """The members of the family, each with its fit and its gates."""
        return self._read(statements.MODELS)

    @cached_property
    def untried(self) -> pd.DataFrame:
        """Conditions not yet measured, first those that best tell the family apart."""
        return self._read(statements.UNTRIED)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """What most of the family predicts in each untried condition, and the share that agrees."""
        return self._read(statements.PREDICTIONS)

    def _read(self, statement: str, *optional_numbers: str) -> pd.DataFrame:
        return self._table(statement).astype(dict.fromkeys(optional_numbers, float))

    def to_networkx(self) -> nx.DiGraph[str]:
        """Species and gates as nodes with a `kind`; edges with a `sign`. A gate is named by its rule."""
        import networkx as nx

        network: nx.DiGraph[str] = nx.DiGraph()
        gates = self.gates[["rule", "output", "inputs", "signs", "origin"]]
        for rule, output, inputs, signs, origin in gates.itertuples(index=False):
            network.add_nodes_from([*inputs, output], kind="species")
            network.add_node(rule, kind="gate", origin=origin)
            network.add_edges_from(
                (name, rule, {"sign": sign}) for name, sign in zip(inputs, signs, strict=True)
            )
            network.add_edge(rule, output, sign=1)
        return network

    def describe(self) -> str:
        staged = len(self.summary["fitted_times"]) > 1
        text = f"{self}\n\n{as_columns(self.gates[['rule', 'origin', *(['time'] if staged else [])]])}"
        if "beta" in self.summary:
            text += f"\nAt beta {self.summary['beta']:g}, added links: {len(self.summary['added_links'])}"
            if "held_out_mse" in self.summary:
                text += ", held-out MSE {held_out_mse:.4f}".format_map(self.summary)
            links = self.links[self.links["selected"] | self.links["max_beta"].notna()]
            text += f".\n{as_columns(links.dropna(axis='columns', how='all')) if len(links) else ''}"
            if spare := links.query("selected and ban_loss <= 1e-12")["rule"].tolist():
                text += f"Other gates fit as well in place of any one of {listing(spare)}.\n"
            best = self.mechanisms.query("rank == 1")[["rule", "start", "end", "score", "symbols"]]
            text += f"\nThe best mechanism for each:\n{as_columns(best)}" if len(best) else ""
        if "family_models" in self.summary:
            partial = " (partial)" if self.summary["family_partial"] else ""
            text += f"\nModels in the family: {self.summary['family_models']:,}{partial}.\n"
            telling = self.untried.query("gain > 0")[["stimuli", "inhibitors", "gain"]].head(5)
            text += (
                f"Conditions that would tell them apart, in bits:\n{as_columns(telling)}"
                if len(telling)
                else ""
            )
        return text
