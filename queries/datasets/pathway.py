"""Storing a pathway, and reading its receptors and regulators back."""

from collections.abc import Sequence

from cellwiring.engine.arrays import positions
from cellwiring.engine.data.pathway import Pathway
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.database.writing import Draft
from cellwiring.queries.datasets.interactome import store_interactome

ENDS = """
MATCH (pathway:Cellwiring {id: $dataset})
RETURN [(pathway)-[:RECEPTOR]->(protein) | protein.id] AS receptors,
       [(pathway)-[:REGULATOR]->(protein) | protein.id] AS regulators
"""

MEMBERS = """
UNWIND $datasets AS id
MATCH (pathway:Cellwiring {id: id})
RETURN id, [(pathway)-[:MEMBER]->(protein) | protein.id] AS members,
       [(pathway)-[:RECEPTOR|REGULATOR]->(protein) | protein.id] AS ends
"""


def store_pathway(draft: Draft, pathway: Pathway) -> None:
    if pathway.edges is not None:
        store_interactome(draft, pathway.edges)
    nodes = draft.protein_nodes(pathway.members)
    roles = {"MEMBER": pathway.members, "RECEPTOR": pathway.receptors, "REGULATOR": pathway.regulators}
    for role, ids in roles.items():
        draft.link(role, nodes[positions(ids, pathway.members)].tolist())
    draft.symbols.update(pathway.symbols)
    draft.properties.update(
        proteins=len(pathway.members), receptors=len(pathway.receptors), regulators=len(pathway.regulators)
    )


def extract_ends(graph: Graph, pathway: Entry) -> tuple[list[str], list[str]]:
    """A pathway's receptors and regulators."""
    rows = graph.read(ENDS, dataset=pathway.id)
    check_current(graph, pathway)
    return sorted(rows[0]["receptors"]), sorted(rows[0]["regulators"])


def extract_members(graph: Graph, pathways: Sequence[Entry]) -> tuple[list[list[str]], list[list[str]]]:
    """Each pathway's members; and each one's receptors and regulators. One that has just gone has none."""
    rows = {row["id"]: row for row in graph.read(MEMBERS, datasets=[pathway.id for pathway in pathways])}
    members, ends = ([rows.get(p.id, {}).get(part, []) for p in pathways] for part in ("members", "ends"))
    return members, ends
