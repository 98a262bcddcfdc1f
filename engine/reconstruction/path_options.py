"""What a reconstruction may be asked for. This module is quick to import, so fronts can declare options."""

from dataclasses import dataclass, fields, replace
from math import inf
from numbers import Integral
from typing import Any, Literal, get_args

from cellwiring.engine.errors import InputError, listing

Method = Literal["locpl", "pathlinker", "color-coding", "guided"]
FlowName = Literal["membrane-to-nucleus", "mitochondria", "nuclear-receptor"]
MAX_PATHS = 5_000_000
MAX_HOPS = 20
COLOR_CODING_HOPS = 7
"""Yen_CC's default limit, which makes 8 proteins."""
MAX_COLOR_CODING_HOPS = 12

_WEIGHING = ("locpl", "pathlinker", "color-coding")
_METHODS_OF = {
    "edge_penalty": _WEIGHING,
    "additive": _WEIGHING,
    "pagerank": _WEIGHING,
    "success_probability": ("color-coding",),
    "seed": ("color-coding",),
    "top_edges": ("guided",),
}
_OF_PAGERANK = ("restart", "epsilon", "max_iterations")


@dataclass(frozen=True)
class Rules:
    """Which paths count and how they are scored. The defaults are those of PathLinker."""

    edge_penalty: float = 1.0
    """Divides every weight."""
    additive: bool = False
    """Weights are costs: a path's score is their sum, and the lowest comes first."""
    inner_receptors: bool | None = None
    """Whether a path may pass through other receptors. By default, only one of `guided` may."""
    inner_regulators: bool | None = None
    include_ties: bool = False
    largest_component: bool = False
    max_hops: int | None = None
    pagerank: bool = False
    restart: float = 0.5
    epsilon: float = 1e-4
    max_iterations: int = 500
    success_probability: float = 0.99
    """The least chance that one of Yen_CC's spur searches finds its best path."""
    seed: int = 0
    top_edges: int = 5_000
    """How many edges `guided` lists, besides those of its paths."""

    def __post_init__(self) -> None:
        limits = (
            ("The edge penalty", self.edge_penalty, 0 < self.edge_penalty < inf, "above 0"),
            ("The restart probability", self.restart, 0 < self.restart <= 1, "above 0, up to 1"),
            ("Epsilon", self.epsilon, 0 < self.epsilon < inf, "above 0"),
            ("The success probability", self.success_probability, 0 < self.success_probability < 1,
             "between 0 and 1"),
        )  # fmt: skip
        for what, value, fits, wanted in limits:
            if not fits:
                raise InputError(f"{what} is {value}. Give a number {wanted}.")
        check_count("The number of iterations", self.max_iterations, 1, 1_000_000)
        check_count("--max-hops", 1 if self.max_hops is None else self.max_hops, 1, MAX_HOPS)
        check_count("--top-edges", self.top_edges, 1, MAX_PATHS)
        check_count("--seed", self.seed, 0, 2**63 - 1)

    def settled_for(self, method: Method) -> "Rules":
        """With the defaults that depend on the method filled in.

        Many edges that `guided` ranks join two regulators or two receptors, and its paths explain them.
        """
        unset = [name for name in ("inner_receptors", "inner_regulators") if getattr(self, name) is None]
        defaults: dict[str, Any] = dict.fromkeys(unset, method == "guided")
        return replace(self, **defaults)

    def bearing_on(self, method: Method) -> dict[str, float | None]:
        """The rules that have an effect on this method."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if method in _METHODS_OF.get(field.name, (method,))
            and (self.pagerank or field.name not in _OF_PAGERANK)
        }


def check_count(what: str, value: int, least: int, most: int) -> None:
    if not isinstance(value, Integral) or not least <= value <= most:
        raise InputError(f"{what} is {value}. Give a whole number from {least:,} to {most:,}.")


DEFAULT_RULES = Rules()


def check_search(k: int, method: Method, rules: Rules = DEFAULT_RULES) -> None:
    if method not in get_args(Method):
        raise InputError(f"There is no method {method!r}. Choose from {listing(get_args(Method))}.")
    if not isinstance(k, Integral) or not 1 <= k <= MAX_PATHS:
        raise InputError(f"k is {k}. Ask for 1 to {MAX_PATHS:,} paths.")
    bearing = rules.bearing_on(method)
    for field in fields(rules):
        if field.name not in bearing and getattr(rules, field.name) != field.default:
            needs = "--pagerank"
            if field.name in _METHODS_OF:
                needs = f"--method {' or '.join(_METHODS_OF[field.name])}"
            raise InputError(f"--{field.name.replace('_', '-')} has no effect without {needs}.")
    if method == "color-coding" and rules.max_hops is not None:
        check_count("With color-coding, --max-hops", rules.max_hops, 1, MAX_COLOR_CODING_HOPS)
