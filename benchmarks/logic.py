"""Training and scoring on ExtLiverPCB."""

import math
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Bench, Figure, faster, seconds
from cellwiring import engine, loader
from cellwiring.engine.logic.problem import Problem
from cellwiring.engine.logic.scoring import Scorer

CELLNOPTR_MODELS_A_SECOND = 227
"""Recorded with CellNOptR 1.49.1 on one core of a like machine. No package registry that we use serves it."""


def run(bench: Bench) -> Iterator[Figure]:
    folder = bench.shared / "data/logic/ExtLiverPCB"
    sif, midas = folder / "PKN-ExtLiverPCB.sif", folder / "MD-ExtLiverPCB.csv"
    pkn, experiment = loader.read_sif(sif).content, loader.read_midas(midas).content
    trained = engine.train(pkn, experiment)
    caspo = bench.peer("caspo_optimum", sif, midas, int(trained.time))
    assert trained.proved_optimal
    assert math.isclose(trained.mse, caspo["mse"], rel_tol=1e-3)
    ours = seconds(lambda: engine.train(pkn, experiment))
    yield faster("ExtLiverPCB, proved optimum", ours, "caspo", caspo["seconds"], 5)

    scorer = Scorer(Problem.of(trained.candidates, trained.experiment, time=trained.time, alpha=0.001))
    models = np.random.default_rng(0).random((200_000, len(trained.candidates.gates))) < 0.5
    rate = len(models) / seconds(lambda: scorer.score(models))
    ratio, peer = (
        rate / CELLNOPTR_MODELS_A_SECOND,
        f"CellNOptR: {CELLNOPTR_MODELS_A_SECOND} a second (recorded)",
    )
    yield Figure(
        "Scoring ExtLiverPCB models, one core",
        f"{rate:,.0f} a second",
        peer,
        f"{ratio:,.0f}x",
        "1,000x",
        ratio >= 1000,
    )
