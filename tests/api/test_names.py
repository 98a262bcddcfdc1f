import math

import cellwiring.api as cw
from cellwiring.api import loading
from tests.support import snapshot, values


def test_a_pin_has_the_lengths_of_the_paper(graph, file):
    loading.load_pin(file("protein_a protein_b evidence_count; B A 4; B C 1"), name="pin")
    edges = values("MATCH (a)-[e:INTERACTS]->(b) RETURN a.id, b.id, e.directed, e.weight ORDER BY a.id")
    assert [(a, b, way, round(-math.log(w), 12)) for a, b, way, w in edges] == [
        ("A", "B", False, 0.25),
        ("B", "C", False, 1),
    ]


def test_species_map_to_proteins_and_go_with_their_dataset(graph, shared):
    before = snapshot()
    dataset = loading.load_identifiers(shared / "data/logic/pin/uniprot_dream.tsv")
    found = values("MATCH (:Species {name: 'erk12'})-[:MAPS_TO {dataset: $d}]->(p) RETURN p.id", d=dataset.id)
    assert sorted(found) == ["P27361", "P28482"]
    cw.delete(dataset.name)
    assert snapshot() == before
