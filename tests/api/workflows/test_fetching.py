"""`fetch`, against a server of the test's own."""

import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import cellwiring.api as cw
from tests.support import cellwiring


@pytest.fixture
def mirror(monkeypatch, shared, tmp_path):
    """Serves the files by name. A name that is taken out of the dictionary gets the status 500."""
    folders = "paths/comppi", "paths/netpath", "logic/LiverDREAM"
    served = {path.name: path for folder in folders for path in (shared / "data" / folder).iterdir()}
    with zipfile.ZipFile(archive := tmp_path / "made-up.zip", "w") as packed:
        packed.writestr("network.txt", "#tail\thead\tedge_weight\tedge_type\nA\tB\t0.75\tMI:0018\n")
    served["PathLinker_2018_human-ppi-weighted-cap0_75.txt.zip"] = archive

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = served.get(self.path.rpartition("/")[2])
            self.send_response(200 if path else 500)
            self.end_headers()
            self.wfile.write(path.read_bytes() if path else b"down")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setenv("CELLWIRING_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        server.shutdown()


def test_every_pinned_file_is_fetched_once_with_its_credit(mirror, tmp_path):
    out = cellwiring("fetch", "all", "--folder", folder := tmp_path / "data").stdout
    assert out.count("Credit: ") == out.count("Terms: ") == 4 and out.count("No SHA-256 sum") == 1
    assert {p.name: p.read_bytes() for p in folder.iterdir()} == {
        n: p.read_bytes() for n, p in mirror.items()
    }
    mirror.clear()
    assert len(cw.fetch("netpath", folder=folder).sources[0]["files"]) == 20


def test_fetched_files_load(graph, mirror, tmp_path):
    for source in "plnet2", "dream", "netpath":
        cw.fetch(source, folder=tmp_path, load=True)
    stored = set(cw.list_stored()[["kind", "name"]].itertuples(index=False, name=None))
    assert {("interactome", "plnet2"), ("pkn", "dream"), ("experiment", "dream"), ("pathway", "Wnt")} < stored


def test_a_failure_leaves_no_file_and_overwrites_none(mirror, tmp_path):
    name, folder = "Protein_Localization_Scores.txt", tmp_path / "data"
    mirror[name] = mirror["Wnt-nodes.txt"]
    with pytest.raises(cw.CellwiringError, match="pinned SHA-256"):
        cw.fetch("localization", folder=folder)
    del mirror[name]
    with pytest.raises(cw.CellwiringError, match="HTTP 500"):
        cw.fetch("localization", folder=folder)
    assert list(folder.iterdir()) == []
    (folder / name).write_text("my own")
    with pytest.raises(cw.CellwiringError, match="not the published file"):
        cw.fetch("localization", folder=folder)
    assert (folder / name).read_text() == "my own"
