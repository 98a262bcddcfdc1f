"""Plain tables of edges, as PathLinker and SPRAS read them, and as scripts hand them over."""

from collections.abc import Collection, Mapping

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.files.sources import Frame
from cellwiring.loader.messages import shown
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import Spellings, folded, naming
from cellwiring.loader.tables.lines import SPACES, matches
from cellwiring.loader.tables.numbers import PROBABILITY
from cellwiring.loader.tables.row_counts import declined
from cellwiring.loader.tables.table import Table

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
                f"--columns has {shown(assignment)}. Write it like tail=Bait,head=Prey; "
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
        if not first.header:
            _refuse_scores_as_ids(first.head(_SAMPLE))
        if len(self.places) == 2 and (
            not first.header or folded(first.header[self.places["tail"]]) == "from"
        ):
            _refuse_mapping(first.head(_SAMPLE), self.places["tail"], self.places["head"])
            if not first.header:
                _refuse_unknown_header(first.head(_SAMPLE))
        self.directed, self.unstated, self.unbounded = directed, unstated, unbounded
        self.notices = first.unused_notices([*self.places.values(), *also_used])
        self._first_line = first.lines[0]
        if directed is not None and "directed" in self.places:
            option = "--directed" if directed else "--undirected"
            self.notices.append(
                f"{option} overrides the directions in {first.label(self.places['directed'])}."
            )

    def __call__(self, table: Table) -> EdgeRows:
        places, skip = self.places, declined(table)
        later = table.lines[0] > self._first_line
        if later and not table.header and (new := _columns_in_order(table).keys() - places.keys()):
            row = (table.lengths > len(places)).argmax()
            raise table.error(row, f"the rows far above have no {min(new)}. Name the columns in a header.")
        exempt = np.any([np.zeros(len(table), np.bool_), *skip.values()], axis=0)
        ends = table.ids(places["tail"], "tail", exempt), table.ids(places["head"], "head", exempt)
        used = table.keeping(~exempt) if skip else table
        weight, one_way = None, np.zeros(len(table), np.bool_)
        if "weight" in places:
            weight = np.full(len(table), np.nan)
            weight[~exempt] = _weights(used, places["weight"], self.unbounded)
        else:
            _refuse_joined_cells(table, ends[0])
        one_way[~exempt] = (
            _directions(used, places, self.unstated) if self.directed is None else self.directed
        )
        evidence, *symbols = (
            table.column(places[name]) if name in places else None
            for name in ("evidence", "tail_symbol", "head_symbol")
        )
        blank = table.column(None)
        named = (symbols[0] or blank, symbols[1] or blank) if any(symbols) else None
        papers = None
        if "publications" in places:
            papers = table.optional_ids(places["publications"], "PubMed id").swapping(";,", "|")
        return EdgeRows(ends, one_way, weight, evidence, papers, named, skip=skip)


def _named_columns(table: Table, spellings: Spellings, also_used: Collection[int]) -> dict[str, int]:
    places = table.locate(spellings)
    if "weight" not in places and (cost := table.locate({"cost": _COST})):
        raise table.header_error(f"{table.label(cost['cost'])} holds costs. Pass --costs, or remove it.")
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
    for column, end in enumerate(("tail", "head")):
        if column < table.width and table.mostly(column, PROBABILITY):
            cells = table.column(column)
            if (fraction := cells.matches(r"^0[.,][0-9]*[1-9]")).any():
                raise table.error(
                    row := fraction.argmax(),
                    f"the {end} {shown(cells[row])} is a score, not a protein. Start each row with two "
                    "proteins, or name the columns in a header. For compartments, use `load localization`.",
                )


def _refuse_unknown_header(table: Table) -> None:
    """Without a column of numbers, only being words tells a header from a row of symbols or ids."""
    worded = np.array(
        [table.column(column).matches("^[A-Za-z][a-z]{2}") for column in range(min(table.width, 2))]
    )
    if len(table) > 2 and worded[:, 0].all() and not worded[:, 1:].any():
        names = " and ".join(shown(table.column(column)[0]) for column in range(len(worded)))
        raise table.error(
            0,
            f"{names} look like names of columns, but are not known. Say which is which by --columns "
            "tail=NAME,head=NAME. If they are proteins, start the file with the header source target.",
        )


def _refuse_mapping(table: Table, *columns: int) -> None:
    """A mapping of ids has the shape of a network without weights. UniProt heads its own From and To."""
    ends = [table.column(column) for column in columns]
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


def _weights(table: Table, column: int, unbounded: bool) -> Floats:
    weight = table.amounts(column, "weight")
    if table.separator == "," and column + 1 < table.width and np.isin(weight, (0, 1)).all():
        split = matches(table.texts(column), "^0$") & matches(table.texts(column + 1), "^[0-9]+$")
        if split.any():
            raise table.error(
                split.argmax(), "a decimal comma seems to cut the weight in two. Write it like 0.75."
            )
    if not unbounded and (high := weight > MAX_OVERSHOOT).any():
        remedy = "Weights are probabilities; cap them with --max-weight, or for costs pass --costs."
        raise table.error(high.argmax(), f"weight {weight[high.argmax()]:.15g} is above 1. {remedy}")
    return weight


def _refuse_joined_cells(table: Table, tails: Column) -> None:
    """A row cut at the wrong separator can pass for two long names without a weight."""
    if (joined := tails.matches(r"\S[ ,;]+\S+[ ,;]+[01][.,][0-9]")).any():
        row = int(joined.argmax())
        raise table.error(row, f"{shown(tails[row])} looks like several cells. Separate cells by tabs.")


def _directions(table: Table, places: Mapping[str, int], unstated: bool | None) -> Flags:
    if "directed" not in places:
        if table.header and folded(table.header[places["tail"]]) == "tail":
            return np.ones(len(table), np.bool_)
        if unstated is not None:
            return np.full(len(table), unstated)
        raise table.header_error(
            "nothing says whether the edges have a direction. Pass --directed or --undirected, "
            "or start a directed file with the header #tail head."
        )
    return truths(table, places["directed"], "direction", "Write D or U, or True or False.")


def truths(table: Table, column: int, what: str, remedy: str = "Write True or False, or 1 or 0.") -> Flags:
    cells = table.column(column)
    if not (known := cells.matches(f"{_DIRECTED}|{_UNDIRECTED}")).all():
        raise table.error(row := known.argmin(), f"{what} {shown(cells[row])} is not known. {remedy}")
    return cells.matches(_DIRECTED)
