"""`steiner` and `signed`, from files to stored tables."""

import json
from pathlib import Path

import pandas as pd
import pytest

import cellwiring.api as cw
from cellwiring.api.workflows.output import report_document

EXAMPLE = Path(cw.__file__).with_name("example")


def load_values(name="m", **samples):
    cw.add_measurements(pd.DataFrame(samples).rename_axis("gene").reset_index(), name=name)


def signed(name="run", **options):
    return cw.reconstruct(method="signed", pkn="pkn", measurements="m", name=name, repeats=0, **options)


@pytest.fixture
def pkn(graph):
    cw.load_pkn(EXAMPLE / "signed.sif", name="pkn")


def test_a_signed_run_keeps_its_proof_signs_and_routes(pkn):
    load_values(score={"FOXO3": 3.0, "MYC": -2.0, "STAT3": -1.0})
    run = signed(perturbed={"EGFR": -1})
    summary = json.loads(json.dumps(run.summary, default=str))
    assert summary["lower_bound"] == summary["objective"] == pytest.approx(7 * 0.2)
    assert (summary["proved_optimal"], summary["perturbed"]) == (True, ["EGFR=-1"])
    state = run.proteins.set_index("protein")["sign"]
    assert all(state[e.head] == state[e.tail] * e.sign for e in run.edges.itertuples())
    assert list(run.paths["path"][0]) == ["EGFR", "PIK3CA", "AKT1", "FOXO3"]
    assert not run.summary["notices"]


def test_unknown_causes_and_joint_samples_have_tables(pkn):
    load_values(drug={"FOXO3": 3.0, "MYC": -2.0}, ligand={"FOXO3": -3.0, "MYC": 2.0})
    run = signed()
    first = run.causes.query("rank == 1")
    assert set(zip(first["protein"], first["sample"], first["sign"], strict=True)) == {
        ("AKT1", "drug", -1),
        ("AKT1", "ligand", 1),
    }
    assert run.summary["objective"] == pytest.approx(1 + 3 * 0.2)
    assert len(run.states) == 8
    assert all(list(samples) == ["drug", "ligand"] for samples in run.edges["samples"])


def test_a_localization_serves_a_pkn_only_if_its_ids_match(pkn, tmp_path):
    load_values(score={"FOXO3": 3.0})
    (file := tmp_path / "scores.txt").write_text("#Protein\tExtMem\tCytosol\tNucleus\tMt\nQ0\t1\t1\t1\t0\n")
    cw.load_localization(file)
    assert "routes have no compartments" in signed(perturbed="EGFR=-1").summary["notices"][0]
    rows = "EGFR\t0.9\t0.5\t0\t0\nPIK3CA\t0\t0.8\t0\t0\nAKT1\t0\t0.8\t0.5\t0\nFOXO3\t0\t0\t0.9\t0\n"
    file.write_text(file.read_text() + rows)
    cw.load_localization(file, replace=True)
    (path,) = signed("placed", perturbed="EGFR=-1", colocalized=True).paths.itertuples()
    assert path.signaling_score == pytest.approx(0.9 * 0.5 * 0.8 * 0.8 * 0.5 * 0.9)


def test_a_gene_list_gives_a_forest_and_an_empty_one_is_stored(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cw.load_interactome(EXAMPLE / "interactome.txt", name="ppi")
    run = cw.reconstruct(interactome="ppi", genes="GRB2,RAF1,STAT3", repeats=0, name="forest")
    assert (run.summary["method"], run.summary["trees"], run.summary["proved_optimal"]) == (
        "steiner",
        1,
        True,
    )
    assert {"GRB2", "RAF1", "STAT3"} <= set(run.proteins["protein"])
    assert "sign" in run.proteins and "sign" in run.edges
    run = cw.reconstruct(interactome="ppi", genes="GRB2,RAF1", prize_weight=0.01, name="empty")
    assert (len(run.proteins), len(run.edges), run.summary["objective"]) == (0, 0, 0.02)
    assert "the forest is empty" in report_document(cw.run("empty")).text


def test_joint_samples_have_a_limit(pkn):
    load_values(**{f"s{number}": {"FOXO3": -1.0} for number in range(101)})
    with pytest.raises(cw.InputError, match=r"101 samples.*limit.*100.*`sample`"):
        signed(perturbed="EGFR=1")
