"""Finding datasets and runs by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from cellwiring.engine.errors import InputError, NameInUseError, NotFoundError, listing, suggestion
from cellwiring.engine.name_lists import names
from cellwiring.queries.database.cache import check_once
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.format_1 import inconsistency
from cellwiring.queries.database.seals import DamagedRunError, damage_to, sum_of

MAX_NAME_LENGTH = 200

_LIVE = """
WITH entry WHERE entry:Cellwiring AND NOT coalesce(entry.retired, false)
  AND entry.kind = coalesce($kind, entry.kind)
OPTIONAL MATCH (entry)-[:SEALED_BY]->(seal)
RETURN properties(entry) AS properties, seal.run_keys AS keys, seal.run_sum AS sum
ORDER BY entry.kind, entry.name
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
    edited: bool = False
    """Whether these are no longer the properties that a run was stored with."""

    @property
    def id(self) -> str:
        return str(self.properties["id"])

    @property
    def name(self) -> str:
        return str(self.properties["name"])

    @property
    def kind(self) -> str:
        return str(self.properties["kind"])

    @property
    def tables(self) -> list[str]:
        """Those that it was given as `Table`s."""
        return [line.split()[0] for line in self.properties.get("declared_tables", ())]


def entries(graph: Graph, kind: str | None = None, name: str | None = None) -> list[Entry]:
    """Only a list of runs takes longer as runs are added."""
    statement = NAMED if name is not None else ENTRIES if kind in (None, "run") else DATASETS
    return [_entry(**row) for row in graph.read(statement, kind=kind, name=name)]


def _entry(properties: Row, keys: list[str] | None, sum: int | None) -> Entry:
    return Entry(properties, keys is not None and sum_of([properties.get(key) for key in keys]) != sum)


def is_empty(graph: Graph) -> bool:
    """Whether the database holds nothing, of ours or of the user's."""
    return not graph.read(ANYTHING)


def find(graph: Graph, kind: str | None, name: str, *, damaged: bool = False) -> Entry:
    """The entry of that name; of any kind if `kind` is None and the name is not shared.

    A run that an edit has changed is refused, unless it may be `damaged`.
    """
    if not isinstance(name, str):
        raise InputError(
            f"Name the {kind or 'dataset or run'} by text, not by a {type(name).__name__}. "
            "What a function returned has its name in `.name`."
        )
    named = entries(graph, kind, name) if name.isprintable() else []
    if len(named) > 1:
        kinds = " or ".join(entry.kind for entry in named)
        raise InputError(f"More than one thing is named {name!r}. Choose with `kind`: {kinds}.")
    if not named:
        names = [entry.name for entry in entries(graph, kind)]
        hint = suggestion(name, names) or (
            f" There are: {listing(names)}." if names else " There is none yet."
        )
        raise NotFoundError(f"No {kind or 'dataset or run'} is named {name!r}.{hint}")
    if named[0].kind == "run" and not damaged:
        _check_whole(graph, named[0])
    return named[0]


def find_or_only(graph: Graph, kind: str, name: str | None) -> Entry | None:
    """The named dataset, or else the only one of its kind. The demo's made-up data are never the default."""
    if name is not None:
        return find(graph, kind, name)
    known = [entry for entry in entries(graph, kind) if not entry.properties.get("illustrative")]
    if len(known) > 1:
        names = listing(entry.name for entry in known)
        raise InputError(f"Several {kind} datasets are loaded: {names}. Choose one with `{kind}`.")
    return known[0] if known else None


def check_name(graph: Graph, kind: str, name: str, *, replace: bool) -> Entry | None:
    """Refuse a name that a new entry cannot have, and return the entry that it would replace."""
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A name needs 1 to {MAX_NAME_LENGTH} printable characters, unlike {name[:40]!r}.")
    old = next(iter(entries(graph, kind, name)), None)
    if old and not replace:
        raise NameInUseError(f"The {kind} name {name!r} is in use. Choose another, or pass `replace`.")
    return old


def check_current(graph: Graph, entry: Entry) -> None:
    """Call this after reading an entry's content: nothing is removed before the entry itself is withdrawn.

    It also refuses a run that an edit has changed.
    """
    _check_present(graph, entry)
    if entry.kind == "run":
        _check_whole(graph, entry)


def is_whole(graph: Graph, run: Entry) -> bool:
    try:
        check_current(graph, run)
    except DamagedRunError:
        return False
    return True


def _check_whole(graph: Graph, run: Entry) -> None:
    def check() -> None:
        damage = damage_to(graph.read, run.id, partial(inconsistency, graph))
        _check_present(graph, run)
        if damage:
            raise DamagedRunError.of(run.name, damage)

    check_once(graph, run.id, check)


def _check_present(graph: Graph, entry: Entry) -> None:
    if not graph.read(CURRENT, id=entry.id):
        raise NotFoundError(f"The {entry.kind} {entry.name!r} was replaced or deleted meanwhile. Try again.")


def find_experiments(graph: Graph, named: str) -> list[Entry]:
    """Commas separate several, unless one experiment has them in its name."""
    if "," in named and all(entry.name != named for entry in entries(graph, "experiment")):
        return [find(graph, "experiment", name) for name in names(named) or [named]]
    return [find(graph, "experiment", named)]
