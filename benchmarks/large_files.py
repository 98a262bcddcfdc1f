"""Memory on very large downloads, and how loading scales. It writes 2 GB of scratch files."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import cellwiring.api as cw
from benchmarks.downloads import generate
from benchmarks.harness import Bench, Figure, seconds

_READ = """
import resource, sys, time
from pathlib import Path
from cellwiring.loader import read_interactome
start = time.perf_counter()
rows = read_interactome(Path(sys.argv[1])).rows
print(rows, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
"""
_ROWS = {"MITAB": 720_000, "STRING": 13_000_000}


def run(bench: Bench) -> Iterator[Figure]:
    yield from memory(bench)
    yield scaling(bench)


def memory(bench: Bench) -> Iterator[Figure]:
    for format, rows in _ROWS.items():
        path = generate(format, rows, bench.scratch)
        work = f"Reading {format}, {rows:,} rows in {path.stat().st_size / 1e9:.2f} GB"
        try:
            output = subprocess.run(
                [sys.executable, "-c", _READ, path], check=True, capture_output=True
            ).stdout
        finally:
            path.unlink()
        read, time, peak = map(float, output.split())
        assert read == rows
        yield Figure(
            work, f"{time:.3g} s", figure=f"{peak / 1e9:.2f} GB at most", target="2 GB", met=peak < 2e9
        )


def scaling(bench: Bench) -> Figure:
    times = []
    for rows in 20_000, 20_000, 200_000:  # the first warms the server up
        load = partial(cw.load_interactome, generate("STRING", rows, bench.scratch), name="scaling")
        times.append(seconds(load, repeats=1, warm_up=0))
        cw.delete("scaling")
    _, small, large = times
    work, ratio = "Loading 200,000 rows of STRING", large / small
    return Figure(
        work, f"{large:.3g} s", f"20,000 rows: {small:.3g} s", f"{ratio:.3g}x as long", "12x", ratio <= 12
    )
