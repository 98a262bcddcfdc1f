"""Ranking paths for Wnt on the human interactome."""

import gzip
import math
import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import cellwiring.api as cw
from benchmarks.harness import PATHS, Bench, Figure, command, faster, seconds
from cellwiring import engine, loader


def wnt_search(bench: Bench) -> Callable[..., engine.RankedPaths]:
    network = loader.read_interactome(bench.human, max_weight=0.75).content.both_directions()
    wnt, scores = loader.read_pathway(bench.wnt).content, loader.read_localization(bench.scores).content
    ends = engine.Ends(wnt.receptors, wnt.regulators)

    def search(method: str = "locpl", **options: Any) -> engine.RankedPaths:
        kind: Any = engine.METHODS.get(method)
        return kind(**options).rank(kind.Inputs(interactome=network, ends=ends, localization=scores))

    return search


def capped(bench: Bench) -> Path:
    """The human interactome as the plain file that PathLinker would be given."""
    file = bench.scratch / "human.txt"
    with gzip.open(bench.human, "rt") as lines:
        rows = (line.split("\t") for line in lines if not line.startswith("#"))
        file.write_text("".join(f"{tail}\t{head}\t{min(float(w), 0.75):.5e}\n" for tail, head, w, *_ in rows))
    return file


def million(bench: Bench) -> tuple[float, float]:
    """Seconds, and the peak bytes of the whole process, which must be a new one."""
    search, start = wnt_search(bench), time.perf_counter()
    assert len(search(k=1_000_000).score) == 1_000_000
    elapsed, status = time.perf_counter() - start, Path("/proc/self/status").read_text()
    return elapsed, 1024 * int(status.partition("VmHWM:")[2].split()[0])


def run(bench: Bench) -> Iterator[Figure]:
    search, sage = wnt_search(bench), bench.sage
    assert math.isclose(search(k=PATHS, method="pathlinker").score[-1], sage["last_score"])
    versus = partial(faster, peer="SageMath PNC", theirs=sage["seconds"])
    yield versus(
        "LocPL search, k = 20,000", seconds(lambda: search(k=PATHS), repeats=21, warm_up=3), target=200
    )

    locpl, guided = (seconds(partial(search, k=PATHS, method=m), repeats=11) for m in ("locpl", "guided"))
    figure = f"{guided / locpl:.2g}x its time"
    yield Figure(
        "`guided`, k = 20,000",
        f"{guided:.3g} s",
        f"`locpl`: {locpl:.3g} s",
        figure,
        "at most 3x",
        guided <= 3 * locpl,
    )
    colored = seconds(partial(search, k=PATHS, method="color-coding"), repeats=3, warm_up=0)
    yield versus("Yen_CC search, k = 20,000", colored, target=1)
    drop_in = (
        "pathlinker",
        "-k",
        PATHS,
        "--write-paths",
        "-o",
        bench.scratch / "wnt-",
        capped(bench),
        bench.wnt,
    )
    yield versus(
        "`pathlinker`, k = 20,000, from file to files", seconds(partial(command, *drop_in)), target=10
    )

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        elapsed, peak = pool.submit(million, bench).result()
    yield Figure(
        "LocPL search, k = 1,000,000",
        f"{elapsed:.3g} s",
        "",
        f"{peak / 1e9:.2f} GB",
        "under 1 GB",
        peak < 1e9,
    )

    bench.load_wnt()
    names = (f"wnt-{number}" for number in count())

    def reconstruct() -> None:
        command(
            "reconstruct", "--interactome", "human", "--pathway", "Wnt", "-k", PATHS, "--name", next(names)
        )

    def edit_and_reconstruct() -> None:
        cw.query("CREATE (:Edit)")
        reconstruct()

    work = "`reconstruct`, k = 20,000, whole command"
    yield versus(f"{work}, first on a new server", seconds(reconstruct, repeats=1, warm_up=0), target=None)
    reconstructing = seconds(reconstruct, warm_up=4)
    yield versus(work, reconstructing, target=5)
    evaluating = seconds(partial(command, "evaluate", "wnt-0"), warm_up=4)
    yield faster("`evaluate` of that run, whole command", evaluating, "`reconstruct`", reconstructing, 1)
    yield versus(f"{work}, after an edit in Cypher", seconds(edit_and_reconstruct), target=None)
