"""Identifiers, and naming proteins by them."""

import pytest

import cellwiring.api as cw
from tests.support import link, paths, snapshot, values

NETWORK = "#tail head weight; P00001 P00002 .9; P00002 P00003 .9; P00004 P00003 .9"
NAMES = (
    "protein symbol synonyms entrez string entry_name secondary;"
    "P00001 REC1 TF1|OLD 11 9606.E1 REC1_HUMAN Q00001; P00002 TWIN - 12 9606.E2 - -;"
    "P00003 TF1 GONE 13 9606.E3 - -; P00004 TWIN - 14 - - -; P00009 GONE - 19 - - -"
)


@pytest.mark.parametrize("names_first", [True, False])
def test_any_name_of_a_protein_works_whichever_file_came_first(graph, file, names_first):
    loads = [lambda: cw.load_identifiers(file(NAMES)), lambda: cw.load_interactome(file(NETWORK), name="net")]
    for load in loads if names_first else loads[::-1]:
        load()
    for name in "REC1", "rec1", "OLD", "11", "9606.E1", "REC1_HUMAN", "Q00001", "P00001-3":
        assert paths(link(receptors=name, regulators="TF1")) == ["P00001 P00002 P00003"]
    edges = cw.extract(interactome="net", around="REC1").edges
    assert edges[["tail_symbol", "head_symbol"]].to_numpy().tolist() == [["REC1", "TWIN"]]
    with pytest.raises(cw.InputError, match="'TWIN' may be P00002 or P00004"):
        link(receptors="TWIN", regulators="TF1")
    with pytest.raises(cw.NotFoundError, match="Did you mean REC1"):
        link(receptors="REC11", regulators="TF1")
    with pytest.raises(cw.NotFoundError, match="no protein 'GONE'"):  # another protein's symbol is no synonym
        link(receptors="REC1", regulators="GONE")
    cw.load_pathway(file("REC1 receptor; TWIN receptor; TF1 tf"), name="symbols")
    run = cw.reconstruct(interactome="net", pathway="symbols", method="pathlinker", name="by file")
    assert paths(run) == ["P00001 P00002 P00003"]
    assert "TWIN (P00002 or P00004)" in " ".join(run.summary["notices"])


def test_a_network_of_other_ids_is_reached_by_symbol_or_translated(graph, file):
    links = file(
        "protein1 protein2 combined_score; 9606.E1 9606.E2 900; 9606.E2 9606.E3 800; 9606.E3 9606.E7 700"
    )
    cw.load_interactome(links, name="net")
    with pytest.raises(cw.NotFoundError, match="load identifiers"):
        cw.load_interactome(links, name="mapped", to_uniprot=True)
    cw.load_identifiers(file(NAMES))
    assert paths(link(receptors="REC1", regulators="P00003")) == ["9606.E1 9606.E2 9606.E3"]
    assert values("MATCH (p:Protein {id: '9606.E3'}) RETURN p.symbol") == ["TF1"]
    mapped = cw.load_interactome(links, name="mapped", to_uniprot=True)
    assert mapped.skipped[["line", "reason"]].to_numpy().tolist() == [[4, "an id has no known accession"]]
    assert cw.extract(interactome="mapped").edges["tail"].tolist() == ["P00001", "P00002"]


def test_names_and_maps_go_with_their_datasets(graph, shared, file):
    before = snapshot()
    dataset = cw.load_identifiers(shared / "data/logic/pin/uniprot_dream.tsv", name="species")
    found = values("MATCH (:Species {name: 'erk12'})-[:MAPS_TO {dataset: $d}]->(p) RETURN p.id", d=dataset.id)
    assert sorted(found) == ["P27361", "P28482"]
    assert (dataset.summary["rows"], dataset.summary["merged"]) == (91, 1)
    cw.load_identifiers(file(NAMES), name="names")
    cw.load_pkn(shared / "data/paths/samples/signor/signor_test_data.csv", name="signor")
    for name in "species", "names", "signor":
        cw.delete(name)
    assert snapshot() == before
