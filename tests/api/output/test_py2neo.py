"""Subgraphs go through a py2neo client to the real server, and back in."""

import sys
from pathlib import Path

import pandas as pd
import py2neo
import pytest

import cellwiring.api as cw
from cellwiring.api import add_interactome, add_pkn
from cellwiring.api.output.exports.py2neo import from_py2neo, to_py2neo
from tests.api import outputs
from tests.api.outputs import AWKWARD
from tests.support import snapshot, values


@pytest.fixture
def client(graph):
    status = cw.db_status()
    login = status["username"], Path(status["password_file"]).read_text().strip()
    opened = py2neo.Graph(status["uri"], auth=login)
    yield opened
    opened.service.connector.close()


def stored(client, result):
    before = snapshot()
    client.create(to_py2neo(result))
    assert before <= snapshot()
    return client.run("MATCH (a)-[r]->(b) WHERE NOT a:Cellwiring RETURN a, r, b").to_subgraph()


def test_an_interactome_comes_back_the_same(client):
    original = cw.extract(interactome=cw.demo().reconstruction.summary["interactome"])
    add_interactome(from_py2neo(stored(client, original)), name="back")
    pd.testing.assert_frame_equal(cw.extract(interactome="back").edges, original.edges)


def test_a_reconstruction_keeps_its_ranks_and_names(client, tmp_path):
    table = from_py2neo(stored(client, outputs.awkward_paths(tmp_path)))
    r, a, t = AWKWARD
    ranked = {(r, a, 1), (a, t, 1), (r, "B", 2), ("B", t, 2)}
    assert set(table[["tail", "head", "rank"]].itertuples(index=False)) == ranked
    assert values("MATCH (p:Protein {role: 'receptor'})-[:RANKED {rank: 1}]->() RETURN p.id") == [r]


def test_a_model_comes_back_with_its_and_gate(client, tmp_path):
    run = outputs.awkward_model(tmp_path)
    add_pkn(from_py2neo(stored(client, run), key="name"), name="back")
    again = cw.train(pkn="back", experiment="data", name="again", max_gate_inputs=1)
    assert (again.mse, again.summary["gates"]) == (0, run.summary["gates"])


def test_mistakes_are_named(client, tmp_path, monkeypatch):
    with pytest.raises(cw.InputError, match="no relationships"):
        from_py2neo(client.run("MATCH (n:Absent) RETURN n").to_subgraph())
    with pytest.raises(cw.InputError, match="has no 'id'"):
        from_py2neo(py2neo.Relationship(py2neo.Node(name="A"), "BINDS", py2neo.Node(name="B")))
    monkeypatch.setitem(sys.modules, "py2neo", None)
    with pytest.raises(cw.InputError, match=r"cellwiring\[py2neo\]"):
        to_py2neo(outputs.awkward_model(tmp_path))
