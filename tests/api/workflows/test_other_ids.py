"""Localizations and known edges whose ids are of another kind than the interactome's; and costs."""

import pytest

import cellwiring.api as cw
from tests.support import cellwiring, link, paths

SYMBOLS = {"R": "REC1", "A": "MID1", "B": "MID2", "T": "TF1"}
ACCESSIONS = {"R": "P00001", "A": "P00002", "B": "P00003", "T": "P00004"}


@pytest.mark.parametrize(("own", "other"), [(ACCESSIONS, SYMBOLS), (SYMBOLS, ACCESSIONS)])
def test_other_ids_are_resolved_or_named_as_the_cause(graph, file, own, other):
    network = "#tail head weight; {R} {A} .5; {A} {T} .5; {R} {B} .9; {B} {T} .9"
    scores = "node ExtMem Cytosol Nucleus Mitochondria; {R} 1 1 0 0; {A} 0 1 1 0; {B} 0 0 0 1; {T} 0 0 1 0"
    cw.load_interactome(file(network.format(**own)), name="net")
    cw.load_localization(file(scores.format(**other)))
    nodes, edges = (file(text.format(**other)) for text in ("{R} receptor; {T} tf", "{R} {A}; {A} {T}"))
    cw.load_pathway(nodes, edges=edges, name="known")
    with pytest.raises(cw.InputError, match="kind of id"):
        link(receptors=own["R"], regulators=own["T"], method="locpl")
    cw.load_identifiers(file(";".join(f"{ACCESSIONS[key]} {SYMBOLS[key]}" for key in own)))
    run = cw.reconstruct(interactome="net", pathway="known", name="locpl")
    assert paths(run) == ["{R} {A} {T}".format(**own)]
    assert "identifiers" in set(cw.query("run-inputs", {"run": "locpl"})["kind"])
    cut = cw.extract(interactome="net", compartments="Cytosol").edges
    assert cut[["tail", "head"]].to_numpy().tolist() == [[own["R"], own["A"]]]


def test_the_lowest_cost_of_a_pair_reaches_the_search(graph, file):
    costs = file("tail head cost directed; R T 9 D; T R 4 U; R T 7 U; R A 3 D; A T 3 D")
    cw.load_interactome(costs, name="net", costs=True)
    assert link().paths["score"].tolist() == [4, 6]
    assert link(additive=True, within_hops=2).paths["score"].tolist() == [4, 6]
    with pytest.raises(cw.InputError, match="would cut the best edges"):
        link(additive=True, min_weight=0.5)


def test_opposite_flags_are_refused_together(file):
    done = cellwiring(
        "load", "interactome", file("A B"), "--name", "n", "--directed", "--undirected", ok=False
    )
    assert "either --directed or --undirected" in done.stderr


def test_guided_does_without_a_localization_of_other_proteins(graph, file):
    cw.load_interactome(file("#tail head weight; R A .5; A T .5"), name="net")
    cw.load_localization(file("node ExtMem Cytosol Nucleus Mitochondria; P00001 1 1 0 0"))
    run = link(method="guided")
    assert paths(run) == ["R A T"]
    assert "localization" not in run.summary
    assert "No protein has a localization score" in " ".join(run.summary["notices"])
    with pytest.raises(cw.InputError, match="kind of id"):
        link(method="guided", localization="localization")


def test_no_protein_gets_the_scores_of_another(graph, file):
    """RAC is only a synonym of MID, 207 is AKT1 but yields to its own row, and 9 is a protein of its own."""
    edges = "R AKT1 .5; AKT1 T .5; R MID .5; MID T .5; Z T .5; 9 Z .5"
    cw.load_interactome(file(edges), name="net", directed=True)
    rows = "R 1 0 0; T 0 0 1; AKT1 .1 .1 .1; RAC 1 1 1; 207 1 1 1; 9 1 1 1"
    cw.load_localization(file("node ExtMem Cytosol Nucleus;" + rows))

    def scores(**cut):
        return link(localization="localization", **cut).paths["signaling_score"].tolist()

    before = scores()
    cw.load_identifiers(file("protein symbol synonyms entrez; P31749 AKT1 PKB 207; P00002 MID RAC 9"))
    assert scores() == scores(proteins="R,AKT1,MID,T") == before
