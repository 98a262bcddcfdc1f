"""Which two columns of a table hold the ends of its edges."""

from collections.abc import Sequence
from itertools import product

from cellwiring.loader.tables import Spellings, Table, folded
from cellwiring.loader.tables.numbers import FRACTION

_NOUNS = "node", "protein", "gene", "interactor", "id", "uniprot", "symbol"
_PAIRS = [
    ("tail", "head"),
    *product(("tf", "regulator", "kinase"), ("target", "targetgene", "substrate")),
    *[("source", "target"), ("from", "to"), ("src", "dst"), ("bait", "prey"), ("upstream", "downstream")],
    *((noun + one, noun + other) for noun in _NOUNS for one, other in ("12", "ab")),
]
_MIXED = list(product(("tail", "from", "src", "bait", "source"), ("head", "target", "to", "dst", "prey")))
_NEXT = {"1": "2", "a": "b", "x": "y"}


def names_ends(cells: Sequence[str]) -> bool:
    """Whether two of the names make a known pair."""
    return bool(_known_pairs(cells))


def end_spellings(table: Table, roles: tuple[str, str]) -> Spellings:
    """A known pair; or else the one pair of names, like geneX and geneY, that differ only in a mark."""
    if not (pairs := _known_pairs(table.header)):
        names = [folded(name) for name in table.header]
        ids = [name for column, name in enumerate(names) if name and not table.mostly(column, FRACTION)]
        marked = [(name, name[:-1] + _NEXT.get(name[-1], "?")) for name in ids]
        marked += [(name, _NEXT.get(name[0], "?") + name[1:]) for name in ids if len(name) > 1]
        pairs = [pair for pair in marked if pair[1] in ids]
        pairs = pairs if len(pairs) == 1 else []
    return {role: [pair[side] for pair in pairs[:1]] for side, role in enumerate(roles)}


def _known_pairs(cells: Sequence[str]) -> list[tuple[str, str]]:
    names = set(map(folded, cells))
    return [(tail, head) for tail, head in _PAIRS + _MIXED if tail in names and head in names]
