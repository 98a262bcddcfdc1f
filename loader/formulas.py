"""From Boolean formulas to gates: an OR of ANDs."""

from collections.abc import Iterable
from functools import reduce

from cellwiring.engine.errors import listing
from cellwiring.engine.logic.network import Gate, Input

MAX_GATES = 10_000
"""For one species. Multiplying out an AND of ORs can give exponentially many."""

_TOO_MANY = f"multiplies out to over {MAX_GATES:,} AND gates. Give its parts species of their own."

Terms = frozenset[frozenset[Input]]
TRUE: Terms = frozenset([frozenset()])
FALSE: Terms = frozenset()


class FormulaError(ValueError):
    """The message says what is wrong with a rule. Its reader adds the file and the line."""


def literal(species: str, positive: bool) -> Terms:
    return frozenset([frozenset([Input(species, 1 if positive else -1)])])


def combined(parts: Iterable[Terms], conjunction: bool) -> Terms:
    """The AND of the parts, or their OR."""
    return reduce(_both, parts, TRUE) if conjunction else _limited(FALSE.union(*parts))


def gates_of(species: str, terms: Terms, constant: list[str]) -> list[Gate]:
    """A species that only keeps its own value is an input. One that is always on is added to `constant`."""
    if frozenset() in terms:
        constant.append(species)
        return []
    return [] if terms == literal(species, True) else [Gate.of(term, species) for term in terms]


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


def constant_notices(constant: list[str]) -> list[str]:
    sentence = "No gate can hold a species on, so these that are always on have none: {}."
    return [sentence.format(listing(sorted(constant)))] if constant else []
