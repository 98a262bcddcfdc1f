"""How likely each edge is to belong to the pathway between some receptors and regulators.

A walk forwards from the receptors and one backwards from the regulators say how near a protein lies to both,
beyond what its degree explains. The nearest proteins form a core, and a second look asks how tightly each
protein, and each pair, is tied to that core. An edge's log-odds is a weighted sum of these clues.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.walks import adjacency, reciprocals

RESTART = 0.5
STEPS = 10
SHARPNESS = 3
"""The walks follow weights raised to this power."""
CORE = 64
"""Proteins in the core. One machine word holds a protein's neighbours among them."""

COEFFICIENTS: Mapping[str, float] = {
    "downstream": 0.14,
    "upstream": 0.05,
    "strength": -0.85,
    "fed_by_core": 0.65,
    "receptor": 1.13,
    "regulator": 0.89,
    "relay": 0.94,
    "weight": 2.78,
    "core_partners": 0.88,
    "both_regulators": 1.37,
    "colocalization": 0.35,
}
"""A logistic regression on ten NetPath pathways; `python -m benchmarks.fit_guided` repeats it."""


class Clues(NamedTuple):
    of_proteins: dict[str, Floats]
    """Each counts for both ends of an edge."""
    of_edges: dict[str, Any]

    def log_odds(self, network: Interactome, coefficients: Mapping[str, float] = COEFFICIENTS) -> Floats:
        proteins = np.sum([coefficients[name] * clue for name, clue in self.of_proteins.items()], axis=0)
        total: Floats = np.repeat(proteins, network.out_degrees) + proteins.take(network.head)
        for name, clue in self.of_edges.items():
            total += coefficients[name] * clue
        return total


def gather_clues(
    network: Interactome, ends: tuple[Flags, Flags], scores: Floats | None, relay: Floats | None
) -> Clues:
    """`scores` has each protein's localization in every compartment, and `relay` that in mid-flow."""
    (receptors, regulators), size, degrees = ends, len(network.proteins), network.out_degrees
    weight = np.maximum(network.weight / (network.weight.max(initial=0.0) or 1.0), 0.01)
    matrix = adjacency(network, weight**SHARPNESS)
    outgoing, incoming = matrix @ np.ones(size), matrix.T @ np.ones(size)
    strength = np.log((outgoing + incoming) / 2 + 0.1)
    downstream = _log_share(_walk(matrix.T, outgoing, receptors))
    upstream = _log_share(_walk(matrix, incoming, regulators))

    nearness = downstream + (upstream - strength) / 2
    core = np.argsort(-nearness, kind="stable")[:CORE]
    beyond = np.sort(nearness)[-min(size, 100)]
    membership = np.maximum((1 + np.tanh(nearness - beyond)) / 2, receptors | regulators)
    membership /= membership.sum()
    fed = matrix.T @ (membership * reciprocals(outgoing)) + matrix @ (membership * reciprocals(incoming))

    bits, partners = np.zeros(size, np.uint64), np.zeros(size, np.uint64)
    bits[core] = np.uint64(1) << np.arange(len(core), dtype=np.uint64)
    for here, there in ((network.tail, network.head), (network.head, network.tail)):
        edges = np.flatnonzero((bits > 0).take(there))
        np.bitwise_or.at(partners, here[edges], bits[there[edges]])
    shared = np.bitwise_count(np.repeat(partners, degrees) & partners.take(network.head))

    proteins = {
        "downstream": downstream,
        "upstream": upstream,
        "strength": strength,
        "fed_by_core": _log_share(fed / 2),
        "receptor": receptors * 1.0,
        "regulator": regulators * 1.0,
    }
    pairs = {
        "weight": weight,
        "core_partners": np.log1p(np.arange(CORE + 1.0)).take(shared),
        "both_regulators": np.repeat(regulators, degrees) & regulators.take(network.head),
    }
    if scores is not None and relay is not None:
        apart = np.ones(len(weight), np.float32)
        for column in scores.T.astype(np.float32, order="C"):
            apart *= 1 - np.repeat(column, degrees) * column.take(network.head)
        proteins["relay"], pairs["colocalization"] = relay, np.log(1.02 - apart)
    return Clues(proteins, pairs)


def _walk(moves: Any, totals: Floats, starts: Flags) -> Floats:
    """Where a walk is that restarts at `starts`, and goes from j to i with chance moves[i, j] / totals[j]."""
    restarts: Floats = starts / max(1, int(starts.sum()))
    visits = restarts
    per_total = (1 - RESTART) * reciprocals(totals)
    for _ in range(STEPS):
        visits = RESTART * restarts + moves @ (visits * per_total)
    return visits


def _log_share(shares: Floats) -> Floats:
    """Against an even share for all, and bounded below."""
    return np.log(shares * len(shares) + 1e-3)
