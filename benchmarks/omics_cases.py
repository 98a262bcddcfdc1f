"""The public cases of `steiner` and `signed`, with the optima that other solvers proved for them."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import public_data
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.reconstruction.methods.signed import Signed, SignedInputs
from cellwiring.engine.reconstruction.methods.steiner import Steiner, SteinerInputs

SIGNED = {
    "egfr_inhibition": ("pkn.csv", 4.0),
    "hsc_tgfb": ("derived_pkn.tsv.gz", 10.6),
    "lapatinib": ("omnipath_full_carnival.sif", 11.2),
    "foxa2_ko": ("omnipath_carnival.tsv.gz", 10.6),
}
EGF = {
    Steiner(tree_cost=5, prize_weight=1, hub_penalty=1000): 529.957,
    Steiner(tree_cost=5, prize_weight=4, hub_penalty=1): 523.557,
    Steiner(tree_cost=5, prize_weight=2, hub_penalty=1000): 604.350,
}
DIMACS = {"D15-A": 1042, "D15-B": 1108, "D18-A": 218, "D19-B": 310}
ONE_TREE = Steiner(tree_cost=30, prize_weight=1, hub_penalty=0)
"""The DIMACS problems allow one tree. A best forest that is one tree is the best tree, at this much more."""


def signed(shared: Path, name: str) -> tuple[Signed, SignedInputs]:
    folder, (file, _) = shared / "data/omics" / name, SIGNED[name]
    edges = pd.read_csv(folder / file, sep="," if file.endswith(".csv") else "\t")
    network = SignedNetwork.of(list(edges["source"]), list(edges["target"]), edges["interaction"])
    case = pd.read_csv(folder / "derived_case.tsv", sep="\t", index_col="node")
    case = case[case.index.isin(network.proteins)]
    inputs, outputs = (case["value"][case["role"] == role].to_dict() for role in ("input", "output"))
    return Signed(perturbed=inputs), SignedInputs(pkn=network, measurements=ProteinValues.of(outputs))


def egf(shared: Path, interactome: str = "irefindex") -> SteinerInputs:
    table = pd.read_csv(shared / "data/omics/egf/derived_prizes_uniprot.tsv", sep="\t")
    prizes = ProteinValues.of(table.groupby("NODEID")["prize"].max().to_dict(), signed=False)
    network = public_data.interactome(shared / "data/paths", interactome)
    return SteinerInputs(interactome=network, measurements=prizes)


def dimacs(shared: Path, name: str) -> SteinerInputs:
    lines = [line.split() for line in (shared / f"data/omics/steiner/{name}.stp").read_text().splitlines()]
    _, tails, heads, costs = zip(*(line for line in lines if line[:1] == ["E"]), strict=True)
    prizes = {line[1]: float(line[2]) for line in lines if line[:1] == ["TP"]}
    names, ends = np.unique([tails, heads], return_inverse=True)
    tail, head = ends.reshape(2, -1).astype(np.int32)
    network = Interactome.among(names.astype(object), tail, head, np.array(costs, float), False, costs=True)
    return SteinerInputs(interactome=network, measurements=ProteinValues.of(prizes, signed=False))
