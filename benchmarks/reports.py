"""The size of a large run's report."""

from collections.abc import Iterator

import cellwiring.api as cw
from benchmarks.harness import PATHS, Bench, Figure, command, seconds


def run(bench: Bench) -> Iterator[Figure]:
    bench.load_wnt()
    stored = cw.reconstruct(interactome="human", pathway="Wnt", k=PATHS, name="reported", replace=True)
    assert stored.summary["paths"] == PATHS
    page = bench.scratch / "report.html"
    elapsed = seconds(lambda: command("report", stored.name, "-o", page), repeats=3)
    size = page.stat().st_size
    work = "`report` of Wnt, k = 20,000, whole command"
    yield Figure(work, f"{elapsed:.3g} s", "", f"{size / 1e6:.2f} MB", "under 10 MB", size < 10e6)
