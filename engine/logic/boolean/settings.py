"""The choices that a training takes, checked once. This module is quick to import."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from cellwiring.engine.errors import InputError, listing, suggestion

Mode = Literal["time", "ctrl", "raw"]
Method = Literal["feed", "aracne", "clr", "bayesian"]
Search = Literal["exact", "genetic"]
Objective = Literal["mse", "cellnoptr"]

MAX_FAMILY = 100_000
MAX_MECHANISMS = 1_000
RESOLUTION = 1e-9
"""The search tells apart no errors or penalties that are closer than this."""
LARGEST = 1_000_000


@dataclass(frozen=True)
class Normalisation:
    """How raw values become values from 0 to 1 (Saez-Rodriguez et al. 2009)."""

    mode: Mode = "time"
    ec50: float = 0.5
    hill: float = 2.0
    noise: float = 0.0
    detection: float = 0.0
    saturation: float = math.inf
    min_change: float = 0.0

    def __post_init__(self) -> None:
        _check_choice("--normalise", self.mode, get_args(Mode))
        for option, value in ("--ec50", self.ec50), ("--hill", self.hill):
            if not 0 < value < math.inf:
                raise InputError(f"{option} is {value}. Give a finite number above 0.")
        _check_amount("--noise", self.noise)
        _check_amount("--min-change", self.min_change)
        if not self.detection < self.saturation:
            raise InputError(
                f"--detection is {self.detection} and --saturation {self.saturation}. "
                "Give a detection limit below saturation."
            )


@dataclass(frozen=True)
class Settings:
    """Each field is the option of `train` with the same name."""

    normalisation: Normalisation | None = None
    time: float | None = None
    later_times: bool = False
    infer: tuple[str, ...] = ()
    feed_k: float = 2.0
    feed_error: float = 0.1
    feed_relative_error: float = 0.0
    hidden_endpoints: bool = False
    max_gate_inputs: int = 2
    ban: tuple[str, ...] = ()
    alpha: float = 0.001
    beta: float | None = None
    beta_path: bool = False
    folds: int = 5
    objective: Objective = "mse"
    search: Search = "exact"
    seed: int = 0
    time_limit: float | None = 60.0
    family: bool = False
    fit_tolerance: float = 0.0
    size_tolerance: int = 0
    max_models: int = 10_000
    mechanisms: int = 3

    def __post_init__(self) -> None:
        for method in self.infer:
            _check_choice("--infer", method, get_args(Method))
        _check_choice("--search", self.search, get_args(Search))
        _check_choice("--objective", self.objective, get_args(Objective))
        if self.alpha != 0:
            _check_between("alpha", self.alpha, RESOLUTION, LARGEST, ", or 0")
        _check_amount("beta", self.beta or 0)
        _check_amount("--feed-k", self.feed_k)
        _check_between("--feed-error", self.feed_error, RESOLUTION, LARGEST)
        _check_between("--feed-relative-error", self.feed_relative_error, 0, LARGEST)
        _check_amount("--fit-tolerance", self.fit_tolerance)
        _check_count("--max-gate-inputs", self.max_gate_inputs, 1)
        _check_count("--folds", self.folds, 2)
        _check_count("--seed", self.seed, 0, 2**63 - 1)
        _check_count("--size-tolerance", self.size_tolerance, 0)
        _check_count("--max-models", self.max_models, 1, MAX_FAMILY)
        _check_count("--mechanisms", self.mechanisms, 0, MAX_MECHANISMS)
        if self.time_limit is not None and not self.time_limit > 0:
            raise InputError(
                f"The time limit is {self.time_limit}. Give a number of seconds above 0, or inf for none."
            )
        if not self.family and (self.fit_tolerance or self.size_tolerance):
            raise InputError("A tolerance describes the family of models. Add --family.")
        if self.later_times and self.family:
            raise InputError("A family is listed for one time. Leave out --family or --later-times.")
        if self.objective == "cellnoptr" and (self.later_times or self.family):
            raise InputError("--objective cellnoptr cannot go with --family or --later-times.")


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(
            f"{option} is {value!r}. Choose from {listing(choices)}.{suggestion(str(value), choices)}"
        )


def _check_amount(option: str, value: float) -> None:
    if not 0 <= value < math.inf:
        raise InputError(f"{option} is {value}. Give a finite number, 0 or more.")


def _check_between(option: str, value: float, least: float, most: float, besides: str = "") -> None:
    if not least <= value <= most:
        raise InputError(f"{option} is {value}. Give a number from {least:g} to {most:,}{besides}.")


def _check_count(option: str, value: int, least: int, most: int = LARGEST) -> None:
    if not isinstance(value, Integral) or not least <= value <= most:
        raise InputError(f"{option} is {value}. Give a whole number, from {least} to {most:,}.")
