"""What a reconstruction loses when one protein is removed, and the method is run again."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from cellwiring.engine.errors import NoRouteError
from cellwiring.engine.progress import unwatched
from cellwiring.engine.reconstruction.given import given_proteins, without
from cellwiring.engine.reconstruction.method import Method
from cellwiring.engine.reconstruction.paths.ranked import WEIGHT_FLOOR
from cellwiring.engine.reconstruction.result import Reconstruction


class Outcome(NamedTuple):
    """What is compared between a run and its repeat without a protein."""

    connected: frozenset[tuple[str, int]] = frozenset()
    """The given proteins that the result joins to others, each with its sign or 0."""
    cost: float = np.nan
    proved: bool = True


def outcome(method: Method, data: Any, protein: str | None = None) -> Outcome:
    try:
        result = method.run(data if protein is None else without(data, [protein]), unwatched)
    except NoRouteError:
        return Outcome()
    linked = given_proteins(data).intersection([*result.edges.tail, *result.edges.head])
    if "objective" not in result.summary and result.paths is not None:
        linked = {*result.paths.receptors, *result.paths.regulators}  # with a route, ranked or not
    signs = {} if result.proteins.sign is None else dict(zip(result.proteins.id, result.proteins.sign, strict=True))
    connected = frozenset((name, int(signs.get(name) or 0)) for name in linked)
    return Outcome(connected, _cost(result), bool(result.summary.get("proved_optimal", True)))


def _cost(result: Reconstruction) -> float:
    """The objective, in which a value that can no longer be reached is lost; or else a path's mean cost."""
    if "objective" in result.summary:
        return float(result.summary["objective"] + result.summary.get("unreached_signal", 0))
    if (found := result.paths) is None:
        return np.nan
    weights = found.network.weight[found.paths.edges[found.paths.edges >= 0]]
    costs = weights if found.network.costs else -np.log(np.maximum(weights, WEIGHT_FLOOR))
    return float(costs.sum() / len(found.score))


def cut_off(edges: Iterable[tuple[str, str]], protein: str, sources: Collection[str], targets: Collection[str]) -> int:
    """How many other targets these edges join to a source only through the protein.

    Without sources the edges have no direction, and the piece that keeps most targets is the main one.
    """
    network: Any = (nx.DiGraph if sources else nx.Graph)(list(edges))
    if protein not in network:
        return 0
    others, rest = set(targets) - {protein}, nx.restricted_view(network, [protein], [])
    if not sources:
        near = nx.node_connected_component(network, protein) & others
        return len(near) - max((len(piece & near) for piece in nx.connected_components(rest)), default=0)

    def reached(graph: Any) -> set[str]:
        return others.intersection(node for layer in nx.bfs_layers(graph, [s for s in sources if s in graph]) for node in layer)

    return len(reached(network) - reached(rest))
