"""What a newcomer waits for on a new server, with no warm-up, beside release 0.1.0 in the same run."""

import compileall
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.harness import PATHS, Bench, Figure, faster, seconds
from cellwiring.queries.server import jars

RELEASE = "f5c758a"
DEMO = "cellwiring-demo"
MAIN = "from cellwiring.api.cli import main; main()"
AGAINST_RELEASE = {
    "The first `db start`, without the download": 2,
    "The first `demo`": 2,
    "A small `reconstruct`": 2,
    "`list`": 2,
    "`db start` again": 2,
    "The first load of the human interactome": None,
    "A later load": None,
    "Wnt, k = 20,000, median of the first three": None,
    "`delete` of the human interactome": 3,
}
"""Whole commands, each with how many times quicker it is to be."""


def run(bench: Bench) -> Iterator[Figure]:
    jars.class_path()
    theirs = times(bench, bench.scratch / "then", PYTHONPATH=str(released(bench.scratch / "release")))
    ours = times(bench, bench.scratch / "now")
    for (work, target), now, then in zip(AGAINST_RELEASE.items(), ours, theirs, strict=True):
        yield faster(work, now, "0.1.0", then, target)
    first, later, wnt = ours[5:8]
    work, ratio = "The first load on a new server", first / later
    yield Figure(
        work, f"{first:.3g} s", f"later: {later:.3g} s", f"{ratio:.2g}x", "at most 1.5x", ratio <= 1.5
    )
    work = "Wnt, k = 20,000, whole command, median of the first three on a new server"
    yield faster(work, wnt, "SageMath's search", bench.sage["seconds"], 8)


def released(folder: Path) -> Path:
    """A folder from which that release imports, with the one library that only it needs."""
    (source := folder / "cellwiring").mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "x"], input=archive, cwd=source, check=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*pip, "typer==0.31.1", "shellingham==1.5.4"], check=True)
    compileall.compile_dir(source, quiet=1)  # as its installation would
    return folder


def times(bench: Bench, folder: Path, **settings: str) -> list[float]:
    """The seconds of each command of AGAINST_RELEASE."""
    settings |= {"CELLWIRING_HOME": str(folder / "home"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    names = (f"name-{number}" for number in count())

    def command(*words: object) -> None:
        line = [sys.executable, "-P", "-c", MAIN, *(str(next(names) if w is ... else w) for w in words)]
        subprocess.run(line, env=os.environ | settings, check=True, capture_output=True)

    def timed(*words: object, repeats: int = 1, warm_up: int = 0) -> float:
        return seconds(partial(command, *words), repeats=repeats, warm_up=warm_up)

    small = ["--interactome", DEMO, "--pathway", DEMO, "--localization", DEMO]
    load = ["load", "interactome", bench.human, "--max-weight", 0.75, "--name"]
    try:
        found = [timed("db", "start"), timed("demo")]
        found += [timed("reconstruct", *small, "--name", ..., repeats=9, warm_up=1), timed("list", repeats=9)]
        command("db", "stop")
        found += [timed("db", "start"), timed(*load, "human")]
        command("load", "localization", bench.scores)
        command("load", "pathway", bench.wnt, "--name", "Wnt")
        wnt = timed(
            "reconstruct", "--interactome", "human", "--pathway", "Wnt", "-k", PATHS, "--name", ..., repeats=3
        )
        later = statistics.median(timed(*load, name) for name in "abc")
        return [*found, later, wnt, statistics.median(timed("delete", name) for name in "abc")]
    finally:
        command("db", "stop")
