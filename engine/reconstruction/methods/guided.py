"""Edges in order of their odds of being in the pathway, and the paths that explain them.

An edge's score is its odds over those of the best edge. A path has that of the edge that it explains. Many of
these edges join two regulators or two receptors, so by default its paths may pass through others.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np

from cellwiring.engine.data.localization import Localization
from cellwiring.engine.options import Option
from cellwiring.engine.progress import Progress
from cellwiring.engine.reconstruction.method import Uses
from cellwiring.engine.reconstruction.path_method import PathInputs, PathMethod
from cellwiring.engine.reconstruction.path_options import MAX_PATHS
from cellwiring.engine.reconstruction.paths.ranked import Listing, tie_ranks

if TYPE_CHECKING:
    from cellwiring.engine.reconstruction.paths.problem import Answer, PathProblem


@dataclass(frozen=True, eq=False, kw_only=True)
class GuidedInputs(PathInputs):
    localization: Annotated[Localization | None, Uses("localization", implied=True)] = None


@dataclass(frozen=True, kw_only=True)
class Guided(PathMethod):
    """The edges that most resemble those of curated pathways, and paths through them."""

    ranking = (
        "Edges are ranked by a score of their own: their odds of being in the pathway, over those of the "
        "best edge. It is not a probability. A path is the likeliest route through one edge, and takes that "
        "edge's score. A protein has the rank of its first edge."
    )
    Inputs = GuidedInputs
    sets_direct_aside = inner_by_default = True

    top_edges: Annotated[
        int, Option("How many edges to rank, besides those of the paths.", 1, MAX_PATHS, advanced=True)
    ] = 5_000

    def search(self, problem: "PathProblem", progress: Progress) -> "Answer | None":
        from cellwiring.engine.reconstruction.paths.best_routes import best_first, explain
        from cellwiring.engine.reconstruction.paths.edge_features import gather_clues
        from cellwiring.engine.reconstruction.paths.problem import COUNTED, beyond_k, up_to_k

        network, flow, scores = problem.network, problem.flow, problem.scores
        if not (linked := problem.linked(problem.search())).any():
            return None
        linked[network.tail[problem.direct]] = linked[network.head[problem.direct]] = True
        midway = [name not in (flow.start, flow.end) for name in flow.compartments]
        midway = midway if any(midway) else [name == flow.start for name in flow.compartments]
        relay = None if scores is None else scores[:, midway].max(axis=1)
        ends = problem.ends[0] & linked, problem.ends[1] & linked
        odds = gather_clues(network, ends, problem.everywhere, relay).log_odds(network)
        odds -= odds.max()
        count = self.k + beyond_k(self, COUNTED._replace(paths=100)).paths
        paths, explained = explain(network, problem.usable, ends, odds, self.max_hops)(count)
        listing = Listing(paths, whole=len(explained) < count)
        if (
            found := up_to_k(listing, np.exp(odds[explained]), tie_ranks(odds[explained]), linked, self)
        ) is None:
            return None
        listed = np.zeros(len(odds) + 1, np.bool_)  # the last place takes the -1 of a path's first protein
        listed[best_first(odds, self.top_edges)[: self.top_edges]] = listed[found.paths.edges] = True
        edges = np.flatnonzero(listed[:-1])
        edges = edges[best_first(odds[edges], len(edges))]
        return found._replace(scored_edges=(edges, np.exp(odds[edges])))
