"""What every reader returns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cellwiring.engine.data.skipped import Skipped

Content = TypeVar("Content")


@dataclass(frozen=True)
class Reading(Generic[Content]):
    """A file's content and the account of its data rows. Those neither merged nor skipped were kept."""

    content: Content
    rows: int
    notices: tuple[str, ...] = ()
    merged: int = 0
    """The rows that repeat an earlier one."""
    skipped: tuple[Skipped, ...] = ()
    format: str | None = None
    symbols: Mapping[str, str] = field(default_factory=dict)
    """The gene symbols that the file gives its proteins."""
    species: Collection[tuple[str, str]] = ()
    """Pairs of a protein and the species that stands for it."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For each role, the column of the file that was used."""
