"""KEGG's pathway maps in KGML, handed to the table reader as a script's rows would be."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from xml.parsers import expat

import numpy as np

from cellwiring.loader.edge_rows import NO_PROTEIN, EdgeRows
from cellwiring.loader.edge_table import EdgeTable
from cellwiring.loader.sources import Frame
from cellwiring.loader.table import Table
from cellwiring.loader.text import read_bytes
from cellwiring.loader.wording import fault, shown

_BOTH_WAYS = {"binding/association", "dissociation"}
_MAX_ROWS = 1_000_000


@dataclass
class _Element:
    line: int
    attributes: dict[str, str]
    children: list[tuple[str, dict[str, str]]] = field(default_factory=list)

    def listed(self, tag: str, attribute: str) -> list[str]:
        return [child.get(attribute, "") for name, child in self.children if name == tag]


def kgml_frame(path: Path, *, boxes: bool) -> Frame:
    """A row for each pair of genes that a relation joins. A group stands for its components.

    KEGG gives a box the symbol of its first gene only. With `boxes`, all its genes go by that symbol.
    """
    entries, relations = _elements(path)
    rows, lines = list[dict[str, object]](), []
    for relation in relations:
        subtypes = set(relation.listed("subtype", "name"))
        ends = [list(_genes(path, entries, relation, key, boxes)) for key in ("entry1", "entry2")]
        skip = "" if all(ends) else NO_PROTEIN
        if "missing interaction" in subtypes:
            skip = "missing interaction"
        elif relation.attributes.get("type") in ("ECrel", "maplink"):
            skip = "metabolic or map link"
        if skip:
            ends = [[(relation.attributes[key], "")] for key in ("entry1", "entry2")]
        if len(rows) + len(ends[0]) * len(ends[1]) > _MAX_ROWS:
            raise fault(path, relation.line, f"the map has over {_MAX_ROWS:,} pairs of genes. Split it.")
        for (tail, tail_symbol), (head, head_symbol) in product(*ends):
            lines.append(relation.line)
            rows.append(
                {
                    "tail": tail,
                    "head": head,
                    "directed": not subtypes or not subtypes <= _BOTH_WAYS,
                    "evidence": [f"KEGG {subtype}" for subtype in sorted(subtypes)] or "KEGG",
                    "tail_symbol": tail_symbol,
                    "head_symbol": head_symbol,
                    "skip": skip,
                }
            )
    if not rows:
        raise fault(path, None, "the map has no relations. Choose a signalling pathway.")
    return Frame.of(rows, str(path), lines)


def kgml_rows(table: Table) -> EdgeRows:
    rows = EdgeTable(table, directed=None)(table)
    subtypes = table.column(table.header.index("evidence"))
    signs = [subtypes.matches("activation|expression"), subtypes.matches("inhibition|repression")]
    return replace(rows, signs=np.array(signs))


def _elements(path: Path) -> tuple[dict[str, _Element], list[_Element]]:
    parser, elements = expat.ParserCreate(), list[tuple[str, _Element]]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if not elements and tag != "pathway":
            raise fault(path, parser.CurrentLineNumber, f"KGML starts with <pathway>, not {shown(tag)}.")
        if not elements or tag in ("entry", "relation", "reaction"):
            elements.append((tag, _Element(parser.CurrentLineNumber, attributes)))
        else:
            elements[-1][1].children.append((tag, attributes))

    parser.StartElementHandler = start
    try:
        parser.Parse(read_bytes(path), True)
    except expat.ExpatError as error:
        message = f"the XML is damaged ({expat.ErrorString(error.code)}). Download it again."
        raise fault(path, error.lineno, message) from None
    entries = {element.attributes.get("id", ""): element for tag, element in elements if tag == "entry"}
    return entries, [element for tag, element in elements if tag == "relation"]


def _genes(
    path: Path, entries: dict[str, _Element], relation: _Element, key: str, boxes: bool
) -> Iterator[tuple[str, str]]:
    """The id of each gene, which for human maps is Entrez's, with its symbol."""

    def entry(number: str | None) -> _Element:
        if number not in entries or number is None:
            raise fault(path, relation.line, f"{key} leads to {number!r}, which is no entry of the map.")
        return entries[number]

    whole = entry(relation.attributes.get(key))
    for box in map(entry, whole.listed("component", "id")) if whole.listed("component", "id") else [whole]:
        if box.attributes.get("type") in ("gene", "ortholog"):
            symbol = "".join(box.listed("graphics", "name")[:1]).split(",")[0].removesuffix("...")
            for place, name in enumerate(box.attributes.get("name", "").split()):
                yield name.partition(":")[2] or name, symbol if boxes or place == 0 else ""
