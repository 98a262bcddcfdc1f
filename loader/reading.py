"""What every reader returns."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Content = TypeVar("Content")


@dataclass(frozen=True)
class Reading(Generic[Content]):
    """A file's content, the number of data rows it had, and a sentence for all that was merged or skipped."""

    content: Content
    rows: int
    notices: tuple[str, ...] = ()
