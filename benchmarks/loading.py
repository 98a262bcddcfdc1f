"""Loading the human interactome, on a server that both sides have warmed up."""

from collections.abc import Iterator
from itertools import count

import cellwiring.api as cw
from benchmarks.harness import Bench, Figure, command, faster, seconds


def run(bench: Bench) -> Iterator[Figure]:
    bench.load_wnt()
    names = (f"human-{number}" for number in count())

    def load() -> None:
        command("load", "interactome", bench.human, "--name", next(names), "--max-weight", 0.75)

    ours, server = seconds(load, repeats=3), cw.db_status()
    plain = bench.peer("unwind_merge", bench.human, server["uri"], server["password_file"])
    assert plain["edges"] == 503_987
    yield faster("`load interactome`, whole command", ours, "UNWIND/MERGE script", plain["seconds"], 5)
