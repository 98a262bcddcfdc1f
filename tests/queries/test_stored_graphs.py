"""What users stored with an earlier release opens whole."""

from pathlib import Path

import pytest

import cellwiring.api as cw
from cellwiring.queries.database.schema import prepare
from tests.support import paths, snapshot

ROWS = {
    "before": {"paths": 1, "edges": 2, "proteins": 3},
    "locpl": {"paths": 2, "edges": 4, "proteins": 4, "direct": 1},
    "guided": {"paths": 2, "edges": 6, "proteins": 4, "direct": 1},
    "judged": {"figures": 2, "comparisons": 2, "curves": 7, "windows": 2},
    "model": {"gates": 2, "fit": 12, "links": 1, "beta_path": 2, "mechanisms": 1, "inferred": 2}
    | {"effects": 6, "family": 8, "models": 22, "untried": 10, "predictions": 20},
    "noisy": {"paths": 1},
    "noisy.stability": {"stability": 2},
}


def test_a_graph_of_format_version_1(graph):
    prepare(graph)
    cw.query(Path(__file__).with_name("format_1.cypher").read_text())
    stored = cw.list_stored()
    assert (len(stored), stored["kind"].nunique()) == (15, 9)
    for name, tables in ROWS.items():
        assert {table: len(getattr(cw.run(name), table)) for table in tables} == tables
    assert paths(cw.run("before")) == ["P1 P3 P4"]
    assert cw.run("locpl").paths["signaling_score"][0] == pytest.approx(0.9 * 0.8 * 0.8 * 0.7 * 0.9)

    again = cw.reconstruct(interactome="net", receptors="OLD1", regulators="REG", k=2, name="again")
    assert again.summary["comppi_filter"] == "loaded"
    assert again.paths.equals(cw.run("locpl").paths)
    assert cw.evaluate(["locpl"], name="judged again").figures["accuracy"][0] == 1
    trained = cw.train(pkn="prior", experiment="data", infer="feed", pin="pin", beta=1, name="trained")
    assert (trained.summary["gates"], trained.mse) == (["A+!B=Y", "A=Z"], pytest.approx(0.09 / 12))
    assert trained.mechanisms["path"].tolist() == [["P1", "P2", "P4"]]

    for item in cw.list_stored().itertuples():
        cw.delete(item.name, kind=item.kind)
    assert not snapshot()
