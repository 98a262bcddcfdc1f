"""Storing a pathway, and reading its receptors and regulators back."""

from cellwiring.engine.arrays import positions
from cellwiring.engine.pathway import Pathway
from cellwiring.queries.catalogue import Entry, check_current
from cellwiring.queries.connection import Graph
from cellwiring.queries.interactions import store_interactome
from cellwiring.queries.writing import Draft

ENDS = """
MATCH (pathway:Cellwiring {id: $dataset})
RETURN [(pathway)-[:RECEPTOR]->(protein) | protein.id] AS receptors,
       [(pathway)-[:REGULATOR]->(protein) | protein.id] AS regulators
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
