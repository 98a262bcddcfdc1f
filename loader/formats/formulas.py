"""From Boolean formulas to gates: an OR of ANDs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from cellwiring.engine.data.logic_network import Gate, Input
from cellwiring.engine.errors import listing

MAX_GATES = 10_000
"""For one species. Multiplying out an AND of ORs can give exponentially many."""
MAX_MODEL_GATES = 200_000

_TOO_MANY = f"multiplies out to over {MAX_GATES:,} AND gates. Give its parts species of their own."

Terms = frozenset[frozenset[Input]]
TRUE: Terms = frozenset([frozenset()])
FALSE: Terms = frozenset()


class FormulaError(ValueError):
    """The message says what is wrong with a rule. Its reader adds the file and the line."""


@dataclass
class Rules:
    """The gates of a model, as its rules are read."""

    gates: list[Gate] = field(default_factory=list)
    always_on: list[str] = field(default_factory=list)

    def add(self, species: str, terms: Terms) -> None:
        """A species that only keeps its own value is an input."""
        if frozenset() in terms:
            self.always_on.append(species)
        elif terms != literal(species, True):
            self.gates += (Gate.of(term, species) for term in terms)
        if len(self.gates) > MAX_MODEL_GATES:
            raise FormulaError(f"takes the model over the limit of {MAX_MODEL_GATES:,} gates. Split it.")

    @property
    def notices(self) -> list[str]:
        sentence = "No gate can hold a species on, so these that are always on have none: {}."
        return [sentence.format(listing(sorted(self.always_on)))] if self.always_on else []


def literal(species: str, positive: bool) -> Terms:
    return frozenset([frozenset([Input(species, 1 if positive else -1)])])


def combined(parts: Iterable[Terms], conjunction: bool) -> Terms:
    """The AND of the parts, or their OR."""
    return reduce(_both, parts, TRUE) if conjunction else _limited(FALSE.union(*parts))


def _both(first: Terms, second: Terms) -> Terms:
    if len(first) * len(second) > 10 * MAX_GATES:
        raise FormulaError(_TOO_MANY)
    terms = {a | b for a in first for b in second if all((name, -sign) not in a for name, sign in b)}
    if len(first) > 1 < len(second) and len(terms) <= 1_000:  # drop what the product repeats
        terms = {term for term in terms if not any(other < term for other in terms)}
    return _limited(frozenset(terms))


def _limited(terms: Terms) -> Terms:
    if len(terms) > MAX_GATES:
        raise FormulaError(_TOO_MANY)
    return terms
