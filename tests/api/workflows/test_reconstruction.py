import pytest

import cellwiring.api as cw
from tests.support import link, paths, snapshot, values

NETWORK = (
    """#tail head weight; R A .9; A T .9; R B .9; B T .9; R M .9; M T .9; R T .5; A B .5; R X .9; Y U .9"""
)
SCORES = """#Node ExtMem Cytosol Nucleus Mitochondria;
R .9 0 .1 0; A .5 .5 .1 0; B .8 .8 0 0; T 0 .7 1 0; M 0 0 0 1; X 1 0 0 0; Y 1 0 0 0; U 1 0 0 0"""
NODES = "R receptor EGFR; Y receptor YES1; Q receptor GONE; T tf MYC; U tf USF1; A none AKT1"


@pytest.fixture
def loaded(graph, file):
    cw.load_pathway(file(NODES), name="way")
    cw.load_localization(file(SCORES))
    cw.load_interactome(file(NETWORK), name="net")


def locpl(**options):
    return cw.reconstruct(**{"interactome": "net", "pathway": "way", "name": "run"} | options)


def test_locpl_is_written_back_as_the_graph_model_says(loaded):
    run = locpl()
    steps = """
        MATCH (:Run {name: 'run', method: 'locpl', k: 100})-[:FOUND]->(path:Path)
              -[step:STEP]->(protein:Protein)
        RETURN path.rank, step.position, protein.id, step.compartments ORDER BY path.rank, step.position"""
    assert values(steps)[:3] == [
        (1, 1, "R", ["ExtMem"]),
        (1, 2, "B", ["ExtMem", "Cytosol"]),
        (1, 3, "T", ["Cytosol", "Nucleus"]),
    ]
    assert paths(run) == ["R B T", "R A T", "R A B T"]
    assert run.paths["score"].tolist() == pytest.approx([0.81, 0.81, 0.405])
    assert run.paths["signaling_score"][0] == pytest.approx(0.9 * 0.8 * 0.8 * 0.7)
    assert run.paths["tie_rank"].tolist() == [1, 1, 3]
    assert not run.paths["floored"].any()
    ranked = "MATCH (a)-[r:RANKED {run: $run}]->(b) RETURN a.id + b.id AS edge, r.rank, r.paths ORDER BY edge"
    assert values(ranked, run=run.id) == [
        ("AB", 3, 1),
        ("AT", 2, 1),
        ("BT", 1, 2),
        ("RA", 2, 2),
        ("RB", 1, 1),
    ]
    assert run.proteins[["protein", "rank", "paths", "role"]].values.tolist() == [
        ["R", 1, 3, "receptor"],
        ["T", 1, 3, "regulator"],
        ["B", 1, 2, "intermediate"],
        ["A", 2, 2, "intermediate"],
    ]
    assert run.direct[["tail", "head", "weight"]].values.tolist() == [["Y", "U", 0.9], ["R", "T", 0.5]]
    assert sorted(values("MATCH (:Run)-[:USED]->(d:Dataset) RETURN d.kind")) == [
        "interactome",
        "localization",
        "pathway",
    ]
    network = run.to_networkx()
    assert network.nodes["R"] == {"symbol": "EGFR", "rank": 1, "paths": 3, "role": "receptor"}
    assert "symbol" not in network.nodes["B"]
    assert network.edges["A", "B"] == {"rank": 3, "paths": 1, "weight": 0.5}


def test_pathlinker_ignores_localization_and_reports_it_only_when_asked(loaded):
    order = ["Y U", "R M T", "R B T", "R A T", "R T", "R A B T"]
    plain = locpl(method="pathlinker")
    assert paths(plain) == order
    assert plain.paths["signaling_score"].isna().all()
    scored = locpl(method="pathlinker", localization="localization", replace=True)
    assert paths(scored) == order
    assert scored.paths["signaling_score"][[0, 2]].tolist() == pytest.approx([0, 0.9 * 0.8 * 0.8 * 0.7])
    assert scored.paths["floored"].tolist() == [False, True, False, False, False, False]


