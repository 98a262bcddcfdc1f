"""The methods, flows, rules and gene lists of `reconstruct`, through Neo4j."""

import pytest

import cellwiring.api as cw
from tests.support import link, paths

NETWORK = "#tail head weight; R A .9; A M .9; M B .9; B T .9; A T .5; R S .9; S A .8; T U .9; B U .3"
SCORES = """#Node ExtMem Cytosol Nucleus Mitochondria;
R .9 0 0 0; S .9 0 0 0; A .9 .9 0 .9; M 0 0 0 1; B 0 .9 0 .9; T 0 .9 .9 0; U 0 .9 .9 0"""


@pytest.fixture
def loaded(graph, file):
    cw.load_interactome(file(NETWORK), name="net")
    cw.load_localization(file(SCORES))


def test_rules_reach_the_search_and_are_recorded(loaded):
    assert paths(link(max_hops=3)) == ["R A T", "R S A T"]
    run = link(receptors="R,S", regulators="T,U", inner_regulators=True, edge_penalty=2, k=3)
    assert paths(run) == ["R A T", "S A T", "R A T U"]
    assert {"edge_penalty": 2, "inner_regulators": True, "pagerank": False}.items() <= run.summary.items()
    assert "restart" not in run.summary
    with pytest.raises(cw.NoRouteError, match="within `max_hops` 1"):
        link(max_hops=1)


def test_flows(loaded, tmp_path):
    assert paths(link(method="color-coding")) == ["R A T", "R S A T"]
    run = link(method="color-coding", flow="mitochondria", k=1)
    assert paths(run) == ["R A M B T"]
    assert run.paths["compartments"][0][2] == ["Mitochondria"]
    own = tmp_path / "flow.toml"
    own.write_text('start = "ExtMem"\nend = "Mitochondria"\nmoves = [["ExtMem", "Mitochondria"]]')
    run = link(method="color-coding", regulators="B", flow_file=own, k=1)
    assert (paths(run), run.summary["flow_compartments"]) == (["R A M B"], ["ExtMem", "Mitochondria"])
    assert run.paths["signaling_score"][0] == pytest.approx(0.9**4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start: A", "not TOML"),
        ('start = "A"\nend = "B"', "'moves' is missing"),
        ('start = "A"\nend = "B"\nmoves = ["A", "B"]', "list of pairs"),
        ('start = 1\nend = "B"\nmoves = []', "name in quotes"),
        ('start = "A"\nend = "B"\nmoves = [["B", "A"]]', "No moves"),
    ],
)
def test_a_faulty_flow_file_is_named(loaded, tmp_path, text, message):
    (tmp_path / "flow.toml").write_text(text)
    with pytest.raises(cw.InputError, match=rf"flow\.toml.*{message}"):
        link(flow_file=tmp_path / "flow.toml")


def test_gene_lists(loaded, file):
    run = cw.reconstruct(interactome="net", genes_file=file("R; M; T; NOPE"), name="genes", k=3)
    assert paths(run) == ["M B T", "R A M", "R A M B T"]
    assert any("NOPE" in notice for notice in run.summary["notices"])

    cw.load_pathway(file("R receptor EGFR; T tf MYC"), name="symbols")
    lists = {"receptor_list": file("R; S; Q"), "regulator_list": file("MYC; JUN")}
    run = cw.reconstruct(interactome="net", genes="EGFR,A,T,U", name="picked", **lists)
    assert (run.summary["receptors"], run.summary["regulators"]) == (["R"], ["T"])
    assert run.paths["symbols"][0] == ["EGFR", "A", "M", "B", "MYC"]
    with pytest.raises(cw.InputError, match="is a receptor in"):
        cw.reconstruct(interactome="net", genes="A,T", name="none", **lists)


def test_guided_ranks_edges_among_receptors_and_among_regulators(loaded):
    ends = {"method": "guided", "receptors": "R,S", "regulators": "T,U"}
    through = paths(link(**ends, inner_receptors=True, inner_regulators=True))
    assert {"R S", "T U"} <= {path[at : at + 3] for path in through for at in range(len(path))}
    run = link(**ends)
    edges = run.edges.set_index(run.edges["tail"] + run.edges["head"])
    assert edges["rank"].tolist() == list(range(1, 10))
    assert edges["score"].is_monotonic_decreasing and edges["score"].iloc[0] == 1
    assert edges.loc[["RS", "TU"], "paths"].tolist() == [0, 0]
    assert all(path[0] in "RS" and path[-1] in "TU" for path in run.paths["path"])
    assert all(len(places) > 2 and all(places) for places in run.paths["compartments"])
    assert set(run.to_networkx()) == set("RSAMBTU")


def test_pathlinkers_own_lists_pick_netpaths_receptors_and_regulators(graph, shared, file):
    nodes, lists = shared / "data/paths/netpath/IL2-nodes.txt", shared / "data/paths/receptors_trs"
    cw.load_interactome(shared / "expected/paths/small-network.txt", name="net")
    cw.load_pathway(nodes, name="IL2")
    expected = link("whole", pathway="IL2", receptors=None, regulators=None)
    picked = cw.reconstruct(
        interactome="net",
        method="pathlinker",
        name="picked",
        genes_file=file(";".join(line.split()[0] for line in nodes.read_text().splitlines()[1:])),
        receptor_list=lists / "uniprot-target-list.txt",
        regulator_list=lists / "human-tfs.txt",
    )
    assert picked.summary["regulators"] == expected.summary["regulators"]
    assert paths(picked) == paths(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top_edges": 4}, "`top_edges` has no effect without `method` guided"),
        ({"method": "guided", "additive": True}, "`additive` has no effect"),
        ({"method": "nearest"}, "`method` is 'nearest'. Choose from color-coding, guided"),
    ],
)
def test_an_option_that_the_method_lacks_is_refused(options, message):
    with pytest.raises(cw.InputError, match=message):
        link(**options)
