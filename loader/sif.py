"""Prior-knowledge networks in SIF: `source sign target [more targets]`, with AND nodes."""

import re
from collections import defaultdict
from typing import NamedTuple

from cellwiring.engine.errors import listing
from cellwiring.engine.logic.network import Gate, Input, LogicNetwork
from cellwiring.loader.account import Account, declined
from cellwiring.loader.reading import Reading
from cellwiring.loader.sources import Source
from cellwiring.loader.table import NO_NAME, Table, naming, odd_name_notices, read_table
from cellwiring.loader.wording import counted, shown

_COLUMNS = {
    "source": ("source", "from", "tail", "node1"),
    "sign": ("sign", "interaction", "effect", "relation", "type"),
    "target": ("target", "to", "head", "node2"),
}
_SIGN = re.compile(r"([+\-\N{MINUS SIGN}]?)1(?:[.,]0*)?(?:[eE][+-]?0+)?")
_PLAIN_ROW = re.compile(r"[\w.-]+\0-?1\0[\w.-]+")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+")
_AND_NODE = re.compile(r"and[0-9]+", re.IGNORECASE)


class _Link(NamedTuple):
    source: str
    sign: int
    target: str


is_sif_header = naming(_COLUMNS, *_COLUMNS)


def read_sif(source: Source) -> Reading[LogicNetwork]:
    """Read a PKN. The links into a node named like `and1` are the inputs of one gate for each link out of it.

    A name alone on its line is a species without links, as Cytoscape writes it.
    """
    return sif_of(read_table(source, is_sif_header))


def sif_of(table: Table) -> Reading[LogicNetwork]:
    places, account = table.locate(_COLUMNS), Account()
    used = [*places.values(), *table.locate({"skip": ("skip",)}).values()]
    notices = [*table.notices, *(table.unused_notices(used) if places else [])]
    table = table.keeping(account.sift(table, declined(table)))
    first_row: dict[_Link, int] = {}
    lone = set()
    written = merged = 0
    for row, cells in enumerate(table.rows()):
        if places:
            cells = [cells[place] for place in places.values() if place < len(cells)]
        words = _words(table, row, cells)
        if len(words) == 1 and not _AND_NODE.fullmatch(words[0]):
            lone.add(words[0])
            continue
        links = _links(table, row, words)
        written += len(links)
        merged += max(first_row.setdefault(link, row) for link in links) < row
    if not first_row:
        raise table.header_error("the file has no links. A SIF line reads like: EGF 1 Ras")
    gates = _gates(table, first_row)
    if repeats := written - len(first_row):
        notices.append(f"Merged {counted(repeats, 'repeated link')}.")
    if unlinked := sorted(
        lone.difference(name for source, _, target in first_row for name in (source, target))
    ):
        notices.append(f"Kept species that have no link: {listing(unlinked)}.")
    network = LogicNetwork.of(gates, lone)
    notices += odd_name_notices(network.species)
    return Reading(network, account.rows, tuple(notices), merged, account.skipped, "sif")


def _words(table: Table, row: int, cells: list[str]) -> list[str]:
    """The names and the sign of a row, without a comment at its end."""
    if _PLAIN_ROW.fullmatch("\0".join(cells)):
        return cells
    text = "\0".join(cell for cell in cells if cell)
    words = re.sub(r"[\0 ]+#(?: .*|$)", "", text).split("\0")
    if len(words) < 3 or not _SIGN.fullmatch(words[1]):
        # Real files mix lines that have tabs with lines that have spaces.
        spaced = " ".join(words).split()
        if len(words) < 3 or (len(spaced) > 1 and _SIGN.fullmatch(spaced[1])):
            words = spaced
    for word in words:
        if re.search(NO_NAME, word):
            message = f"{shown(word)} is no name: it starts with # or holds a control character. Mend it."
            raise table.error(row, message)
    return words


def _links(table: Table, row: int, words: list[str]) -> list[_Link]:
    if len(words) < 3:
        message = f"{shown(' '.join(words))} is not a source, a sign and a target. Write it like: EGF 1 Ras"
        raise table.error(row, message)
    source, sign, *targets = words
    if not (match := _SIGN.fullmatch(sign)):
        message = f"sign {shown(sign)} is not known. Write 1 for activation or -1 for inhibition"
        raise table.error(row, message + (", or start a title with #." if row == 0 else "."))
    for target in targets[1:]:
        if _SIGN.fullmatch(target) or _FRACTION.fullmatch(target):
            message = f"{target} stands where a target should. A line has one source, one sign and no weight."
            raise table.error(row, message)
    return [_Link(source, 1 if match[1] in ("", "+") else -1, target) for target in targets]


def _gates(table: Table, first_row: dict[_Link, int]) -> list[Gate]:
    inputs = defaultdict(list)
    for source, sign, target in first_row:
        if _AND_NODE.fullmatch(target):
            inputs[target].append(Input(source, sign))
    sources = {link.source for link in first_row}
    gates = []
    for (source, sign, target), row in first_row.items():
        from_gate = _AND_NODE.fullmatch(source)
        if target in inputs:
            if from_gate:
                raise table.error(
                    row, f"AND node {source} feeds AND node {target}. Give one node all the inputs."
                )
            if target not in sources:
                raise table.error(row, f"AND node {target} has no output. Add a line like: {target} 1 Erk")
        elif not from_gate:
            gates.append(Gate.of([Input(source, sign)], target))
        elif source not in inputs:
            raise table.error(row, f"AND node {source} has no input. Add lines like: Raf 1 {source}")
        elif sign < 0:
            remedy = f"Link each of its inputs to {target} with the opposite sign instead."
            raise table.error(row, f"the link out of AND node {source} is negative. {remedy}")
        else:
            gates.append(Gate.of(inputs[source], target))
    return gates
