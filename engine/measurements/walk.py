"""A random walk that restarts at the given proteins."""

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.errors import InputError, NoRouteError
from cellwiring.engine.reconstruction.method import Ends
from cellwiring.engine.reconstruction.result import RankedEdges, RankedProteins, Reconstruction
from cellwiring.engine.reconstruction.walks import adjacency, reciprocals

_TOLERANCE = 1e-7
_DIGITS = 12
"""Sums differ in their last digits with the order of the ids, which must not break a tie."""


def visits(network: Interactome, restarts: Floats, restart: float) -> tuple[Floats, Floats]:
    """The share of the walk at each protein, and along each edge. From a dead end it restarts.

    That solves p = restart x r + (1 - restart) x W'p, where W has the weights, with rows that sum to 1.
    """
    weight = np.exp(-network.weight) if network.costs else network.weight
    weights = adjacency(network, weight)
    per_weight = reciprocals(weights @ np.ones(len(restarts)))
    backwards, step = weights.T, restarts / restarts.sum()
    total = step.copy()
    while step.sum() > _TOLERANCE:
        total += (step := (1 - restart) * (backwards @ (step * per_weight)))
    total /= total.sum()
    return total, (1 - restart) * (total * per_weight)[network.tail] * weight


def walk_from(
    interactome: Interactome, ends: Ends | None, values: ProteinValues | None, restart: float, top: int
) -> Reconstruction:
    """The given proteins, the `top` others, and all edges among them, each in the direction most walked.

    Restarts go by the size of the values. The `ends` count alike, and share half if there are values too.
    """
    network = interactome.both_directions()
    parts = [] if values is None else [values.sizes_of(network.proteins)]
    parts += [] if ends is None else [network.flags([*ends.receptors, *ends.regulators]).astype(np.float64)]
    if not parts:
        raise InputError("Give `measurements`, `genes` or a `pathway` for the walk to start from.")
    restarts = np.sum([part / (part.sum() or 1) for part in parts], axis=0)
    if not restarts.any():
        raise NoRouteError("There is nowhere to start: no given protein with a value is left in the network.")
    share, flux = (numbers.round(_DIGITS) for numbers in visits(network, restarts, restart))
    order, kept = np.argsort(-share, kind="stable"), restarts > 0
    kept[order[(share[order] > 0) & ~kept[order]][:top]] = True
    order = order[kept[order]]
    edges = np.flatnonzero(kept[network.tail] & kept[network.head])
    edges = edges[np.argsort(-flux[edges], kind="stable")]
    tail, head = network.tail[edges].astype(np.int64), network.head[edges].astype(np.int64)
    pairs = np.minimum(tail, head) * len(kept) + np.maximum(tail, head)
    edges = edges[np.sort(np.unique(pairs, return_index=True)[1])]
    names = network.proteins
    return Reconstruction(
        RankedProteins(names[order], _ranks(share[order]), share[order]),
        RankedEdges(
            names[network.tail[edges]],
            names[network.head[edges]],
            _ranks(flux[edges]),
            network.weight[edges],
            flux[edges],
        ),
        directed=False,
    )


def _ranks(descending: Floats) -> np.ndarray:
    return np.searchsorted(-descending, -descending) + 1
