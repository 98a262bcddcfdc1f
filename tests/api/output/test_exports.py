"""Each export is read back by the library that its users have."""

import io
import json
from itertools import pairwise, product

import biodivine_aeon as aeon
import libsbml
import networkx as nx
import pandas as pd
import pytest
from ndex2.cx2 import CX2NetworkXFactory, RawCX2NetworkFactory

import cellwiring.api as cw
from cellwiring import engine, loader
from cellwiring.api.output.exports.formats import export_document, export_formats
from cellwiring.engine.data.logic_network import Input
from cellwiring.engine.logic.boolean.simulation import simulate
from tests.api import outputs
from tests.api.outputs import AWKWARD
from tests.support import cellwiring, cellwiring_json


def valid_sbml(run):
    document = libsbml.readSBMLFromString(export_document(run, "sbml").text)
    document.setConsistencyChecks(libsbml.LIBSBML_CAT_UNITS_CONSISTENCY, False)
    document.setConsistencyChecks(libsbml.LIBSBML_CAT_MODELING_PRACTICE, False)  # a cell needs no volume here
    document.checkConsistency()
    assert document.getErrorLog().toString() == ""
    return document


def in_aeon(run, format):
    """AEON's reading of an export, and its variable for each species, by the names that the file gives."""
    text = export_document(run, format).text
    if format == "sbml":
        document, network = valid_sbml(run), aeon.BooleanNetwork.from_sbml(text)
        names = [
            species.getName()
            for species in document.getModel().getPlugin("qual").getListOfQualitativeSpecies()
        ]
        return network, dict(zip(names, network.variables(), strict=True))
    network = aeon.BooleanNetwork.from_bnet(text, repair_graph=True)
    renamed = dict(line[2:].split(" stands for ") for line in text.splitlines() if line.startswith("#"))
    return network, {
        renamed.get(name, name): network.find_variable(name) for name in network.variable_names()
    }


def fixed_points(network, variables, clamped):
    network = network.__copy__()
    for name, value in clamped.items():
        variable = variables[name]
        network.set_update_function(variable, None)
        for source in network.predecessors(variable):
            network.remove_regulation(source, variable)
        network.set_update_function(variable, str(value).lower())
    states = aeon.FixedPoints.symbolic(aeon.AsynchronousGraph(network)).vertices()
    return [{name: state[variable] for name, variable in variables.items()} for state in states]


def gates_of(run):
    rows = run.gates.to_dict("records")
    return [engine.Gate.of(map(Input, row["inputs"], row["signs"]), row["output"]) for row in rows]


def cx2(run):
    return RawCX2NetworkFactory().get_cx2network(json.loads(export_document(run, "cx2").text))


def test_aeon_finds_our_steady_states_and_midas_holds_our_predictions(graph, shared, tmp_path):
    run = outputs.dream(shared)
    data = loader.read_experiment(shared / "data/logic/LiverDREAM/LiverDataDREAMMIDAS.csv").content
    ours = simulate(engine.LogicNetwork.of(gates_of(run)), data)
    for format in ("sbml", "bnet"):
        network, variables = in_aeon(run, format)
        for number, active in enumerate(ours.active.tolist()):
            clamped = dict(zip(data.stimuli, data.stimulated[number].tolist(), strict=True))
            clamped |= {
                name: False for name, on in zip(data.inhibitors, data.inhibited[number], strict=True) if on
            }
            assert dict(zip(ours.species, active, strict=True)) in fixed_points(network, variables, clamped)

    rules = loader.read_pkn(export_document(run, "bnet").save(tmp_path / "out.bnet").saved_as).content
    assert set(rules.gates) == set(gates_of(run))
    read = loader.read_experiment(
        cw.export("dream", format="midas").save(tmp_path / "out.csv").saved_as
    ).content
    assert (read.stimuli, read.inhibitors, read.readouts, read.times) == (
        data.stimuli,
        data.inhibitors,
        data.readouts,
        data.times,
    )
    assert (read.stimulated == data.stimulated).all() and (read.inhibited == data.inhibited).all()
    assert (read.values[1] == ours.predicted)[~read.readouts_inhibited].all() and ours.predicted.any()


