"""Pathways as PathLinker and NetPath give them: a file of node types, and optionally one of edges."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.pathway import Pathway
from cellwiring.engine.data.skipped import Skipped
from cellwiring.engine.errors import listing, suggestion
from cellwiring.loader.edges.ends import is_edge_header
from cellwiring.loader.edges.filters import RowFilter
from cellwiring.loader.edges.merging import collect_edges
from cellwiring.loader.edges.plain_table import EdgeTable
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, file_error, on_lines, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import PROTEIN_COLUMN, Table, folded, naming, odd_name_notices, read_table

_RECEPTOR = ("source", "receptor")
_REGULATOR = ("target", "tr", "tf")
_PLAIN = ("", "none")
_NAMES_FOR_TF = {"transcriptionfactor", "transcriptionalregulator", "regulator"}
_NODE_COLUMNS = {
    "node": PROTEIN_COLUMN,
    "type": ("nodetype", "type", "role"),
    "symbol": ("nodesymbol", "symbol", "genesymbol"),
    "receptor": ("sources", "source", "receptors", "receptor", "issource", "isreceptor"),
    "regulator": ("targets", "target", "regulators", "regulator", "istarget", "isregulator", "tf", "istf"),
}
_TRUE, _FALSE = "^(?i:true|t|yes|y|x|1(?:\\.0)?)$", "^(?i:false|f|no|n|0(?:\\.0)?|na|nan|)$"
_NETPATH_EDGE_COLUMNS = {"pathway name": ("pathwayname",), "pathway id": ("pathwayid",)}
_Symbols = set[tuple[str, str]]


def read_pathway(nodes: Source, edges: Source | None = None) -> Reading[Pathway]:
    """Read a pathway. Every node of either file is a member, whatever its type."""
    table = _with_roles(read_table(nodes, _is_header))
    ids = table.names("node", "node").to_pylist()
    if (
        joined := ((table.lengths == 1) | (table.column("type").empty & (not table.header)))
        & [len(node.replace(",", " ").split()) > 1 for node in ids]
    ).any():
        raise table.empty_cell_error(int(joined.argmax()), "type")
    types = table.texts("type").to_pylist()
    receptors = _of_role(table, "receptor", _RECEPTOR)
    regulators = _of_role(table, "regulator", _REGULATOR)
    notices = [*table.notices, *table.unused_notices(), *_unknown_type_notices(table, types)]
    if not any(types):
        notices.append("No node has a type, so this is a list of members: a gold standard to `evaluate` by.")
    elif not receptors and not regulators:
        held = f"{table.label('type')} holds {listing(map(shown, sorted(set(types))), 5)}"
        remedy = "Give each a type: source or receptor, and target, tr or tf."
        raise file_error(nodes, None, f"no node is a receptor or a regulator: {held}. {remedy}")
    elif not receptors or not regulators:
        notices.append(f"The pathway has no {'regulator' if receptors else 'receptor'}.")
    if both := sorted(set(receptors) & set(regulators)):
        notices.append(f"Kept as both receptor and regulator: {listing(both)}.")
    members = set(ids)
    if repeats := len(ids) - len(members):
        notices.append(f"Merged {counted(repeats, 'repeated row')}; a node keeps all its types.")
    notices += odd_name_notices(ids)
    symbols = table.ids("node", "node").pairs(table.column("symbol"))

    rows, network = len(table), None
    skipped: tuple[Skipped, ...] = ()
    if edges is not None:
        reading, edge_symbols = _read_edges(edges)
        rows, network = rows + reading.rows, reading.content
        repeats, skipped = repeats + reading.merged, reading.skipped
        notices += [f"{Path(str(edges)).name}: {notice}" for notice in reading.notices]
        if added := sorted(set(network.proteins) - members):
            notices.append(
                f"Added as members the ends of edges that {Path(str(nodes)).name} lacks: {listing(added)}."
            )
        members.update(added)
        symbols |= edge_symbols
    pathway = Pathway(
        tuple(sorted(members)), receptors, regulators, _one_symbol_each(symbols, notices), network
    )
    return Reading(pathway, rows, tuple(notices), repeats, skipped, columns=table.described)


def _is_header(cells: Sequence[str]) -> bool:
    return any(naming(_NODE_COLUMNS, "node", role)(cells) for role in ("type", "receptor", "regulator"))


def _of_role(table: Table, role: str, types: tuple[str, ...]) -> tuple[str, ...]:
    """The nodes of these types, and those that are true in the role's own column, as in SPRAS."""
    marked = table.checked(role, f"{_TRUE}|{_FALSE}", "{} is not known. Write True or False.").matches(_TRUE)
    rows = marked | table.column("type").matches(f"(?i)^(?:{'|'.join(types)})$")
    return tuple(sorted(table.ids("node", "node").keeping(rows).texts.to_pylist()))


def _with_roles(table: Table) -> Table:
    """NetPath's header has the names of the last two columns the wrong way round."""
    table = table.with_roles(_NODE_COLUMNS, ("node", "type", "symbol"), required=["node"])
    unmarked = [role for role in ("receptor", "regulator") if not table.column(role).matches(_TRUE).any()]
    table = replace(
        table, places={role: column for role, column in table.places.items() if role not in unmarked}
    )
    table.refuse_long_names(table.column("symbol"))
    known = f"(?i)^(?:{'|'.join(_RECEPTOR + _REGULATOR)}|none)$"
    if (
        table.header
        and "type" in table
        and table.column("symbol").matches(known).sum() > table.column("type").matches(known).sum()
    ):
        return replace(
            table, places={**table.places, "symbol": table.places["type"], "type": table.places["symbol"]}
        )
    return table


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
    table, rows = read(table)
    reading = collect_edges([(table, rows)], RowFilter())
    pairs = rows.ends[0].pairs(rows.symbols[0]) | rows.ends[1].pairs(rows.symbols[1])
    return replace(reading, notices=(*read.notices, *reading.notices)), pairs


def _one_symbol_each(pairs: Iterable[tuple[str, str]], notices: list[str]) -> dict[str, str]:
    symbols: dict[str, str] = {}
    if torn := sorted({node for node, symbol in sorted(pairs) if symbols.setdefault(node, symbol) != symbol}):
        notices.append(f"Kept the alphabetically first of several symbols for {listing(torn)}.")
    return symbols
