"""Options as a script has them: in numpy's and pandas' types, as numbers, or as a dict."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cellwiring.api as cw

EXAMPLE = Path(cw.__file__).with_name("example")
EDGES = pd.DataFrame({"bait": [1, 2, 1], "other": [2, 3, 3], "weight": [0.9, 0.9, 0.1]})


@pytest.fixture
def net(graph):
    cw.add_interactome(EDGES, name=7, columns={"tail": "bait", "head": 2}, directed=np.True_)


def test_numbers_of_numpy_and_ids_as_numbers(net):
    run = cw.reconstruct(
        interactome="7", method="pathlinker", receptors=1, regulators=3, k=np.int64(2), name="run"
    )
    assert run.paths["path"].tolist() == [["1", "2", "3"], ["1", "3"]]


@pytest.mark.parametrize("column", [np.array, pd.Series, pd.Index, iter])
def test_genes_from_a_column(net, column):
    run = cw.reconstruct(interactome="7", genes=column([1, 2]), repeats=0, name="run")
    assert sorted(run.proteins["protein"]) == ["1", "2"]


def test_a_flag_in_words_replaces_nothing(net):
    with pytest.raises(cw.InputError, match="Give True or False"):
        cw.add_interactome(EDGES, name="7", replace="no")


def test_a_batch_takes_a_dict_of_perturbed_proteins(graph):
    cw.load_pkn(EXAMPLE / "signed.sif", name="pkn")
    cw.add_measurements({"FOXO3": -2.0}, name="values")
    fixed = {"method": "signed", "pkn": "pkn", "measurements": "values", "repeats": 0, "name": "batch"}
    (name,) = cw.batch_reconstruct(perturbed={"EGFR": 1}, **fixed)["run"]
    assert cw.run(name).summary["perturbed"] == ["EGFR=1"]
    with pytest.raises(cw.NameInUseError, match="other options"):
        cw.batch_reconstruct(perturbed={"EGFR": -1}, **fixed)


def test_a_file_and_rows_are_not_confused():
    with pytest.raises(TypeError, match="call add_interactome"):
        cw.load_interactome(EDGES, name="net")
    with pytest.raises(cw.InputError, match="`sheet` is for a workbook"):
        cw.add_interactome(EDGES, name="net", sheet="first")
