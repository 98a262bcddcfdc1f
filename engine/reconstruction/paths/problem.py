"""The four ways of ranking paths. Those that need SciPy, which is slow to import, import it when called."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.errors import InputError
from cellwiring.engine.reconstruction.flow import Flow
from cellwiring.engine.reconstruction.kernels.arcs import Layout, Routes
from cellwiring.engine.reconstruction.kernels.signaling import Cell
from cellwiring.engine.reconstruction.path_options import COLOR_CODING_HOPS, Method, Rules
from cellwiring.engine.reconstruction.paths.colorings import FlowNetwork, first_colorful
from cellwiring.engine.reconstruction.paths.edge_costs import Weighing
from cellwiring.engine.reconstruction.paths.hop_limit import first_within
from cellwiring.engine.reconstruction.paths.ranked import Paths, tie_ranks
from cellwiring.engine.reconstruction.paths.search import PathSearch, cell_of, lay_out

MAX_EXTRA_TIES = 250_000
"""The most paths that including ties may add."""

Progress = Callable[[int], None] | None

_layouts: WeakKeyDictionary[Interactome, Layout] = WeakKeyDictionary()
"""A network that is searched again by its own weights, as in a service or a batch, is laid out once."""


@dataclass(frozen=True, eq=False)
class Question:
    network: Interactome
    usable: Flags
    """The edges that a path may take."""
    ends: tuple[Flags, Flags]
    """The proteins where a path may start, and those where it may end."""
    weighing: Weighing
    everywhere: Floats | None
    """Each protein's score in every compartment."""
    scores: Floats | None
    """Likewise in those of the flow."""
    flow: Flow
    rules: Rules
    direct: Offsets
    """The edges that do not count as paths by themselves."""

    def search(self, cell: Cell | None = None) -> PathSearch:
        plain = self.weighing.values is self.network.weight and not self.weighing.additive
        layout = (plain and _layouts.get(self.network)) or lay_out(self.network, self.weighing.costs)
        if plain:
            _layouts[self.network] = layout
        return PathSearch(Routes(layout, self.usable, *self.ends), cell)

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
    scored_edges: tuple[Offsets, Floats] | None = None


def _shortest(question: Question, k: int, on_progress: Progress, *, by_signal: bool) -> Answer | None:
    """The k shortest paths. The plain search goes first, as it often keeps to a limit on hops anyway."""
    scores, hops = question.scores, question.rules.max_hops
    cell = cell_of(scores, question.flow) if by_signal and scores is not None else None
    search = question.search(cell)

    def first(count: int) -> Paths:
        paths = search.first(count, on_progress)
        if hops is None or paths.hops.max(initial=0) <= hops:
            return paths
        where = question.network, question.usable, question.ends
        return first_within(hops, *where, cell, question.weighing.costs, count, on_progress)

    return _by_weights(question, k, first, question.linked(search))


def _color_coding(question: Question, k: int, on_progress: Progress) -> Answer | None:
    """The shortest paths among those that follow the flow through compartments where their proteins are."""
    assert question.scores is not None
    rules, flow, present = question.rules, question.flow, question.scores > 0
    where = question.network, question.usable, question.ends
    network = FlowNetwork(*where, present, flow, question.weighing.costs, rules.max_hops or COLOR_CODING_HOPS)
    first = partial(first_colorful, network, rules.success_probability, rules.seed, on_progress=on_progress)
    linked = question.linked(question.search())
    for role, compartment in zip(question.ends, (flow.start, flow.end), strict=True):
        linked &= (
            ~role | present[:, flow.compartments.index(compartment)] | question.ends[0] & question.ends[1]
        )
    return _by_weights(question, k, first, linked)


def _by_weights(question: Question, k: int, first: Callable[[int], Paths], linked: Flags) -> Answer | None:
    """Take the paths from `first`, but for those of no edge and the direct edges that are set aside."""
    if not linked.any():
        return None
    too_short = int(np.count_nonzero(question.ends[0] & question.ends[1]))
    too_short += int(np.count_nonzero(question.usable[question.direct]))

    def answer(count: int) -> Answer:
        paths = first(count + too_short)
        if too_short:
            kept = paths.hops > (1 if len(question.direct) else 0)
            paths = paths.keeping(kept & (np.cumsum(kept) <= count))
        return Answer(paths, *question.weighing.scores(paths), linked)

    return _up_to(k, answer, question.rules)


def _guided(question: Question, k: int, _on_progress: Progress) -> Answer | None:
    """Edges in order of their odds of being in the pathway, and the paths that explain them.

    An edge's score is its odds over those of the best edge. A path has that of the edge that it explains.
    """
    from cellwiring.engine.reconstruction.paths.best_routes import best_first, explain
    from cellwiring.engine.reconstruction.paths.edge_features import gather_clues

    network, flow, rules, scores = question.network, question.flow, question.rules, question.scores
    if not (linked := question.linked(question.search())).any():
        return None
    linked[network.tail[question.direct]] = linked[network.head[question.direct]] = True
    midway = [name not in (flow.start, flow.end) for name in flow.compartments]
    midway = midway if any(midway) else [name == flow.start for name in flow.compartments]
    relay = None if scores is None else scores[:, midway].max(axis=1)
    ends = question.ends[0] & linked, question.ends[1] & linked
    odds = gather_clues(network, ends, question.everywhere, relay).log_odds(network)
    odds -= odds.max()
    first = explain(network, question.usable, ends, odds, rules.max_hops)

    def answer(count: int) -> Answer:
        paths, explained = first(count)
        return Answer(paths, np.exp(odds[explained]), tie_ranks(odds[explained]), linked)

    if (found := _up_to(k, answer, rules)) is None:
        return None
    listed = np.zeros(len(odds) + 1, np.bool_)  # the last place takes the -1 of a path's first protein
    listed[best_first(odds, rules.top_edges)[: rules.top_edges]] = listed[found.paths.edges] = True
    edges = np.flatnonzero(listed[:-1])
    edges = edges[best_first(odds[edges], len(edges))]
    return found._replace(scored_edges=(edges, np.exp(odds[edges])))


def _up_to(k: int, answer: Callable[[int], Answer], rules: Rules) -> Answer | None:
    """The first k paths, and if the rules say so, those that tie with the last. None if there is no path."""
    if not rules.include_ties:
        found = answer(k)
        return found if len(found.score) else None
    extra = min(k, MAX_EXTRA_TIES) + 1
    while len((found := answer(k + extra)).score) == k + extra and found.tie_rank[-1] <= k:
        if extra > MAX_EXTRA_TIES:
            raise InputError(f"Over {MAX_EXTRA_TIES:,} more paths tie with path {k:,}. Do not include ties.")
        extra = min(8 * extra, MAX_EXTRA_TIES + 1)
    kept = found.tie_rank <= k
    found = found._replace(
        paths=found.paths.keeping(kept), score=found.score[kept], tie_rank=found.tie_rank[kept]
    )
    return found if kept.any() else None


METHODS: dict[Method, Callable[[Question, int, Progress], Answer | None]] = {
    "locpl": partial(_shortest, by_signal=True),
    "pathlinker": partial(_shortest, by_signal=False),
    "color-coding": _color_coding,
    "guided": _guided,
}
