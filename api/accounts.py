"""Storing what a reader gives as a dataset, and the account that every load ends with."""

import hashlib
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from cellwiring import loader, queries
from cellwiring.api.options import Help
from cellwiring.api.results.stored import Dataset, announced
from cellwiring.queries.kinds import Kind

if TYPE_CHECKING:
    import pandas as pd

Content = TypeVar("Content")

illustrative: ContextVar[bool | None] = ContextVar("illustrative", default=None)
"""While this is set, datasets are marked as made up."""


class Loaded(Dataset):
    """A dataset with the account of its rows."""

    @property
    def account(self) -> str:
        summary = self.summary
        reasons = zip(summary.get("skipped_reasons", ()), summary.get("skipped_counts", ()), strict=True)
        counts = ", ".join(f"{key} {summary.get(key, 0):,}" for key in ("kept", "merged", "skipped"))
        why = "".join(f"\n  {count:,} skipped: {reason}" for reason, count in reasons)
        return f"Rows: read {summary['rows']:,}, {counts}{why}"

    @cached_property
    def skipped(self) -> "pd.DataFrame":
        """line, reason and the beginning of the row, for the first 10,000 rows of each reason."""
        from cellwiring.queries.datasets.skipped_rows import SKIPPED

        return self._table(SKIPPED)

    def describe(self) -> str:
        hint = "List them with `cellwiring skipped NAME`.\n" if self.summary.get("skipped") else ""
        return f"{self}\n{self.account}\n{hint}"


def skipped(
    name: Annotated[str, Help("A loaded dataset.")],
    *,
    kind: Annotated[Kind | None, Help("Needed if several things have that name.")] = None,
) -> "pd.DataFrame":
    """List the rows that a load skipped, each with its line and the reason."""
    graph = queries.open_graph()
    return Loaded(graph, queries.find(graph, kind, name)).skipped


def stored(
    kind: Kind,
    name: str,
    reading: "loader.Reading[Content]",
    store: Callable[["queries.Draft", Content], None],
    origin: Mapping[str, Any],
    *,
    replace: bool,
) -> Loaded:
    """Store a reading whole or not at all. `origin` says where it came from; a file in it gets its sum."""
    from cellwiring.queries.datasets.identifiers import offer_symbols, store_species_maps
    from cellwiring.queries.datasets.skipped_rows import store_account

    properties = {"notices": list(reading.notices), "illustrative": illustrative.get()}
    for key, value in {**origin, "format": reading.format}.items():
        properties |= _described(key, value) if isinstance(value, Path) else {key: value}

    def content(draft: "queries.Draft") -> None:
        store(draft, reading.content)
        store_species_maps(draft, reading.species)
        if kind in ("interactome", "pin", "pkn"):
            offer_symbols(draft, getattr(reading.content, "proteins", reading.symbols), reading.symbols)
        store_account(draft, reading.rows, reading.merged, reading.skipped)

    graph = queries.open_graph()
    return announced(Loaded(graph, queries.store(graph, kind, name, properties, content, replace=replace)))


def _described(key: str, path: Path) -> dict[str, Any]:
    """A file's name and sum. A pipe has no sum, as it can be read only once."""
    prefix = "" if key == "file" else f"{key}_"
    described = {f"{prefix}file": path.name}
    if path.is_file():
        with path.open("rb") as stream:
            described[f"{prefix}sha256"] = hashlib.file_digest(stream, "sha256").hexdigest()
    return described
