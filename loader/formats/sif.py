"""Prior-knowledge networks in SIF: `source sign target [more targets]`, with AND nodes."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cellwiring.engine.arrays import Offsets
from cellwiring.engine.data.duplicates import TextColumn
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import listing
from cellwiring.loader.edges.signed_links import Links
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import naming
from cellwiring.loader.tables.ids import (
    NO_NAME,
    REWRITTEN,
    complaint,
    odd_name_notices,
    unusual,
    without_decimals,
)
from cellwiring.loader.tables.lines import matches
from cellwiring.loader.tables.reader import Dialect, read_table
from cellwiring.loader.tables.row_counts import RowCounts, declined
from cellwiring.loader.tables.table import Table

_COLUMNS = {
    "source": ("source", "from", "tail", "node1"),
    "sign": ("sign", "interaction", "effect", "relation", "type"),
    "target": ("target", "to", "head", "node2"),
}
_SIGN = re.compile(r"([+\-\N{MINUS SIGN}]?)1(?:[.,]0*)?(?:[eE][+-]?0+)?")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+")
_AND_NODE = re.compile(r"and[0-9]+", re.IGNORECASE)
_VERB = re.compile(r" (?:activates|inhibits|[-+>|]+|[+-][0-9]+) ")
_NO_LINK = "is not a source, a sign and a target. Write it like: EGF 1 Ras"


class _Link(NamedTuple):
    row: int
    source: str
    sign: int
    target: str


SIF = Dialect(tabs_first=True)
is_sif_header = naming(_COLUMNS, *_COLUMNS)


def read_sif(source: Source) -> Reading[LogicNetwork]:
    """Read a PKN. The links into a node named like `and1` are the inputs of one gate for each link out of it.

    A name alone on its line is a species without links, as Cytoscape writes it.
    """
    return sif_of(read_table(source, is_sif_header, SIF))


def sif_of(table: Table) -> Reading[LogicNetwork]:
    places, account = table.locate(_COLUMNS), RowCounts()
    used = [*places.values(), *table.locate({"skip": ("skip",)}).values()]
    notices = [*table.notices, *(table.unused_notices(used) if places else [])]
    table = table.keeping(account.sift(table, declined(table)))
    if not account.kept:
        raise account.nothing_kept(table)
    # Rows of one link and nothing else are read by column, and only the others one by one.
    source, sign, target = map(table.column, places.values() or range(3))
    plain = sign.matches("^-?1$") & (bool(places) or table.lengths == 3)
    for names in source, target:
        plain &= ~unusual(names.texts, f"{NO_NAME}|{REWRITTEN}|#")[names.codes]
    others, lone = _other_rows(table, np.flatnonzero(~plain), list(places.values()))
    if not others and not plain.any():
        raise table.header_error("the file has no links. A SIF line reads like: EGF 1 Ras")
    rows = np.append(np.flatnonzero(plain), np.array([link.row for link in others], np.int64))
    links = Links.of(
        _joined(source.keeping(plain), [link.source for link in others]),
        np.append(sign.matches("^1")[plain], np.array([link.sign > 0 for link in others], np.bool_)),
        _joined(target.keeping(plain), [link.target for link in others]),
        rows,
    )
    if repeats := len(rows) - len(links.row):
        notices.append(f"Merged {counted(repeats, 'repeated link')}.")
    network = _network(table, links)
    if unlinked := _unlinked(table, lone, network.species):
        notices.append(f"Kept species that have no link: {listing(unlinked)}.")
        network = replace(network, species=tuple(sorted([*network.species, *unlinked])))
    notices += odd_name_notices(network.species)
    merged = np.count_nonzero(np.bincount(rows)) - np.count_nonzero(np.bincount(links.row))
    return Reading(network, account.rows, tuple(notices), int(merged), account.skipped, "sif")


def _joined(column: Column, more: list[str]) -> TextColumn:
    parts = column, Column.of(pa.array(more, pa.large_string()))
    return pa.chunked_array([Column(without_decimals(part.texts), part.codes).coded() for part in parts])


def _other_rows(table: Table, rows: Offsets, columns: list[int]) -> tuple[list[_Link], dict[str, int]]:
    """Their links, and the row of each name that stands alone."""
    links, lone = [], {}
    for row, cells in zip(rows.tolist(), table.cells.take(rows).to_pylist(), strict=True):
        words = _words(table, row, [cells[c] for c in columns if c < len(cells)] if columns else cells)
        if len(words) == 1 and not _AND_NODE.fullmatch(words[0]):
            lone[words[0]] = row
        else:
            links += _links(table, row, words)
    return links, lone


def _words(table: Table, row: int, cells: list[str]) -> list[str]:
    """The names and the sign of a row, without a comment at its end."""
    text = "\0".join(filter(None, map(str.strip, cells)))
    words = re.sub(r"[\0 ]#(?:[\0 ].*|$)", "", text).rstrip(" \0").split("\0")
    if len(words) < 3 or not _SIGN.fullmatch(words[1]):
        # Real files mix lines that have tabs with lines that have spaces.
        spaced = " ".join(words).split()
        if len(words) == 2 or (len(spaced) > 1 and _SIGN.fullmatch(spaced[1])):
            words = spaced
    for word in words:
        if not word:
            raise table.empty_cell_error(row, "source")
        if re.search(f"{NO_NAME}|{REWRITTEN}", word) and not _SIGN.fullmatch(word):
            raise table.error(row, complaint(word))
    return words


def _unlinked(table: Table, lone: dict[str, int], species: tuple[str, ...]) -> list[str]:
    """The lone names that no link has. One with spaces that joins two species is a link gone wrong."""
    linked = set(species) if lone else set()
    for name in sorted(lone.keys() - linked):
        if len(words := name.split()) > 1 and (linked >= {words[0], words[-1]} or _VERB.search(name)):
            raise table.error(lone[name], f"{shown(name)} {_NO_LINK}")
    return sorted(lone.keys() - linked)


def _links(table: Table, row: int, words: list[str]) -> list[_Link]:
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
    return [_Link(row, source, 1 if match[1] in ("", "+") else -1, target) for target in targets]


def _network(table: Table, links: Links) -> LogicNetwork:
    is_and = matches(pa.array(links.species, pa.string()), f"(?i)^{_AND_NODE.pattern}$")
    if not is_and.any():
        return links.network()
    gated = is_and[links.source] | is_and[links.target]
    names, source, activates, target, row = links.keeping(gated)
    ends = names[source], np.where(activates, 1, -1).tolist(), names[target]
    gates = _and_gates(table, sorted(map(_Link, row.tolist(), *ends)))
    return LogicNetwork.of([*links.keeping(~gated).network().gates, *gates])


def _and_gates(table: Table, links: list[_Link]) -> list[Gate]:
    """From the links that have an AND node at one end."""
    inputs = defaultdict(list)
    for link in links:
        if _AND_NODE.fullmatch(link.target):
            inputs[link.target].append(Input(link.source, link.sign))
    sources = {link.source for link in links}
    gates = []
    for row, source, sign, target in links:
        if target in inputs:
            if _AND_NODE.fullmatch(source):
                raise table.error(
                    row, f"AND node {source} feeds AND node {target}. Give one node all the inputs."
                )
            if target not in sources:
                raise table.error(row, f"AND node {target} has no output. Add a line like: {target} 1 Erk")
        elif source not in inputs:
            raise table.error(row, f"AND node {source} has no input. Add lines like: Raf 1 {source}")
        elif sign < 0:
            remedy = f"Link each of its inputs to {target} with the opposite sign instead."
            raise table.error(row, f"the link out of AND node {source} is negative. {remedy}")
        else:
            gates.append(Gate.of(inputs[source], target))
    return gates
