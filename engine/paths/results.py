"""Ranked paths, and the rankings of edges and proteins that follow from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets
from cellwiring.engine.interactome import Interactome
from cellwiring.engine.paths.flow import Flow

TIE = 1e-9
"""Scores tie within this relative gap, which is an absolute one between their logarithms."""
WEIGHT_FLOOR = 1e-9
"""The least that a weight counts for, as in PathLinker."""


class Paths(NamedTuple):
    """Paths laid end to end: path i has the nodes from `offsets[i]` to before `offsets[i + 1]`."""

    offsets: Offsets
    nodes: Indices
    edges: Indices
    """For each of `nodes`, the network's edge into it; -1 for a path's first."""


class Signaling(NamedTuple):
    """What the dynamic program says of each path."""

    score: Floats
    floored: Flags
    """Whether the best compartments include one for which the protein's own score is below the floor."""
    itinerary: Indices
    """For each of the paths' nodes, its compartments in order, as an index of the flow's `itineraries`."""


class Ranking(NamedTuple):
    """Edges or proteins in order of first appearance, each with that path's rank and its number of paths."""

    items: Offsets
    rank: Offsets
    paths: Offsets


@dataclass(frozen=True, eq=False)
class Reconstruction:
    network: Interactome
    """The directed network that `paths` and `direct` index."""
    receptors: tuple[str, ...]
    regulators: tuple[str, ...]
    skipped: tuple[str, ...]
    """Receptors and regulators that were given but lie on no route."""
    paths: Paths
    score: Floats
    tie_rank: Offsets
    """For each path, the rank of the first path with the same score."""
    signaling: Signaling | None
    flow: Flow
    direct: Offsets
    """The receptor-to-regulator edges that LocPL reports beside its paths."""
    notices: tuple[str, ...]

    def ranked_edges(self) -> Ranking:
        return self._ranking(self.paths.edges, len(self.network.tail))

    def ranked_proteins(self) -> Ranking:
        return self._ranking(self.paths.nodes, len(self.network.proteins))

    def _ranking(self, items: Indices, size: int) -> Ranking:
        places = np.flatnonzero(items >= 0)
        first = np.full(size, len(items))
        np.minimum.at(first, items[places], places)
        first = np.sort(first[first < len(items)])
        ranked = items[first].astype(np.int64)
        rank = np.searchsorted(self.paths.offsets, first, side="right")
        return Ranking(ranked, rank, np.bincount(items[places], minlength=size)[ranked])


def _run_starts(joined: Flags) -> Offsets:
    """For each item, where its run starts, given whether each but the first is joined to the one before."""
    starts = np.arange(len(joined) + 1)
    starts[1:][joined] = 0
    return np.maximum.accumulate(starts)


def tie_ranks(factors: Floats, paths: Paths) -> Offsets:
    """For each path, the rank of the first with the same product. Logarithms do not underflow."""
    logarithms = np.add.reduceat(np.log(factors), paths.offsets[:-1])
    return _run_starts(np.abs(np.diff(logarithms)) <= TIE) + 1


def without_noise(values: Floats) -> Floats:
    """Give one value to neighbours that differ only by rounding, so that ties show."""
    return values[_run_starts(np.abs(np.diff(values)) <= 1e-14 * values[1:])]
