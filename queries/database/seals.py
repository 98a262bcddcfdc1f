"""Telling whether an edit in Cypher has changed a stored run, of whatever kind.

A run's last transaction sums up what the run holds, in a `Seal` node. Its content is all that can be reached
from its node, as far as the shared nodes, and the relationships that carry its id. The sums depend neither on
order nor on Neo4j's internal ids, so they survive a backup. Labels, types and properties that the run does
not use are the user's own notes, and do not count.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from operator import mul
from types import NoneType
from typing import Any, Self

from cellwiring.engine.errors import InputError, listing
from cellwiring.queries.database.connection import Row
from cellwiring.queries.kinds import OWNED_RELATIONSHIPS

Read = Callable[..., list[Row]]
"""Runs a statement with keyword parameters."""
Sums = Any
"""A sequence or an array of Python's integers, one for each node."""

OF_OWNER = 1
"""The sum of the run's own node."""

_CHUNK = 25_000
_PRIME = 2**61 - 1
_FIELDS = {"run_keys", "run_sum", "words", "members", "parts", "counts", "sums"}
_SHARED = "Protein|Species|Compartment"
_SHARED_LABELS = {"Cellwiring", "Dataset", "Run", *_SHARED.split("|")}
_BETWEEN_SHARED = [kind for kind, owner in OWNED_RELATIONSHIPS.items() if owner == "run"]
_EACH = "UNWIND $nodes AS number MATCH (node) WHERE id(node) = number\n"
# Most relationships share their properties with many others, so they are grouped by them. The groups come in
# one row, as the driver takes longer over a row than over its content.
_GROUPED = """
WITH type(link) AS type, properties(link) AS values, collect(id(tail)) AS tails, collect(id(head)) AS heads
RETURN collect({type: type, values: values, tails: tails, heads: heads}) AS groups
"""

RUN = """
MATCH (run:Cellwiring {id: $run})
RETURN id(run) AS node, properties(run) AS values, [(run)-[:SEALED_BY]->(seal) | properties(seal)][0] AS seal
"""

OF_RUN = (
    "CALL () {\n  MATCH (tail:Cellwiring {id: $run})-[link:!USED&!SEALED_BY]->(head) RETURN tail, link, head"
    + "".join(
        f"\n  UNION ALL MATCH (tail)-[link:{kind} {{run: $run}}]->(head) RETURN tail, link, head"
        for kind in _BETWEEN_SHARED
    )
    + "\n}"
    + _GROUPED
)
OF_PARTS = (
    f"""CALL () {{
{_EACH}MATCH (node)-[link]->(head) RETURN node AS tail, link, head
UNION ALL
{_EACH}MATCH (node)<-[link]-(tail:{_SHARED}) RETURN tail, link, node AS head
}}"""
    + _GROUPED
)

NODES = (
    _EACH
    + f"""
WITH number, node, NOT node:Cellwiring OR node:{_SHARED}|Dataset|Run AS shared
RETURN labels(node) AS labels, shared, collect(number) AS numbers,
       collect(CASE WHEN shared THEN coalesce(node.id, node.name, '') ELSE properties(node) END) AS values
"""
)

SEAL = """
MATCH (run:Cellwiring {id: $run})
MERGE (run)-[:SEALED_BY]->(seal:Seal:Cellwiring) SET seal = $seal
"""

_as_text = json.JSONEncoder(sort_keys=True, default=str, check_circular=False).encode


class DamagedRunError(InputError):
    """An edit in Cypher has changed what a run stored."""

    @classmethod
    def of(cls, run: str, damage: str) -> "DamagedRunError":
        return cls(
            f"An edit in Cypher has damaged the run {run!r}: {damage}. "
            "Undo the edit, restore a backup, or make the run again with `replace`."
        )


def sum_of(value: Any) -> int:
    return int.from_bytes(hashlib.blake2b(_as_text(value).encode(), digest_size=8).digest()) % _PRIME


