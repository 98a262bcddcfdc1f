"""What the workflows return. A run's tables are read from the graph, by Cypher, when first asked for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from cellwiring import queries
from cellwiring.api.output import reports
from cellwiring.api.workflows.batch.delegation import marks
from cellwiring.queries.progress import log

if TYPE_CHECKING:
    import pandas as pd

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


class Run(Stored):
    TABLES: ClassVar[tuple[str, ...]]
    """The attributes that are pandas tables, the main one first."""

    def _repr_html_(self) -> str:
        return reports.notebook_view(self)


@cache
def release() -> str:
    from importlib.metadata import version

    return version("cellwiring")


def run_properties(job: str, method: str, notices: Iterable[str]) -> dict[str, Any]:
    """What every run records."""
    return {
        "job": job,
        "method": method,
        "version": release(),
        "notices": list(notices),
        **(marks.get() or {}),
    }


Result = TypeVar("Result", bound=Stored)


def announced(result: Result) -> Result:
    """Log a new result's notices. They wait until now so that a failure gives its one message alone."""
    for notice in result.summary["notices"]:
        log.warning("%s", notice)
    return result
