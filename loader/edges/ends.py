"""Which two columns of a table hold the ends of its edges."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from cellwiring.loader.tables import Spellings, Table, folded
from cellwiring.loader.tables.numbers import FRACTION

_NOUNS = "node", "protein", "gene", "interactor", "id", "uniprot", "symbol"
_PAIRS = [
    ("tail", "head"),
    *product(("tf", "regulator", "kinase"), ("target", "targetgene", "substrate")),
    *[("source", "target"), ("from", "to"), ("src", "dst"), ("bait", "prey"), ("upstream", "downstream")],
    *[("ligand", "receptor"), ("enzyme", "substrate")],
    *((noun + one, noun + other) for noun in _NOUNS for one, other in ("12", "ab")),
]
_MIXED = list(product(("tail", "from", "src", "bait", "source"), ("head", "target", "to", "dst", "prey")))
_MARKS = {"1": "2", "a": "b", "x": "y", "source": "target", "from": "to", "bait": "prey"}
EDGE_NAME = r"^(.+?) \((.+?)\) (.+)$"
"""Cytoscape's name of an edge: TNF (pp) TRADD."""


def is_edge_header(cells: Sequence[str]) -> bool:
    """Whether two of the names make a known pair, or they are those of Cytoscape's edge table."""
    names = set(map(folded, cells))
    return bool(_known_pairs(cells)) or "sharedname" in names or names >= {"name", "interaction"}


def with_ends(table: Table, roles: tuple[str, str], others: Spellings) -> Table:
    """The table with its roles. Where no two columns are the ends, the role `edge` has both."""
    spellings = {**_end_spellings(table, roles), **others}
    if not spellings[roles[0]] and not dict(table.given).keys() & roles:
        for column in (column for column in range(table.width) if table.head(200).mostly(column, EDGE_NAME)):
            return replace(table, places={"edge": column, **table.with_roles(spellings).places})
    return table.with_roles(spellings, required=roles)


def _end_spellings(table: Table, roles: tuple[str, str]) -> Spellings:
    """A known pair; or else the one pair of names, like geneX and geneY, that differ only in a mark."""
    if not (pairs := _known_pairs(table.header)):
        names = [folded(name) for name in table.header]
        ids = [name for column, name in enumerate(names) if name and not table.mostly(column, FRACTION)]
        marked = {
            (name, name.removesuffix(a) + b) for name in ids for a, b in _MARKS.items() if name.endswith(a)
        }
        marked |= {
            (name, b + name.removeprefix(a)) for name in ids for a, b in _MARKS.items() if name.startswith(a)
        }
        pairs = [pair for pair in marked if pair[1] in ids]
        pairs = pairs if len(pairs) == 1 else []
    return {role: [pair[side] for pair in pairs[:1]] for side, role in enumerate(roles)}


def _known_pairs(cells: Sequence[str]) -> list[tuple[str, str]]:
    names = set(map(folded, cells))
    return [(tail, head) for tail, head in _PAIRS + _MIXED if tail in names and head in names]
