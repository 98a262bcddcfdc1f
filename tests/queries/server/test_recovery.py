"""A command that is killed, or a file that is lost, never leaves the private server's owner stuck."""

import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

import cellwiring.api as cw
from cellwiring.queries import PrivateServer
from tests.support import COMMAND, link, paths


@pytest.fixture
def server(graph, file):
    cw.load_interactome(file("#tail head; R A; A T"), name="net")
    link("kept")
    return PrivateServer()


def javas(server):
    found = psutil.process_iter(["cmdline"])
    return [p for p in found if any(word.startswith(f"@{server.folder}") for word in p.info["cmdline"] or ())]


@contextmanager
def running_until(condition, *arguments):
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, text=True) as command:
        try:
            while not condition():
                assert command.poll() is None, command.stderr.read()
                time.sleep(0.01)
            yield command
        finally:
            command.kill()


def test_a_killed_backup_leaves_no_tool_and_no_draft(server, tmp_path):
    (target := tmp_path / "backups").mkdir()
    with running_until(
        lambda: any(target.iterdir()) and javas(server), "db", "backup", target / "graph.dump"
    ):
        (tool,) = javas(server)
        tool.suspend()  # as if the store were large
    assert paths(cw.run("kept")) == ["R A T"]
    assert [process.pid for process in javas(server)] == [server.running().pid]
    assert not any(target.iterdir())


def test_restores_that_are_killed_and_one_under_a_cache(server, tmp_path, monkeypatch):
    cw.query("MATCH (:Protein {id: 'A'})-[e:INTERACTS]->() SET e.weight = 0.5")
    with monkeypatch.context() as windows:  # where there is no gentler way to end a process
        windows.setattr(psutil.Process, "terminate", psutil.Process.kill)
        cw.db_backup(backup := tmp_path / "graph.dump")
    cw.query("MATCH (:Protein {id: 'A'})-[e:INTERACTS]->() SET e.weight = 0.25")

    with running_until(server.trial.running, "db", "restore", backup, "--replace"):
        pass
    assert cw.db_stop()["running"] is False
    assert not javas(server) and not server.trial.home.exists()

    with running_until(server.trial.running, "db", "restore", backup, "--replace") as command:
        server.trial.kill()
        assert "the graph is as it was" in command.communicate()[1]
    assert link().paths["score"][0] == 0.75 * 0.25  # which this process now has in its cache

    subprocess.run([*COMMAND, "db", "restore", backup, "--replace"], check=True, capture_output=True)
    assert link().paths["score"][0] == 0.75 * 0.5
    assert paths(cw.run("kept")) == ["R A T"]


def test_a_backup_outlives_the_death_of_its_tool_and_the_loss_of_the_password(server, tmp_path):
    old = server.password()
    server.password_file.unlink()
    (target := tmp_path / "backups").mkdir()
    backup = target / "graph.dump"
    with running_until(lambda: any(target.iterdir()) and javas(server), "db", "backup", backup) as command:
        with suppress(psutil.NoSuchProcess):
            javas(server)[0].kill()
        assert "Setting a new password" in command.communicate()[1]
    assert command.returncode == 0 and list(target.iterdir()) == [backup]
    assert server.password() != old
    assert paths(cw.run("kept")) == ["R A T"]
