"""Where in the cell each protein is found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cellwiring.engine.arrays import Floats, Texts, positions

COMPARTMENTS = ("ExtMem", "Cytosol", "Nucleus", "Mitochondria")
"""The compartments of LocPL's score file, as the graph spells them."""


@dataclass(frozen=True, eq=False)
class Localization:
    """ComPPI scores from 0 to 1: `scores[p, c]` for `proteins[p]` (distinct, sorted) in `compartments[c]`."""

    proteins: Texts
    compartments: tuple[str, ...]
    scores: Floats

    def scores_of(self, proteins: Texts, compartments: Sequence[str]) -> Floats:
        """The scores of any proteins in any compartments, with 0 for those that are unknown."""
        padded = np.pad(self.scores, (0, 1))  # position -1 now reads a zero
        return padded[positions(proteins, self.proteins)][:, positions(compartments, self.compartments)]
