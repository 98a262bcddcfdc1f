"""Recognising the names of columns."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

Spellings = Mapping[str, Sequence[str]]
"""For each column of a format, its names in `folded` form, the preferred one first."""
HeaderTest = Callable[[Sequence[str]], bool]
"""Whether trimmed cells are the column names of a format. Only known names make a header."""

PROTEIN_COLUMN = (
    *(
        noun + ending
        for noun in ("node", "protein", "uniprot", "uniprotkb", "accession", "gene")
        for ending in ("", "s", "id", "ids", "accession", "name")
    ),
    *("id", "identifier", "entry", "name"),
)
"""The names of a column of protein ids, the preferred one first."""


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A column name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def spelled(*roles: str) -> Spellings:
    """Roles that are their columns' only names."""
    return {role: (folded(role),) for role in roles}


def naming(spellings: Spellings, *required: str) -> HeaderTest:
    """The test for a header that has all the `required` columns."""

    def is_header(cells: Sequence[str]) -> bool:
        names = set(map(folded, cells))
        return all(not names.isdisjoint(spellings[column]) for column in required)

    return is_header
