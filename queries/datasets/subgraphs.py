"""Fetching an interactome: whole, around some proteins, or cut down to a candidate subgraph."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.errors import InputError
from cellwiring.queries.database.cache import cached
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.datasets.evidence import Relationships
from cellwiring.queries.kinds import Direction

# A weight that an edit removed or spoiled becomes -1 and is reported; collect() would skip a null.
_COLUMNS = """
WITH tail, head, edge, coalesce(toFloatOrNull(edge.weight), -1.0) AS weight
WHERE NOT 0 <= weight < $min_weight
RETURN collect(id(tail)) AS tail, collect(id(head)) AS head, collect(weight) AS weight,
       collect(coalesce(edge.directed, true)) AS directed, collect(id(edge)) AS id,
       collect(CASE WHEN $evidence THEN coalesce(toStringOrNull(edge.evidence), '') END) AS evidence,
       collect(CASE WHEN $evidence THEN coalesce(toStringOrNull(edge.publications), '') END) AS publications
"""

ALL_EDGES = "MATCH (tail)-[edge:INTERACTS {dataset: $dataset}]->(head)" + _COLUMNS

EDGES_AMONG = (
    """
MATCH (tail) WHERE id(tail) IN $nodes
MATCH (tail)-[edge:INTERACTS]->(head)
// The brackets keep the planner from reading the whole dataset through its index.
WHERE [edge.dataset] = [$dataset] AND id(head) IN $nodes"""
    + _COLUMNS
)

NEXT = """
// One step of a breadth-first search. An undirected edge is followed either way.
MATCH (here) WHERE id(here) IN $nodes
MATCH (here)-[edge:INTERACTS]-(there)
WHERE [edge.dataset] = [$dataset] AND NOT 0 <= coalesce(toFloatOrNull(edge.weight), -1.0) < $min_weight
  AND ($direction = 'both' OR edge.directed = false OR (startNode(edge) = here) = ($direction = 'downstream'))
