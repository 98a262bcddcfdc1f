"""Where in the cell each protein is found."""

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

    def scores_of(self, proteins: Texts) -> Floats:
        """The scores of any proteins, with 0 for those that are unknown."""
        padded = np.pad(self.scores, ((0, 1), (0, 0)))  # position -1 now reads zeros
        return padded.take(positions(proteins, self.proteins), axis=0)