def test_absent_and_unreachable_members_are_named_and_skipped(loaded, file, caplog):
    cw.load_pathway(file(NODES + "; X receptor XPO1"), name="way", replace=True)
    run = locpl(k=1)
    assert run.summary["skipped"] == ["Q", "X"]
    assert caplog.messages[-3:] == [
        "Skipped receptors that the interactome lacks: Q.",
        "Skipped receptors that reach no regulator: X.",
        "Path 1 lies in a tie of score that runs from rank 1 to 2, which is 1 beyond the paths given.",
    ]


def test_comppi_interactions_are_the_filter_once_they_are_loaded(loaded, tmp_path):
    assert locpl().summary["comppi_filter"] == "computed"
    header = (
        "Protein A,Naming Convention A,Synonyms A,Taxonomy ID A,Protein B,Naming Convention B,Synonyms B,"
    )
    rows = [f"{a},,,9606,{b},,,9606,{score}" for a, b, score in ("MR1", "MT1", "RA1", "AT0")]
    (tmp_path / "comppi.csv").write_text("\n".join([header + "Taxonomy ID B,Interaction Score", *rows]))
    cw.load_comppi(tmp_path / "comppi.csv")
    run = locpl(replace=True)
    assert (paths(run), run.summary["comppi_filter"], run.summary["comppi"]) == (
        ["R M T"],
        "loaded",
        "comppi",
    )
    assert len(locpl(replace=True, computed_filter=True).paths) == 3


def test_an_edited_score_changes_the_order_of_ties(loaded):
    cw.query("MATCH (:Protein {id: 'A'})-[l:LOCATED_IN]->() SET l.score = 1")
    assert paths(locpl(k=1)) == ["R A T"]
    cw.query("MATCH (:Protein {id: 'A'})-[l:LOCATED_IN]->() SET l.score = 7")
    with pytest.raises(cw.InputError, match="score of A in"):
        locpl(replace=True)


def test_the_demos_localization_is_never_the_default(graph, file):
    cw.demo()
    cw.load_interactome(file(NETWORK), name="net")
    with pytest.raises(cw.NotFoundError, match=r"No localization is loaded.*`localization` cellwiring-demo"):
        link(method="locpl")
    cw.load_localization(file(SCORES))
    assert link(method="locpl").summary["localization"] == "localization"
    cw.load_localization(file(SCORES), name="second")
    with pytest.raises(cw.InputError, match=r"localization, second\. Choose one with `localization`"):
        link(method="locpl")


