import pytest

import cellwiring.api as cw
from cellwiring.queries import PrivateServer
from tests.support import link, paths


def test_a_backup_restores_in_another_home_and_a_damaged_one_changes_nothing(
    graph, file, tmp_path, monkeypatch
):
    cw.load_interactome(file("#tail head; R A; A T"), name="net")
    link("kept")
    backup = tmp_path / "my graph.dump"
    assert cw.db_backup(backup)["bytes"] > 0
    with pytest.raises(cw.InputError, match="`replace`"):
        cw.db_backup(backup)

    monkeypatch.setenv("CELLWIRING_HOME", str(tmp_path / "other"))
    try:
        cw.query("CREATE (:Mine)")
        with pytest.raises(cw.InputError, match="not empty"):
            cw.db_restore(backup)
        (tmp_path / "cut.dump").write_bytes(backup.read_bytes()[: backup.stat().st_size // 2])
        with pytest.raises(cw.InputError, match="graph is as it was"):
            cw.db_restore(tmp_path / "cut.dump", replace=True)
        assert len(cw.query("MATCH (n:Mine) RETURN n")) == 1

        cw.db_restore(backup, replace=True)
        assert cw.query("MATCH (n:Mine) RETURN n").empty
        assert paths(cw.run("kept")) == paths(link("new")) == ["R A T"]
    finally:
        PrivateServer().stop()


def test_there_is_nothing_to_back_up_in_a_new_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CELLWIRING_HOME", str(tmp_path))
    with pytest.raises(cw.InputError, match="no graph to back up"):
        cw.db_backup(tmp_path / "graph.dump")
