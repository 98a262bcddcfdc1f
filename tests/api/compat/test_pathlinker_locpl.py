"""The drop-in commands against the files that PathLinker and LocPL wrote."""

import gzip
import re
from itertools import pairwise

import pandas as pd
import pytest

from cellwiring.api import locpl, pathlinker
from cellwiring.engine.errors import CellwiringError, InputError
from tests.api.workflows.test_references import HUMAN, SCORES
from tests.support import cellwiring, cellwiring_json

IL2 = "data/paths/netpath/IL2-nodes.txt"
SMALL = "expected/paths/small-network.txt"
COMPPI = "Protein A\tx\ty\tz\tProtein B\tx2\ty2\tz2\tInteraction Score\n"


def rows(path):
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    return [line.split("\t") for line in text.splitlines()]


def assert_same_but_for_ties(ours, theirs, score, named):
    """Outside the last tie, the same `named` columns with the same scores. Sums may round either way."""
    ours, theirs = rows(ours), rows(theirs)
    assert ours[0] == theirs[0]
    assert all(re.fullmatch(r"\d\.\d{5}e[+-]\d\d", row[score]) for row in ours[1:])
    found, expected = (
        {tuple(row[named]): float(row[score]) for row in table[1:] if row[score] != theirs[-1][score]}
        for table in (ours, theirs)
    )
    assert expected and found == pytest.approx(expected, rel=1e-5)


def assert_same_paths(ours, theirs):
    assert_same_but_for_ties(ours, theirs, 1, slice(2, 3))
    found, expected = ([float(cell) for row in rows(file)[1:] for cell in row[:2]] for file in (ours, theirs))
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("default", {}),
        ("penalty2", {"edge_penalty": 2}),
        ("additive", {"additive": True}),
        ("mult", {"inner_receptors": True, "inner_regulators": True}),
        ("pagerank", {"pagerank": True}),
    ],
)
def test_pathlinker_writes_the_original_files(shared, tmp_path, name, options):
    network, expected = shared / SMALL, shared / "expected/paths"
    if name == "pagerank":  # the original ignored the weights
        network = tmp_path / "ones.txt"
        network.write_text(re.sub(r"\t[\d.e+-]+$", "\t1", (shared / SMALL).read_text(), flags=re.MULTILINE))
    pathlinker(network, shared / IL2, k=500, prefix=f"{tmp_path}/new/{name}-", write_paths=True, **options)
    written = tmp_path / "new"
    assert sorted(f.name for f in written.iterdir()) == sorted(f.name for f in expected.glob(f"{name}-*"))
    paths, edges = f"{name}-k-500-paths.txt", f"{name}-k-500-ranked-edges.txt"
    assert_same_paths(written / paths, expected / paths)
    assert_same_but_for_ties(written / edges, expected / edges, 3, slice(2))
    first = {}
    for rank, score, path in rows(written / paths)[1:]:
        for edge in pairwise(path.split("|")):
            first.setdefault(edge, [*edge, rank, score])
    assert rows(written / edges)[1:] == list(first.values())
    if name == "pagerank":
        ours, theirs = (rows(folder / "pagerank--edge-fluxes.txt") for folder in (written, expected))
        assert sorted(ours) == sorted(theirs)
        assert [row[2] for row in ours] == [row[2] for row in theirs]
        ours, theirs = (rows(folder / "pagerank--node-pagerank.txt") for folder in (written, expected))
        assert ours[:1] == theirs[:1]
        assert {p: float(v) for p, v in ours[1:]} == pytest.approx(
            {p: float(v) for p, v in theirs[1:]}, rel=1e-12
        )


def test_wnt_on_the_human_interactome(shared, tmp_path):
    nodes = shared / "data/paths/netpath/Wnt-nodes.txt"
    pathlinker(shared / HUMAN, nodes, k=20_000, prefix=f"{tmp_path}/", write_paths=True, max_weight=0.75)
    expected = shared / "expected/paths/Wnt-k-20000-paths.txt.gz"
    assert_same_paths(tmp_path / "k-20000-paths.txt", expected)


def test_tied_paths_and_their_untying(shared, tmp_path):
    expected, options = shared / "expected/paths", {"prefix": f"{tmp_path}/tied", "include_ties": True}
    pathlinker(shared / SMALL, shared / IL2, k=500, write_paths=True, **options)
    ours, theirs = rows(tmp_path / "tiedk-500-paths.txt"), rows(expected / "tied-k-500-paths.txt")
    assert len(ours) == 1 + 598
    assert {tuple(row[1:]) for row in theirs} < {tuple(row[1:]) for row in ours}

    comppi = tmp_path / "comppi.txt"  # the reference was not filtered
    comppi.write_text(
        COMPPI + "".join(f"{u}\t\t\t\t{v}\t\t\t\t0.5\n" for u, v, _ in rows(shared / SMALL)[1:])
    )
    locpl(shared / SMALL, shared / IL2, comppi, shared / SCORES, k=499, **options)
    untied, reference = (rows(folder / "tied_untied-paths.txt") for folder in (tmp_path, expected))
    known = {row[3] for row in reference}
    common = [row for row in untied if row[3] in known]
    assert sorted(row[2:] for row in common) == sorted(row[2:] for row in reference)
    assert untied[0] == reference[0]
    assert {row[3]: row[1] for row in untied[1:]}.items() <= {row[2]: row[0] for row in ours}.items()
    table = pd.read_csv(tmp_path / "tied_untied-paths.txt", sep="\t")
    assert table.equals(table.sort_values(["Path_Length", "Signaling_Score"], ascending=False))
    assert rows(tmp_path / "tied_untied-ranked-edges.txt")[:2] == [
        ["#Tail", "Head", "k"],
        [*untied[1][3].split("|")[:2], "1"],
    ]