CASES = {
    "a lone inhibition keeps its sign": ([("PTEN", -1, "AKT")], ["PTEN"], {"AKT": lambda pten: not pten}),
    "AND survives": ([("X", 1, "Z"), ("Y", -1, "Z")], ["X", "Y"], {"Z": lambda x, y: x and not y}),
    "a hyphen is no underscore": (
        [("HLA-A", 1, "Z"), ("HLA_A", -1, "Z")],
        ["HLA-A", "HLA_A"],
        {"Z": lambda hyphen, underscore: hyphen or not underscore},
    ),
    "both signs, and names that mean something else": (
        [(name, sign, "true") for name in ("4E-BP1", "Gli") for sign in (1, -1)],
        ["4E-BP1", "Gli"],
        {"true": lambda a, b: a != b},
    ),
    "a readout without a gate is off": (
        [("S", 1, "A"), ("S", 1, "B")],
        ["S"],
        {"A": lambda s: s, "B": lambda s: False},
    ),
    "markup and quotes": (
        [(AWKWARD[0], 1, AWKWARD[2]), (AWKWARD[1], -1, AWKWARD[2])],
        AWKWARD[:2],
        {AWKWARD[2]: lambda a, b: a and not b},
    ),
}


@pytest.mark.parametrize(("links", "stimuli", "readouts"), CASES.values(), ids=CASES)
def test_every_format_keeps_the_logic_and_the_names(graph, tmp_path, links, stimuli, readouts):
    run = outputs.model(tmp_path, links, stimuli, readouts)
    assert run.mse == 0
    for format in ("sbml", "bnet"):
        network, variables = in_aeon(run, format)
        for on in product((False, True), repeat=len(stimuli)):
            clamped = dict(zip(stimuli, on, strict=True))
            expected = clamped | {name: bool(rule(*on)) for name, rule in readouts.items()}
            assert fixed_points(network, variables, clamped) == [expected]

    species = {*stimuli, *readouts}
    for format in ("sif", "sbml"):
        read = loader.read_pkn(export_document(run, format).save(tmp_path / f"out.{format}").saved_as).content
        assert read == engine.LogicNetwork.of(gates_of(run), species)
    data = loader.read_experiment(export_document(run, "midas").save(tmp_path / "out.csv").saved_as).content
    assert (set(data.stimuli), set(data.readouts), data.inhibitors) == (set(stimuli), set(readouts), ())
    network = nx.read_graphml(io.BytesIO(export_document(run, "graphml").content))
    for gate in gates_of(run):
        assert {(name, sign) for name, _, sign in network.in_edges(gate.rule, "sign")} == set(gate.inputs)
    nodes = [node["v"] for node in cx2(run).get_nodes().values()]
    assert {node["name"] for node in nodes if node["kind"] == "species"} == species
    assert len(nodes) - len(species) == sum(len(gate.inputs) > 1 for gate in gates_of(run))


def test_sbml_states_the_signs(graph, tmp_path):
    links, stimuli, readouts = CASES["AND survives"]
    document = valid_sbml(outputs.model(tmp_path, links, stimuli, readouts))
    (transition,) = document.getModel().getPlugin("qual").getListOfTransitions()
    signs = {given.getQualitativeSpecies(): given.getSign() for given in transition.getListOfInputs()}
    assert signs == {"X": libsbml.INPUT_SIGN_POSITIVE, "Y": libsbml.INPUT_SIGN_NEGATIVE}


