"""A whole study of any size, made at random: the files that the loaders take."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

ENDS = 5
"""Receptors, and as many regulators."""
CUES = 10
EVIDENCE = ("two hybrid", "pull down", "kinase assay", "pull down|two hybrid")


@dataclass(frozen=True)
class Size:
    name: str
    edges: int
    paths: int
    conditions: int

    @property
    def proteins(self) -> int:
        """As in real interactomes, each has about 30 edges."""
        return max(self.edges // 30, 60)


def write_study(folder: Path, size: Size) -> None:
    folder.mkdir()
    draw = np.random.default_rng(size.edges)
    ids = np.array([f"P{number}" for number in range(size.proteins)], dtype=object)

    def write(name: str, table: pd.DataFrame | dict[str, object], **options: object) -> None:
        pd.DataFrame(table).to_csv(folder / name, sep="\t", index=False, float_format="%.3g", **options)

    edges = _edges(draw, ids, size.edges)
    write("interactome.txt", edges)
    tenth = edges[: max(size.edges // 10, 300)]
    write("download.txt", tenth.assign(evidence=draw.choice(EVIDENCE, len(tenth))))
    write("pin.txt", tenth[["#tail", "head"]].assign(evidence_count=draw.integers(1, 9, len(tenth))))
    write("comppi.txt", tenth.set_axis(["Protein A", "Protein B", "Interaction Score"], axis=1))
    scores = draw.choice([0, 0.3, 0.8, 0.95], (len(ids), 4))
    places = dict(zip(("ExtMem", "Cytosol", "Nucleus", "Mitochondria"), scores.T, strict=True))
    write("localization.txt", {"#Node": ids, **places})
    write("identifiers.txt", {"protein": ids, "symbol": [f"GENE{protein}" for protein in ids]})
    write("genes.txt", {"#gene": ids[::3]})

    members = ids[len(ids) // 200 :][: max(len(ids) // 100, 30)]
    roles = np.repeat(["receptor", "tf", "none"], [ENDS, ENDS, len(members) - 2 * ENDS])
    write("nodes.txt", {"#node": members, "node_type": roles})
    write("tissue.txt", {"#gene": sorted({*ids[::2], *members})})
    write("known.txt", edges[edges["#tail"].isin(members) & edges["head"].isin(members)])

    links = [(f"S{(i - j) % CUES}", 1, f"R{i}") for i in range(CUES) for j in range(4) if (i, j) != (0, 1)]
    write("pkn.sif", pd.DataFrame(links), header=False)
    write("experiment.txt", _experiment(draw, size.conditions))


def _edges(draw: np.random.Generator, ids: np.ndarray, count: int) -> pd.DataFrame:
    """Skewed degrees and few distinct weights, as in real interactomes."""
    tail, head = ids[(len(ids) * draw.random((2, count)) ** 1.7).astype(int)]
    return pd.DataFrame({"#tail": tail, "head": head, "weight": draw.choice([0.75, 0.6, 0.32, 0.1], count)})


def _experiment(draw: np.random.Generator, conditions: int) -> pd.DataFrame:
    """Each readout needs two neighbouring stimuli, with noise. The PKN lacks one of those links."""
    cues = draw.permutation(np.array(list(np.ndindex((2,) * CUES)))[1:])[:conditions]
    values = np.abs((cues & np.roll(cues, 1, axis=1)) - 0.3 * draw.random(cues.shape))
    columns = [*(f"TR:S{i}" for i in range(CUES)), "DA:ALL", *(f"DV:R{i}" for i in range(CUES))]
    rows = np.vstack([np.zeros(len(columns)), np.column_stack([cues, np.full(conditions, 10), values])])
    return pd.DataFrame(rows, columns=columns)