RETURN collect(DISTINCT id(there)) AS nodes
"""

IDS = """
UNWIND $nodes AS node
MATCH (protein) WHERE id(protein) = node
RETURN collect(coalesce(toString(protein.id), '')) AS ids
"""

MEMBERS = """
UNWIND $ids AS id
MATCH (protein:Cellwiring {id: id})
WHERE EXISTS { (protein)-[edge:INTERACTS]-() WHERE [edge.dataset] = [$dataset] }
RETURN collect(id) AS ids, collect(id(protein)) AS nodes
"""


@dataclass(frozen=True)
class Cut:
    """Which part of an interactome to keep. The default keeps all."""

    min_weight: float = 0.0
    proteins: Collection[str] | None = None


class Extraction(NamedTuple):
    network: Interactome
    relationships: Relationships


def members(graph: Graph, interactome: Entry, ids: Iterable[str]) -> dict[str, int]:
    """The node of each of these proteins that has an edge in the interactome."""
    (row,) = graph.read(MEMBERS, dataset=interactome.id, ids=sorted(set(ids)))
    return dict(zip(row["ids"], row["nodes"], strict=True))


def extract_subgraph(graph: Graph, interactome: Entry, cut: Cut, *, evidence: bool = False) -> Interactome:
    return extract_cut(graph, interactome, cut, evidence=evidence).network


def extract_cut(graph: Graph, interactome: Entry, cut: Cut, *, evidence: bool = False) -> Extraction:
    """Without `evidence`, the network comes as the engine wants it: with an edge for each direction."""

    def extract() -> Extraction:
        network, relationships, _ = _edges(
            graph, interactome, cut, _allowed(graph, interactome, cut), evidence
        )
        return Extraction(network if evidence else network.both_directions(), relationships)

    part = repr((cut.min_weight, cut.proteins if cut.proteins is None else sorted(cut.proteins)))
    return extract() if evidence else cached(graph, interactome, extract, part)


def extract_neighbourhood(
    graph: Graph, interactome: Entry, cut: Cut, around: Collection[str], hops: int, direction: Direction
) -> Interactome:
    """All edges among the proteins that lie within `hops` edges of those given."""
    start = members(graph, interactome, around).values()
    near = _hops(graph, interactome, cut, _allowed(graph, interactome, cut), start, hops, direction)
    return _edges(graph, interactome, cut, near, evidence=True)[0]


def extract_routes(
    graph: Graph,
    interactome: Entry,
    cut: Cut,
    ends: tuple[Collection[str], Collection[str]],
    hops: int,
    *,
    evidence: bool = False,
) -> Extraction:
    """The edges of every walk of at most `hops` edges from a receptor to a regulator that meets no other."""
    receptors, regulators = (set(members(graph, interactome, ids).values()) for ids in ends)
    allowed, barred = _allowed(graph, interactome, cut), receptors | regulators
    down = _hops(graph, interactome, cut, allowed, receptors, hops - 1, "downstream", barred)
    up = _hops(graph, interactome, cut, allowed, regulators, hops - 1, "upstream", barred)
    inner = {node for node in down if down[node] + up.get(node, np.inf) <= hops}
    network, relationships, nodes = _edges(graph, interactome, cut, inner | (barred & {*down, *up}), evidence)
    before, after = (np.array([reach.get(node, np.inf) for node in nodes]) for reach in (down, up))
    forwards = before[network.tail] + 1 + after[network.head] <= hops
    backwards = (before[network.head] + 1 + after[network.tail] <= hops) & ~network.directed
    flip = backwards & ~forwards
    tail, head = np.where(flip, network.head, network.tail), np.where(flip, network.tail, network.head)
    kept = replace(network, tail=tail, head=head, directed=~(forwards & backwards)).keeping(
        forwards | backwards
    )
    columns = kept.tail, kept.head, kept.weight, kept.directed, kept.evidence, kept.publications
    return Extraction(Interactome.among(kept.proteins, *columns, costs=kept.costs), relationships)


def _allowed(graph: Graph, interactome: Entry, cut: Cut) -> set[int] | None:
    """The nodes that the cut lets through, or None for all."""
    return None if cut.proteins is None else set(members(graph, interactome, cut.proteins).values())


def _hops(
    graph: Graph,
    interactome: Entry,
    cut: Cut,
    allowed: set[int] | None,
    start: Iterable[int],
    most: int,
    direction: Direction,
    barred: Collection[int] = (),
) -> dict[int, int]:
    """The number of edges from `start` to each node within `most` edges of it, entering none of `barred`."""
    hops: dict[int, int] = {}
    level = set(start)
    for distance in count():
        level = level if allowed is None else level & allowed
        hops.update(dict.fromkeys(level, distance))
        if not level or distance >= most:
            break
        step = {"nodes": list(level), "min_weight": cut.min_weight, "direction": direction}
        level = set(graph.read(NEXT, dataset=interactome.id, **step)[0]["nodes"]).difference(hops, barred)
    return hops


def _edges(
    graph: Graph, interactome: Entry, cut: Cut, among: Iterable[int] | None, evidence: bool
) -> tuple[Interactome, Relationships, list[int]]:
    """The edges among some nodes, or all; and the node of each protein of the result."""
    statement, scope = (ALL_EDGES, {}) if among is None else (EDGES_AMONG, {"nodes": list(among)})
    (row,) = graph.read(
        statement, dataset=interactome.id, min_weight=cut.min_weight, evidence=evidence, **scope
    )
    size = len(row["tail"])
    nodes, ends = np.unique(np.array(row["tail"] + row["head"], np.int64), return_inverse=True)
    ids = np.array(graph.read(IDS, nodes=nodes.tolist())[0]["ids"], dtype=object)
    check_current(graph, interactome)
    order = np.argsort(ids)
    tail, head = np.argsort(order).astype(np.int32)[ends].reshape(2, size)
    weight, directed = np.array(row["weight"], np.float64), _directions(interactome, row)
    _check_weights(interactome, weight, ids[order], tail, head)
    lists = (row["evidence"], row["publications"] if any(row["publications"]) else None) if evidence else ()
    costs = bool(interactome.properties.get("costs"))
    network = Interactome.among(ids[order], tail, head, weight, directed, *lists, costs=costs)
    relationships = Relationships.of(interactome.id, ids[order], tail, head, np.array(row["id"], np.int64))
    return network, relationships, nodes[order].tolist()


def _directions(interactome: Entry, row: Row) -> np.ndarray:
    directed = np.array(row["directed"] or np.empty(0, np.bool_))
    if directed.dtype != np.bool_:
        raise InputError(
            f"In {interactome.name!r}, an edge's `directed` is not true or false. Set it in Cypher."
        )
    return directed


def _check_weights(
    interactome: Entry, weight: Floats, ids: np.ndarray, tail: np.ndarray, head: np.ndarray
) -> None:
    most, span = (np.finfo(float).max, "0 on") if interactome.properties.get("costs") else (1, "0 to 1")
    if len(bad := np.flatnonzero(~((weight >= 0) & (weight <= most)))):
        raise InputError(
            f"In {interactome.name!r}, the weight of {ids[tail[bad[0]]]} -> {ids[head[bad[0]]]} is not "
            f"a number from {span}. Set it in Cypher, or load the file again."
        )
