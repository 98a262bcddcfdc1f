"""PathLinker (Ritz et al. 2016)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cellwiring.engine.progress import Progress
from cellwiring.engine.reconstruction.path_method import WeightedPathMethod

if TYPE_CHECKING:
    from cellwiring.engine.reconstruction.paths.problem import Answer, PathProblem


@dataclass(frozen=True, kw_only=True)
class PathLinker(WeightedPathMethod):
    """The k most reliable paths from receptors to regulators."""

    ordered_ties = False

    def search(self, problem: "PathProblem", progress: Progress) -> "Answer | None":
        from cellwiring.engine.reconstruction.paths.problem import shortest

        return shortest(problem, progress, by_signal=False)
