"""The options of a Boolean training, in groups."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Names, Option, Options, check_choice

Mode = Literal["time", "ctrl", "raw", "log2"]
Search = Literal["exact", "genetic"]
Method = Literal["feed", "aracne", "clr", "bayesian"]

MAX_FAMILY = 100_000
MAX_MECHANISMS = 1_000
RESOLUTION = 1e-9
"""The search tells apart no errors or penalties that are closer than this."""
LARGEST = 1_000_000
MARGIN = 0.2
"""How far noise may carry a normalised value beyond 0 or 1."""


@dataclass(frozen=True)
class Normalisation(Options):
    """How raw values become values from 0 to 1 (Saez-Rodriguez et al. 2009)."""

    mode: Annotated[
        Mode,
        Option("Raw data: against the baseline, against controls, as they stand, or as log2 ratios."),
    ] = "time"
    ec50: Annotated[
        float, Option("Normalising: the relative change that gives 0.5.", above=0, advanced=True)
    ] = 0.5
    hill: Annotated[float, Option("Normalising: the steepness of the response.", above=0, advanced=True)] = (
        2.0
    )
    noise: Annotated[
        float | None,
        Option(
            "Normalising: the share of a readout's maximum at which a value counts half. "
            "By default, small changes beside its largest count less.",
            0,
            advanced=True,
        ),
    ] = None
    detection: Annotated[
        float, Option("Normalising: lower values are missing.", -math.inf, math.inf, advanced=True)
    ] = 0.0
    saturation: Annotated[
        float, Option("Normalising: higher values are missing.", most=math.inf, advanced=True)
    ] = math.inf
    min_change: Annotated[
        float, Option("Normalising: a change of at most this much is none.", 0, advanced=True)
    ] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.detection < self.saturation:
            raise InputError(
                f"`detection` is {self.detection} and `saturation` {self.saturation}. "
                "Give a detection limit below saturation."
            )


@dataclass(frozen=True, kw_only=True)
class Inference(Options):
    """Which links are offered beside the PKN's."""

    infer: Annotated[
        Names,
        Option(
            "Infer missing links by these methods. Only a continuous model can try all possible links.",
            choices=lambda: (*get_args(Method), "all"),
        ),
    ] = ()
    feed_k: Annotated[
        float, Option("FEED: the standard deviations that make an effect.", 0, advanced=True)
    ] = 2.0
    feed_error: Annotated[
        float, Option("FEED: the standard deviation of any value.", RESOLUTION, LARGEST, advanced=True)
    ] = 0.1
    feed_relative_error: Annotated[
        float, Option("FEED: a further one, as a share of the value.", 0, LARGEST, advanced=True)
    ] = 0.0
    hidden_endpoints: Annotated[
        bool, Option("Let inferred links start and end at hidden species.", advanced=True)
    ] = False
    mechanisms: Annotated[
        int, Option("How many protein paths to find for each added link.", 0, MAX_MECHANISMS, advanced=True)
    ] = 3

    def __post_init__(self) -> None:
        super().__post_init__()
        for method in self.infer:
            check_choice("infer", method, get_args(Method))


@dataclass(frozen=True, kw_only=True)
class FamilyOptions(Options):
    family: Annotated[
        bool, Option("List all models within the tolerances, and predict untried conditions.")
    ] = False
    fit_tolerance: Annotated[
        float, Option("The family: how much higher the MSE may be; 0.1 is 10%.", 0, advanced=True)
    ] = 0.0
    size_tolerance: Annotated[
        int, Option("The family: how many more inputs a model may have.", 0, LARGEST, advanced=True)
    ] = 0
    max_models: Annotated[
        int, Option("The family: the most models to list.", 1, MAX_FAMILY, advanced=True)
    ] = 10_000

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.family and (self.fit_tolerance or self.size_tolerance):
            raise InputError("A tolerance describes the family of models. Add `family`.")


@dataclass(frozen=True, kw_only=True)
class Settings(FamilyOptions, Inference):
    normalisation: Normalisation | None = None
    time: Annotated[
        float | None,
        Option("The time to fit. By default the first after the baseline; continuous: all.", advanced=True),
    ] = None
    later_times: Annotated[
        bool, Option("Fit each later time too, in stages, to find late feedback.", advanced=True)
    ] = False
    max_gate_inputs: Annotated[
        int, Option("The most inputs that an added AND gate may have.", 1, LARGEST, advanced=True)
    ] = 2
    ban: Annotated[
        Names, Option("Gates, like A=B, that may not be selected, even within an AND.", advanced=True)
    ] = ()
    alpha: Annotated[
        float, Option("The cost of each gate input, in units of squared error.", 0, LARGEST, advanced=True)
    ] = 0.001
    beta: Annotated[
        float | None,
        Option("How many times more an added gate costs. By default, cross-validated.", 0, advanced=True),
    ] = None
    beta_path: Annotated[
        bool, Option("Trace the optimum over every beta, though a beta is given.", advanced=True)
    ] = False
    folds: Annotated[
        int, Option("The folds of conditions in cross-validation; 0 for none.", 0, LARGEST, advanced=True)
    ] = 5
    objective: Annotated[
        Literal["mse", "cellnoptr"],
        Option("cellnoptr scores the baseline too, and scales alpha.", advanced=True),
    ] = "mse"
    search: Annotated[Search, Option("The genetic algorithm proves nothing.", advanced=True)] = "exact"
    seed: Annotated[int, Option("The seed of whatever is random.", 0, 2**63 - 1, advanced=True)] = 0
    time_limit: Annotated[
        float | None,
        Option(
            "Seconds for each step, after which its best so far is taken; or inf.",
            above=0,
            most=math.inf,
            advanced=True,
        ),
    ] = 60.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 < self.alpha < RESOLUTION:
            raise InputError(f"`alpha` is {self.alpha}. Give a number from {RESOLUTION:g}, or 0.")
        if self.folds == 1:
            raise InputError("`folds` is 1. Give 2 or more, or 0 for no cross-validation.")
        if self.later_times and self.family:
            raise InputError("A family is listed for one time. Leave out `family` or `later_times`.")
        if self.objective == "cellnoptr" and (self.later_times or self.family):
            raise InputError("`objective` cellnoptr cannot go with `family` or `later_times`.")
