"""Prior-knowledge networks in SIF: `source sign target [more targets]`, with AND nodes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import listing
from cellwiring.loader.edges.ends import EDGE_NAME, is_edge_header, with_ends
from cellwiring.loader.edges.signs import NAMES, SIGN, UNKNOWN, UP, sign_column
from cellwiring.loader.messages import counted, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import Dialect, RowCounts, Table, declined, naming, spelled
from cellwiring.loader.tables.ids import DECIMALS, NO_NAME, REWRITTEN, complaint, odd_name_notices
from cellwiring.loader.tables.numbers import FRACTION, NUMBER

AND_NODE = "(?i:and)[0-9]+"
_ROLES = "source", "sign", "target"
_SIGN, _UP, _AND_NODE = re.compile(SIGN), re.compile(UP), re.compile(AND_NODE)
_NOTE = rf"{NUMBER}|^[0-9][0-9;,| ]+$|^(?i:pmid|pubmed|doi|http|pmc)|^10\.[0-9]+/"
"""A weight or a reference."""
_RULE = re.compile(r"!?\w[^+&!]*(?:(?:[+&]|(?<= )[+&] )!?\w[^+&!]*)*")
"""CellNOpt's way to write the inputs of a gate: RAS+!AKT."""
_UNFIT, _DECIMALS = re.compile(f"{NO_NAME}|{REWRITTEN}"), re.compile(DECIMALS)
_GATES = spelled("inputs", "signs", "output")
"""The columns of the table of gates that we export."""
_NO_LINK = "is not a source, a sign and a target. Write it like: EGF 1 Ras"

SIF = Dialect(tabs_first=True)


class Link(NamedTuple):
    source: str
    sign: int
    target: str

    @property
    def gate(self) -> Gate:
        return Gate(self.target, (Input(self.source, self.sign),))


def is_sif_header(cells: Sequence[str]) -> bool:
    return is_edge_header(cells) or naming(_GATES, *_GATES)(cells)


def sif_of(table: Table, *, insisted: bool = False) -> Reading[LogicNetwork]:
    """The links into a node named like `and1` are the inputs of one gate for each link out of it.

    A name alone on its line is a species without links, as Cytoscape writes it. If the user `insisted` on
    SIF, a full fourth column holds targets.
    """
    counts, notices = RowCounts(), list(table.notices)
    table = _with_roles(table)
    if columns := [table.places[role] for role in (*_ROLES, "edge", *_GATES) if role in table]:
        notices += table.unused_notices(table.locate({"skip": ("skip",)}).values())
    else:
        table = without_notes(table, notices, insisted=insisted).with_roles({}, _ROLES)
    table = table.keeping(
        counts.sift(table, declined(table) | {"no sign": table.column("sign").matches(UNKNOWN)})
    )
    counts.refuse_nothing_kept(table)
    links, lone, written = dict[Link, int](), dict[str, int](), list[int]()
    for row, cells in enumerate(table.rows()):
        cells = [cells[c] for c in columns if c < len(cells)] if columns else cells
        words = cells if "inputs" in table else _words(table, row, cells)
        if len(words) == 1 and not _AND_NODE.fullmatch(words[0]):
            lone[words[0]] = row
            continue
        for link in _gate_links(table, row, words) if "inputs" in table else _links(table, row, words):
            links.setdefault(link, row)
            written.append(row)
    if not links:
        raise table.header_error("the file has no links. A SIF line reads like: EGF 1 Ras")
    if repeats := len(written) - len(links):
        notices.append(f"Merged {counted(repeats, 'repeated link')}.")
    gates = _gates(table, links)
    if unlinked := _unlinked(table, lone, {name for gate in gates for name in gate.species}):
        notices.append(f"Kept species that have no link: {listing(unlinked)}.")
    network = LogicNetwork.of(gates, unlinked)
    merged = len(set(written).difference(links.values()))
    return counts.reading(network, notices + odd_name_notices(network.species), merged, "sif")


def _with_roles(table: Table) -> Table:
    """A table has roles, and SIF itself none. The signs are where the content shows them."""
    if not table.header:
        ends = replace(table, places={"source": 0, "target": 1})
        third = not table.mostly(1, SIGN) and sign_column(ends) == 2
        return replace(table, places={**ends.places, "sign": 2}) if third else table
    if naming(_GATES, *_GATES)(table.header) and not table.given:
        return table.with_roles(_GATES)
    table = with_ends(table, ("source", "target"), {"sign": ()})
    if "sign" in table or "edge" in table:
        return table
    if (sign := sign_column(table)) is None:  # then the column of that name has the fault, or there is none
        sign = table.with_roles(dict.fromkeys(_ROLES, ()) | {"sign": NAMES[:-1]}, required=["sign"]).places[
            "sign"
        ]
    return replace(table, places={**table.places, "sign": sign})


def without_notes(table: Table, notices: list[str], *, insisted: bool = False) -> Table:
    """Cells after the third are more targets, unless they are plainly weights or references."""
    if (fourth := table.column(3)).matches("^$|^#").all():
        return table
    numbered = table.mostly(2, _NOTE) and not table.mostly(3, FRACTION)
    if (
        fourth.matches(f"^$|{_NOTE}").all()
        and not numbered
        and (table.width == 4 or not table.mostly(3, SIGN))
    ):
        notices.append(
            f"Did not use the cells after the third, such as {shown(fourth[fourth.empty.argmin()])}."
        )
        return replace(table, cells=pc.list_slice(table.cells, 0, 3))
    known = pc.is_in(fourth.texts, pa.concat_arrays([table.texts(0), table.texts(2)]))
    if len(table) > 1 and not (insisted or fourth.empty.any() or pc.any(known).as_py()):
        remedy = "For targets, give `format` sif. For notes, give `columns` source=1,sign=2,target=3."
        raise table.error(
            0, f"the fourth column, with {shown(fourth[0])}, may hold targets or notes. {remedy}"
        )
    return table