def test_a_reconstruction_is_read_back(graph):
    run = cw.demo().reconstruction
    ranks = {}
    for rank, path in enumerate(run.paths["path"], 1):
        ranks = dict.fromkeys(pairwise(path), rank) | ranks

    network = nx.read_graphml(io.BytesIO(cw.export(run.name, format="graphml").content))
    assert nx.get_edge_attributes(network, "rank") == ranks
    assert network.nodes["EGFR"]["role"] == "receptor"

    spras = pd.read_csv(io.BytesIO(cw.export(run.name, format="spras").content), sep="\t")
    assert list(spras) == ["Node1", "Node2", "Rank", "Direction"]
    assert set(spras.itertuples(index=False)) == {(*edge, rank, "D") for edge, rank in ranks.items()}
    lines = cw.export(run.name, format="sif").text.splitlines()
    assert sorted(lines) == sorted(f"{tail}\tpp\t{head}" for tail, head in ranks)

    read = cx2(run)
    network = CX2NetworkXFactory().get_graph(read)
    nodes = {data["name"]: data for _, data in network.nodes(data=True)}
    name = nx.get_node_attributes(network, "name")
    assert {(name[tail], name[head]): rank for tail, head, rank in network.edges(data="rank")} == ranks
    assert nodes["IL6R"]["y"] < nodes["RAF1"]["y"] < nodes["MYC"]["y"]
    assert (nodes["MYC"]["colour"], nodes["MYC"]["Nucleus"]) == ("#004cfc", 0.99)  # scores 0, 0.3 and 0.99
    style, declared = read.get_visual_properties(), read.get_attribute_declarations()
    for part in ("node", "edge"):
        for mapping in style[f"{part}Mapping"].values():
            assert (
                declared[f"{part}s"][mapping["definition"]["attribute"]]["d"] == mapping["definition"]["type"]
            )
    shapes = {pair["v"]: pair["vp"] for pair in style["nodeMapping"]["NODE_SHAPE"]["definition"]["map"]}
    assert [shapes[nodes[p]["shape"]] for p in ("EGFR", "SRC", "MYC")] == ["triangle", "ellipse", "rectangle"]


def test_names_of_proteins_stay_text(graph, tmp_path):
    run = outputs.awkward_paths(tmp_path)
    expected = {*AWKWARD, "B"}
    assert set(nx.read_graphml(io.BytesIO(export_document(run, "graphml").content))) == expected
    assert {node["v"]["name"] for node in cx2(run).get_nodes().values()} == expected
    spras = pd.read_csv(io.BytesIO(export_document(run, "spras").content), sep="\t")
    assert {*spras["Node1"], *spras["Node2"]} == expected
    assert export_document(run, "sif").filename == "script_img_src_x_onerror_document.title_taken.sif"


def test_every_format_is_offered_and_no_other(graph, tmp_path):
    demo = cw.demo()
    for run in (demo.reconstruction, demo.training):
        assert set(run.TABLES) < set(export_formats(run))
        for format in export_formats(run):
            assert export_document(run, format) == export_document(cw.run(run.name), format)
            assert export_document(run, format).media_type
    with pytest.raises(cw.InputError, match=r"has no format 'bnet'\. Choose paths, .*cx2"):
        cw.export(demo.reconstruction.name, format="bnet")

    name, expected = demo.training.name, export_document(demo.training, "bnet").text
    assert "MYC, ERK & !GSK3\n" in expected
    assert cellwiring("export", name, "--format", "bnet", "-o", tmp_path / "m.bnet").stdout == ""
    assert (tmp_path / "m.bnet").read_text() == expected
    assert cellwiring_json("export", name, "--format", "bnet")["content"] == expected


def test_late_gates_are_named_where_a_format_cannot_hold_them(graph, shared, tmp_path, caplog):
    cw.load_pkn(shared / "data/logic/ToyMMB2/ToyModelMMB2.sif", name="toy")
    cw.load_experiment(shared / "data/logic/ToyMMB2/CNOlistToy2.csv", name="toy")
    run = cw.train(pkn="toy", experiment="toy", name="toy", later_times=True)
    (late,) = run.gates.query("time == 100")["rule"]
    assert "\nJnk, TNFa\n" in export_document(run, "bnet").text
    assert f"left out: {late}" in caplog.text
    assert {edge["v"]["rule"] for edge in cx2(run).get_edges().values() if edge["v"]["line"] == "dashed"} == {
        late
    }
    read = loader.read_experiment(export_document(run, "midas").save(tmp_path / "out.csv").saved_as).content
    assert read.times == (0, 10, 100)
    assert (
        read.values[1:].ravel().tolist()
        == run.fit.sort_values(["time", "condition", "readout"])["predicted"].tolist()
    )


def test_a_model_without_gates_is_exported(graph, tmp_path):
    run = outputs.model(tmp_path, [("S", 1, "A")], ["S"], {"A": lambda s: False})
    assert run.size == 0
    assert export_document(run, "bnet").text == "targets, factors\nA, 0\nS, S\n"
    assert fixed_points(*in_aeon(run, "sbml"), {"S": True}) == [{"A": False, "S": True}]
    assert (len(cx2(run).get_nodes()), cx2(run).get_edges()) == (2, {})
