"""Odd names in requests, paths and downloads, and what a killed server leaves."""

from urllib.parse import quote, unquote

import pytest

import cellwiring.api as cw
from tests.serving import ok, refused, served
from tests.support import link


@pytest.fixture
def net(service, file):
    cw.load_interactome(file("#tail head; R A; A T"), name="net")


@pytest.mark.parametrize("field", ["name", "receptors", "interactome"])
def test_half_a_surrogate_is_refused_and_spoils_no_list(service, field):
    body = '{"name": "a", "interactome": "net", "receptors": "R", "%s": "a\\ud800b"}' % field  # noqa: UP031
    answer = service.client.post(
        "/reconstructions?wait=60", content=body, headers={"content-type": "application/json"}
    )
    assert "Unicode" in refused(answer, 422, "invalid_input")
    service.get("/jobs")


def test_an_encoded_slash_is_part_of_a_name(service, net, file):
    names = ["wnt", "wnt/report", "wnt/tables/paths", "wnt%2Freport"]
    for name in names:
        link(name)
    for name in names:
        path = f"/runs/{quote(name, safe='')}"
        assert service.get(path)["name"] == name
        assert service.get(f"{path}/tables/paths")["items"]
    assert service.client.get("/runs/wnt/report").headers["content-type"].startswith("text/html")
    assert ok(service.client.delete("/runs/wnt%2freport"))["name"] == "wnt/report"
    cw.load_pkn(file("A 1 B"), name="a/skipped")
    assert service.get("/datasets/pkn/a%2Fskipped")["name"] == "a/skipped"


def test_each_run_downloads_under_a_name_of_its_own(service, net):
    sent = {}
    for name in ["信号", "通路", "★", "☆", "信" * 199 + "一", "信" * 199 + "二"]:
        header = service.client.get(f"/runs/{link(name).name}/exports/edges").headers["content-disposition"]
        sent[name] = unquote(header.split('"')[1])
    assert sent["信号"] == "信号-edges.tsv"
    assert len(set(sent.values())) == len(sent) and max(len(name.encode()) for name in sent.values()) < 256


def test_the_next_server_removes_the_uploads_of_a_killed_one_only(graph, tmp_path):
    with served(TMPDIR=str(tmp_path)) as first:
        first.get("/health")
        (folder,) = tmp_path.glob("cellwiring-uploads-*")
        (folder / "upload").write_text("private")
        with served(TMPDIR=str(tmp_path)) as second:
            second.get("/health")
            assert (folder / "upload").exists()
        first.process.kill()
    with served(TMPDIR=str(tmp_path)) as third:
        third.get("/health")
    assert not any(tmp_path.glob("cellwiring-uploads-*"))
