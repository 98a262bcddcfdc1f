"""Finding datasets and runs by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cellwiring.engine.errors import InputError, NameInUseError, NotFoundError, listing, suggestion
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.kinds import Kind

MAX_NAME_LENGTH = 200

_LIVE = """
WITH entry WHERE entry:Cellwiring AND NOT coalesce(entry.retired, false)
  AND entry.kind = coalesce($kind, entry.kind)
RETURN properties(entry) AS properties ORDER BY entry.kind, entry.name
"""
ENTRIES = "MATCH (entry:Dataset|Run)" + _LIVE
"""The runs, and the datasets that are not retired; all of them, or those of one kind."""
DATASETS = "MATCH (entry:Dataset)" + _LIVE
NAMED = "MATCH (entry:Dataset|Run {name: $name})" + _LIVE

CURRENT = """
MATCH (entry:Cellwiring {id: $id}) WHERE entry:Run OR entry.retired = false
RETURN entry.id AS id
"""

ANYTHING = "MATCH (node) WHERE NOT node:CellwiringFormat RETURN true AS found LIMIT 1"


@dataclass(frozen=True)
class Entry:
    """One version of a dataset, or a run: the properties of its node."""

    properties: Mapping[str, Any]

    @property
    def id(self) -> str:
        return str(self.properties["id"])

    @property
    def name(self) -> str:
        return str(self.properties["name"])

    @property
    def kind(self) -> str:
        return str(self.properties["kind"])


def entries(graph: Graph, kind: Kind | None = None, name: str | None = None) -> list[Entry]:
    """Only a list of runs takes longer as runs are added."""
    statement = NAMED if name is not None else ENTRIES if kind in (None, "run") else DATASETS
    return [Entry(row["properties"]) for row in graph.read(statement, kind=kind, name=name)]


def is_empty(graph: Graph) -> bool:
    """Whether the database holds nothing, of ours or of the user's."""
    return not graph.read(ANYTHING)


def find(graph: Graph, kind: Kind | None, name: str) -> Entry:
    """The entry of that name; of any kind if `kind` is None and the name is not shared."""
    if not isinstance(name, str):
        raise InputError(
            f"Name the {kind or 'dataset or run'} by text, not by a {type(name).__name__}. "
            "What a function returned has its name in `.name`."
        )
    named = entries(graph, kind, name) if name.isprintable() else []
    if len(named) > 1:
        kinds = " or ".join(entry.kind for entry in named)
        raise InputError(f"More than one thing is named {name!r}. Choose with --kind: {kinds}.")
    if not named:
        names = [entry.name for entry in entries(graph, kind)]
        hint = suggestion(name, names) or (
            f" There are: {listing(names)}." if names else " There is none yet."
        )
        raise NotFoundError(f"No {kind or 'dataset or run'} is named {name!r}.{hint}")
    return named[0]


def find_or_only(graph: Graph, kind: Kind, name: str | None) -> Entry | None:
    """The named dataset, or else the only one of its kind. The demo's made-up data are never the default."""
    if name is not None:
        return find(graph, kind, name)
    known = [entry for entry in entries(graph, kind) if not entry.properties.get("illustrative")]
    if len(known) > 1:
        names = listing(entry.name for entry in known)
        raise InputError(f"Several {kind} datasets are loaded: {names}. Choose one with --{kind}.")
    return known[0] if known else None


def check_name(graph: Graph, kind: Kind, name: str, *, replace: bool) -> Entry | None:
    """Refuse a name that a new entry cannot have, and return the entry that it would replace."""
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A name needs 1 to {MAX_NAME_LENGTH} printable characters, unlike {name[:40]!r}.")
    old = next(iter(entries(graph, kind, name)), None)
    if old and not replace:
        raise NameInUseError(f"The {kind} name {name!r} is in use. Choose another, or pass --replace.")
    return old


def check_current(graph: Graph, entry: Entry) -> None:
    """Call this after reading an entry's content: nothing is removed before the entry itself is withdrawn."""
    if not graph.read(CURRENT, id=entry.id):
        raise NotFoundError(f"The {entry.kind} {entry.name!r} was replaced or deleted meanwhile. Try again.")
