"""Real data through Neo4j, against the outputs of PathLinker and LocPL."""

from itertools import pairwise

import pandas as pd
import pytest

import cellwiring.api as cw
from tests.support import values

HUMAN = "data/paths/interactomes/2019-02-18-human-ppi-d2d-dir-weighted-cap0_99.txt.gz"
SCORES = "data/paths/comppi/Protein_Localization_Scores.txt"


def assert_same_but_for_ties(ours, reference):
    """The scores agree in order, and so do the paths of every tie group but the last, which both cut."""
    theirs = pd.read_csv(reference, sep="\t")
    assert ours["score"].to_numpy() == pytest.approx(theirs["path_length"].to_numpy(), rel=1e-5)
    whole = ours["tie_rank"] < ours["tie_rank"].max()
    assert whole.any()
    assert set(ours["path"][whole].str.join("|")) == set(theirs["path"][whole])


def test_wnt_on_the_human_interactome(graph, shared):
    cw.load_pathway(shared / "data/paths/netpath/Wnt-nodes.txt", name="Wnt")
    cw.load_localization(shared / SCORES)
    cw.load_interactome(shared / HUMAN, name="human", max_weight=0.75)
    options = {"interactome": "human", "pathway": "Wnt", "k": 20_000}
    run = cw.reconstruct(**options, method="pathlinker", name="pathlinker")
    linked = run.paths
    assert (run.summary["last_tie_end"], run.summary["last_tie_whole"]) == (22_104, True)
    assert_same_but_for_ties(linked, shared / "expected/paths/Wnt-k-20000-paths.txt.gz")
    assert linked["tie_rank"][[69, 739, 1279, 19_999]].tolist() == [70, 70, 1280, 1280]

    cw.reconstruct(**options, name="locpl")
    rows = values("""
        MATCH (:Run {name: 'locpl'})-[:FOUND]->(path:Path)-[step:STEP]->(protein:Protein)
        WITH path, step, protein ORDER BY step.position
        RETURN path.rank AS rank, path.score, path.signaling_score, collect(protein.id) ORDER BY rank""")
    assert [row[0] for row in rows] == list(range(1, 20_001))
    assert len({tuple(ids) for *_, ids in rows if len(set(ids)) == len(ids) > 2}) == 20_000
    for (_, score, signal, _), (_, next_score, next_signal, _) in pairwise(rows):
        assert (score, signal * (1 + 1e-9)) > (next_score, next_signal)


def test_il2_on_the_small_network(graph, shared):
    expected = shared / "expected/paths"
    cw.load_interactome(expected / "small-network.txt", name="small")
    cw.load_localization(shared / SCORES)
    cw.load_pathway(shared / "data/paths/netpath/IL2-nodes.txt", name="IL2")
    options = {"interactome": "small", "pathway": "IL2", "localization": "localization", "k": 700}
    linked = cw.reconstruct(**options, method="pathlinker", name="pathlinker").paths
    assert_same_but_for_ties(linked[:500], expected / "default-k-500-paths.txt")
    assert (linked["tie_rank"] <= 500).sum() == 598

    theirs = pd.read_csv(expected / "tied_untied-paths.txt", sep="\t", index_col="Path")["Signaling_Score"]
    for ours in (linked, cw.reconstruct(**options, name="locpl").paths):
        scores = ours.set_index(ours["path"].str.join("|"))["signaling_score"]
        common = theirs.index.intersection(scores.index)
        assert len(common) == len(theirs) or (ours is not linked and len(common) > 0.9 * len(theirs))
        assert scores[common].to_numpy() == pytest.approx(theirs[common].to_numpy(), abs=5.1e-7)
