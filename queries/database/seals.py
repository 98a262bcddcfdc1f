"""Telling whether an edit in Cypher has changed a stored run, of whatever kind.

A run's last transaction sums up what the run holds, in a `Seal` node. Its content is all that can be reached
from its node, as far as the shared nodes, and the relationships that carry its id. The sums depend neither on
order nor on Neo4j's internal ids, so they survive a backup. Labels, types and properties that the run does
not use are the user's own notes, and do not count.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from cellwiring.engine.errors import InputError, listing
from cellwiring.queries.database.connection import Row
from cellwiring.queries.kinds import OWNED_RELATIONSHIPS

Read = Callable[..., list[Row]]
"""Runs a statement with keyword parameters."""

_CHUNK = 25_000
_PRIME = 2**61 - 1
_FIELDS = {"run_keys", "run_sum", "words", "members", "parts", "counts", "sums"}
_SHARED = "Protein|Species|Compartment"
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
RETURN id(run) AS node, properties(run) AS values, [(run)-[:SEALED_BY]->(seal) | properties(seal)][0] AS seal,
       COLLECT { MATCH (run)-[:USED]->(dataset) RETURN dataset.id ORDER BY dataset.id } AS used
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
class _Content:
    """The count and the sum of a run's nodes of each label, and of its relationships of each type."""

    words: set[str]
    """The labels, types and property names that count."""
    learning: bool
    """Whether each word that is met is added to them."""
    counts: Counter[str] = field(default_factory=Counter)
    sums: Counter[str] = field(default_factory=Counter)
    members: set[str] = field(default_factory=set)
    """The shared nodes that it refers to."""
    nodes: dict[int, int] = field(default_factory=dict)
    """Each node's own sum, by its internal id."""

    def walk(self, read: Read, run: str, node: int) -> None:
        self.nodes[node] = 1
        parts = self._add_links(read, read(OF_RUN, run=run)[0]["groups"])
        while parts:
            some, parts = parts[:_CHUNK], parts[_CHUNK:]
            parts += self._add_links(read, read(OF_PARTS, nodes=some)[0]["groups"])

    def _add_links(self, read: Read, groups: list[Row]) -> list[int]:
        """Return the run's own nodes that these relationships are the first to reach."""
        groups = [group for group in groups if self._known({group["type"]: None})]
        ends = set().union(*(group[end] for group in groups for end in ("tails", "heads")))
        parts, node = list(self._add_nodes(read, sorted(ends.difference(self.nodes)))), self.nodes.get
        for group in groups:
            pairs = zip(group["tails"], group["heads"], strict=True)
            of_ends = sum(node(tail, 0) * node(head, 0) ** 2 for tail, head in pairs)
            total = of_ends * sum_of(self._known(group["values"]))
            self._add(f"{group['type']} relationships", len(group["tails"]), total)
        return parts

    def _add_nodes(self, read: Read, numbers: list[int]) -> Iterator[int]:
        for start in range(0, len(numbers), _CHUNK):
            for group in read(NODES, nodes=numbers[start : start + _CHUNK]):
                labels = sorted(self._known(dict.fromkeys(group["labels"])))
                label = ":".join(word for word in labels if word != "Cellwiring")
                if group["shared"]:
                    names = [f"{label} {name}" for name in group["values"]]
                    self.members.update(names)
                    sums = list(map(sum_of, names))
                else:
                    sums = [sum_of([label, self._known(values)]) for values in group["values"]]
                    self._add(f"{label} nodes", len(sums), sum(sums))
                    yield from group["numbers"]
                self.nodes.update(zip(group["numbers"], sums, strict=True))

    def _known(self, values: Mapping[str, Any]) -> Mapping[str, Any]:
        if self.words.issuperset(values):
            return values
        if self.learning:
            self.words.update(values)
        return {word: value for word, value in values.items() if word in self.words}

    def _add(self, part: str, count: int, total: int) -> None:
        self.counts[part] += count
        self.sums[part] = (self.sums[part] + total) % _PRIME


def seal(read: Read, write: Read, run: str) -> None:
    """Record what the run holds now."""
    (found,) = read(RUN, run=run)
    content = _Content({"FOUND", *_BETWEEN_SHARED}, learning=True)
    content.walk(read, run, found["node"])
    parts, keys = sorted(content.counts), sorted(found["values"].keys() - {"name"})
    recorded = {
        "run_keys": keys,
        "run_sum": sum_of([found["values"][key] for key in keys]),
        "used": found["used"],
        "words": sorted(content.words),
        "members": sorted(content.members),
        "parts": parts,
        "counts": [content.counts[part] for part in parts],
        "sums": [content.sums[part] for part in parts],
    }
    write(SEAL, run=run, seal=recorded)


def damage_to(read: Read, run: str, unsealed: Callable[[Row], str | None]) -> str | None:
    """What has changed since the run was sealed, if anything. `unsealed` judges a run that has no seal."""
    for found in read(RUN, run=run):
        if (sealed := found["seal"]) is None:
            return unsealed(found["values"])
        if not sealed.keys() >= _FIELDS:
            return "its Seal node was changed"
        if sum_of([found["values"].get(key) for key in sealed["run_keys"]]) != sealed["run_sum"]:
            return "the properties of its own node were changed"
        content = _Content(set(sealed["words"]), learning=False)
        content.walk(read, run, found["node"])
        return _difference(sealed, content)
    return None


def _difference(sealed: Row, now: _Content) -> str | None:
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
