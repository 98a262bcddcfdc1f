"""Where in the cell each protein is found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cellwiring.engine.arrays import Floats, Indices, Texts, positions
from cellwiring.engine.data.duplicates import encoded

COMPARTMENTS = ("ExtMem", "Cytosol", "Nucleus", "Mitochondria")
"""The compartments of LocPL's score file, as the graph spells them."""
COMPPI_COMPARTMENTS = {
    "cytosol": "Cytosol",
    "nucleus": "Nucleus",
    "mitochondrion": "Mitochondria",
    "membrane": "Membrane",
    "extracellular": "Extracellular",
    "secretory-pathway": "Secretory",
}
"""ComPPI's own six, each with the graph's spelling."""
_EXTMEM = ("Extracellular", "Membrane")


@dataclass(frozen=True, eq=False)
class Localization:
    """ComPPI scores from 0 to 1: `scores[p, c]` for `proteins[p]` (distinct, sorted) in `compartments[c]`."""

    proteins: Texts
    compartments: tuple[str, ...]
    scores: Floats

    @classmethod
    def among(
        cls, proteins: Texts, place: Indices, compartments: Sequence[str], scores: Floats
    ) -> "Localization":
        """Row i of `scores` is of `proteins[place[i]]`. A repeated protein keeps its highest scores."""
        best = np.zeros((len(compartments), len(proteins)))
        for highest, column in zip(best, scores.T, strict=True):
            np.maximum.at(highest, place, column)
        return cls(proteins, tuple(compartments), np.ascontiguousarray(best.T))

    def renamed(self, ids: Mapping[str, str]) -> "Localization":
        """The scores with other ids for some proteins."""
        proteins, (place,) = encoded([ids.get(protein, protein) for protein in self.proteins])
        return self.among(proteins, place, self.compartments, self.scores)

    def scores_of(self, proteins: Texts) -> Floats:
        """The scores of any proteins, with 0 for those that are unknown."""
        asked, rows = vars(self).get("_last", (None, None))  # a search asks several times for the same
        if asked is not proteins:
            _, rows = vars(self)["_last"] = proteins, positions(proteins, self.proteins)
        padded = np.pad(self.scores, ((0, 1), (0, 0)))  # position -1 now reads zeros
        scores: Floats = padded.take(rows, axis=0)
        return scores

    @property
    def offered(self) -> tuple[str, ...]:
        """The compartments, and ExtMem where it can be derived."""
        derived = "ExtMem" not in self.compartments and parts_of("ExtMem", self.compartments)
        return (*self.compartments, "ExtMem") if derived else self.compartments

    def scores_in(self, proteins: Texts, compartments: Sequence[str]) -> Floats:
        """As `scores_of`, in some of the `offered` compartments."""
        scores = self.scores_of(proteins)
        places = ([self.compartments.index(p) for p in parts_of(c, self.compartments)] for c in compartments)
        return np.column_stack([scores[:, columns].max(axis=1) for columns in places])


def parts_of(compartment: str, stored: Sequence[str]) -> list[str]:
    """The stored compartments whose highest score is that of this one. LocPL derives ExtMem from two."""
    if compartment in stored:
        return [compartment]
    return list(_EXTMEM) if compartment == "ExtMem" and set(_EXTMEM) <= set(stored) else []