def one_target_each(table: Table) -> Table:
    """A row for each target of a line."""
    if (table.lengths <= 3).all():
        return table
    rows = [
        (row, [*cells[:2], target])
        for row, cells in enumerate(table.rows())
        for target in [*filter(None, cells[2:])] or [""]
    ]
    cells = pa.array([cells for _, cells in rows], table.cells.type)
    return replace(table, cells=cells, lines=table.lines[[row for row, _ in rows]])


def _words(table: Table, row: int, cells: list[str]) -> list[str]:
    """The names and the sign of a row, without a comment at its end."""
    words = re.sub(r"[\0 ]#(?:[\0 ].*|$)", "", "\0".join(filter(None, cells))).rstrip(" \0").split("\0")
    if len(words) < 3 or not _SIGN.fullmatch(words[1]):
        # Real files mix lines that have tabs with lines that have spaces.
        spaced = " ".join(words).split()
        if len(words) == 2 or (
            len(spaced) > 1 and _SIGN.fullmatch(spaced[1]) and (spaced[2:] or not spaced[1].isalpha())
        ):
            words = spaced
    if len(words) == 1 and (reaction := re.fullmatch("([^=]+)=([^=]+)", words[0])):  # as in RAS+!AKT=RAF
        words = [reaction[1], "1", reaction[2]]
    elif "edge" in table and (edge := re.match(EDGE_NAME, " ".join(words))):
        words = list(edge.groups())
    for word in words:
        if _UNFIT.search(word) and not _SIGN.fullmatch(word):
            raise table.error(row, complaint(word)) if word else table.empty_cell_error(row, "source")
    return [whole[1] if (whole := _DECIMALS.match(word)) else word for word in words]


def _unlinked(table: Table, lone: dict[str, int], linked: set[str]) -> list[str]:
    """The lone names that no link has. One with spaces that joins two species is a link gone wrong."""
    for name in sorted(lone.keys() - linked):
        if len(words := name.split()) > 1 and (
            linked >= {words[0], words[-1]} or re.search(r" (?:[-+>|]+|[+-][0-9]+) ", name)
        ):
            raise table.error(lone[name], f"{shown(name)} {_NO_LINK}")
    return sorted(lone.keys() - linked)


def _links(table: Table, row: int, words: list[str]) -> list[Link]:
    if len(words) < 3:
        raise table.error(row, f"{shown(' '.join(words))} {_NO_LINK}")
    source, sign, *targets = words
    if not _SIGN.fullmatch(sign):
        message = f"sign {shown(sign)} is not known. Write 1 for activation or -1 for inhibition"
        raise table.error(row, message + (", or start a title with #." if row == 0 else "."))
    for target in targets[1:]:
        if _SIGN.fullmatch(target) or re.match(FRACTION, target):
            message = f"{target} stands where a target should. A line has one source, one sign and no weight."
            raise table.error(row, message)
    return [Link(source, 1 if _UP.fullmatch(sign) else -1, target) for target in targets]


def _gate_links(table: Table, row: int, cells: list[str]) -> Iterator[Link]:
    """A row of inputs, their signs and an output, as the links of an AND node."""
    inputs, signs, output = (*cells, "", "")[:3]
    if inputs.count("|") != signs.count("|"):
        raise table.error(row, "the gate has not one sign for each input. Mend it.")
    for words in [*zip(inputs.split("|"), signs.split("|"), repeat(f"and{row}")), (f"and{row}", "1", output)]:
        yield from _links(table, row, _words(table, row, list(words)))


def _gates(table: Table, links: dict[Link, int]) -> list[Gate]:
    """From each link with its row."""
    sources, targets = {link.source for link in links}, {link.target for link in links}
    inputs, gates, species = defaultdict[str, list[Input]](list), [], sources | targets
    for (source, sign, target), row in links.items():
        if _AND_NODE.fullmatch(source):
            continue
        literals = (
            [Input(source, sign)] if source in targets else _literals(table, row, source, sign, species)
        )
        if not _AND_NODE.fullmatch(target):
            gates.append(Gate.of(literals, target))
        elif target not in sources:
            raise table.error(row, f"AND node {target} has no output. Add a line like: {target} 1 Erk")
        inputs[target] += literals
    for (source, sign, target), row in links.items():
        if not _AND_NODE.fullmatch(source):
            continue
        if _AND_NODE.fullmatch(target):
            raise table.error(
                row, f"AND node {source} feeds AND node {target}. Give one node all the inputs."
            )
        if source not in inputs:
            raise table.error(row, f"AND node {source} has no input. Add lines like: Raf 1 {source}")
        if sign < 0:
            remedy = f"Link each of its inputs to {target} with the opposite sign instead."
            raise table.error(row, f"the link out of AND node {source} is negative. {remedy}")
        gates.append(Gate.of(inputs[source], target))
    return gates


def _literals(table: Table, row: int, source: str, sign: int, species: set[str]) -> list[Input]:
    """A source like RAS+!AKT is the inputs of a gate. One like Ca2+ is a species."""
    parts = re.split(" ?[+&] ?", source) if _RULE.fullmatch(source) else [source]
    literals = [Input(part.lstrip("!"), -sign if part.startswith("!") else sign) for part in parts]
    if len(parts) > 1 and (sign < 0 or not ("!" in source or species.intersection(parts))):
        remedy = "Rename a species, and write a gate with an AND node, as in: RAS 1 and1"
        raise table.error(row, f"{shown(source)} may be one species, or the inputs of a gate. {remedy}")
    return literals
