"""Continuous models, `predict` and `intervene`, from files to answers."""

from itertools import product

import libsbml
import numpy as np
import pytest
import roadrunner
from scipy.integrate import solve_ivp
from scipy.special import expit

import cellwiring.api as cw
from cellwiring.api.workflows.output import figure_document, figure_names
from tests.support import cellwiring_json, snapshot, values

PKN = "S 1 A\nA 1 B\nB -1 A\nA 1 and1\nT -1 and1\nand1 1 time\ntime 1 Z"
"""With a feedback, an AND, a name that SBML reserves, and a species that reaches no readout."""


def course(s, t, inhibited, times, strength):
    def slopes(_, x):
        a = x[0] * (1 - 0.9 * inhibited) - expit(-1)
        drive = [
            4 * s / (s + 2) - 2 * (x[1] - expit(-1)),
            strength * a,
            4 * ((a + expit(-1)) * (1 - t) - expit(-1)),
        ]
        return 0.5 * (expit(np.add(drive, -1)) - x)

    return solve_ivp(slopes, (0, times[-1]), expit([-1] * 3), t_eval=times).y.T


def load(folder, name, times=(0, 30), strength=5, scale=lambda x: x):
    rows = ["TR:S,TR:T,TR:Ai,DA:ALL,DV:A,DV:B,DV:time"]
    for cues in product((0, 1, 10), (0, 1), (0, 1)):
        found = scale(course(*cues, times, strength))
        rows += [",".join(map(str, [*cues, time, *row])) for time, row in zip(times, found, strict=True)]
    for file, text in (f"{name}.csv", "\n".join(rows)), ("prior.sif", PKN):
        (folder / file).write_text(text)
    cw.load_pkn(folder / "prior.sif", name="prior", replace=True)
    cw.load_experiment(folder / f"{name}.csv", name=name)


def train(experiment="data", **options):
    given = {"model": "continuous", "pkn": "prior", "name": "run", "folds": 0, "replace": True}
    return cw.train(experiment=experiment, **given | options)


def assert_simulator_agrees(format="sbml", times=(30,), end=300, **asked):
    text = cw.export("run", format=format).text
    document = libsbml.readSBMLFromString(text)
    document.setConsistencyChecks(libsbml.LIBSBML_CAT_UNITS_CONSISTENCY, False)
    document.checkConsistency()
    assert document.getNumErrors(libsbml.LIBSBML_SEV_ERROR) == 0
    simulator = roadrunner.RoadRunner(text)
    simulator.integrator.relative_tolerance, simulator.integrator.absolute_tolerance = 1e-10, 1e-12
    simulator["stimulus_S"], simulator["inhibitor_A"] = 3, 0.5
    found = simulator.simulate(times=[0, *times[:-1], end], selections=["[A]", "[B]", "[time_]"])[1:]
    ours = cw.predict("run", stimuli="S=3", inhibitors={"A": 0.5}, times=times, **asked)["predicted"]
    assert np.ptp(ours) > 0.05
    assert np.ravel(found) == pytest.approx(ours.to_numpy(), abs=1e-6)


def test_a_stored_model_predicts_as_it_was_fitted(graph, tmp_path):
    load(tmp_path, "data")
    before, run = snapshot(), train(folds=4)
    assert run.summary["held_out_mse"] < run.summary["ridge_held_out_mse"] / 3
    rows = cellwiring_json("predict", "run", "--experiment", "data")
    assert {
        key: rows[-1][key] for key in ("stimuli", "inhibitors", "doses", "time", "readout", "outside")
    } == {
        **{"stimuli": ["S", "T"], "inhibitors": ["A"], "doses": [10, 1, 1]},
        **{"time": 30, "readout": "time", "outside": None},
    }
    assert [row["measured"] for row in rows] == run.fit["measured"].tolist()
    assert [row["predicted"] for row in rows] == pytest.approx(run.fit["predicted"].tolist(), abs=2e-3)
    assert all(row["low"] <= row["predicted"] <= row["high"] for row in rows)
    assert cw.predict("run", experiment="data", errors=True)["mse"].iloc[-1] == pytest.approx(
        run.mse, abs=1e-4
    )

    between = cw.predict("run", stimuli="s=3")
    assert between["predicted"].tolist() == pytest.approx(course(3, 0, 0, (0, 30), 5)[1], abs=0.05)
    lost = cw.predict("run", stimuli="S=20", knock_out="A", activate="Z", readouts="B")
    assert lost["predicted"].item() < 0.2
    assert all(
        words in lost["outside"].item() for words in ("above 10", "never knocked out", "Z has no path")
    )
    assert cw.intervene("run", goal="B=0", stimuli="S", targets="A,time")["inhibitors"].iloc[-1] == ["time"]
    assert_simulator_agrees()

    edges = cw.query("link-strengths", {"run": "run"})
    assert sorted(zip(edges["source"], edges["sign"], edges["target"], strict=True)) == [
        *[("A", 1, "B"), ("A", 1, "time"), ("B", -1, "A"), ("S", 1, "A"), ("T", -1, "time")]
    ]
    first = run.parameters
    assert train(folds=4).parameters.equals(first)
    for asked, message in [
        ({"stimuli": "SS"}, "model lacks.*Did you mean S"),
        ({"stimuli": "S=high"}, "no number"),
        ({"inhibitors": "A=-1"}, "0 or more"),
        ({"knock_out": "A", "activate": "A"}, "both"),
        ({"experiment": "data", "stimuli": "S"}, "Leave out `stimuli`"),
        ({"cell_line": "HeLa"}, "no cell line"),
        ({"times": "-1"}, "before the baseline"),
    ]:
        with pytest.raises(cw.CellwiringError, match=message):
            cw.predict("run", **asked)
    cw.delete("run")
    assert snapshot() == before


