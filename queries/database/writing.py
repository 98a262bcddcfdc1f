"""Writes that appear whole or not at all, though large ones take many transactions.

One writer works at a time. It hangs its content on an `Unfinished` node, and its last transaction turns that
node into the `Dataset` or `Run`. A withdrawn entry becomes `Discarded` in one transaction, and its content is
then swept away. Whatever the next writer finds under either label was left by a crash, and is swept too.
"""

import os
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

import numpy as np
from neo4j.time import DateTime

from cellwiring.engine.arrays import Offsets
from cellwiring.engine.errors import DatabaseError
from cellwiring.queries.database.cache import discounting_own_commits, vouch
from cellwiring.queries.database.catalogue import Entry, check_name, find
from cellwiring.queries.database.cleanup import sweep
from cellwiring.queries.database.connection import DeadlockError, Graph, Pending, Row
from cellwiring.queries.database.schema import prepare
from cellwiring.queries.database.seals import Content, seal
from cellwiring.queries.progress import progress, publishing
from cellwiring.queries.waiting import telling_of_waits

Found = TypeVar("Found")

BATCH = 5_000
"""Relationships in one transaction. Larger ones are no quicker."""
WRITERS = 3
"""Batches under way at once, so that the server works while the next one is encoded."""
ATTEMPTS = 3

ROOM_TO_ADD = 250_000_000
"""The free bytes that adding needs. What is left lets Neo4j flush its pages, and the user delete."""

_LABELS = {"run": "Run", "pathway": "Dataset:Pathway", "experiment": "Dataset:Experiment"}

LOCK = """
// Never committed. The server releases the lock when the transaction ends or its client dies.
MATCH (format:CellwiringFormat) SET format.writer = $token
WITH format
OPTIONAL MATCH (owner:Unfinished|Discarded)
RETURN format.version AS version, count(owner) > 0 AS leftovers
"""

BEGIN = "CREATE (:Cellwiring:Unfinished {id: $owner})"

OWNER = "MATCH (owner:Cellwiring {id: $owner}) WHERE owner:Unfinished\n"
"""How a statement starts that hangs content on the node being written."""

PROTEINS = """
// The internal ids let later statements find a node without a look-up by text.
UNWIND $ids AS id
MERGE (protein:Cellwiring {id: id}) ON CREATE SET protein:Protein
RETURN collect(id(protein)) AS nodes
"""

SPECIES = """
UNWIND $names AS name
MERGE (species:Species:Cellwiring {name: name})
RETURN collect(id(species)) AS nodes
"""

WITHDRAW = """
// A dataset stays as a retired node, which the sweep deletes unless a run used it.
FOREACH (_ IN CASE WHEN old:Dataset THEN [1] ELSE [] END | SET old.retired = true)
SET old:Discarded
REMOVE old:Run:Pathway:Experiment
"""

PUBLISH = (
    OWNER
    + "OPTIONAL MATCH (old:Cellwiring {id: $old})"
    + WITHDRAW
    + """
REMOVE owner:Unfinished
SET owner:<labels>, owner = $properties
// A dataset that was deleted while the run was computed comes back as a retired node.
FOREACH (used IN $used |
  MERGE (dataset:Cellwiring {id: used.id})
  ON CREATE SET dataset:Dataset, dataset = used, dataset.retired = true
  CREATE (owner)-[:USED]->(dataset))
FOREACH (named IN $symbols | MERGE (protein:Cellwiring {id: named[0]}) SET protein.symbol = named[1])
WITH owner
RETURN id(owner) AS node, properties(owner) AS values,
       COUNT { UNWIND $shared AS number MATCH (node) WHERE id(node) = number RETURN node } AS shared
"""
)


