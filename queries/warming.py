"""Readying a new server for its first question, while the user is still typing it. Nothing is written."""

from cellwiring.queries.database import catalogue, writing
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.datasets import evidence, identifiers, pathway, subgraphs
from cellwiring.queries.datasets.localization import extract_localization
from cellwiring.queries.named.statements import RECIPES
from cellwiring.queries.runs import provenance, reconstruction

_MOST_INTERACTIONS = 2_000_000
"""A larger network takes too much memory to be read on a guess."""

_LIKELY = (
    catalogue.NAMED,
    catalogue.DATASETS,
    pathway.ENDS,
    subgraphs.MEMBERS,
    identifiers.SYMBOLS,
    writing.LOCK,
    writing.PROTEINS,
    evidence.EVIDENCE,
    reconstruction.STORE_PATHS,
    reconstruction.STORE_DIRECT,
    writing.PUBLISH.replace("<labels>", "Run"),
    reconstruction.PATHS,
    reconstruction.NAMES,
    reconstruction.DIRECT,
    provenance.USED,
    provenance.LOST,
    *(recipe.cypher for recipe in RECIPES.values()),
)


def warm_up(graph: Graph) -> None:
    """Cache the newest network, and exercise Neo4j's planner, which is slow until Java has compiled it."""
    if graph.address.private is None:
        return
    newest = {entry.kind: entry for entry in sorted(catalogue.entries(graph), key=_loaded_at)}
    if (network := newest.get("interactome")) and network.properties["interactions"] <= _MOST_INTERACTIONS:
        subgraphs.extract_subgraph(graph, network, subgraphs.Cut())
    if scores := newest.get("localization"):
        extract_localization(graph, scores)
    for statement in _LIKELY:
        graph.read("EXPLAIN " + statement)


def _loaded_at(entry: catalogue.Entry) -> str:
    return str(entry.properties.get("loaded_at"))
