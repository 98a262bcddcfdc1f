"""The LocPL paper's comparison, with `guided` beside it, from the public files to tables and plots.

Usage: python -m benchmarks.paper FOLDER OUT, where FOLDER holds interactomes/, netpath/ and comppi/.
It loads them into the current graph, under names that start with `paper-`.
Its pathways are among those that `guided` was fitted to; docs/methods.md has figures with each left out.
"""

import logging
import sys
from pathlib import Path

import cellwiring.api as cw
from benchmarks.public_data import INTERACTOMES, MAX_WEIGHT, SCORES

PATHWAYS = ("Alpha6Beta4Integrin", "EGFR1", "IL2", "Wnt")


def main(folder: Path, out: Path) -> None:
    scores = cw.load_localization(folder / SCORES, name="paper-localization", replace=True).name
    pathways = []
    for pathway in PATHWAYS:
        nodes, edges = (folder / f"netpath/{pathway}-{part}.txt" for part in ("nodes", "edges"))
        pathways.append(cw.load_pathway(nodes, edges=edges, name=f"paper-{pathway}", replace=True).name)
    for title, file in INTERACTOMES.items():
        name = cw.load_interactome(
            folder / file, name=f"paper-{title}", max_weight=MAX_WEIGHT, replace=True
        ).name
        result = cw.compare(
            interactome=name,
            pathways=pathways,
            localization=scores,
            name=name,
            plots=out / title,
            replace=True,
        )
        for table in result.TABLES:
            getattr(result, table).to_csv(out / title / f"{table}.tsv", sep="\t", index=False)
        print(result.describe())


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("cellwiring").setLevel(logging.INFO)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
