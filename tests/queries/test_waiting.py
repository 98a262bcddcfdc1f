"""A command that has to wait says for what."""

import os
import subprocess
from contextlib import contextmanager

from filelock import FileLock

import cellwiring.api as cw
from cellwiring import queries
from tests.support import COMMAND


@contextmanager
def waiting(*arguments):
    """Yields what the command says of its wait. It is to succeed once the block has let it go on."""
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, text=True) as command:
        try:
            yield lambda: next(line for line in command.stderr if line.startswith("Waiting"))
            command.communicate()
        finally:
            command.kill()
    assert command.returncode == 0


def test_for_another_writer(graph, file):
    cw.load_pkn(file("A 1 B"), name="old")
    writer = queries.new_entry(graph, "pkn", "first", {}, replace=False)
    writer.__enter__()
    with waiting("delete", "old") as said:
        try:
            assert f"is storing the pkn 'first' (process {os.getpid()})" in said()
        finally:
            writer.__exit__(None, None, None)


def test_for_a_users_open_transaction(graph, file):
    cw.load_pkn(file("A 1 B"), name="old")
    with graph.session() as session:
        (transaction := session.begin_transaction()).run("MATCH (d:Dataset) SET d.note = 1").consume()
        with waiting("delete", "old") as said:
            assert "the open transaction neo4j-transaction-" in said()
            transaction.close()


def test_for_a_backup(tmp_path, monkeypatch):
    monkeypatch.setenv("CELLWIRING_HOME", str(tmp_path))
    with FileLock(tmp_path / "neo4j/lock") as lock, waiting("db", "stop") as said:
        assert "back up" in said()
        lock.release()
