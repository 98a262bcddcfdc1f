"""How likely each edge is to belong to the pathway: by its two proteins, and by what they share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.guided.protein_features import Features, Knowledge, relative_to_rank

CORE = 64
"""Proteins in the core. One machine word holds a protein's neighbours among them."""
EVEN_ODDS = 50
"""The rank of the protein whose odds are taken to be even."""
_OF_PROTEINS = ("downstream", "upstream", "strength", "fed_by_wide", "relay")


class EdgeFeatures(NamedTuple):
    of_proteins: Features
    """Each counts for both ends of an edge."""
    of_edges: dict[str, Any]

    def log_odds(self, network: Interactome, coefficients: Mapping[str, float]) -> Floats:
        proteins = np.sum([coefficients[name] * value for name, value in self.of_proteins.items()], axis=0)
        total: Floats = np.repeat(proteins, network.out_degrees) + proteins.take(network.head)
        for name, value in self.of_edges.items():
            total += coefficients[name] * value
        return total


def log_membership(odds: Floats, known: Knowledge) -> Floats:
    """From the proteins' log-odds, the logarithm of a chance to be a member. The given ones are."""
    relative = relative_to_rank(np.where(known.given, odds.min(), odds), EVEN_ODDS)
    return np.where(known.given, 0.0, -np.logaddexp(0, -relative))


def edge_features(
    network: Interactome,
    weight: Floats,
    known: Knowledge,
    features: Features,
    member: Floats,
    scores: Floats | None,
) -> EdgeFeatures:
    """`member` is from `log_membership`, and `scores` has the localization in every compartment."""
    degrees, regulators = network.out_degrees, known.regulators
    nearness = features["downstream"] + (features["upstream"] - features["strength"]) / 2
    core = np.argsort(-nearness, kind="stable")[:CORE]
    bits, partners = np.zeros(len(member), np.uint64), np.zeros(len(member), np.uint64)
    bits[core] = np.uint64(1) << np.arange(len(core), dtype=np.uint64)
    for here, there in ((network.tail, network.head), (network.head, network.tail)):
        edges = np.flatnonzero((bits > 0).take(there))
        np.bitwise_or.at(partners, here[edges], bits[there[edges]])
    shared = np.bitwise_count(np.repeat(partners, degrees) & partners.take(network.head))

    proteins = {name: features[name] for name in _OF_PROTEINS if name in features}
    proteins |= {
        "member": member,
        "receptor": known.receptors.astype(float),
        "regulator": regulators.astype(float),
    }
    pairs = {
        "weight": weight,
        "core_partners": np.log1p(np.arange(CORE + 1.0)).take(shared),
        "both_regulators": np.repeat(regulators, degrees) & regulators.take(network.head),
    }
    if scores is not None:
        apart = np.ones(len(weight), np.float32)
        for column in scores.T.astype(np.float32, order="C"):
            apart *= 1 - np.repeat(column, degrees) * column.take(network.head)
        pairs["colocalization"] = np.log(1.02 - apart)
    return EdgeFeatures(proteins, pairs)
