"""What a search for paths is asked, and the steps that the searches share."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.errors import InputError
from cellwiring.engine.progress import Progress
from cellwiring.engine.reconstruction.flow import Flow
from cellwiring.engine.reconstruction.kernels.arcs import Layout, Routes
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths
from cellwiring.engine.reconstruction.kernels.signaling import Cell
from cellwiring.engine.reconstruction.path_options import PathOptions
from cellwiring.engine.reconstruction.paths.edge_costs import Weighing
from cellwiring.engine.reconstruction.paths.hop_limit import first_within
from cellwiring.engine.reconstruction.paths.ranked import Beyond, LastTie, Listing
from cellwiring.engine.reconstruction.paths.search import PathSearch, cell_of, lay_out

MAX_EXTRA_TIES = 250_000
"""The most paths that including ties may add."""
COUNTED = Beyond(paths=10_000, steps=100_000)
"""How far the last tie is followed only to say where it ends."""

_layouts: WeakKeyDictionary[Interactome, Layout] = WeakKeyDictionary()
"""A network that is searched again by its own weights, as in a service or a batch, is laid out once."""


@dataclass(frozen=True, eq=False)
class PathProblem:
    network: Interactome
    usable: Flags
    """The edges that a path may take."""
    ends: tuple[Flags, Flags]
    """The proteins where a path may start, and those where it may end."""
    weighing: Weighing
    tolls: Offsets
    everywhere: Floats | None
    """Each protein's score in every compartment."""
    scores: Floats | None
    """Likewise in those of the flow."""
    flow: Flow
    options: PathOptions
    direct: Offsets
    """The edges that do not count as paths by themselves."""
    inputs: Any
    """All that the method was given."""

    def search(self, cell: Cell | None = None) -> PathSearch:
        plain = self.weighing.values is self.network.weight and not self.weighing.additive
        layout = (plain and _layouts.get(self.network)) or lay_out(self.network, self.weighing.costs)
        if plain:
            _layouts[self.network] = layout
        return PathSearch(Routes(layout, self.usable, *self.ends, np.append(self.tolls, [0, 0])), cell)

    def linked(self, search: PathSearch) -> Flags:
        """The proteins that lie on some route of at least one edge."""
        linked = search.on_a_route()
        if (self.ends[0] & self.ends[1]).any():
            tail, head = self.network.tail[self.usable], self.network.head[self.usable]
            inside = linked[tail] & linked[head]
            linked = np.bincount(np.append(tail[inside], head[inside]), minlength=len(linked)) > 0
        return linked


class Answer(NamedTuple):
    paths: Paths
    score: Floats
    tie_rank: Offsets
    linked: Flags
    last_tie: LastTie
    scored_edges: tuple[Offsets, Floats] | None = None
    scored_proteins: tuple[Offsets, Floats] | None = None
    notices: tuple[str, ...] = ()


def shortest(problem: PathProblem, on_progress: Progress, *, by_signal: bool) -> Answer | None:
    """The k shortest paths. The plain search goes first, as it often keeps to a limit on hops anyway."""
    scores, hops = problem.scores, problem.options.max_hops
    cell = cell_of(scores, problem.flow) if by_signal and scores is not None else None
    search = problem.search(cell)

    def first(count: int, beyond: Beyond) -> Listing:
        found = search.first(count, beyond, on_progress)
        if hops is None or found.paths.hops.max(initial=0) <= hops:
            return found
        where = problem.network, problem.usable, problem.ends
        return first_within(
            hops, *where, cell, problem.weighing.costs, problem.tolls, count, beyond, on_progress
        )

    return by_weights(problem, first, problem.linked(search), COUNTED)


def by_weights(
    problem: PathProblem, first: Callable[[int, Beyond], Listing], linked: Flags, counted: Beyond
) -> Answer | None:
    """Take the paths from `first`, but for those of no edge and the direct edges that are set aside."""
    if not linked.any():
        return None
    too_short = int(np.count_nonzero(problem.ends[0] & problem.ends[1]))
    too_short += int(np.count_nonzero(problem.usable[problem.direct]))
    paths, whole = first(problem.options.k + too_short, beyond_k(problem.options, counted, too_short))
    if too_short:
        paths = paths.keeping(paths.hops > (1 if len(problem.direct) else 0))
    return up_to_k(Listing(paths, whole), *problem.weighing.scores(paths), linked, problem.options)


def beyond_k(options: PathOptions, counted: Beyond, spare: int = 0) -> Beyond:
    return Beyond(MAX_EXTRA_TIES + 1 + spare, sys.maxsize) if options.include_ties else counted


def up_to_k(
    found: Listing, score: Floats, tie_rank: Offsets, linked: Flags, options: PathOptions
) -> Answer | None:
    """The first k paths, and if asked for, those that tie with the last. None if there is no path."""
    k = options.k
    if not (end := int(np.count_nonzero(tie_rank <= k))):
        return None
    if options.include_ties and end > k + MAX_EXTRA_TIES:
        raise InputError(f"Over {MAX_EXTRA_TIES:,} more paths tie with path {k:,}. Do not include ties.")
    count, last_tie = (
        end if options.include_ties else min(k, end),
        LastTie(end, found.whole or end < len(score)),
    )
    return Answer(found.paths.first(count), score[:count], tie_rank[:count], linked, last_tie)
