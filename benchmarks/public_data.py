"""The public interactomes, pathways and localization scores that reconstructions are judged on."""

from pathlib import Path

from cellwiring import engine, loader

MAX_WEIGHT = 0.75
INTERACTOMES = {
    "human": "interactomes/2019-02-18-human-ppi-d2d-dir-weighted-cap0_99.txt.gz",
    "irefindex": "interactomes/derived_irefindex13_uniprot.txt.gz",
}
SCORES = "comppi/Protein_Localization_Scores.txt"


def interactome(folder: Path, name: str) -> engine.Interactome:
    return loader.read_interactome(
        folder / INTERACTOMES[name], max_weight=MAX_WEIGHT
    ).content.both_directions()


def localization(folder: Path) -> engine.Localization:
    return loader.read_localization(folder / SCORES).content


def pathways(folder: Path) -> dict[str, engine.Pathway]:
    names = sorted(file.name.removesuffix("-nodes.txt") for file in folder.glob("netpath/*-nodes.txt"))
    return {
        name: loader.read_pathway(
            *(folder / f"netpath/{name}-{part}.txt" for part in ("nodes", "edges"))
        ).content
        for name in names
    }
