"""How well the other methods and the baselines find the proteins that were not given, beside `fit_guided`.

Usage: python -m benchmarks.hidden_proteins FOLDER, where FOLDER holds paths/ and omics/.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks import fit_guided, public_data
from cellwiring import engine
from cellwiring.engine.arrays import Floats, positions
from cellwiring.engine.progress import unwatched
from cellwiring.engine.reconstruction.guided import coefficients

EGFR = "P00533"


def merits(name: str, inputs: dict[str, Any], **options: Any) -> Floats:
    kind, proteins = engine.METHODS.all()[name], inputs["interactome"].proteins
    data = kind.Inputs(**inputs)
    found, merit = (
        kind(**options).settled(data).run(data, unwatched).proteins,
        np.full(len(proteins), -np.inf),
    )
    merit[positions(found.id, proteins)] = -np.asarray(found.rank)
    return merit


def netpath(folder: Path, cases: list[fit_guided.Case]) -> Iterator[dict[str, Any]]:
    scores, pathways = public_data.localization(folder), public_data.pathways(folder)
    for case in cases:
        own = pathways[case.pathway]
        others = engine.Curated.of([other.members for other in pathways.values() if other is not own])
        members = engine.members_of(case.network, engine.Curated.of([own.members]), others)
        inputs = {"interactome": case.network, "ends": engine.Ends(own.receptors, own.regulators)}
        found = {
            "walk": merits("walk", inputs),
            "pathlinker": merits("pathlinker", inputs, k=5000),
            "locpl": merits("locpl", inputs | {"localization": scores}, k=5000),
        }
        figures = {name: members.figures(merit, case.known.given) for name, merit in found.items()}
        baselines = {name: value for name, value in figures["walk"].items() if name.endswith("baseline")}
        yield {"interactome": case.interactome, **baselines} | {
            name: f["protein_accuracy"] for name, f in figures.items()
        }


def egf(folder: Path, cases: list[fit_guided.Case]) -> Iterator[dict[str, Any]]:
    """NetPath's EGFR1 is part of this gold standard, so `guided` is fitted without it, and never shown it."""
    prizes = pd.read_csv(folder / "omics/egf/derived_prizes_uniprot.tsv", sep="\t", index_col=0)["prize"]
    values = engine.ProteinValues.of(prizes.to_dict(), signed=False)
    gold = engine.Curated.of([(folder / "omics/egf/derived_gold_uniprot.txt").read_text().split()])
    pathways, scores = public_data.pathways(folder / "paths"), public_data.localization(folder / "paths")
    others = engine.Curated.of([pathway.members for name, pathway in pathways.items() if name != "EGFR1"])
    proteins, edges = fit_guided.fit_without(cases, "EGFR1")
    for name, network in {c.interactome: c.network for c in cases if c.interactome != "hippie"}.items():
        members, given = engine.members_of(network, gold, others), network.flags([*values.proteins, EGFR])
        inputs = {"interactome": network, "measurements": values}
        guided = inputs | {"ends": engine.Ends([EGFR], []), "localization": scores}
        with patch.multiple(coefficients, PROTEINS=proteins, EDGES=edges):
            found = {
                "guided": merits("guided", guided | {"curated": others}),
                "guided, no pathways": merits("guided", guided),
            }
        found |= {method: merits(method, inputs) for method in ("walk", "steiner")}
        for method, merit in found.items():
            count = min(100, np.count_nonzero((merit > -np.inf) & ~given))
            ours, hubs = (np.argsort(np.where(given, np.inf, -by))[:count] for by in (merit, members.degree))
            counts = {
                "unmeasured": count,
                "gold": members.flags[ours].sum(),
                "by_degree": members.flags[hubs].sum(),
            }
            yield {"interactome": name, "method": method, **counts, **members.figures(merit, given)}


if __name__ == "__main__":
    data = Path(sys.argv[1])
    every = list(fit_guided.cases(data / "paths"))
    print(pd.DataFrame(netpath(data / "paths", every)).groupby("interactome").mean().round(3).to_string())
    print(pd.DataFrame(egf(data, every)).round(3).to_string(index=False))