@dataclass
class Content:
    """The count and the sum of a run's nodes of each label, and of its relationships of each type.

    `walk` reads them from the graph. A writer that has them at hand can tell them in a fraction of that time.
    """

    words: set[str] = field(default_factory=lambda: {"FOUND", *_BETWEEN_SHARED})
    """The labels, types and property names that count."""
    learning: bool = True
    """Whether each word that is met is added to them."""
    counts: Counter[str] = field(default_factory=Counter)
    sums: Counter[str] = field(default_factory=Counter)
    members: set[str] = field(default_factory=set)
    """The shared nodes that it refers to."""
    sure: bool = True
    """False once it is told a value that Neo4j may give back otherwise, such as the list [1, 2.5]."""

    def shared(self, label: str, ids: Iterable[str]) -> Sums:
        """Refer to shared nodes, and return their own sums."""
        self._known(dict.fromkeys(["Cellwiring", label]))
        return _array(self._shared(label, ids))

    def parts(self, label: str, columns: Mapping[str, list[Any]]) -> Sums:
        """Add nodes that the run owns, and return their own sums."""
        self._known(dict.fromkeys(["Cellwiring", label]))
        return _array(self._parts(label, self._rows(columns)))

    def links(self, kind: str, values: Row, tails: Sums, heads: Sums) -> None:
        """Add relationships that have the same properties, given the sums of their ends."""
        self._known({kind: None})
        of_ends = sum(map(mul, tails, map(mul, heads, heads)))
        self._add(f"{kind} relationships", len(tails), of_ends * sum_of(self._known(values)))

    def each_link(self, kind: str, columns: Mapping[str, list[Any]], tails: Sums, heads: Sums) -> None:
        """As `links`, with properties of its own for each."""
        for values, tail, head in zip(self._rows(columns), tails, heads, strict=True):
            self.links(kind, values, (tail,), (head,))

    def walk(self, read: Read, run: str, node: int) -> Self:
        sums = {node: OF_OWNER}
        parts = self._read_links(read, read(OF_RUN, run=run)[0]["groups"], sums)
        while parts:
            some, parts = parts[:_CHUNK], parts[_CHUNK:]
            parts += self._read_links(read, read(OF_PARTS, nodes=some)[0]["groups"], sums)
        return self

    def _read_links(self, read: Read, groups: list[Row], sums: dict[int, int]) -> list[int]:
        """Return the run's own nodes that these relationships are the first to reach."""
        groups = [group for group in groups if self._known({group["type"]: None})]
        ends = set().union(*(group[end] for group in groups for end in ("tails", "heads")))
        parts = list(self._read_nodes(read, sorted(ends.difference(sums)), sums))
        for group in groups:
            tails, heads = ([sums.get(node, 0) for node in group[end]] for end in ("tails", "heads"))
            self.links(group["type"], group["values"], tails, heads)
        return parts

    def _read_nodes(self, read: Read, numbers: list[int], sums: dict[int, int]) -> Iterator[int]:
        for start in range(0, len(numbers), _CHUNK):
            for group in read(NODES, nodes=numbers[start : start + _CHUNK]):
                labels = set(group["labels"])
                if group["shared"] and self.learning:  # any others are the user's notes
                    labels &= _SHARED_LABELS
                label = ":".join(sorted(self._known(dict.fromkeys(labels)).keys() - {"Cellwiring"}))
                add: Callable[[str, Any], list[int]] = self._shared if group["shared"] else self._parts
                sums.update(zip(group["numbers"], add(label, group["values"]), strict=True))
                yield from () if group["shared"] else group["numbers"]

    def _shared(self, label: str, ids: Iterable[str]) -> list[int]:
        self.members.update(names := [f"{label} {name}" for name in ids])
        return list(map(sum_of, names))

    def _parts(self, label: str, rows: Iterable[Row]) -> list[int]:
        sums = [sum_of([label, self._known(values)]) for values in rows]
        self._add(f"{label} nodes", len(sums), sum(sums))
        return sums

    def _rows(self, columns: Mapping[str, list[Any]]) -> Iterator[Row]:
        """Neo4j stores no null."""
        kinds = set(map(type, chain.from_iterable(columns.values())))
        self.sure &= kinds <= {str, int, float, bool, NoneType}
        rows = map(dict, map(zip, repeat(tuple(columns)), zip(*columns.values(), strict=True)))
        if NoneType in kinds:
            return ({key: value for key, value in row.items() if value is not None} for row in rows)
        return rows

    def _known(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        if self.words.issuperset(values):
            return values
        if self.learning:
            self.words.update(values)
        return {word: value for word, value in values.items() if word in self.words}

    def _add(self, part: str, count: int, total: int) -> None:
        self.counts[part] += count
        self.sums[part] = (self.sums[part] + total) % _PRIME


def _array(sums: list[int]) -> Sums:
    import numpy as np  # slow to import, and only writers need it

    return np.array(sums, object)


def seal(write: Read, run: Row, used: Iterable[str], content: Content) -> None:
    """Record a run's own properties, as Neo4j gives them, the ids of its datasets, and its content."""
    parts, keys = sorted(content.counts), sorted(run.keys() - {"name"})
    recorded = {
        "run_keys": keys,
        "run_sum": sum_of([run[key] for key in keys]),
        "used": sorted(used),
        "words": sorted(content.words),
        "members": sorted(content.members),
        "parts": parts,
        "counts": [content.counts[part] for part in parts],
        "sums": [content.sums[part] for part in parts],
    }
    write(SEAL, run=run["id"], seal=recorded)


def damage_to(read: Read, run: str, unsealed: Callable[[Row], str | None]) -> str | None:
    """What has changed since the run was sealed, if anything. `unsealed` judges a run that has no seal."""
    for found in read(RUN, run=run):
        if (sealed := found["seal"]) is None:
            return unsealed(found["values"])
        if not sealed.keys() >= _FIELDS:
            return "its Seal node was changed"
        if sum_of([found["values"].get(key) for key in sealed["run_keys"]]) != sealed["run_sum"]:
            return "the properties of its own node were changed"
        content = Content(set(sealed["words"]), learning=False)
        return _difference(sealed, content.walk(read, run, found["node"]))
    return None


def _difference(sealed: Row, now: Content) -> str | None:
    counts, sums = (dict(zip(sealed["parts"], sealed[key], strict=True)) for key in ("counts", "sums"))
    parts = sorted({*counts, *now.counts}, key=lambda part: (not part.endswith("nodes"), part))
    faults = [
        f"it had {counts.get(part, 0):,} {part} and has {now.counts[part]:,}"
        for part in parts
        if counts.get(part, 0) != now.counts[part]
    ]
    if lost := sorted(set(sealed["members"]) - now.members):
        faults.insert(0, f"it has lost {listing(lost)}")
    changed = [f"its {part} were changed" for part in parts if sums.get(part) != now.sums[part]]
    return "; ".join(faults[:4] or changed[:1]) or None
