"""What a newcomer waits for, and what ten times the input costs, on inputs that are made at random."""

import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

import cellwiring.api as cw
from benchmarks.harness import Bench, Figure, command, seconds


def python(code: str) -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), repeats=9)


def at_most(work: str, ours: float, base: str, theirs: float, target: float) -> Figure:
    ratio = ours / theirs
    return Figure(
        work,
        f"{ours:.3g} s",
        f"{base}: {theirs:.3g} s",
        f"{ratio:.2g}x",
        f"at most {target:g}x",
        ratio <= target,
    )


def measured(*arguments: object) -> tuple[float, float]:
    """A command's seconds and peak megabytes. A small go-between keeps our own peak from being inherited."""
    program, start = Path(sys.executable).with_name("cellwiring"), time.perf_counter()
    peak = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    peak += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    kilobytes = subprocess.check_output([sys.executable, "-c", peak, program, *map(str, arguments)])
    return time.perf_counter() - start, int(kilobytes) / 1000


def growth(work: str, small: list[object], large: list[object]) -> Figure:
    (time_1, memory_1), (time_10, memory_10) = measured(*small), measured(*large)
    ratios = time_10 / time_1, memory_10 / memory_1
    ours, base = f"{time_10:.3g} s, {memory_10:,.0f} MB", f"a tenth: {time_1:.3g} s, {memory_1:,.0f} MB"
    return Figure(work, ours, base, "{:.2g}x, {:.2g}x".format(*ratios), "at most 12x", max(ratios) <= 12)


def interactome(file: Path, edges: int) -> Path:
    """Skewed degrees and few distinct weights, as in real ones. Each protein has about 30 edges."""
    draw, proteins = np.random.default_rng(edges), edges // 30
    ids = np.array([f"P{number}" for number in range(proteins)], dtype=object)
    tail, head = ids[(proteins * draw.random((2, edges)) ** 1.7).astype(int)]
    weight = draw.choice([0.75, 0.6, 0.32, 0.1], edges)
    pd.DataFrame({"#tail": tail, "head": head, "weight": weight}).to_csv(file, sep="\t", index=False)
    return file


def experiment(file: Path, conditions: int) -> Path:
    """Ten stimuli, of which each readout needs two neighbours, with noise."""
    draw = np.random.default_rng(conditions)
    cues = draw.permutation(np.array(list(np.ndindex((2,) * 10))))[:conditions]
    values = np.abs((cues & np.roll(cues, 1, axis=1)) - 0.3 * draw.random(cues.shape))
    columns = [*(f"TR:S{i}" for i in range(10)), "DA:ALL", *(f"DV:R{i}" for i in range(10))]
    rows = np.vstack([np.zeros(21), np.column_stack([cues, np.full(conditions, 10), values])])
    pd.DataFrame(rows, columns=columns).to_csv(file, index=False, float_format="%.3g")
    return file


def run(bench: Bench) -> Iterator[Figure]:
    yield at_most(
        "`--help`", seconds(lambda: command("--help"), repeats=9), "`import typer`", python("import typer"), 4
    )

    cw.demo()
    names, demo = (f"small-{number}" for number in count()), "cellwiring-demo"
    example = ["--interactome", demo, "--pathway", demo, "--localization", demo, "--computed-filter"]

    def small() -> None:
        command("reconstruct", *example, "--name", next(names))

    libraries = python("import neo4j, numba, pandas, pyarrow, scipy.sparse, typer")
    yield at_most(
        "A small `reconstruct`", few := seconds(small, warm_up=3), "importing its libraries", libraries, 1.5
    )
    cw.batch_reconstruct(
        name="many",
        interactome=demo,
        pathway=demo,
        localization=demo,
        computed_filter=True,
        vary={"k": range(1, 51)},
        workers=1,
    )
    yield at_most("The same, with 50 more runs stored", seconds(small), "before", few, 1.2)

    (bench.scratch / "pkn.sif").write_text(
        "".join(f"S{(i - j) % 10} 1 R{i}\n" for i in range(10) for j in range(4))
    )
    cw.load_pkn(bench.scratch / "pkn.sif", name="ring")
    files = {size: experiment(bench.scratch / f"{size}.csv", size) for size in (64, 640)}
    yield growth(
        "`load experiment`, 640 conditions", *(["load", "experiment", files[n], "--name", n] for n in files)
    )
    yield growth(
        "`train`, 640 conditions",
        *(["train", "--pkn", "ring", "--experiment", n, "--name", f"t{n}"] for n in files),
    )

    files = {size: interactome(bench.scratch / f"{size}.txt", size) for size in (600_000, 6_000_000)}
    yield growth(
        "`load interactome`, 6 million edges",
        *(["load", "interactome", files[n], "--name", n] for n in files),
    )
    ends = ["--receptors", "P100,P200,P300", "--regulators", "P400,P500,P600", "--method", "pathlinker"]
    runs = (["reconstruct", "--interactome", n, *ends, "-k", n // 30, "--name", f"r{n}"] for n in files)
    yield growth("`reconstruct` on them, 200,000 paths", *runs)
    yield growth("`export` of those paths", *(["export", f"r{n}"] for n in files))
