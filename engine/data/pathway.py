"""A curated signalling pathway."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cellwiring.engine.arrays import Flags, Texts, positions
from cellwiring.engine.data.interactome import Interactome


@dataclass(frozen=True, eq=False)
class Pathway:
    """Ids are distinct and ascending. `members` includes the receptors and the regulators."""

    members: tuple[str, ...]
    receptors: tuple[str, ...]
    regulators: tuple[str, ...]
    symbols: Mapping[str, str]
    edges: Interactome | None = None


@dataclass(frozen=True, eq=False)
class Curated:
    """The members of several pathways: `holds[i, p]` says whether pathway i has `proteins[p]`."""

    proteins: Texts
    holds: Flags

    @classmethod
    def of(cls, pathways: Sequence[Sequence[str]]) -> Self:
        proteins = np.array(sorted(set().union(*pathways)), dtype=object)
        holds = np.zeros((len(pathways), len(proteins)), np.bool_)
        for row, members in zip(holds, pathways, strict=True):
            row[positions(members, proteins)] = True
        return cls(proteins, holds)

    def renamed(self, ids: Mapping[str, str]) -> Self:
        return self.of([[ids.get(protein, protein) for protein in self.proteins[row]] for row in self.holds])

    def among(self, proteins: Sequence[str] | Texts) -> Flags:
        """Shape (pathways, proteins), for any proteins."""
        padded = np.pad(self.holds, ((0, 0), (0, 1)))  # position -1 now reads False
        return padded.take(positions(proteins, self.proteins), axis=1)
