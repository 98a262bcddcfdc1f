"""Two studies from their raw tables: how long lapatinib takes, and how good EGF's added proteins are."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import cellwiring.api as cw
from benchmarks.harness import Bench, Figure, command, new_server, seconds

EGF = "P01133"
MOST_JUDGED = 100


def run(bench: Bench) -> Iterator[Figure]:
    with new_server(bench.scratch / "studies"):
        elapsed = seconds(lambda: _lapatinib(bench.shared / "data/omics", bench.scratch), repeats=3)
        work = "From the lapatinib table to its report, in six whole commands"
        yield Figure(work, f"{elapsed:.3g} s", "", "", "under 15 s", elapsed < 15)
        cw.load_interactome(_irefindex(bench.shared), name="iref", max_weight=0.75)
        yield from egf(bench)


def _irefindex(shared: Path) -> Path:
    return shared / "data/paths/interactomes/derived_irefindex13_uniprot.txt.gz"


def _lapatinib(data: Path, scratch: Path) -> None:
    """With the loads of the regulons and the network, and with robustness and specificity."""
    for line in (
        ("load", "measurements", data / "lapatinib/GSE129254_lapatinib_BT474.txt.gz", "--name", "lapatinib"),
        ("load", "regulons", data / "regulons/derived_dorothea_ABC_nonacademic.tsv", "--name", "dorothea"),
        ("load", "pkn", data / "lapatinib/omnipath_full_carnival.sif", "--name", "omnipath"),
        ("activity", "--measurements", "lapatinib", "--regulons", "dorothea", "--name", "factors"),
    ):
        command(*line, "--replace")
    signed = "--method", "signed", "--pkn", "omnipath", "--perturbed", "EGFR=-1,ERBB2=-1"
    command("reconstruct", *signed, "--measurements", "factors", "--name", "wiring", "--replace")
    command("report", "wiring", "-o", scratch / "wiring.html")
    summary = cw.run("wiring").summary
    assert summary["proved_optimal"] and round(summary["objective"], 6) == 11.2 and summary["repeats"] == 100


def egf(bench: Bench) -> Iterator[Figure]:
    """Each method's first unmeasured proteins, against as many of highest degree. No method sees the gold."""
    folder = bench.shared / "data/omics/egf"
    gold = set((folder / "derived_gold_uniprot.txt").read_text().split())
    measured = set(pd.read_csv(folder / "derived_prizes_uniprot.tsv", sep="\t")["NODEID"])
    degree = Counter(pd.read_csv(_irefindex(bench.shared), sep="\t")["#tail"])
    hubs = sorted(set(degree) - measured, key=lambda protein: (-degree[protein], protein))
    cw.load_measurements(folder / "derived_prizes_uniprot.tsv", name="prizes", replace=True)
    cw.load_localization(bench.scores, replace=True)
    ends = {"receptors": EGF, "regulators": sorted(measured.intersection(degree) - {EGF}), "k": 1000}

    def judged(work: str, ranked: pd.DataFrame) -> Figure:
        added = [protein for protein in ranked["protein"] if protein not in measured][:MOST_JUDGED]
        ours, theirs = (f"{len(gold.intersection(ids))} of {len(ids)}" for ids in (added, hubs[: len(added)]))
        return Figure(f"EGF, unmeasured proteins in the gold standard: {work}", ours, f"By degree: {theirs}")

    for method, options in {
        "steiner": {"measurements": "prizes", "repeats": 0},
        "walk": {"measurements": "prizes"},
        "pathlinker": ends,
        "locpl": ends,
        "guided": ends,
    }.items():
        found = cw.reconstruct(
            method=method, interactome="iref", name="egf", replace=True, **options
        ).proteins
        yield judged(f"`{method}`", found)
        if "specificity" in found:
            yield judged(f"`{method}`, only the specific", found[found["specificity"] <= 0.05])
