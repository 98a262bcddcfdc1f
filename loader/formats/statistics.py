"""Which columns of a table of measurements hold the values, as limma, DESeq2, edgeR and others name them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.errors import listing, suggestion
from cellwiring.loader.messages import shown
from cellwiring.loader.tables import PROTEIN_COLUMN, Table, folded
from cellwiring.loader.tables.numbers import NUMBER

_SYMBOLS = ("genesymbol", "symbol", "hgncsymbol", "externalgenename", "genename", "genenames")
ROLES = {
    "protein": (
        *("nodeid", "uniprot", "uniprotid", "accession", "proteinid", "proteinids", *_SYMBOLS, "gene", "tf"),
        *(*PROTEIN_COLUMN, "names", "source", "regulator", "kinase", "vertex"),
    ),
    "site": ("peptide", "site", "phosphosite", "siteid", "probe", "probeid", "sequence"),
    "sample": ("sample", "condition", "contrast", "comparison", "group", "cluster"),
    "value": (),
}
_TOOLS = {
    "limma": ("t", "logfc"),
    "deseq2": ("stat", "log2foldchange"),
    "deseq2-shrunk": ("log2foldchange", "basemean"),
    "edger": ("logfc", "logcpm"),
    "decoupler": ("score", "statistic"),
    "decoupler-groups": ("stat", "meanchange"),
    "scanpy": ("scores", "logfoldchanges"),
    "seurat": ("avglog2fc", "pct1"),
    "spras": ("prize",),
}
"""The columns by which each tool's table is known. The first holds the value."""
_SPRAS_FLAGS = ("sources", "targets", "active")
_P_VALUE = re.compile(
    r"(?i)^(?:adj[a-z]*[\W_]?)?[pq]$|(?<![a-z])(?:adj[a-z]*|neg|log)*(?:[pq][\W_]?(?:val|adj)|fdr(?![a-z]))"
    r"|log(?:10)?[\W_]*[pq](?![a-z0-9])"
)
"""Anywhere in a name as it is written: padj, ANOVA p-value, adj.P.Val_drug, -log10(p)."""
_NO_VALUE = re.compile(
    r"|x|index|unnamed0|rank|position|pos|residue|start|end|length|chr|chromosome|entrez\w*|geneid|targets"
    r"|basemean|aveexpr|logcpm|lfcse|se|multiplicity|localizationprob"
)
"""Numbers that describe a row."""
_STATISTIC = re.compile(r"t|z|lr|nes|value|.*(?:fc|fold|ratio|score|stat|pval|padj|fdr|qval|activity).*")
_RATIO = re.compile(r"(?i)^(?:fc|fold)$|^(?!.*(?:log|\bl[ng])).*(?:fold[\W_]?change|ratio(?!n))")


class Choice(NamedTuple):
    table: Table
    columns: list[int]
    """Empty for a SPRAS node file without prizes, whose flagged rows count 1."""
    format: str = "table"
    signed: bool = True
    p_values: bool = False
    notices: Sequence[str] = ()
    skipped: Mapping[str, Flags] = {}


def is_header(cells: Sequence[str]) -> bool:
    """Names of one or two letters do not tell: T and FC are genes too."""
    known = {*ROLES["protein"], *ROLES["site"], *(name for tool in _TOOLS.values() for name in tool)}
    return len(cells) > 1 and any(len(name) > 2 and name in known for name in map(folded, cells))