@dataclass
class Draft:
    """A dataset or run being written. Statements get its id as `$owner`."""

    graph: Graph
    id: str
    properties: dict[str, Any]
    """What its node will say."""
    symbols: dict[str, str]
    """Gene symbols by id. As proteins are shared, these too wait for the last transaction."""
    pending: Pending
    proteins: dict[str, int] = field(default_factory=dict)
    species: dict[str, int] = field(default_factory=dict)
    """The nodes that it has looked up. A statement would pass over one that is deleted since."""
    empty: bool = True
    content: Content | None = None
    """The sums of all that it holds, as long as its writer has told them."""

    @contextmanager
    def summed(self) -> Iterator[Content]:
        """For a block that tells the sums of all it writes. With nothing else written, they are the seal."""
        alone, content = self.empty, Content()
        yield content
        self.content = content if alone and content.sure else None

    def write(self, statement: str, /, **parameters: Any) -> list[Row]:
        """Statements share a transaction until they fill a batch, so a small entry takes one commit."""
        self.empty, self.content = False, None
        self.graph.check_room(ROOM_TO_ADD)
        if self.pending.changes >= BATCH:
            self.pending.commit()
        return self.pending.run(statement, {"owner": self.id, **parameters})

    def read(self, statement: str, /, **parameters: Any) -> list[Row]:
        """Unlike `graph.read`, this sees all that has been written."""
        return self.pending.run(statement, parameters)

    def write_batches(
        self, doing: str, statement: str, count: int, batch: Callable[[slice], Row], size: int | None = None
    ) -> None:
        """Run a statement for each slice of `count` rows, with the parameters that `batch` gives for it."""
        step = size or BATCH
        if count <= step:
            if count:
                self.write(statement, **batch(slice(0, count)))
            return

        def write(start: int) -> int:
            rows = slice(start, min(start + step, count))
            self.graph.check_room(ROOM_TO_ADD)
            self.graph.write(statement, owner=self.id, **batch(rows))
            return int(rows.stop)

        self.empty, self.content = False, None
        self.pending.commit()
        with progress(doing, count) as show, ThreadPoolExecutor(WRITERS) as pool:
            for done in pool.map(write, range(0, count, step)):
                show(done)

    def write_columns(self, doing: str, statement: str, columns: Mapping[str, Any], **constants: Any) -> None:
        """Run a statement on slices of equally long arrays."""
        count = len(next(iter(columns.values())))

        def batch(rows: slice) -> Row:
            return constants | {name: column[rows].tolist() for name, column in columns.items()}

        self.write_batches(doing, statement, count, batch)

    def link(self, relationship: str, nodes: Iterable[int]) -> None:
        """Relate the entry's own node to each of these."""
        statement = f"{OWNER}MATCH (node) WHERE id(node) IN $nodes CREATE (owner)-[:{relationship}]->(node)"
        self.write(statement, nodes=list(nodes))

    def protein_nodes(self, proteins: Sequence[str] | Any, needed: Iterable[Any] | None = None) -> Offsets:
        """The node of each protein, created if it is new. Only the indices in `needed` are looked up."""
        ids, nodes = np.asarray(proteins, dtype=object), np.full(len(proteins), -1)
        wanted = (
            np.arange(len(ids)) if needed is None else np.flatnonzero(np.bincount(np.concatenate([*needed])))
        )
        new = [protein for protein in ids[wanted] if protein not in self.proteins]
        for start in range(0, len(new), BATCH):
            part = new[start : start + BATCH]
            self.proteins.update(zip(part, self.write(PROTEINS, ids=part)[0]["nodes"], strict=True))
        nodes[wanted] = [self.proteins[protein] for protein in ids[wanted]]
        return nodes

    def species_nodes(self, names: Iterable[str]) -> dict[str, int]:
        """The node of each species, created if it is new."""
        distinct = sorted(set(names))
        nodes = self.write(SPECIES, names=distinct)[0]["nodes"]
        self.species.update(found := dict(zip(distinct, nodes, strict=True)))
        return found


def store(
    graph: Graph,
    kind: str,
    name: str,
    properties: Row,
    content: Callable[[Draft], None],
    *,
    replace: bool,
    used: Collection[Entry] = (),
    rehearsal: bool = False,
) -> Entry:
    """Write a new entry, and begin again if it loses a deadlock to a user's own edit.

    A `rehearsal` stops at its first commit and rolls back. All that stays is Neo4j's plans.
    """
    if rehearsal:
        with graph.session() as session, suppress(_RehearsedError):
            content(draft := _begin(graph, kind, name, properties, _Rehearsal(graph, session)))
            _publish(draft, None, used)
        return Entry(draft.properties)
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with new_entry(graph, kind, name, properties, replace=replace, used=used) as draft:
                content(draft)
            break
        except DeadlockError:
            if attempt == ATTEMPTS:
                raise
    return Entry(draft.properties)


