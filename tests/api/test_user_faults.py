"""Inputs on which comparable tools have failed their users, from the file to the result."""

import pytest

import cellwiring.api as cw
from cellwiring import loader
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
    with pytest.raises(cw.InputError, match="--directed or --undirected"):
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
    experiment = loader.read_midas(file(text)).content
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