@pytest.mark.parametrize("options", [{}, {"equations": "cnorode", "transfer": "eduati"}])
def test_a_time_course_runs_alike_in_another_simulator(graph, tmp_path, options):
    load(tmp_path, "data", times=(0, 2, 5, 10))
    run = train(**options)
    assert run.mse < run.fit["measured"].var() / (1 if options else 200)
    assert_simulator_agrees(times=(1, 4, 12), end=12)
    assert "Fitted" in figure_document(run, "time_courses").text


def test_cell_lines_from_several_files_on_the_scale_of_log_fold_changes(graph, tmp_path):
    for name, strength in ("P", 5), ("Q", 5), ("R", 1):
        load(tmp_path, name, strength=strength, scale=lambda x: 8 * (x - expit(-1)))
    run = train("P,Q,R", goal="B=-2", folds=2)
    assert values("MATCH (:Run)-[:USED]->(data:Experiment) RETURN data.name ORDER BY data.name") == list(
        "PQR"
    )
    assert cw.query("line-differences", {"run": "run"}).iloc[0][["rule", "cell_line"]].tolist() == [
        "A=B",
        "R",
    ]
    low = cw.predict("run", inhibitors="A", readouts="B").set_index("cell_line")["predicted"]
    assert low["P"] < low["R"] < 0
    assert_simulator_agrees("sbml-R", cell_line="R")
    assert figure_names(run) == ["network", "differences", "inhibitions", "held_out", "strengths"]
    assert all("<svg" in figure_document(run, name).text for name in figure_names(run))
    assert "differences" in cw.report("run", file=tmp_path / "run.html").text
    with pytest.raises(cw.InputError, match="one cell line"):
        train("P,Q", equations="cnorode")


def test_a_mutation_holds_in_its_cell_line_alone(graph, tmp_path):
    load(tmp_path, "P")
    load(tmp_path, "Q", strength=0, scale=lambda x: x * [1, 0, 1])
    train("P,Q", mutations="Q:B=0")
    rises = (
        cw.predict("run", stimuli="S", readouts="B")["predicted"]
        - cw.predict("run", readouts="B")["predicted"]
    )
    assert rises.tolist() == [pytest.approx(0.6, abs=0.15), 0]


def test_a_missing_link_comes_from_a_database_with_its_mechanism(graph, tmp_path, file):
    load(tmp_path, "data")
    cw.load_pkn(file("S 1 A; B -1 A; A 1 time; T -1 time"), name="prior", replace=True)
    cw.load_pkn(file("a -1 X; X -1 B; T 1 B; S -1 time"), name="signed")
    cw.load_interactome(file("#tail head weight; A X .9; X B .8"), name="net")
    run = train(database="signed", interactome="net", bypass=False)
    assert run.links.query("selected")[["rule", "via"]].to_numpy().tolist() == [["A=B", ["X"]]]
    assert run.mechanisms["path"].tolist() == [["A", "X", "B"]]
    assert run.strengths.set_index("rule")["origin"]["A=B"] == "added"


def test_a_boolean_model_predicts_and_lists_strategies(graph, file):
    rows = [
        f"{a},{b},{m},{t},{100 + 900 * (t > 0 and (a or b) and not m)}"
        for a, b, m, t in product((0, 1), repeat=4)
    ]
    cw.load_experiment(file("; ".join(["TR:A,TR:B,TR:Mi,DA:ALL,DV:E", *rows])), name="data")
    cw.load_pkn(file("A 1 M; B 1 M; M 1 H; H 1 E"), name="prior")
    run = cw.train(pkn="prior", experiment="data", name="run", normalise="time")
    rows = cw.predict("run", experiment="data")
    assert rows[["predicted", "measured"]].equals(run.fit[["predicted", "measured"]].astype(float))
    assert [
        cw.predict("run", stimuli="A", **more)["predicted"].item() for more in ({}, {"knock_out": "M"})
    ] == [1, 0]
    with pytest.raises(cw.InputError, match="H, which the training removed"):
        cw.predict("run", knock_out="H")

    found = cellwiring_json("intervene", "run", "--goal", "E=0", "--stimuli", "A,B", "--allow-constraints")
    assert [(row["off"], row["on"]) for row in found] == [(["M"], []), (["A", "B"], [])]
    both = cw.intervene("run", scenarios=file("SC:A,SC:B,SG:E; 1,-1,1; -1,-1,1"))
    assert both[["off", "on"]].to_numpy().tolist() == [[[], ["M"]]]
    with pytest.raises(cw.InputError, match="no effect on a Boolean"):
        cw.intervene("run", goal="E=0", targets="M")