@contextmanager
def new_entry(
    graph: Graph, kind: str, name: str, properties: Row, *, replace: bool, used: Collection[Entry] = ()
) -> Iterator[Draft]:
    """Publish what the block writes under a name, in place of any older entry; or leave no trace of it."""
    look_up = partial(check_name, graph, kind, name, replace=replace)
    with _only_writer(graph, f"storing the {kind} {name!r}", look_up) as old:
        try:
            with graph.session() as session:
                yield (draft := _begin(graph, kind, name, properties, Pending(graph, session)))
                _publish(draft, old, used)
        except BaseException:
            with suppress(DatabaseError):  # if the server is gone, the next writer sweeps
                sweep(graph, BATCH, WRITERS)
            raise
        if old:
            sweep(graph, BATCH, WRITERS)


class _RehearsedError(Exception):
    pass


class _Rehearsal(Pending):
    def commit(self) -> None:
        raise _RehearsedError


def _begin(graph: Graph, kind: str, name: str, properties: Row, pending: Pending) -> Draft:
    # Ids share one uniqueness constraint with proteins, which 64 random bits keep them apart from.
    owner, now = secrets.token_hex(8), DateTime.from_native(datetime.now(UTC))
    state = {"created_at": now} if kind == "run" else {"loaded_at": now, "retired": False}
    draft = Draft(graph, owner, {"id": owner, "name": name, "kind": kind, **properties, **state}, {}, pending)
    draft.write(BEGIN)
    draft.empty = True
    return draft


def _publish(draft: Draft, old: Entry | None, used: Collection[Entry]) -> None:
    publishing()
    kind, name, content = draft.properties["kind"], draft.properties["name"], draft.content
    shared = [*draft.proteins.values(), *draft.species.values()] if kind == "run" else []
    published = draft.write(
        PUBLISH.replace("<labels>", _LABELS.get(kind, "Dataset")),
        old=old and old.id,
        properties=draft.properties,
        used=[entry.properties for entry in used],
        symbols=list(draft.symbols.items()),
        shared=shared,
    )
    if not published:
        raise DatabaseError(f"The {kind} {name!r} was removed while it was written. Try again.")
    if published[0]["shared"] < len(shared):
        raise DeadlockError(f"Another client deleted a node of {name!r} while it was written. Try again.")
    if kind == "run":
        content = content or Content().walk(draft.read, draft.id, published[0]["node"])
        seal(draft.read, published[0]["values"], [entry.id for entry in used], content)
    draft.pending.commit()
    if kind == "run":
        vouch(draft.graph, draft.id)


def delete(graph: Graph, kind: str | None, name: str) -> Entry:
    look_up = partial(find, graph, kind, name, damaged=True)
    look_up()  # so that a mistyped name sets nothing up in an untouched database
    with _only_writer(graph, f"deleting {name!r}", look_up) as entry:
        graph.write("MATCH (old:Cellwiring {id: $id})" + WITHDRAW, id=entry.id)
        sweep(graph, BATCH, WRITERS)
    return entry


@contextmanager
def _only_writer(graph: Graph, doing: str, look_up: Callable[[], Found]) -> Iterator[Found]:
    """Wait for the turn to write, and yield what `look_up` then finds in the graph."""
    about = graph.mark | {"doing": f"{doing} (process {os.getpid()})"}
    with telling_of_waits(graph), graph.session() as session:
        while True:
            lock = session.begin_transaction(about, timeout=0)  # 0 lifts any time limit that the server sets
            if state := lock.run(LOCK, token=secrets.token_hex(8)).single():
                break
            lock.close()
            prepare(graph)
        found = look_up()
        with discounting_own_commits(graph):
            if state["leftovers"]:
                sweep(graph, BATCH, WRITERS)
            yield found
