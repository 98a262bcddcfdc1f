"""Reports in a real browser, which must ask for nothing but the file."""

import io
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

import cellwiring.api as cw
from cellwiring.api.workflows.output import report, report_document
from tests.api import outputs
from tests.api.outputs import AWKWARD
from tests.support import cellwiring, cellwiring_json


@pytest.fixture
def visit(browser, tmp_path):
    """Open HTML from a file. Any other request, sent or blocked, fails the test, as does a script error."""
    context = browser.new_context(offline=True)
    page, file, faults = context.new_page(), tmp_path / "page.html", []
    context.on("request", lambda r: r.url.startswith((file.as_uri(), "data:")) or faults.append(r.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))

    def opened(html):
        file.write_text(html, encoding="utf-8-sig")
        page.goto(file.as_uri())
        return page

    yield opened
    context.close()
    assert faults == []


def proteins(page, within="#canvas"):
    return set(page.locator(f"{within} .protein").evaluate_all("all => all.map(e => e.dataset.id)"))


def listed(page):
    return page.locator("#paths tbody td:nth-child(2)").all_text_contents()


def download(page, button):
    with page.expect_download() as started:
        page.click(button)
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_the_slider_the_table_and_the_network_agree(graph, visit):
    run = cw.demo().reconstruction
    paths = run.paths["path"].tolist()
    page = visit(report_document(run).text)
    assert "illustrative" in page.inner_text("header")
    for k in (1, 7, 11, 20):
        page.fill("#slider", str(k))
        assert page.input_value("#k") == str(k)
        assert proteins(page) == {name for path in paths[:k] for name in path}
        assert page.locator(".link").count() == len({step for path in paths[:k] for step in pairwise(path)})
        assert listed(page) == [" → ".join(path) for path in paths[:k]]

    assert proteins(page, "#lit") == set()
    page.click("tr[data-rank='12']")
    assert proteins(page, "#lit") == set(paths[11])
    assert page.locator("#lit .link").count() == len(paths[11]) - 1
    assert page.inner_text("#chosen").startswith(f"Path 12: {paths[11][0]} (Membrane")
    page.fill("#slider", "11")
    assert proteins(page, "#lit") == set()

    page.click(".protein[data-id='SRC']")
    assert listed(page) == [" → ".join(path) for path in paths[:11] if "SRC" in path] != []

    page.fill("#slider", "20")
    shape = page.locator(".protein[data-id='MYC'] rect")
    assert shape.get_attribute("fill") == "#004cfc"  # scores 0, 0.3 and 0.99
    page.select_option("#palette", "colourblind")
    assert page.locator(f"{shape.get_attribute('fill')[4:-1]} stop").count() == 4


def test_names_stay_text_in_a_reconstruction(graph, visit, tmp_path):
    run = outputs.awkward_paths(tmp_path)
    page = visit(report_document(run).text)
    page.click("tr[data-rank='1']")
    assert page.title() == f"{run.name} · cellwiring"
    assert listed(page)[0] == " → ".join(AWKWARD)
    assert set(page.locator("#lit text").all_text_contents()) == set(AWKWARD)
    assert set(AWKWARD) < set(page.locator("#table-edges td").all_text_contents())
    assert page.locator("img").count() == 0

    name, svg = download(page, "[data-save=svg]")
    assert name.endswith("taken-network.svg")
    assert set(AWKWARD) < {text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")}
    pixels = imread(io.BytesIO(download(page, "[data-save=png]")[1]))
    assert pixels.shape[1] > 1500 and (pixels == (1, 0, 0, 1)).all(axis=-1).any()


def test_names_stay_text_in_a_model(graph, visit, tmp_path):
    run = outputs.awkward_model(tmp_path)
    page = visit(report_document(run).text)
    assert page.inner_text("h1") == run.name
    assert page.locator("#table-gates td:first-child").all_text_contents() == run.gates["rule"].tolist()
    assert page.locator("img").count() == page.locator("figure").count() >= 2
    assert all(page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)"))
    assert imread(io.BytesIO(download(page, "#figure-fit [data-save=png]")[1])).std() > 0
    narrow = page.locator("#figure-fit").bounding_box()["width"]
    page.click("#figure-fit img")
    assert page.locator("#figure-fit").bounding_box()["width"] > narrow


def test_a_notebook_shows_runs_and_reports(graph, visit, tmp_path):
    run = outputs.awkward_paths(tmp_path)
    page = visit(run._repr_html_())
    assert page.inner_text("b") == run.name
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0
    assert page.locator("tbody tr").count() == 2

    frame = visit(report_document(run)._repr_mimebundle_()["text/html"]).frame_locator("iframe")
    frame.locator("tr[data-rank='2']").click()
    assert proteins(frame, "#lit") == {AWKWARD[0], "B", AWKWARD[2]}


def test_a_report_says_what_it_lacks(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = outputs.awkward_paths(tmp_path)
    saved = report(run.name, k=1)
    assert saved.saved_as.resolve().parent == tmp_path
    assert "holds the first 1 of the run's 2 paths" in saved.saved_as.read_text(encoding="utf-8")
    assert "Colours show localization scores" in saved.text
    cw.delete("scores")
    assert "replaced or deleted" in report(run.name).text
    cw.reconstruct(
        interactome="net", receptors="B", regulators=[AWKWARD[2]], method="pathlinker", name="bare"
    )
    assert "no localization scores" in report("bare").text


def test_a_report_counts_the_rows_that_it_leaves_out(graph, shared, monkeypatch):
    run = outputs.dream(shared, family=True, fit_tolerance=0.1)
    monkeypatch.setattr("cellwiring.api.output.reports.pages._MOST_ROWS", 2)
    page = report_document(run).text
    for name in ("gates", "models"):
        assert f"The first 2 of {len(getattr(run, name)):,} rows of <code>{name}</code>" in page


def test_the_commands_write_files(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = outputs.model(tmp_path, [("S", 1, "A")], ["S"], {"A": lambda s: s}, name="../my model")
    assert cellwiring("report", run.name).stdout == "Wrote my_model.html\n"
    assert (tmp_path / "my_model.html").read_bytes() == report_document(run).content
    assert cellwiring_json("figure", run.name, "--show", "fit", "-o", "fit.png")["media_type"] == "image/png"
    assert imread(tmp_path / "fit.png").std() > 0
    assert "Cannot write" in cellwiring("report", run.name, "--output", "absent/a.html", ok=False).stderr
