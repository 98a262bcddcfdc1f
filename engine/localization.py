"""Where in the cell each protein is found."""

from dataclasses import dataclass

from cellwiring.engine.arrays import Floats, Texts

COMPARTMENTS = ("ExtMem", "Cytosol", "Nucleus", "Mitochondria")
"""The compartments of LocPL's score file, as the graph spells them."""


@dataclass(frozen=True, eq=False)
class Localization:
    """ComPPI scores between 0 and 1: `scores[p, c]` for `proteins[p]` (distinct, ascending) in `compartments[c]`."""

    proteins: Texts
    compartments: tuple[str, ...]
    scores: Floats
