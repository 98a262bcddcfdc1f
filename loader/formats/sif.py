"""Prior-knowledge networks in SIF: `source sign target [more targets]`, with AND nodes."""

import re
from collections import defaultdict
from typing import NamedTuple

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import listing
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import Dialect, RowCounts, Table, declined, naming, read_table
from cellwiring.loader.tables.ids import DECIMALS, NO_NAME, REWRITTEN, complaint, odd_name_notices

_COLUMNS = {
    "source": ("source", "from", "tail", "node1"),
    "sign": ("sign", "interaction", "effect", "relation", "type"),
    "target": ("target", "to", "head", "node2"),
}
_SIGN = re.compile(r"([+\-\N{MINUS SIGN}]?)1(?:[.,]0*)?(?:[eE][+-]?0+)?")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+")
_AND_NODE = re.compile(r"and[0-9]+", re.IGNORECASE)
_VERB = re.compile(r" (?:activates|inhibits|[-+>|]+|[+-][0-9]+) ")
_UNFIT, _DECIMALS = re.compile(f"{NO_NAME}|{REWRITTEN}"), re.compile(DECIMALS)
_NO_LINK = "is not a source, a sign and a target. Write it like: EGF 1 Ras"

SIF = Dialect(tabs_first=True)
is_sif_header = naming(_COLUMNS, *_COLUMNS)


class Link(NamedTuple):
    source: str
    sign: int
    target: str

    @property
    def gate(self) -> Gate:
        return Gate(self.target, (Input(self.source, self.sign),))


def read_sif(source: Source) -> Reading[LogicNetwork]:
    """Read a PKN. The links into a node named like `and1` are the inputs of one gate for each link out of it.

    A name alone on its line is a species without links, as Cytoscape writes it.
    """
    return sif_of(read_table(source, is_sif_header, SIF))


def sif_of(table: Table) -> Reading[LogicNetwork]:
    columns, account = list(table.locate(_COLUMNS).values()), RowCounts()
    used = [*columns, *table.locate({"skip": ("skip",)}).values()]
    notices = [*table.notices, *(table.unused_notices(used) if columns else [])]
    table = table.keeping(account.sift(table, declined(table)))
    account.refuse_nothing_kept(table)
    links, lone, written = dict[Link, int](), dict[str, int](), list[int]()
    for row, cells in enumerate(table.rows()):
        words = _words(table, row, [cells[c] for c in columns if c < len(cells)] if columns else cells)
        if len(words) == 1 and not _AND_NODE.fullmatch(words[0]):
            lone[words[0]] = row
            continue
        for link in _links(table, row, words):
            links.setdefault(link, row)
            written.append(row)
    if not links:
        raise table.header_error("the file has no links. A SIF line reads like: EGF 1 Ras")
    if repeats := len(written) - len(links):
        notices.append(f"Merged {counted(repeats, 'repeated link')}.")
    if unlinked := _unlinked(table, lone, {name for link in links for name in (link.source, link.target)}):
        notices.append(f"Kept species that have no link: {listing(unlinked)}.")
    network = LogicNetwork.of(_gates(table, links), unlinked)
    merged = len(set(written).difference(links.values()))
    return account.reading(network, notices + odd_name_notices(network.species), merged, "sif")


def _words(table: Table, row: int, cells: list[str]) -> list[str]:
    """The names and the sign of a row, without a comment at its end."""
    words = re.sub(r"[\0 ]#(?:[\0 ].*|$)", "", "\0".join(filter(None, cells))).rstrip(" \0").split("\0")
    if len(words) < 3 or not _SIGN.fullmatch(words[1]):
        # Real files mix lines that have tabs with lines that have spaces.
        spaced = " ".join(words).split()
        if len(words) == 2 or (len(spaced) > 1 and _SIGN.fullmatch(spaced[1])):
            words = spaced
    for word in words:
        if _UNFIT.search(word) and not _SIGN.fullmatch(word):
            raise table.error(row, complaint(word)) if word else table.empty_cell_error(row, "source")
    return [whole[1] if (whole := _DECIMALS.match(word)) else word for word in words]


def _unlinked(table: Table, lone: dict[str, int], linked: set[str]) -> list[str]:
    """The lone names that no link has. One with spaces that joins two species is a link gone wrong."""
    for name in sorted(lone.keys() - linked):
        if len(words := name.split()) > 1 and (linked >= {words[0], words[-1]} or _VERB.search(name)):
            raise table.error(lone[name], f"{shown(name)} {_NO_LINK}")
    return sorted(lone.keys() - linked)


def _links(table: Table, row: int, words: list[str]) -> list[Link]:
    if len(words) < 3:
        raise table.error(row, f"{shown(' '.join(words))} {_NO_LINK}")
    source, sign, *targets = words
    if not (match := _SIGN.fullmatch(sign)):
        message = f"sign {shown(sign)} is not known. Write 1 for activation or -1 for inhibition"
        raise table.error(row, message + (", or start a title with #." if row == 0 else "."))
    for target in targets[1:]:
        if _SIGN.fullmatch(target) or _FRACTION.fullmatch(target):
            message = f"{target} stands where a target should. A line has one source, one sign and no weight."
            raise table.error(row, message)
    return [Link(source, 1 if match[1] in ("", "+") else -1, target) for target in targets]


def _gates(table: Table, links: dict[Link, int]) -> list[Gate]:
    """From each link with its row."""
    inputs = defaultdict(list)
    for source, sign, target in links:
        if _AND_NODE.fullmatch(target):
            inputs[target].append(Input(source, sign))
    sources, gates = {link.source for link in links}, []
    for link, row in links.items():
        source, sign, target = link
        if not _AND_NODE.fullmatch(source):
            if target not in inputs:
                gates.append(link.gate)
            elif target not in sources:
                raise table.error(row, f"AND node {target} has no output. Add a line like: {target} 1 Erk")
        elif target in inputs:
            raise table.error(
                row, f"AND node {source} feeds AND node {target}. Give one node all the inputs."
            )
        elif source not in inputs:
            raise table.error(row, f"AND node {source} has no input. Add lines like: Raf 1 {source}")
        elif sign < 0:
            remedy = f"Link each of its inputs to {target} with the opposite sign instead."
            raise table.error(row, f"the link out of AND node {source} is negative. {remedy}")
        else:
            gates.append(Gate.of(inputs[source], target))
    return gates
