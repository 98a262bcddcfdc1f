"""KEGG's pathway maps in KGML, handed to the table reader as a script's rows would be.

A signal that passes through compounds, as from PI3K by PIP3 to AKT, becomes one edge. The signs of its steps
are multiplied, and a bare arrow counts as an activation.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice, product
from pathlib import Path
from typing import NamedTuple

from cellwiring.loader.edges.plain_table import EdgeTable
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows, Format
from cellwiring.loader.files.sources import Frame
from cellwiring.loader.files.xml import Document, Element
from cellwiring.loader.messages import file_error, shown
from cellwiring.loader.tables.table import Table

_BOTH_WAYS = {"binding/association", "dissociation"}
_MAX_ROWS = 200_000
_COLUMNS = "tail", "tail_symbol", "head", "head_symbol", "directed", "evidence", "skip"
_UP, _DOWN = {"activation", "expression"}, {"inhibition", "repression"}
_TOO_MANY = f"the map has over {_MAX_ROWS:,} pairs of genes. Split it."


class _Relation(NamedTuple):
    line: int
    tail: str
    head: str
    subtypes: frozenset[str]
    skip: str


def kgml_frame(document: Document, *, boxes: bool) -> Frame:
    """A row for each pair of genes that a relation joins. A group stands for its components.

    KEGG gives a box the symbol of its first gene only. With `boxes`, all its genes go by that symbol.
    """
    path, _, root = document
    if root.tag != "pathway":
        raise file_error(path, root.line, f"KGML starts with <pathway>, not {shown(root.tag)}.")
    entries = {child.attributes.get("id", ""): child for child in root.children if child.tag == "entry"}
    relations = list(_relations(path, root, entries))
    rows, lines = list[tuple[object, ...]](), list[int]()
    for relation in _bridged(path, relations, entries):
        line, subtypes, ids = relation.line, relation.subtypes, (relation.tail, relation.head)
        ends = [list(islice(_genes(path, entries, line, id, boxes), _MAX_ROWS + 1)) for id in ids]
        if skip := relation.skip or ("" if all(ends) else NO_PROTEIN):
            ends = [[(id, "")] for id in ids]
        if len(rows) + len(ends[0]) * len(ends[1]) > _MAX_ROWS:
            raise file_error(path, line, _TOO_MANY)
        directed = not subtypes or not subtypes <= _BOTH_WAYS
        evidence = [f"KEGG {subtype}" for subtype in sorted(subtypes)] or "KEGG"
        rows += [(*tail, *head, directed, evidence, skip) for tail, head in product(*ends)]
        lines += [line] * (len(rows) - len(lines))
    if not rows:
        raise file_error(path, None, "the map has no relations. Choose a signalling pathway.")
    return replace(Frame.of(rows, str(path), lines), header=_COLUMNS)


def _relations(path: Path, root: Element, entries: dict[str, Element]) -> Iterator[_Relation]:
    for relation in (child for child in root.children if child.tag == "relation"):
        subtypes, given = frozenset(relation.listed("subtype", "name")), relation.attributes
        for key in (key for key in ("entry1", "entry2") if given.get(key) not in entries):
            raise file_error(
                path, relation.line, f"{key} leads to {given.get(key)!r}, which is no entry of the map."
            )
        skip = "metabolic or map link" if given.get("type") in ("ECrel", "maplink") else ""
        skip = "missing interaction" if "missing interaction" in subtypes else skip
        yield _Relation(relation.line, given["entry1"], given["entry2"], subtypes, skip)


def _bridged(path: Path, relations: list[_Relation], entries: dict[str, Element]) -> list[_Relation]:
    """A signal through compounds, as from PI3K by PIP3 to AKT, becomes one relation. Signs multiply."""
    compounds = {id for id, entry in entries.items() if entry.attributes.get("type") == "compound"}
    onward, bridges, used = defaultdict(list), list[_Relation](), set[_Relation]()
    for relation in (r for r in relations if r.tail in compounds and not r.skip):
        onward[relation.tail].append(relation)
    steps = count()
    for first in (r for r in relations if r.head in compounds and r.tail not in compounds and not r.skip):
        routes = [] if first.subtypes and first.subtypes <= _BOTH_WAYS else [(first.head, _sign(first))]
        for compound, sign in routes:
            for step in onward[compound]:
                if next(steps) > _MAX_ROWS:
                    raise file_error(path, first.line, _TOO_MANY)
                used |= {first, step}
                if step.head not in compounds:
                    effect = {1: ["activation"], -1: ["inhibition"], 0: []}[sign * _sign(step)]
                    bridges.append(first._replace(head=step.head, subtypes=frozenset(["compound", *effect])))
                elif (step.head, sign * _sign(step)) not in routes:
                    routes.append((step.head, sign * _sign(step)))
    return sorted([*(r for r in relations if r not in used), *bridges], key=lambda relation: relation.line)


def _sign(relation: _Relation) -> int:
    """Of a step to or from a compound. A bare arrow makes it, or passes its signal on."""
    if relation.subtypes <= {"compound"}:
        return 1
    return bool(relation.subtypes & _UP) - bool(relation.subtypes & _DOWN)


def _rows(table: Table) -> EdgeRows:
    subtypes = table.column(_COLUMNS.index("evidence"))
    signs = [subtypes.matches("|".join(words)) for words in (_UP, _DOWN)]
    return replace(EdgeTable(table, directed=None)(table)[1], signs=signs)


def _genes(
    path: Path, entries: dict[str, Element], line: int, id: str, boxes: bool
) -> Iterator[tuple[str, str]]:
    """The id of each gene, which for human maps is Entrez's, with its symbol."""
    parts = entries[id].listed("component", "id") or [id]
    for part in (part for part in parts if part not in entries):
        raise file_error(path, line, f"a group has the component {part!r}, which is no entry of the map.")
    for box in map(entries.__getitem__, parts):
        if box.attributes.get("type") in ("gene", "ortholog"):
            symbol = "".join(box.listed("graphics", "name")[:1]).split(",")[0].removesuffix("...")
            for place, name in enumerate(box.attributes.get("name", "").split()):
                yield name.partition(":")[2] or name, symbol if boxes or place == 0 else ""


FORMAT = Format("KGML", _rows, {}, ())
