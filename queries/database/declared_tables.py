"""Writing and reading any `Table`. Its owner's node lists its columns, so it opens without its plug-in."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from cellwiring.engine.data.table import Table
from cellwiring.engine.errors import InputError
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.database.frames import as_frame
from cellwiring.queries.database.writing import BATCH, OWNER, Draft

if TYPE_CHECKING:
    import pandas as pd

_ROWS = OWNER + "UNWIND range(0, size($row) - 1) AS i\n"


def store_tables(draft: Draft, tables: Iterable[Table]) -> None:
    for table in tables:
        check_words(table.name, table.label, *table.columns)
        if taken := {"id", "row"}.intersection(table.columns):
            raise InputError(f"The table {table.name!r} cannot have a column named {min(taken)!r}.")
        columns = {name: cells(column) for name, column in table.columns.items()}
        count = len(next(iter(columns.values())))
        nodes = {name: _nodes(draft, columns[name], name in table.proteins) for name in _linked(table)}
        for start in range(0, count, BATCH):  # one at a time, as all meet at the owner's node
            rows = slice(start, start + BATCH)
            draft.write(
                _creating(table),
                row=list(range(1, count + 1)[rows]),
                cells={name: column[rows] for name, column in columns.items()},
                nodes={name: column[rows] for name, column in nodes.items()},
            )
        marks = dict.fromkeys(table.proteins, ":Protein") | dict.fromkeys(table.species, ":Species")
        line = " ".join([table.name, table.label, *(name + marks.get(name, "") for name in table.columns)])
        draft.properties["declared_tables"] = [*draft.properties.get("declared_tables", ()), line]


def read_table(graph: Graph, entry: Entry, name: str) -> "pd.DataFrame":
    """In the order in which it was stored, with the symbols of its proteins."""
    _, label, *columns = next(
        line.split() for line in entry.properties["declared_tables"] if line.split()[0] == name
    )
    marks = dict(column.partition(":")[::2] for column in columns)
    check_words(label, *marks)
    proteins, species = (tuple(c for c in marks if marks[c] == mark) for mark in ("Protein", "Species"))
    values = {column: f"part.`{column}`" for column in marks}
    if _is_relationship(Table(name, label, marks, proteins, species)):
        pattern, symbols = f"[part:`{label}`]->()", {proteins[0]: "endNode(part).symbol"}
        values[proteins[0]] = "endNode(part).id"
    else:
        pattern = f"[:FOUND]->(part:`{label}`)"
        symbols = {c: f"head([(part)-[:`{c.upper()}`]->(protein) | protein.symbol])" for c in proteins}
    values |= {"symbol" if c == "protein" else f"{c}_symbol": symbol for c, symbol in symbols.items()}
    (row,) = graph.read(
        f"MATCH (:Cellwiring {{id: $owner}})-{pattern} WITH part ORDER BY part.row "
        "WITH collect(part) AS parts "
        f"RETURN {', '.join(f'[part IN parts | {value}] AS `{column}`' for column, value in values.items())}",
        owner=entry.id,
    )
    check_current(graph, entry)
    return as_frame(list(row), row)


def cells(column: Any) -> list[Any]:
    """A column as Neo4j takes it. NaN is left out, as JSON has none."""
    values = column.tolist() if hasattr(column, "tolist") else [_plain(value) for value in column]
    return [None if value != value else value for value in values]


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _linked(table: Table) -> tuple[str, ...]:
    return *table.proteins, *table.species


def _is_relationship(table: Table) -> bool:
    return len(table.proteins) == 1 and not table.species


def _nodes(draft: Draft, names: list[str | None], proteins: bool) -> list[int | None]:
    distinct = sorted({name for name in names if name is not None})
    nodes = (
        dict(zip(distinct, draft.protein_nodes(distinct).tolist(), strict=True))
        if proteins
        else draft.species_nodes(distinct)
    )
    return [None if name is None else nodes[name] for name in names]


def _creating(table: Table) -> str:
    held = [name for name in table.columns if not (_is_relationship(table) and name in table.proteins)]
    properties = ", ".join(["row: $row[i]", *(f"`{name}`: $cells.`{name}`[i]" for name in held)])
    finding = {name: f"MATCH (end) WHERE id(end) = $nodes.`{name}`[i]" for name in _linked(table)}
    if _is_relationship(table):
        return (
            f"{_ROWS}{finding[table.proteins[0]]} CREATE (owner)-[:`{table.label}` {{{properties}}}]->(end)"
        )
    links = (
        f"CALL (part, i) {{ {find} CREATE (part)-[:`{name.upper()}`]->(end) }}"
        for name, find in finding.items()
    )
    created = f"{_ROWS}CREATE (owner)-[:FOUND]->(part:`{table.label}`:Cellwiring {{{properties}}})"
    return "\nWITH part, i ".join([created, *links])


def check_words(*words: str) -> None:
    """Cypher takes no parameter for a label or a key, so they become part of the statement."""
    if bad := [word for word in words if not re.fullmatch(r"[A-Za-z]\w*", word, re.ASCII)]:
        raise InputError(f"A table's names consist of letters, digits and underscores, unlike {bad[0]!r}.")
