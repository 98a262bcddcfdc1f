"""Storing the rows that a load skipped, and reading them back."""

from collections.abc import Sequence
from typing import Any

from cellwiring.engine.data.skipped import Skipped
from cellwiring.queries.database.writing import OWNER, Draft

STORE_SKIPPED = OWNER + "CREATE (owner)-[:FOUND]->(skipped:Skipped:Cellwiring) SET skipped = $properties"

SKIPPED = """
MATCH (:Cellwiring {id: $run})-[:FOUND]->(skipped:Skipped)
UNWIND range(0, size(skipped.lines) - 1) AS i
RETURN skipped.lines[i] AS line, skipped.reason AS reason, skipped.rows[i] AS row ORDER BY line, reason
"""


def store_account(draft: Draft, rows: int, merged: int, skipped: Sequence[Skipped]) -> None:
    for one in skipped:
        draft.write(STORE_SKIPPED, properties=vars(one))
    draft.properties.update(row_counts(rows, merged, skipped))


def row_counts(rows: int, merged: int, skipped: Sequence[Skipped]) -> dict[str, Any]:
    """As a dataset's properties."""
    counts = [one.count for one in skipped]
    reasons = (
        {"skipped_reasons": [one.reason for one in skipped], "skipped_counts": counts} if skipped else {}
    )
    return {
        "rows": rows,
        "kept": rows - merged - sum(counts),
        "merged": merged,
        "skipped": sum(counts),
        **reasons,
    }
