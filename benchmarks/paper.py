"""The LocPL paper's comparison, with `guided` beside it, from the public files to tables and plots.

Usage: python -m benchmarks.paper FOLDER OUT, where FOLDER holds interactomes/, netpath/ and comppi/.
It loads them into the current graph, under names that start with `paper-`.

The accuracies, with seed 0. These pathways are among those that `guided` was fitted to; docs/methods.md has
its figures with each left out. Its paths cover many edges, so their PosFrac is below that of `locpl` in six
cases, and on iRefIndex its F1 values beat those of `locpl` and `color-coding` only for Alpha6Beta4 and Wnt.

                            pathlinker  locpl  color-coding  guided
    Human      Alpha6Beta4  0.283       0.148  0.272         0.867
               EGFR1        0.174       0.076  0.171         0.377
               IL2          0.538       0.400  0.511         0.771
               Wnt          0.376       0.212  0.264         0.903
    iRefIndex  Alpha6Beta4  0.104       0.118  0.121         0.534
               EGFR1        0.183       0.212  0.219         0.322
               IL2          0.253       0.483  0.484         0.761
               Wnt          0.175       0.237  0.229         0.642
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