def test_the_last_repeat_wins_and_costs_may_exceed_1(file, tmp_path, caplog):
    network, nodes = file("R A 9; A T 5; R B 3; B T 4; R A 1; T T 1"), file("R source; T target")
    pathlinker(network, nodes, prefix=f"{tmp_path}/", write_paths=True, additive=True)
    assert rows(tmp_path / "k-100-paths.txt")[1:] == [
        ["1", "6.00000e+00", "R|A|T"],
        ["2", "7.00000e+00", "R|B|T"],
    ]
    assert "passed over 1 row, on line 1" in caplog.text
    with pytest.raises(InputError, match="above 1"):
        pathlinker(network, nodes, prefix=f"{tmp_path}/")


def test_messages_name_only_what_the_drop_ins_have(file, tmp_path, caplog):
    flags = set(re.findall(r"--[\w-]+", cellwiring("locpl", "--help").stdout))
    good = {
        "network": "R A .9; A T .8",
        "nodes": "R source; T target",
        "scores": "#Node ExtMem Cytosol Nucleus; R 1 0 0; A 1 1 0; T 0 1 1",
    }
    messages = []
    for mistake in [
        {"network": "R A 9; A T 5"},
        {"network": "R T .5; R A .5"},
        {"network": "R A .5; T A .5"},
        {"network": "R; T"},
        {"network": "R Nucleus .5; T Cytosol .5"},
        {"network": good["scores"]},
        {"nodes": "R source; A other"},
        {"nodes": "R; T"},
        {"scores": "#Node ExtMem Cytosol Nucleus; X 1 0 0"},
        {"scores": good["network"]},
        {"nodes": good["network"]},
        {"nodes": "X source; T target"},
    ]:
        network, nodes, scores = map(file, (good | mistake).values())
        with pytest.raises(CellwiringError) as refusal:
            locpl(network, nodes, "-", scores, prefix=f"{tmp_path}/")
        messages.append(str(refusal.value))
    assert "pass --no-log-transform" in cellwiring("pathlinker", file("R T 9"), nodes, ok=False).stderr
    assert "has none of the sources (X)" in messages[-1]
    for message in messages + caplog.messages:
        assert flags.issuperset(re.findall(r"--[\w-]+", message)) and "load " not in message, message


def test_only_a_prefix_that_was_given_overwrites(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs = file("R A .9; A T .8"), file("R source; T target")
    (edges := tmp_path / "outk-100-ranked-edges.txt").write_text("earlier")
    for _ in range(2):
        pathlinker(*inputs)
    assert len(rows(edges)) == 3
    pathlinker(*inputs, prefix="out", edge_penalty=2)
    assert [path.read_text() for path in tmp_path.glob("*-old*")] == ["earlier"]
    with pytest.raises(InputError, match="is a file"):
        pathlinker("unread", "unread", prefix=f"{edges}/run")


def test_the_original_flags_work_with_no_database(file, tmp_path):
    network, nodes = file("R A .9; A T .8; R T .5; R B .9; B T .8"), file("R receptor; T tf")
    scores = file("#Node ExtMem Cytosol Nucleus Mitochondria; R 1 .1 0 0; A .5 .5 0 0; B 1 1 0 0; T 0 1 1 0")
    flags = """--k-param=2 --write-paths --edge-penalty 1 --allow-mult-sources --allow-mult-targets
        --include-tied-paths --largest-connected-component --PageRank -q .4 -e 1e-5 --max-iters 99"""
    away = {"CELLWIRING_HOME": str(tmp_path / "home")}
    done = cellwiring_json("pathlinker", *flags.split(), "--output", tmp_path / "a", network, nodes, **away)
    assert done["files"][-1] == str(tmp_path / "ak-2-paths.txt")
    cellwiring("locpl", "-k", 5, "-o", tmp_path / "b", network, nodes, "-", scores, **away)
    assert rows(tmp_path / "b_untied-paths.txt")[1:] == [
        ["1", "2", "0.720000", "R|B|T", "1.000000"],
        ["2", "1", "0.720000", "R|A|T", "0.250000"],
    ]
    assert not (tmp_path / "home").exists()
