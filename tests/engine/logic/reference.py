"""The published cases, and what CellNOptR made of them."""

import json
from dataclasses import replace

import numpy as np

from cellwiring.engine.data.experiment import Experiment
from tests.engine.logic.notation import network

NORMALISED = ["EGFR_ErbB", "ExtLiverPCB", "LiverDREAM", "ToyMMB", "ToyMMB2", "ToyMSB2009", "ToyPB", "ToyT3"]
RAW = ["ExtLiverBMC2012", "HepG2CancerRes2011"]
OUT_OF_RANGE = [*RAW, "TCell"]
CASES = NORMALISED + OUT_OF_RANGE


def recorded(shared, name):
    return json.loads((shared / "expected" / "logic" / f"{name}.json").read_text())


def recorded_network(shared, case, stage):
    model = recorded(shared, f"{case}/preprocessing")[stage]
    return network(model["reactions"], model["species"])


def recorded_experiment(shared, case):
    """The case's data with names and conditions in the recorded order. Doses are cut to integers (B16)."""
    midas = recorded(shared, f"{case}/midas")
    conditions = len(midas["cue_values"])
    return Experiment(
        tuple(midas["stimuli"]),
        tuple(midas["inhibitors"]),
        tuple(midas["signals"]),
        tuple(midas["times"]),
        np.array(midas["stimulus_values"], float).reshape(conditions, -1) >= 1,
        np.array(midas["inhibitor_values"], float).reshape(conditions, -1) >= 1,
        np.array(midas["values"], float),
    )


def normalised_experiment(shared, case):
    """As `recorded_experiment`, with the values that the other recorded results start from."""
    experiment = recorded_experiment(shared, case)
    if case not in RAW:
        return experiment
    return replace(experiment, values=np.array(recorded(shared, f"{case}/normalised")[0]["values"], float))
