"""Pathways as PathLinker and NetPath give them: a file of node types, and optionally one of edges."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.pathway import Pathway
from cellwiring.engine.data.skipped import Skipped
from cellwiring.engine.errors import listing, suggestion
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.merging import collect_edges
from cellwiring.loader.edges.plain_table import EdgeTable, is_edge_header
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, file_error, on_lines, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.columns import distinct_pairs, named_pairs
from cellwiring.loader.tables.headers import PROTEIN_COLUMN, folded, naming
from cellwiring.loader.tables.ids import odd_name_notices
from cellwiring.loader.tables.reader import read_table
from cellwiring.loader.tables.table import Table

_RECEPTOR = ("source", "receptor")
_REGULATOR = ("target", "tr", "tf")
_PLAIN = ("", "none")
_NAMES_FOR_TF = {"transcriptionfactor", "transcriptionalregulator", "regulator"}
_NODE_COLUMNS = {
    "node": PROTEIN_COLUMN,
    "type": ("nodetype", "type", "role"),
    "symbol": ("nodesymbol", "symbol", "genesymbol"),
}
_NETPATH_EDGE_COLUMNS = {
    "pathway name": ("pathwayname",),
    "pathway id": ("pathwayid",),
}
_Symbols = list[tuple[str, str]]


def read_pathway(nodes: Source, edges: Source | None = None) -> Reading[Pathway]:
    """Read a pathway. Every node of either file is a member, whatever its type."""
    table = read_table(nodes, naming(_NODE_COLUMNS, "node", "type"))
    places = _node_columns(table)
    ids = table.names(places["node"], "node").to_pylist()
    if (joined := (table.lengths == 1) & [len(node.replace(",", " ").split()) > 1 for node in ids]).any():
        raise table.empty_cell_error(int(joined.argmax()), "type")
    types = table.texts(places["type"]).to_pylist()
    receptors, regulators = (
        tuple(sorted({node for node, kind in zip(ids, types, strict=True) if kind.casefold() in kinds}))
        for kinds in (_RECEPTOR, _REGULATOR)
    )
    notices = [*table.notices, *table.unused_notices(places.values()), *_unknown_type_notices(table, types)]
    if not receptors and not regulators:
        raise file_error(
            nodes,
            None,
            f"no node is a receptor or a regulator: {table.label(places['type'])} holds "
            f"{listing(map(shown, sorted(set(types))), 5)}. Write source or receptor, and target, tr or tf.",
        )
    if not receptors or not regulators:
        notices.append(f"The pathway has no {'regulator' if receptors else 'receptor'}.")
    if both := sorted(set(receptors) & set(regulators)):
        notices.append(f"Kept as both receptor and regulator: {listing(both)}.")
    members = set(ids)
    if repeats := len(ids) - len(members):
        notices.append(f"Merged {counted(repeats, 'repeated row')}; a node keeps all its types.")
    notices += odd_name_notices(ids)
    symbols = _symbols(table, places["node"], places["symbol"]) if "symbol" in places else []

    rows, network = len(table), None
    skipped: tuple[Skipped, ...] = ()
    if edges is not None:
        reading, edge_symbols = _read_edges(edges)
        rows, network = rows + reading.rows, reading.content
        repeats, skipped = repeats + reading.merged, reading.skipped
        notices += [f"{edges.name}: {notice}" for notice in reading.notices]
        if added := sorted(set(network.proteins) - members):
            notices.append(f"Added as members the ends of edges that {nodes.name} lacks: {listing(added)}.")
        members.update(added)
        symbols += edge_symbols
    pathway = Pathway(
        tuple(sorted(members)), receptors, regulators, _one_symbol_each(symbols, notices), network
    )
    return Reading(pathway, rows, tuple(notices), repeats, skipped)


def _node_columns(table: Table) -> dict[str, int]:
    if not table.header:
        return {"node": 0, "type": 1, "symbol": 2}
    places = table.locate(_NODE_COLUMNS)

    def typed(column: int) -> int:
        return sum(
            cell.casefold() in (*_RECEPTOR, *_REGULATOR, "none") for cell in table.texts(column).to_pylist()
        )

    # NetPath's header has the names of these two columns the wrong way round.
    if "symbol" in places and typed(places["symbol"]) > typed(places["type"]):
        places["symbol"], places["type"] = places["type"], places["symbol"]
    return places


def _unknown_type_notices(table: Table, types: list[str]) -> list[str]:
    """Name every other type, as a slip in one would cost the pathway a receptor or a regulator."""
    lines = defaultdict(list)
    for kind, line in zip(types, table.lines.tolist(), strict=True):
        if kind.casefold() not in _RECEPTOR + _REGULATOR + _PLAIN:
            lines[kind].append(line)
    notices, others = [], []
    for kind in sorted(lines):
        if hint := suggestion("tf" if folded(kind) in _NAMES_FOR_TF else kind, _RECEPTOR + _REGULATOR):
            notices.append(f"Type {shown(kind)}, on {on_lines(lines[kind])}, makes a plain member.{hint}")
        else:
            others.append(f"{shown(kind)} (line {lines[kind][0]})")
    return [*notices, f"Other types make plain members: {listing(others)}."] if others else notices


def _read_edges(source: Source) -> tuple[Reading[Interactome], _Symbols]:
    """Edges are directed, as PathLinker takes them, unless a column says otherwise."""
    table = read_table(source, is_edge_header)
    extra = table.locate(_NETPATH_EDGE_COLUMNS).values()
    read = EdgeTable(table, directed=None, unstated=True, also_used=extra)
    rows, every = read(table), np.ones(len(table), np.bool_)
    reading = collect_edges([(table, rows)], RowFilter())
    pairs = [named_pairs(*pair, every) for pair in zip(rows.ends, rows.symbols or (), strict=False)]
    return replace(reading, notices=(*read.notices, *reading.notices)), distinct_pairs(pairs)


def _symbols(table: Table, ids: int, symbols: int) -> _Symbols:
    pairs = zip(table.names(ids, "node").to_pylist(), table.texts(symbols).to_pylist(), strict=True)
    return [(node, symbol) for node, symbol in pairs if symbol]


def _one_symbol_each(pairs: Iterable[tuple[str, str]], notices: list[str]) -> dict[str, str]:
    symbols: dict[str, str] = {}
    if torn := sorted({node for node, symbol in sorted(pairs) if symbols.setdefault(node, symbol) != symbol}):
        notices.append(f"Kept the alphabetically first of several symbols for {listing(torn)}.")
    return symbols
