"""A run's results as tables and files."""

from typing import TYPE_CHECKING, Annotated, Literal

from cellwiring.api.catalogue import run as stored_run
from cellwiring.api.options import Help
from cellwiring.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Format = Literal["paths", "edges", "proteins", "direct", "gates", "fit"]


def export(
    run: Annotated[str, Help("A stored run.")],
    *,
    format: Annotated[Format | None, Help("Which table. By default, paths or gates.")] = None,
) -> "pd.DataFrame":
    """Give one of a run's tables."""
    result = stored_run(run)
    formats = result.TABLES
    if format is not None and format not in formats:
        raise InputError(
            f"{run!r} is a {result.summary['job']}, which has no {format}. Choose {', '.join(formats)}."
        )
    table: pd.DataFrame = getattr(result, format or formats[0])
    return table