def test_mistakes_get_one_message_and_leave_the_graph_as_it_was(loaded, file, caplog):
    locpl()
    cw.load_pathway(file("P1 receptor; T tf"), name="foreign")
    cw.load_localization(file("#Node ExtMem Cytosol Nucleus; P1 1 1 1"), name="foreign")
    before = snapshot()
    caplog.clear()
    typed = {"pathway": None, "receptors": "R", "regulators": "T"}
    for options, error, message in [
        ({"interactome": "nett"}, cw.NotFoundError, "Did you mean net"),
        ({"pathway": "wya"}, cw.NotFoundError, "No pathway is named 'wya'"),
        ({"pathway": "foreign"}, cw.NoRouteError, r"none of the receptors \(P1\)"),
        ({"pathway": None}, cw.InputError, "Name a `pathway`"),
        ({"receptors": "R"}, cw.InputError, "not both"),
        ({"localization": "foreign"}, cw.InputError, "same kind of id"),
        ({"replace": False}, cw.NameInUseError, "in use"),
        ({"k": 0}, cw.InputError, "1 to 5,000,000"),
        ({"k": 10**12}, cw.InputError, "1 to 5,000,000"),
        ({"k": 2.5}, cw.InputError, "1 to 5,000,000"),
        ({"method": "yen"}, cw.InputError, "locpl, pathlinker"),
        ({"min_weigth": 1}, TypeError, "Did you mean min_weight"),
        ({"min_weight": 0.95}, cw.NoRouteError, "the cut `min_weight` 0.95 removes"),
        (typed | {"receptors": "R,TT"}, cw.NotFoundError, "no protein 'TT'. Did you mean T"),
        (typed | {"receptors": "X"}, cw.NoRouteError, "no route from X to T"),
        (typed | {"receptors": "Y", "regulators": "U"}, cw.NoRouteError, "but direct edges"),
        (typed | {"regulators": "R"}, cw.NoRouteError, "both receptor and regulator"),
        (typed | {"regulators": None}, cw.InputError, "at least one protein"),
    ]:
        with pytest.raises(error, match=message):
            locpl(**{"replace": True, "localization": "localization"} | options)
    assert snapshot() == before
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ({"min_weight": 0.95, "proteins": "R,A,T"}, "the cut `min_weight` 0.95 removes them all"),
        ({"min_weight": 0.6, "proteins": "R,A,B"}, "`proteins` removes them all. These ends are cut too: T."),
        ({"compartments": "Cytosol"}, "`compartments` Cytosol removes them all. These ends are cut too: R."),
        ({"min_localization": 0.95}, "the cut `min_localization` 0.95 removes"),
        ({"min_weight": 0.6, "proteins": "R,T"}, "the cuts `min_weight` 0.6 and `proteins` together remove"),
        ({"min_weight": 0.95, "proteins": "A,T"}, "the cuts `min_weight` 0.95 and `proteins` each remove"),
        ({"within_hops": 1, "method": "locpl"}, "the cut `within_hops` 1 removes"),
        ({"min_weight": 0.6, "receptors": "X"}, "no route from X to T. Check the direction of the edges.$"),
    ],
)
def test_the_cut_that_removes_every_route_is_named(loaded, cut, message):
    with pytest.raises(cw.NoRouteError, match=message):
        link(**cut)


def test_a_dict_is_no_list_of_proteins(loaded):
    for option in ("receptors", "proteins"):
        with pytest.raises(cw.InputError, match="its values would be lost"):
            link(**{option: {"R": 2.5}})
    with pytest.raises(cw.InputError, match="its values would be lost"):
        cw.reconstruct(interactome="net", genes={"R": 2.5, "T": -1}, name="run")


def test_a_comma_in_a_name_does_not_split_it(graph):
    lipid = "PI(3,4,5)P3"
    cw.add_interactome([{"tail": tail, "head": "T", "weight": 0.5} for tail in (lipid, "R", "X")], name="net")
    run = link(receptors=f"R,{lipid}", proteins=f"T, {lipid}, R")
    assert sorted(paths(run)) == [f"{lipid} T", "R T"]


def test_costs_above_1_are_loaded_as_costs_and_only_ever_added(graph, file):
    costs = file("#tail head weight; R A 2; A T 3; R T 7.5")
    with pytest.raises(cw.InputError, match="`costs`"):
        cw.load_interactome(costs, name="net")
    cw.load_interactome(costs, name="net", costs=True)
    with pytest.raises(cw.InputError, match="this method needs probabilities"):
        link(method="guided")
    assert link().summary["additive"]
    run = link(additive=True)
    assert (paths(run), run.paths["score"].tolist()) == (["R A T", "R T"], [5, 7.5])


def test_a_notice_gives_the_symbol_beside_an_accession(graph, file):
    edges = "#tail head tail_symbol; R T Rec; O00570 R SOX1; P00533 R EGFR"
    cw.load_interactome(file(edges), name="net")
    (notice,) = link(regulators="T,O00570,P00533", k=1).summary["notices"]
    assert notice == "Skipped regulators that no receptor reaches: O00570 (SOX1), P00533 (EGFR)."
