"""KEGG's pathway maps in KGML, handed to the table reader as a script's rows would be."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from cellwiring.loader.edges.plain_table import EdgeTable
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows, Format
from cellwiring.loader.files.sources import Frame
from cellwiring.loader.files.xml import Document, Element
from cellwiring.loader.messages import file_error, shown
from cellwiring.loader.tables.table import Table

_BOTH_WAYS = {"binding/association", "dissociation"}
_MAX_ROWS = 200_000
_COLUMNS = "tail", "tail_symbol", "head", "head_symbol", "directed", "evidence", "skip"


def kgml_frame(document: Document, *, boxes: bool) -> Frame:
    """A row for each pair of genes that a relation joins. A group stands for its components.

    KEGG gives a box the symbol of its first gene only. With `boxes`, all its genes go by that symbol.
    """
    path, _, root = document
    if root.tag != "pathway":
        raise file_error(path, root.line, f"KGML starts with <pathway>, not {shown(root.tag)}.")
    entries = {child.attributes.get("id", ""): child for child in root.children if child.tag == "entry"}
    rows, lines = list[tuple[object, ...]](), list[int]()
    for relation in (child for child in root.children if child.tag == "relation"):
        subtypes = set(relation.listed("subtype", "name"))
        ends = [
            list(islice(_genes(path, entries, relation, key, boxes), _MAX_ROWS + 1))
            for key in ("entry1", "entry2")
        ]
        skip = "" if all(ends) else NO_PROTEIN
        if "missing interaction" in subtypes:
            skip = "missing interaction"
        elif relation.attributes.get("type") in ("ECrel", "maplink"):
            skip = "metabolic or map link"
        if skip:
            ends = [[(relation.attributes[key], "")] for key in ("entry1", "entry2")]
        if len(rows) + len(ends[0]) * len(ends[1]) > _MAX_ROWS:
            raise file_error(path, relation.line, f"the map has over {_MAX_ROWS:,} pairs of genes. Split it.")
        directed = not subtypes or not subtypes <= _BOTH_WAYS
        evidence = [f"KEGG {subtype}" for subtype in sorted(subtypes)] or "KEGG"
        rows += [(*tail, *head, directed, evidence, skip) for tail, head in product(*ends)]
        lines += [relation.line] * (len(rows) - len(lines))
    if not rows:
        raise file_error(path, None, "the map has no relations. Choose a signalling pathway.")
    return replace(Frame.of(rows, str(path), lines), header=_COLUMNS)


def _rows(table: Table) -> EdgeRows:
    rows = EdgeTable(table, directed=None)(table)
    subtypes = table.column(table.header.index("evidence"))
    signs = [subtypes.matches("activation|expression"), subtypes.matches("inhibition|repression")]
    return replace(rows, signs=signs)


def _genes(
    path: Path, entries: dict[str, Element], relation: Element, key: str, boxes: bool
) -> Iterator[tuple[str, str]]:
    """The id of each gene, which for human maps is Entrez's, with its symbol."""

    def entry(number: str | None) -> Element:
        if number not in entries or number is None:
            raise file_error(path, relation.line, f"{key} leads to {number!r}, which is no entry of the map.")
        return entries[number]

    whole = entry(relation.attributes.get(key))
    for box in map(entry, whole.listed("component", "id")) if whole.listed("component", "id") else [whole]:
        if box.attributes.get("type") in ("gene", "ortholog"):
            symbol = "".join(box.listed("graphics", "name")[:1]).split(",")[0].removesuffix("...")
            for place, name in enumerate(box.attributes.get("name", "").split()):
                yield name.partition(":")[2] or name, symbol if boxes or place == 0 else ""


FORMAT = Format("KGML", _rows, {}, ())
