from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from cellwiring.engine import Interactome
from cellwiring.engine.options import Option
from cellwiring.engine.reconstruction.method import Method, Uses
from cellwiring.engine.reconstruction.result import RankedProteins, Reconstruction


@dataclass(frozen=True, kw_only=True)
class ToyWalk(Method):
    """One step of a walk from the measured proteins."""

    @dataclass(frozen=True)
    class Inputs:
        interactome: Annotated[Interactome, Uses("interactome")]
        abundances: Annotated[Any, Uses("abundances")]

    staying: Annotated[float, Option("The share that stays put.", 0, 1)] = 0.5

    def run(self, data, progress):
        network = data.interactome
        start = (
            data.abundances.set_index("protein")["value"].reindex(network.proteins, fill_value=0).to_numpy()
        )
        score = self.staying * start
        np.add.at(
            score, network.head, (1 - self.staying) * (start / network.out_degrees.clip(1))[network.tail]
        )
        order = np.argsort(-abs(score), kind="stable")
        signs = np.sign(score[order]).astype(int)
        return Reconstruction(
            RankedProteins(network.proteins[order], np.arange(len(order)) + 1, score[order], signs)
        )
