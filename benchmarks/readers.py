"""The time that each reader takes, without its imports."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.downloads import FORMATS, generate
from benchmarks.harness import Bench, Figure, seconds
from cellwiring import loader

_ROWS = {"MITAB": 20_000, "STRING": 500_000, "PhosphoSitePlus": 25_000, "SIGNOR": 40_000}
_READERS = {
    "ComPPI localizations": loader.read_localization,
    "UniProt idmapping.dat": loader.read_identifiers,
}


def cases(bench: Bench) -> Iterator[tuple[str, Callable[[Path], object], Path]]:
    data = bench.shared / "data"
    yield "the human interactome", loader.read_interactome, bench.human
    yield "LocPL's scores", loader.read_localization, bench.scores
    yield "APID's PIN", loader.read_pin, data / "logic/pin/apid_pin.tsv"
    yield "OmniPath as SIF", loader.read_pkn, data / "logic/pin/omnipath_database.tsv"
    export = data / "paths/id_mapping/uniprot_idmapping_symbols_2025-07-18.tsv.gz"
    yield "UniProt's export", loader.read_identifiers, export
    for format in FORMATS:
        path = generate(format, rows := _ROWS.get(format, 200_000), bench.scratch)
        yield f"{format}, {rows:,} generated rows", _READERS.get(format, loader.read_interactome), path
        path.unlink()


def run(bench: Bench) -> Iterator[Figure]:
    for name, read, path in cases(bench):
        yield Figure(f"Reading {name}", f"{seconds(partial(read, path), repeats=3):.3g} s")
