"""Yen_CC (Youssef, Law and Ritz 2019)."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Annotated

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.localization import Localization
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Option
from cellwiring.engine.progress import Progress
from cellwiring.engine.reconstruction.flow import colocalized
from cellwiring.engine.reconstruction.method import Uses
from cellwiring.engine.reconstruction.path_method import PathInputs, WeightedPathMethod

if TYPE_CHECKING:
    from cellwiring.engine.reconstruction.paths.problem import Answer, PathProblem

USUAL_HOPS = 7
"""Yen_CC's limit, which makes 8 proteins."""
MOST_HOPS = 12


@dataclass(frozen=True, eq=False, kw_only=True)
class ColorCodingInputs(PathInputs):
    localization: Annotated[Localization, Uses("localization", implied=True)] = field()


@dataclass(frozen=True, kw_only=True)
class ColorCoding(WeightedPathMethod):
    """The k most reliable paths among those that follow the flow through the cell's compartments."""

    Inputs = ColorCodingInputs
    ordered_ties, hurdle = False, "follows the flow and is short enough"

    success_probability: Annotated[
        float,
        Option("The least chance that a spur search finds its best path.", above=0, most=1, advanced=True),
    ] = 0.99
    seed: Annotated[int, Option("The seed of whatever is random.", 0, 2**63 - 1, advanced=True)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.success_probability == 1:
            raise InputError("`success_probability` is 1. Give a number between 0 and 1.")
        if (self.max_hops or 0) > MOST_HOPS:
            raise InputError(
                f"With color-coding, `max_hops` is {self.max_hops}. Give one from 1 to {MOST_HOPS}."
            )

    def passing(self, network: Interactome, data: ColorCodingInputs) -> Flags:  # type: ignore[override]
        return colocalized(network, data.localization.scores_in(network.proteins, data.flow.compartments))

    def search(self, problem: "PathProblem", progress: Progress) -> "Answer | None":
        from cellwiring.engine.reconstruction.paths.colorings import FlowNetwork, first_colorful
        from cellwiring.engine.reconstruction.paths.problem import COUNTED, by_weights

        assert problem.scores is not None
        flow, present, ends = problem.flow, problem.scores > 0, problem.ends
        where = problem.network, problem.usable, ends, present, flow
        network = FlowNetwork(*where, problem.weighing.costs, problem.tolls, self.max_hops or USUAL_HOPS)
        first = partial(first_colorful, network, self.success_probability, self.seed, on_progress=progress)
        linked = problem.linked(problem.search())
        for role, compartment in zip(ends, (flow.start, flow.end), strict=True):
            linked &= ~role | present[:, flow.compartments.index(compartment)] | ends[0] & ends[1]
        # Being slower, it follows the last tie a tenth as far.
        return by_weights(problem, first, linked, COUNTED._replace(paths=COUNTED.paths // 10))
