"""What users stored with an earlier release opens whole. `write_format_1.py` made the files."""

import csv
import json
from pathlib import Path

import pytest

import cellwiring.api as cw
from cellwiring import queries
from cellwiring.api.output.exports.formats import export_document
from cellwiring.api.workflows.output import report_document
from cellwiring.queries.database.schema import prepare
from tests.support import snapshot

HERE = Path(__file__).parent
GIVEN = json.loads((HERE / "format_1.json").read_text())
"""By kind and name, the properties and the exports that release 0.1.0 gave."""


@pytest.fixture
def old(graph):
    prepare(graph)
    graph.write((HERE / "format_1.cypher").read_text())
    return graph


def columns(text):
    return {name: cells for name, *cells in zip(*csv.reader(text.splitlines(), delimiter="\t"), strict=True)}


def test_every_table_and_export_is_what_that_release_gave(old):
    stored = cw.list_stored()
    assert {f"{item.kind} {item.name}" for item in stored.itertuples()} == set(GIVEN)
    assert stored["kind"].nunique() == 9
    for key, given in GIVEN.items():
        kind, name = key.split(" ", 1)
        assert queries.plain(queries.find(old, kind, name).properties) == given["properties"]
        if kind != "run":
            assert cw.skipped(name, kind=kind).to_csv(sep="\t", index=False) == given["exports"]["skipped"]
            continue
        run = cw.run(name)
        assert run.describe()
        for format, text in given["exports"].items():
            now = export_document(run, format).text
            if format in run.TABLES:  # a table may gain columns
                assert (
                    columns(now).items() >= columns(text.replace("\tagreement", "\tshare_of_models")).items()
                ), (name, format)
            else:
                assert now == text, (name, format)


def test_its_datasets_and_runs_can_be_used_and_deleted(old):
    again = cw.reconstruct(interactome="net", receptors="OLD1", regulators="REG", k=3, name="again")
    assert again.summary["comppi_filter"] == "loaded"
    assert again.paths["path"].equals(cw.run("locpl").paths["path"])
    judged = cw.evaluate(["locpl", "guided"], name="judged again")
    assert judged.figures["accuracy"].equals(cw.run("judged").figures["accuracy"])
    trained = cw.train(
        pkn="prior", experiment="data", infer="feed", interactome="net", beta=1, name="trained"
    )
    assert "A=Z" in trained.summary["added_links"]
    assert trained.mechanisms["path"][0] == cw.run("explained").mechanisms["path"][0]
    for name in ("locpl", "model", "judged", "noisy.stability"):
        assert name in report_document(cw.run(name)).text

    for item in cw.list_stored().itertuples():
        cw.delete(item.name, kind=item.kind)
    assert not snapshot()
