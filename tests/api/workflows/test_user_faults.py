"""Inputs on which comparable tools have failed their users, from the file to the result."""

import pytest

import cellwiring.api as cw
from cellwiring import loader
from cellwiring.api.results.document import Document
from cellwiring.engine.errors import suggestion
from tests.support import link, paths, values


@pytest.mark.parametrize(
    ("text", "ends", "path", "score", "merged"),
    [
        ("T M .9 U; M R .9 U", "R T", "R M T", 0.81, 0),
        ("1956 2885 .9 D; 2885 MYC .8 D", "1956 MYC", "1956 2885 MYC", 0.72, 0),
        ("R A .9 D; R A .2 D; A T .9 D", "R T", "R A T", 0.81, 1),
        ("R A .2 D; R A .9 D; A T .9 D", "R T", "R A T", 0.81, 1),
        ("#tail head weight; R A .1; A T .1", "R T", "R A T", 0.01, 0),
    ],
)
def test_networks(graph, file, text, ends, path, score, merged):
    assert cw.load_interactome(file(text), name="net").summary["merged"] == merged
    run = link(receptors=ends.split()[0], regulators=ends.split()[1])
    assert (paths(run), run.paths["score"].tolist()) == ([path], [pytest.approx(score)])


def test_three_bare_columns_need_a_direction(file):
    with pytest.raises(cw.InputError, match="by `directed`"):
        loader.read_interactome(file("R A .9; A T .9"))


def test_quotes_in_a_name_come_back_unchanged(graph, tmp_path):
    (path := tmp_path / "net.tsv").write_text('tail\thead\n5\'-nucleotidase, "ecto"\tB\n')
    cw.load_interactome(path, name="net")
    assert values("MATCH (p)-[:INTERACTS]->() RETURN p.id") == ['5\'-nucleotidase, "ecto"']


@pytest.mark.parametrize(
    ("text", "times", "baseline"),
    [
        ("TR:EGF DA:ALL DV:ERK; 0 0 .1; 1 0 .2; 1 10 .9", (0, 10), [0.2]),
        ("TR:A TR:B DA:ALL DV:ERK; 0 0 0 .1; 1 0 20 .5; 0 1 20 .6; 1 1 20 .7", (0, 20), [0.1] * 3),
        ("TR:EGF TR:TNF DA:ALL DV:ERK; 1 0 0 .1; 1 0 10 .5; 0 1 0 .1; 0 1 30 .7", (0, 10, 30), [0.1] * 2),
    ],
)
def test_no_condition_or_control_is_lost(file, text, times, baseline):
    experiment = loader.read_experiment(file(text)).content
    assert (experiment.times, experiment.values[0, :, 0].tolist()) == (times, baseline)


def test_exported_models_are_read_back(graph, file, tmp_path):
    cw.load_pkn(file("HLA-A 1 and1; HLA_A -1 and1; and1 1 Z"), name="pkn")
    rows = "0 0 0 0; 0 0 9 0; 1 0 9 1; 0 1 9 0; 1 1 9 0"
    cw.load_experiment(file(f"TR:HLA-A TR:HLA_A DA:ALL DV:Z; {rows}"), name="data")
    assert cw.train(pkn="pkn", experiment="data", name="model").summary["gates"] == ["HLA-A+!HLA_A=Z"]
    for format in "sif", "sbml", "bnet":
        (path := tmp_path / f"model.{format}").write_bytes(cw.export("model", format=format).content)
        (gate,) = loader.read_pkn(path).content.gates
        if format == "bnet":  # whose names cannot hold a hyphen
            assert len({name for name, _ in gate.inputs}) == 2 and {s for _, s in gate.inputs} == {1, -1}
        else:
            assert gate.rule == "HLA-A+!HLA_A=Z"


def test_species_find_their_proteins_by_symbol_but_not_by_synonym(graph, file):
    cw.load_pkn(file("S 1 X; T 1 y; T 1 rac; rac 1 y", ".sif"), name="prior")
    rows = [f"{s} {t} {time} {time and s} {time and s}" for s in (0, 1) for t in (0, 1) for time in (0, 1)]
    cw.load_experiment(file(";".join(["TR:S TR:T DA:ALL DV:X DV:y", *rows])), name="data")
    cw.load_pkn(file("X 1 y", ".sif"), name="guess")
    cw.load_pin(file("protein_a protein_b evidence_count; P00001 P00002 4; P00002 P00003 4"), name="pin")
    cw.load_identifiers(
        file("protein symbol synonyms; P00001 X ex; P00002 AKT1 RAC; P00003 Y why"), name="names"
    )
    run = cw.train(
        pkn="prior", experiment="data", network="guess", pin="pin", beta=1, name="model", max_models=3
    )
    assert run.mechanisms.query("rule == 'X=y'")["path"].tolist() == [["P00001", "P00002", "P00003"]]
    assert "Found 2 species in 'pin' by name: X as P00001, y as P00003." in run.summary["notices"]
    assert "`max_models` has no effect without `family`." in run.summary["notices"]
    assert "names" in cw.query("run-inputs", {"run": "model"})["name"].tolist()
    with pytest.raises(cw.InputError, match="`hidden_endpoints` concerns added links"):
        cw.train(pkn="prior", experiment="data", name="plain", hidden_endpoints=True)


def test_a_file_is_never_named_as_another_type(tmp_path):
    page = Document("run", ".html", b"<p>")
    for name in ("run.pdf", "run.DOCX", "run.html.gz"):
        with pytest.raises(cw.InputError, match="would hold HTML"):
            page.save(tmp_path / name)
    assert not list(tmp_path.iterdir())
    assert page.save(tmp_path / "run.htm").saved_as.read_bytes() == b"<p>"


def test_swapped_letters_are_suggested_first():
    assert suggestion("EGRF", ["ERF", "EGF", "EGR4", "EGR1", "EGFR"]).startswith(" Did you mean EGFR or")


def test_a_result_in_place_of_its_name_gets_a_remedy(graph, file):
    loaded = cw.load_pkn(file("A 1 B", ".sif"), name="prior")
    for slip in (cw.export, cw.delete, lambda it: cw.train(pkn=it, experiment="data", name="model")):
        with pytest.raises(cw.InputError, match="has its name in"):
            slip(loaded)
