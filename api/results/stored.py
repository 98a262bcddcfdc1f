"""What the workflows return. A run's tables are read from the graph, by Cypher, when first asked for."""

from __future__ import annotations

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from cellwiring import queries
from cellwiring.api.results.text import as_columns, readable, side_by_side
from cellwiring.engine.data.skipped import Skipped

if TYPE_CHECKING:
    import pandas as pd

_IDENTITY = ("id", "name", "kind", "job", "method", "created_at")
_COUNTED = (
    "proteins",
    "interactions",
    "scores",
    "receptors",
    "regulators",
    "species",
    "links",
    "and_gates",
    "names",
)


@dataclass(frozen=True, repr=False)
class Stored(ABC):
    """One version of a dataset, or one run."""

    _graph: queries.Graph
    _entry: queries.Entry
    _notebook_view: Callable[[Any], str] | None = None

    TABLES: ClassVar[tuple[str, ...]] = ()
    """The attributes of this class that are pandas tables, the main one first."""

    @property
    def id(self) -> str:
        """What `dataset` or `run` holds on its relationships."""
        return self._entry.id

    @property
    def name(self) -> str:
        return self._entry.name

    @property
    def kind(self) -> str:
        return self._entry.kind

    @property
    def stored_at(self) -> str:
        properties = self._entry.properties
        return str(queries.plain(properties.get("loaded_at") or properties.get("created_at", "")))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The properties of its node: every parameter, its counts and its notices."""
        return {k: queries.plain(v) for k, v in sorted(self._entry.properties.items()) if v is not None}

    @property
    @abstractmethod
    def content(self) -> str:
        """What it holds, in a few words."""

    def __repr__(self) -> str:
        return f"{self.kind} {self.name!r}: {self.content}"

    def describe(self) -> str:
        """What the command line prints."""
        return f"{self}\n"

    @property
    def tables(self) -> tuple[str, ...]:
        """The tables that it holds, the main one first. Each is an attribute too."""
        return *self.TABLES, *self._entry.tables

    def table(self, name: str) -> pd.DataFrame:
        table: pd.DataFrame = getattr(self, name) if name in self.TABLES else self.__getattr__(name)
        return table

    def rows(self, name: str, count: int, *, skip: int = 0) -> pd.DataFrame:
        """Some rows of a table. Of one that can be very long, no more is read."""
        return self.table(name)[skip : skip + count]

    def length(self, name: str) -> int:
        return len(self.table(name))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._entry.tables:
            return object.__getattribute__(self, name)  # which raises, with the true cause
        read = vars(self).setdefault("_read", {})
        if name not in read:
            read[name] = queries.read_table(self._graph, self._entry, name)
        return read[name]

    def _table(self, statement: str, **parameters: Any) -> pd.DataFrame:
        table = queries.table(self._graph, statement, {"run": self.id, **parameters})
        queries.check_current(self._graph, self._entry)
        return table


class Dataset(Stored):
    @property
    def content(self) -> str:
        counts = {key: self.summary[key] for key in (*_COUNTED, "conditions") if key in self.summary}
        counts |= {
            key: len(self.summary.get(key, ())) for key in ("stimuli", "inhibitors", "readouts", "times")
        }
        return ", ".join(f"{key.replace('and_', 'AND ')} {count:,}" for key, count in counts.items() if count)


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
    def skipped(self) -> pd.DataFrame:
        """line, reason and the beginning of the row, for the first 10,000 rows of each reason."""
        return self._table(queries.SKIPPED)

    def describe(self) -> str:
        command = shlex.join(["cellwiring", "skipped", self.name])
        hint = f"List them with `{command}`.\n" if self.summary.get("skipped") else ""
        return f"{self}\n{self.account}\n{hint}"


@dataclass(frozen=True, repr=False)
class Loading(Loaded):
    """What a load returns: its dataset, and what it understood of the file."""

    understood: Mapping[str, Any] = field(default_factory=dict)
    """The `format`, the `columns` used, the `direction`, and the first `rows` as they are stored."""
    dry_run: bool = False
    """Whether nothing was stored."""
    _skipped: Sequence[Skipped] = ()

    @cached_property
    def summary(self) -> dict[str, Any]:
        return Loaded(self._graph, self._entry).summary | {
            "understood": dict(self.understood),
            "dry_run": self.dry_run,
        }

    @property
    def content(self) -> str:
        return "a dry run, so nothing is stored" if self.dry_run else super().content

    @cached_property
    def skipped(self) -> pd.DataFrame:
        import pandas as pd

        rows = (
            (line, one.reason, row)
            for one in self._skipped
            for line, row in zip(one.lines, one.rows, strict=True)
        )
        return pd.DataFrame(sorted(rows), columns=["line", "reason", "row"])

    def describe(self) -> str:
        said = self.understood
        facts = {
            "Format": said["format"],
            "Columns": ", ".join(f"{role} = {column}" for role, column in said["columns"].items()),
            "Direction": said["direction"],
        }
        rows = side_by_side(
            [
                [key, *(readable(row[key]) for row in said["rows"])]
                for first in said["rows"][:1]
                for key in first
            ]
        )
        shown = "".join(f"{fact}: {text}\n" for fact, text in facts.items() if text) + rows
        text = f"{self}\n{self.account}\n" if self.dry_run else super().describe()
        return text + "".join(c if c.isprintable() or c == "\n" else "?" for c in shown)


class Damaged(Stored):
    """A run whose own node an edit has changed. It can be listed and deleted."""

    @property
    def content(self) -> str:
        return "damaged by an edit in Cypher"

    @cached_property
    def summary(self) -> dict[str, Any]:
        kept = {key: queries.plain(self._entry.properties.get(key, "")) for key in _IDENTITY}
        return kept | {"notices": [self.content.capitalize() + "."]}


class Export(NamedTuple):
    suffix: str
    write: Callable[[Any], str]


class Run(Stored):
    """A run, with its tables. A subclass adds files and figures to those that its tables give it."""

    EXPORTS: ClassVar[Mapping[str, Export]] = {}
    FIGURES: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}
    """What draws each, from the run to a Matplotlib figure."""

    @property
    def content(self) -> str:
        return f"{self.summary['method']}, tables {', '.join(self.tables) or 'none'}"

    def describe(self) -> str:
        return f"{self}\n" + "".join(f"\n{as_columns(self.rows(name, 10))}" for name in self.tables[:1])

    def _repr_html_(self) -> str | None:
        return self._notebook_view(self) if self._notebook_view else None
