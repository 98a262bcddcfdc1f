"""What every suite uses: the data, the peers, a stopwatch, and the rows of the result table."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cellwiring.api as cw
from cellwiring.queries.named.statements import RECIPES

PATHS = 20_000
ON_PATHS_AND_MODELS = [
    recipe
    for recipe in RECIPES.values()
    if any("demo" in str(p.example) for p in recipe.parameters.values())
    and recipe.name not in ("link-strengths", "line-differences")
]
"""The named queries that the suites have data for: those on paths and on Boolean models."""
PROGRAM = Path(sys.executable).with_name("cellwiring")


@dataclass(frozen=True)
class Figure:
    work: str
    ours: str
    peer: str = ""
    figure: str = ""
    target: str = ""
    met: bool | None = None

    def row(self) -> str:
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        return "| " + " | ".join([self.work, self.ours, self.peer, self.figure, self.target, met]) + " |"


def faster(work: str, ours: float, peer: str, theirs: float, target: float | None) -> Figure:
    """A comparison of two times in seconds, of which ours should be `target` times shorter."""
    goal, met = ("", None) if target is None else (f"{target:g}x", theirs / ours >= target)
    return Figure(work, f"{ours:.3g} s", f"{peer}: {theirs:.3g} s", f"{theirs / ours:.3g}x", goal, met)


def seconds(work: Callable[[], object], *, repeats: int = 5, warm_up: int = 1) -> float:
    """The median wall time, after some untimed runs."""
    times = []
    for _ in range(warm_up + repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_up:])


def command(*arguments: object) -> str:
    """Run `cellwiring` as a user does, and return its output."""
    return subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


@contextmanager
def new_server(home: Path) -> Iterator[None]:
    """Use an empty private Neo4j in that folder. It is running, and is stopped afterwards."""
    with patch.dict(os.environ, CELLWIRING_HOME=str(home)):
        try:
            cw.db_start()
            yield
        finally:
            cw.db_stop()


@dataclass(frozen=True)
class Bench:
    shared: Path
    peers: Path
    scratch: Path
    omics_peers: Path | None = None
    """Without this Python, the recorded times of CORNETO and pcst_fast stand in."""

    @property
    def human(self) -> Path:
        return self.shared / "data/paths/interactomes/2019-02-18-human-ppi-d2d-dir-weighted-cap0_99.txt.gz"

    @property
    def scores(self) -> Path:
        return self.shared / "data/paths/comppi/Protein_Localization_Scores.txt"

    @property
    def wnt(self) -> Path:
        return self.shared / "data/paths/netpath/Wnt-nodes.txt"

    def peer(self, script: str, *arguments: object, python: Path | None = None) -> dict[str, Any]:
        """Run a script of `peers/` in the peers' own Python. Its last line of output is JSON."""
        line = [
            python or self.peers,
            Path(__file__).with_name("peers") / f"{script}.py",
            *map(str, arguments),
        ]
        output = subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout
        return dict(json.loads(output.splitlines()[-1]))

    @cached_property
    def sage(self) -> dict[str, Any]:
        """SageMath's search for Wnt on the human interactome, which several suites compare with."""
        return self.peer("sage_pnc", self.human, self.wnt, PATHS)

    def load_wnt(self) -> None:
        """Make sure that the graph has `human`, `localization` and `Wnt`."""
        if "Wnt" not in set(cw.list_stored()["name"]):
            cw.load_interactome(self.human, name="human", max_weight=0.75)
            cw.load_localization(self.scores)
            cw.load_pathway(self.wnt, edges=self.wnt.with_name("Wnt-edges.txt"), name="Wnt")
