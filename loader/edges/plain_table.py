"""Plain tables of edges, as PathLinker and SPRAS read them, and as scripts hand them over."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.files.sources import Frame
from cellwiring.loader.messages import shown
from cellwiring.loader.tables import PROBABILITY, Spellings, Table, declined, folded, naming
from cellwiring.loader.tables.lines import SPACES

MAX_OVERSHOOT = 1.05
"""A weight up to this is read as 1: the MIscores of iRefIndex reach 1.018."""

_NOUNS = ("node", "protein", "gene", "interactor", "id", "uniprot", "symbol")
EDGE_COLUMNS = {
    "tail": ("tail", "source", "from", "src", "bait", *(noun + mark for noun in _NOUNS for mark in "1a")),
    "head": ("head", "target", "to", "dst", "prey", *(noun + mark for noun in _NOUNS for mark in "2b")),
    "weight": ("weight", "edgeweight", "weights", "score", "confidence", "probability"),
    "directed": ("directed", "direction", "isdirected"),
    "evidence": ("evidence", "dbsources", "edgetype"),
    "publications": ("publications", "pubmed", "pubmedid", "pubmedids", "pmid", "pmids"),
    "tail_symbol": ("tailsymbol",),
    "head_symbol": ("headsymbol",),
}
_COST = ("cost", "costs", "edgecost")
is_edge_header = naming(EDGE_COLUMNS, "tail", "head")

_DIRECTED = r"(?i)^(?:d|directed|true|t|yes|y|1)$"
_UNDIRECTED = r"(?i)^(?:u|undirected|false|f|no|n|0)$"
_DIRECTION_WORD = r"(?i)^(?:[ud]|(?:un)?directed)$"
_JOINED = r"\S[ ,;]+\S+[ ,;]+[01][.,][0-9]"
_ID_SHAPES = {
    "UniProt accessions": f"^{ACCESSION}(?:-[0-9]+)?$",
    "numbers": r"^[0-9]+(?:\.0)?$",
    "Ensembl ids": "ENS[A-Z]*[0-9]{11}",
    "UniProt entry names": "^[A-Z0-9]+_(?:HUMAN|MOUSE|RAT|YEAST)$",
}
_SAMPLE = 2_000
"""The rows that show whether a file is no network at all."""


def spellings_with(columns: Collection[str], *, costs: bool) -> Spellings:
    """The known columns, with those that the user named as in `tail=Bait` in place of ours."""
    spellings = dict(EDGE_COLUMNS)
    if costs:
        spellings["weight"] = (*_COST, *spellings["weight"])
    for assignment in columns:
        role, _, name = (part.strip() for part in assignment.partition("="))
        if role not in EDGE_COLUMNS or not folded(name):
            raise InputError(
                f"`columns` has {shown(assignment)}. Write it like tail=Bait,head=Prey; "
                f"before = goes one of {listing(EDGE_COLUMNS)}.{suggestion(role, set(EDGE_COLUMNS) - {role})}"
            )
        others = {key: tuple(n for n in names if n != folded(name)) for key, names in spellings.items()}
        spellings = others | {role: (folded(name),)}
    return spellings


class EdgeTable:
    """Settles the columns on a table's first chunk, and then reads every chunk alike.

    `unstated` is the direction of a file that states none, which is otherwise refused. The caller answers for
    the columns `also_used`. Weights may be above 1 if they are `unbounded`.
    """

    def __init__(
        self,
        first: Table,
        *,
        directed: bool | None,
        spellings: Spellings = EDGE_COLUMNS,
        unstated: bool | None = None,
        unbounded: bool = False,
        also_used: Collection[int] = (),
    ) -> None:
        if isinstance(first.source, Frame) and "skip" in first.header:
            also_used = (*also_used, first.header.index("skip"))
        self.places = (
            _named_columns(first, spellings, also_used) if first.header else _columns_in_order(first)
        )
        sample = replace(first.head(_SAMPLE), places=self.places)
        if not first.header:
            _refuse_scores_as_ids(sample)
        if len(self.places) == 2 and (not first.header or folded(sample.label("tail")) == "from"):
            _refuse_mapping(sample)
            if not first.header:
                _refuse_unknown_header(sample)
        self.directed, self.unstated, self.unbounded = directed, unstated, unbounded
        self.notices = first.unused_notices([*self.places.values(), *also_used])
        self._first_line = first.lines[0]
        if directed is not None and "directed" in self.places:
            self.notices.append(f"`directed` overrides the directions in {sample.label('directed')}.")

    def __call__(self, table: Table) -> EdgeRows:
        table, places, skip = replace(table, places=self.places), self.places, declined(table)
        later = table.lines[0] > self._first_line
        if later and not table.header and (new := _columns_in_order(table).keys() - places.keys()):
            row = (table.lengths > len(places)).argmax()
            raise table.error(row, f"the rows far above have no {min(new)}. Name the columns in a header.")
        exempt = np.any([np.zeros(len(table), np.bool_), *skip.values()], axis=0)
        ends, used = [table.ids(end, end, exempt) for end in ("tail", "head")], table.keeping(~exempt)
        weight, one_way = np.full(len(table), np.nan), np.zeros(len(table), np.bool_)
        if "weight" in table:
            weight[~exempt] = _weights(used, self.unbounded)
        else:  # a row cut at the wrong separator can pass for two long names without a weight
            table.refuse(
                ends[0].matches(_JOINED), ends[0], "{} looks like several cells. Separate cells by tabs."
            )
        one_way[~exempt] = _directions(used, self.unstated) if self.directed is None else self.directed
        return EdgeRows(
            ends,
            one_way,
            weight if "weight" in table else None,
            table.column("evidence") if "evidence" in table else None,
            table.optional_ids("publications", "PubMed id").replace("[;,]", "|")
            if "publications" in table
            else None,
            [table.column("tail_symbol"), table.column("head_symbol")],
            skip=skip,
        )


def _named_columns(table: Table, spellings: Spellings, also_used: Collection[int]) -> dict[str, int]:
    places = table.locate(spellings)
    if "weight" not in places and (cost := table.locate({"cost": _COST})):
        raise table.header_error(f"{table.label(cost['cost'])} holds costs. Pass `costs`, or remove it.")
    if "weight" not in places or "directed" not in places:
        for column in table.unused([*places.values(), *also_used]):
            if "directed" not in places and table.mostly(column, _DIRECTION_WORD):
                places["directed"] = column
            elif "weight" not in places and table.mostly(column, PROBABILITY):
                message = "may hold the weights, but its name is not known. Name it weight, or remove it."
                raise table.header_error(f"{table.label(column)} {message}")
    return places


def _columns_in_order(table: Table) -> dict[str, int]:
    """Tail and head, then those of weight, direction and evidence that the file has."""
    places = {"tail": 0, "head": 1}
    rest = table.unused((0, 1))
    for column in rest[:2]:
        if table.mostly(column, _DIRECTION_WORD + "|^(?:true|false)$"):
            places["directed"] = column
            rest.remove(column)
            break
    if rest[:1] == [2]:
        places["weight"] = rest.pop(0)
    if rest:
        places["evidence"] = rest.pop(0)
    if rest and table.separator == SPACES:
        message = "the row has more words than there are columns. Separate cells by tabs if they hold spaces."
        raise table.error((table.lengths > rest[0]).argmax(), message)
    return places


def _refuse_scores_as_ids(table: Table) -> None:
    """A table of proteins and scores has the shape of a weighted network."""
    remedy = "Start each row with two proteins, or add a header. For compartments, use `load localization`."
    for end in "tail", "head":
        if table.mostly(end, PROBABILITY):
            fraction = (cells := table.column(end)).matches(r"^0[.,][0-9]*[1-9]")
            table.refuse(fraction, cells, f"the {end} {{}} is a score, not a protein. {remedy}")


def _refuse_unknown_header(table: Table) -> None:
    """Without a column of numbers, only being words tells a header from a row of symbols or ids."""
    ends = table.column("tail"), table.column("head")
    worded = np.array([end.matches("^[A-Za-z][a-z]{2}") for end in ends])
    if len(table) > 2 and worded[:, 0].all() and not worded[:, 1:].any():
        names = " and ".join(shown(end[0]) for end in ends)
        raise table.error(
            0,
            f"{names} look like names of columns, but are not known. Say which is which by `columns` "
            "tail=NAME,head=NAME. If they are proteins, start the file with the header source target.",
        )


def _refuse_mapping(table: Table) -> None:
    """A mapping of ids has the shape of a network without weights. UniProt heads its own From and To."""
    ends = table.column("tail"), table.column("head")
    if len(table) < 3 or not set(ends[0].texts.to_pylist()).isdisjoint(ends[1].texts.to_pylist()):
        return
    for kind, shape in _ID_SHAPES.items():
        few, most = sorted(end.matches(shape).mean() for end in ends)
        if few <= 0.1 and most >= 0.7:
            raise table.header_error(
                f"only one of the two columns holds {kind}, and no id is in both, so this looks like a "
                "mapping of ids. Use `load identifiers`. If it is a network, start it with the header "
                "source target."
            )


def _weights(table: Table, unbounded: bool) -> Floats:
    weight, column = table.amounts("weight", "weight"), table.places["weight"]
    if table.separator == "," and np.isin(weight, (0, 1)).all():
        split = (cells := table.column(column)).matches("^0$") & table.column(column + 1).matches("^[0-9]+$")
        table.refuse(split, cells, "a decimal comma seems to cut the weight in two. Write it like 0.75.")
    if not unbounded and (high := weight > MAX_OVERSHOOT).any():
        remedy = "Weights are probabilities; cap them with `max_weight`, or for costs pass `costs`."
        raise table.error(high.argmax(), f"weight {weight[high.argmax()]:.15g} is above 1. {remedy}")
    return weight


def _directions(table: Table, unstated: bool | None) -> Flags | bool:
    if "directed" in table:
        return truths(table, "directed", "direction {} is not known. Write D or U, or True or False.")
    if folded(table.label("tail")) == "tail":
        return True
    if unstated is None:
        remedy = "Say so by `directed`, or start a directed file with the header #tail head."
        raise table.header_error(f"nothing says whether the edges have a direction. {remedy}")
    return unstated


def truths(table: Table, role: str, message: str = "") -> Flags:
    message = message or f"{table.label(role)} {{}} is not known. Write True or False, or 1 or 0."
    return table.checked(role, f"{_DIRECTED}|{_UNDIRECTED}", message).matches(_DIRECTED)
