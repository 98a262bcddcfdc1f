"""Tables that are stored, read, exported and deleted with no Cypher of their own."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    """A row that names one protein becomes a relationship to it, of the type `label`.

    Any other row becomes a node with that label, which its owner `FOUND`. It is linked to each of its
    proteins and species by a relationship that is named after the column.
    """

    name: str
    label: str
    columns: Mapping[str, Any]
    """Equally long lists or arrays. A cell is a number, a text, a flag or a list of these; or None or NaN."""
    proteins: tuple[str, ...] = ()
    """The columns that hold proteins' ids."""
    species: tuple[str, ...] = ()


class Findings(NamedTuple):
    """A result or a dataset that is nothing but tables, the main one first."""

    tables: Sequence[Table]
    summary: Mapping[str, Any] = {}
    """These become properties of its node."""
    notices: Sequence[str] = ()
