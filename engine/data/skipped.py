"""The rows that a load did not keep."""

from dataclasses import dataclass, field

MAX_LISTED = 10_000
"""The most rows that are listed for one reason. All are counted."""


@dataclass
class Skipped:
    """How many rows were skipped for one reason; and the line and the beginning of the first of them."""

    reason: str
    count: int = 0
    lines: list[int] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)
