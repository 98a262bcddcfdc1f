"""The account of a load, loading from scripts, and building networks from loaded ones."""

import json
import math
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import cellwiring.api as cw
from cellwiring import queries
from tests.support import cellwiring, link, snapshot, values

EXAMPLES = Path(__file__).parents[3] / "examples"


def edges(name, *columns):
    return cw.extract(interactome=name).edges[["tail", "head", *columns]].to_numpy().tolist()


def rules(name):
    graph = queries.open_graph()
    return {gate.rule for gate in queries.extract_pkn(graph, queries.find(graph, "pkn", name)).gates}


def test_a_load_ends_with_its_account(graph, file):
    path = file("tail head weight pmid; A B .9 1; A B .8 2; A A .9 3; B C .1 4")
    out = cellwiring("load", "interactome", path, "--name", "net", "--min-weight", 0.5).stdout
    assert "Rows: read 4, kept 1, merged 1, skipped 2\n  1 skipped: self-loop\n" in out
    assert json.loads(cellwiring("skipped", "net", "--json").stdout) == [
        {"line": 4, "reason": "self-loop", "row": "A\tA\t.9\t3"},
        {"line": 5, "reason": "weight below the minimum", "row": "B\tC\t.1\t4"},
    ]
    assert edges("net", "publications") == [["A", "B", "1|2"]]


def test_a_pin_has_the_lengths_of_the_paper(graph, file):
    cw.load_pin(file("protein_a protein_b evidence_count; B A 4"), name="pin")
    ((*edge, weight),) = values("MATCH (a)-[e:INTERACTS]->(b) RETURN a.id, b.id, e.directed, e.weight")
    assert (edge, -math.log(weight)) == (["A", "B", False], pytest.approx(0.25))


def test_the_example_loader(graph):
    script = [sys.executable, EXAMPLES / "kinase_loader.py", EXAMPLES / "kinases.json"]
    out = subprocess.run(script, check=True, capture_output=True, text=True).stdout
    assert "read 4, kept 2, merged 1, skipped 1" in out and "a synthetic peptide" in out
    assert edges("kinases", "weight", "evidence", "head_symbol") == [
        ["P04049", "Q02750", 1, "in vitro|in vivo", "MAP2K1"],
        ["Q02750", "P28482", 0.8, "in vitro|in vivo", "MAPK1"],
    ]


def test_frames_graphs_and_rows_load_alike(graph):
    rows = [(1956, "B", 0.1 + 0.2), ("B", 'x "y"', 1)]
    network = nx.DiGraph()
    network.add_weighted_edges_from(rows)
    for data in rows, pd.DataFrame(rows, columns=["source", "target", "score"]), network:
        cw.add_interactome(data, name="net", directed=None if data is network else True, replace=True)
        assert edges("net", "weight", "directed") == [["1956", "B", 0.1 + 0.2, True], ["B", 'x "y"', 1, True]]
    cw.add_pkn(
        nx.DiGraph([("A", "and1", {"sign": 1}), ("B", "and1", {"sign": -1}), ("and1", "C", {"sign": 1})]),
        name="p",
    )
    assert rules("p") == {"A+!B=C"}
    cw.add_identifiers([{"protein": "B", "symbol": "BEE"}], name="names")
    cw.add_localization({"protein": ["B"], "Cytosol": [0.5]})
    assert (
        cw.add_pathway([("BEE", "receptor"), (1956, "tf")], edges=network, name="way").summary["proteins"]
        == 4
    )
    assert values("MATCH (p {symbol: 'BEE'})-[l:LOCATED_IN]->(c) RETURN p.id, l.score, c.name") == [
        ("B", 0.5, "Cytosol")
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([("A", "B", 0.5), ("B", "C", 7)], "the interactome, row 2: weight 7 is above 1"),
        ([{"tail": "A", "head": None}], "row 1: .* has no head"),
        ([("#A", "B")], "row 1: tail '#A' starts with #"),
        (pd.DataFrame({"p": ["A"], "q": ["B"]}), "among 'p', 'q'"),
        ([], "no rows"),
    ],
)
def test_a_scripts_mistake_leaves_the_graph_as_it_was(graph, data, message):
    cw.add_interactome([("A", "B")], name="net", directed=True)
    before = snapshot()
    with pytest.raises(cw.InputError, match=message):
        cw.add_interactome(data, name="net", directed=True, replace=True)
    assert snapshot() == before


def test_sources_are_merged_and_weighted(graph, file):
    ids = [f"P{number:05}" for number in range(121)]
    chain = [(ids[i], ids[i + 1], "good" if i < 20 or i >= 110 else "poor") for i in range(120)]
    cw.add_interactome(
        pd.DataFrame(chain, columns=["tail", "head", "evidence"]).assign(directed=False), name="a"
    )
    cw.add_interactome([("KIN", ids[0])], name="b", directed=True)
    cw.add_identifiers([{"protein": ids[1], "symbol": "KIN"}], name="names")
    gaf = ["\t".join(["UniProtKB", i, "x", "", "GO:0000002", *"x" * 10]) for i in ids[:26]]
    (annotations := file("")).write_text("!gaf-version: 2.2\n" + "\n".join(gaf))
    (ontology := file("")).write_text("[Term]\nid: GO:0009966\n[Term]\nid: GO:0000002\nis_a: GO:0009966\n")
    # Of 25 positives, 20 are good, 5 poor and 1 from b; of 95 negatives, 10 are good and 85 poor.
    poor = 25 * (5 / 25) * (5 / 25) * (24 / 25)
    poor /= poor + 95 * (85 / 95) * (85 / 95)
    for process in (
        {"genes": file(";".join(["KIN", ids[0], *ids[2:26]]))},
        {"gaf": annotations, "obo": ontology},
    ):
        built = cw.build_interactome(sources="a,b", name="net", replace=True, **process)
        found = {(a, b): rest for a, b, *rest in edges("net", "weight", "directed", "evidence")}
        assert (len(found), built.summary["positives"], built.summary["merged"]) == (120, 25, 1)
        assert found[ids[1], ids[0]] == [0.75, True, "b|good"]
        assert found[ids[50], ids[51]] == [pytest.approx(poor), False, "poor"]
    with pytest.raises(cw.InputError, match="No interaction joins two"):
        cw.build_interactome(sources="a", name="none", genes=file("X; Y"))