def value_columns(table: Table, asked: Sequence[str]) -> Choice:
    """Those `asked` for; or the statistic of a known tool; or all that hold numbers, as samples."""
    names = [folded(name) for name in table.header]
    tool = next((tool for tool, marks in _TOOLS.items() if set(marks) <= set(names)), None)
    if asked or "value" in table:
        columns = list(dict.fromkeys(_named(table, name) for name in asked)) or [table.places["value"]]
    elif tool:
        columns = [names.index(_TOOLS[tool][0])]
    elif "nodeid" in names and not set(_SPRAS_FLAGS).isdisjoint(names):
        notice = "There is no prize, so each source, target and active protein counts 1."
        return Choice(table, [], "spras", signed=False, notices=[notice])
    else:
        columns = _numeric(table, names)
    chosen = [names[column] for column in columns if names]
    places = {
        role: place for role, place in table.places.items() if place not in columns or role == "protein"
    }
    if len(columns) == 1:
        places["value"] = columns[0]
    table, notices = replace(table, places=places), []
    if not asked and tool != "spras" and (others := table.unused(columns)):
        notices.append(
            f"The values are those of {listing(map(table.label, columns), 3)}, and not of "
            f"{listing(map(table.label, others), 6)}. To change that, give `column`."
        )
    ratios = bool(chosen) and all(_RATIO.match(table.header[column]) for column in columns)
    if ratios and not (table.numbers(columns) < 0).any():
        raise table.header_error(
            f"{table.label(columns[0])} has no negative value, so it seems to hold plain ratios, "
            "of which 0.5 would be read as a rise. Give their logarithms, under a name such as log2FC."
        )
    tests = bool(chosen) and set(columns) <= _p_value_columns(table)
    unsigned = "prize" in chosen or (tool == "edger" and not {"lr", "f"}.isdisjoint(chosen))
    if tests:  # some people give -log10 p the sign of the change
        values = table.numbers(columns)
        unsigned = not ((values < 0).any() and (values > 0).any())
    p_values = tests and not any("log" in name for name in chosen)
    skipped = _other_statistics(table, names.index("statistic")) if tool == "decoupler" else {}
    return Choice(
        table, columns, (tool or "table").partition("-")[0], not unsigned, p_values, notices, skipped
    )


def _p_value_columns(table: Table) -> set[int]:
    """Or their logarithms."""
    return {column for column, name in enumerate(table.header) if _P_VALUE.search(name)}


def flagged(table: Table) -> Floats:
    places = table.locate({name: (name,) for name in _SPRAS_FLAGS}).values()
    marked = np.any([table.column(place).matches("(?i)^true$") for place in places], axis=0)
    return np.where(marked, 1.0, np.nan)[:, None]


def _named(table: Table, name: str) -> int:
    for spelled in (str, folded):
        if len(places := [c for c, cell in enumerate(table.header) if spelled(cell) == spelled(name)]) == 1:
            return places[0]
    if name.isdecimal() and 1 <= int(name) <= table.width:
        return int(name) - 1
    offered = listing(map(shown, table.header)) or f"the numbers up to {table.width}"
    raise table.header_error(
        f"`column` is {shown(name)}, and no single column has that name.{suggestion(name, table.header)} "
        f"Choose from {offered}."
    )


def _numeric(table: Table, names: list[str]) -> list[int]:
    free, tests = table.unused(), _p_value_columns(table)
    columns = [column for column in free if table.mostly(column, f"{NUMBER}|^(?:NA|NaN|nan)$")]
    if names:
        telling = [column for column in columns if not _NO_VALUE.fullmatch(names[column])]
        columns = [column for column in telling if column not in tests] or telling
    if not columns and len(free) == 1:
        return free  # reading it names the first cell that is no number
    if not columns:
        raise table.header_error(
            "no column holds numbers. Give a column of proteins and one of values; or, to connect a plain "
            "list, pass it to `reconstruct` as `genes_file`."
        )
    named = tests or any(map(_STATISTIC.fullmatch, names))
    if len(columns) > 1 and (named or not names or "sample" in table):
        raise table.header_error(
            f"it is unclear which column holds the values: {listing(map(table.label, columns))}. "
            "Name it with `column`; or name several, if they are samples."
        )
    return columns


def _other_statistics(table: Table, column: int) -> dict[str, Flags]:
    """decoupleR lists the scores of all its methods in one column."""
    methods = table.column(column)
    if len(found := sorted(methods.texts.to_pylist())) == 1:
        return {}
    if (best := next((name for name in ("consensus", "ulm") if name in found), None)) is None:
        raise table.header_error(
            f"the scores are of several statistics: {listing(found)}. Keep the rows of one."
        )
    return {f"a statistic other than {best}": ~methods.matches(f"^{best}$")}
