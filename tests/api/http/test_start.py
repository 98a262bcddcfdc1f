"""What `serve` does as it starts, and whom it then answers."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

import cellwiring.api as cw
from cellwiring.api.http.peers import own_users, owner
from tests.serving import served

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who holds a socket")
TOKEN = "a-long-enough-token"


def test_open_shows_the_application_in_the_users_browser(graph, tmp_path):
    browser, seen = tmp_path / "browser", tmp_path / "seen"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{seen}.part" && mv "{seen}.part" "{seen}"\n')
    browser.chmod(0o700)
    with served("--open", BROWSER=str(browser)) as service:
        deadline = time.monotonic() + 60
        while not seen.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert seen.read_text().strip() == service.url
        assert "web/app.js" in service.client.get("/").text


def test_without_the_drawing_library_the_api_works_and_the_pages_say_why(graph, mirror, tmp_path):
    refusing = {
        "XDG_CACHE_HOME": str(tmp_path),
        "CELLWIRING_MAVEN_MIRROR": os.environ["CELLWIRING_DATA_MIRROR"],
    }
    name = cw.demo().reconstruction.name
    with served(**refusing) as service:
        assert service.get(f"/runs/{name}/tables/paths")["items"]
        for path in ("/", f"/runs/{name}/report"):
            page = service.client.get(path)
            assert page.status_code == 503
            assert "D3, which needs the internet once" in page.text and "CELLWIRING_MAVEN_MIRROR" in page.text


@on_linux
def test_a_closed_connection_has_no_owner():
    """The kernel calls it root's, so another user could else send a request and hang up."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert own_users(listener) == {os.geteuid(), 0}
        with socket.create_connection(listener.getsockname()) as client:
            ends = client.getsockname(), client.getpeername()
            assert owner(*ends) == os.geteuid()
        assert owner(*ends) is None


@on_linux
def test_another_user_of_the_machine_needs_the_token(running, graph):
    if os.geteuid() or not shutil.which("curl"):
        pytest.skip("only root can run curl as another user")

    def as_nobody(url, *more):
        line = ["curl", "-q", "--silent", "--noproxy", "*", "--write-out", "%{http_code}", url, *more]
        return subprocess.run(line, user=65534, capture_output=True, text=True, check=True).stdout

    jobs = running.get("/jobs")["items"]
    for answer in (as_nobody(f"{running.url}/runs"), as_nobody(f"{running.url}/example", "-X", "POST")):
        assert answer.endswith("403") and "only the user who started it" in answer
    assert running.get("/jobs")["items"] == jobs
    with served(CELLWIRING_TOKEN=TOKEN) as service:
        assert as_nobody(f"{service.url}/runs", "--oauth2-bearer", TOKEN).endswith("200")
