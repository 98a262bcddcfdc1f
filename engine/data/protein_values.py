"""Numbers that were measured for proteins or genes, in one or more samples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cellwiring.engine.arrays import Floats, Indices, Texts, positions
from cellwiring.engine.data.duplicates import encoded

LISTED = ("listed genes",)
"""The samples of a plain list."""


@dataclass(frozen=True, eq=False)
class ProteinValues:
    """`values[p, s]` for `proteins[p]` (distinct, sorted) in `samples[s]`; NaN where it was not measured."""

    proteins: Texts
    values: Floats
    samples: tuple[str, ...] = ("value",)
    signed: bool = True
    """Whether a value's sign is a direction, up or down. Prizes and -log10 p-values have none."""

    @classmethod
    def of(cls, values: Mapping[str, float], *, signed: bool = True) -> Self:
        """One sample."""
        proteins = np.array(sorted(values), dtype=object)
        return cls(
            proteins, np.array([values[p] for p in proteins], np.float64).reshape(-1, 1), signed=signed
        )

    @classmethod
    def listing(cls, proteins: Iterable[str]) -> Self:
        """A plain list, in which each protein counts 1."""
        return replace(cls.of(dict.fromkeys(proteins, 1.0), signed=False), samples=LISTED)

    @classmethod
    def among(
        cls, proteins: Texts, place: Indices, values: Floats, samples: Sequence[str], *, signed: bool = True
    ) -> Self:
        """Row i of `values` is of `proteins[place[i]]`. A repeated protein keeps its `largest` values."""
        highest, lowest = np.full((2, len(proteins), values.shape[1]), np.nan)
        np.fmax.at(highest, place, values)
        np.fmin.at(lowest, place, values)
        return cls(proteins, _larger(lowest, highest), tuple(samples), signed)

    @property
    def largest(self) -> Floats:
        """For each protein, its value of the largest size in any sample; of two such, the positive one."""
        return _larger(np.fmin.reduce(self.values, axis=1), np.fmax.reduce(self.values, axis=1))

    def values_of(self, proteins: Texts, absent: float = 0.0) -> Floats:
        """Shape (proteins, samples), for any proteins, with `absent` for what was not measured."""
        padded = np.pad(self.values, ((0, 1), (0, 0)), constant_values=np.nan)  # position -1 reads NaN
        return np.nan_to_num(padded.take(positions(proteins, self.proteins), axis=0), nan=absent)

    def sizes_of(self, proteins: Texts) -> Floats:
        """For any proteins, the largest absolute value in any sample, or 0: a prize."""
        sizes: Floats = np.abs(self.values_of(proteins)).max(axis=1)
        return sizes

    def keeping(self, rows: np.ndarray) -> Self:
        """The flagged proteins."""
        return replace(self, proteins=self.proteins[rows], values=self.values[rows])

    def measured(self) -> Self:
        """Without the proteins that have no value."""
        return self.keeping(~np.isnan(self.largest))

    def strongest(self, count: int) -> Self:
        """Only this many values in each sample, those of largest size; of equal ones, by id."""
        place = np.argsort(np.argsort(-np.abs(self.values), axis=0, kind="stable"), axis=0)
        return replace(self, values=np.where(place < count, self.values, np.nan)).measured()

    def renamed(self, ids: Mapping[str, str]) -> Self:
        """The values with other ids for some proteins. Those that get the same id become one."""
        proteins, (place,) = encoded([ids.get(protein, protein) for protein in self.proteins])
        return self.among(proteins, place, self.values, self.samples, signed=self.signed)


def _larger(lowest: Floats, highest: Floats) -> Floats:
    return np.where(-lowest > highest, lowest, highest)