def test_a_pkn_has_the_shortest_routes_and_the_experiments_names(graph, file):
    links = "S 1 A; A -1 E1; S 1 B; B 1 E2; S 1 C; C 1 D; D 1 E1; T 1 S; T 1 D; X 1 Y"
    cw.load_pkn(file(links), name="db")
    cw.load_pkn(file("S 1 E1"), name="another")
    cw.load_experiment(file("TR:s TR:t DA:ALL DV:erk DV:lost; 0 0 0 0 0; 1 1 1 1 1"), name="data")
    cw.load_identifiers(file("species protein symbol; erk P00001 E1; erk P00002 E2"))
    built = cw.build_pkn(database="db", experiment="data", name="pkn")
    assert rules("pkn") == {"s=A", "!A=erk", "s=B", "B=erk", "t=D", "D=erk"}
    assert "no species for lost" in built.summary["notices"][0]
    assert cw.train(pkn="pkn", experiment="data", name="model").summary["size"] > 0
    with pytest.raises(cw.NoRouteError, match="`max_links`"):
        cw.build_pkn(database="db", experiment="data", name="short", max_links=1)


def test_a_reconstruction_gets_signs_and_trains(graph, file):
    cw.load_interactome(
        file("tail head weight head_symbol; R P00001 .9 MID; P00001 T .9 T; R U .5 U; U T .5 T"), name="net"
    )
    cw.load_pkn(file("R 1 MID; MID -1 T; T 1 U"), name="db")
    link()
    built = cw.build_pkn(database="db", run="run", name="pkn")
    assert rules("pkn") == {"R=MID", "!MID=T"}
    assert built.skipped["row"].tolist() == ["R\tU", "U\tT"]
    cw.load_experiment(file("TR:R DA:ALL DV:T; 0 0 0; 0 1 1; 1 1 0"), name="data")
    assert cw.train(pkn="pkn", experiment="data", name="model").summary["mse"] == 0
    cw.build_pkn(database="db", run="run", name="pkn", unsigned="both", replace=True)
    assert rules("pkn") == {"R=MID", "!MID=T", "R=U", "!R=U", "U=T", "!U=T"}


def test_a_pkn_from_omnipath_trains_on_dream(graph, shared):
    folder = shared / "data/logic"
    database = pd.read_csv(folder / "pin/omnipath_database.tsv", sep="\t")
    cw.load_pkn(folder / "pin/omnipath_database.tsv", name="omnipath")
    cw.load_experiment(folder / "LiverDREAM/LiverDataDREAMMIDAS.csv", name="dream")
    species = pd.read_csv(folder / "pin/uniprot_dream.tsv", sep="\t")
    symbols = pd.read_csv(
        shared / "data/paths/id_mapping/2018_01_uniprot_mapping.tsv", sep="\t", names=["uniprot", "symbol"]
    )
    cw.add_identifiers(members := species.merge(symbols), name="names")
    built = cw.build_pkn(database="omnipath", experiment="dream", name="pkn")
    family = members.groupby("species")["symbol"].agg(set).to_dict()
    known = set(database.itertuples(index=False, name=None))
    for rule in rules("pkn"):
        source, target = rule.removeprefix("!").split("=")
        sign = -1 if rule[0] == "!" else 1
        assert any(
            (a, sign, b) in known for a in family.get(source, [source]) for b in family.get(target, [target])
        )
    run = cw.train(pkn="pkn", experiment="dream", name="model")
    assert built.summary["links"] > 20 and run.summary["size"] > 0 and run.summary["mse"] < 0.1


def test_doses_replicates_and_cell_lines_survive_the_graph(graph, tmp_path):
    rows = "TR:CellLine,TR:A,DA:X,DV:X P,0,0,.1 P,.5,5,.4 P,10,5,.9 P,10,5,.7 Q,0,0,.6 Q,10,5,1"
    (tmp_path / "data.csv").write_text(rows.replace(" ", "\n"))
    (tmp_path / "prior.sif").write_text("A 1 X")
    cw.load_pkn(tmp_path / "prior.sif", name="prior")
    assert cw.load_experiment(tmp_path / "data.csv", name="data").summary["cell_lines"] == ["P", "Q"]
    stored = cw.query(
        "MATCH (c:Condition)-[s:STIMULATES]->(), (c)-[m:MEASURED {time: 5.0}]->() "
        "RETURN c.cell_line, s.dose, m.replicate, m.value ORDER BY m.value"
    )
    assert stored.to_numpy().tolist() == [
        ["P", 0.5, 1, 0.4],
        ["P", 10, 1, 0.7],
        ["P", 10, 2, 0.9],
        ["Q", 10, 1, 1],
    ]

    def train(line):
        cw.load_experiment(tmp_path / "data.csv", name="data", cell_line=line, replace=True)
        return cw.train(pkn="prior", experiment="data", name="model", folds=0)

    with pytest.raises(cw.InputError, match="2 cell lines"):
        train(None)
    with pytest.raises(cw.InputError, match=r"A is given at 2 doses: 0\.5, 10"):
        train("P")
    assert "Read dose 10 of the stimulus A as on." in train("Q").summary["notices"]
