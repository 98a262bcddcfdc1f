"""Interactomes as PathLinker reads them: tail, head, and optionally weight, direction and evidence."""

from pathlib import Path

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.errors import InputError
from cellwiring.engine.interactome import DEFAULT_WEIGHT, Interactome
from cellwiring.loader.cells import SPACES, Strings, matches
from cellwiring.loader.edges import edge_reading
from cellwiring.loader.numerals import PROBABILITY
from cellwiring.loader.reading import Reading
from cellwiring.loader.table import Table, folded, naming, read_table
from cellwiring.loader.wording import counted, on_lines, shown

MAX_OVERSHOOT = 1.05
"""A weight up to this is read as 1: the MIscores of iRefIndex reach 1.018."""

_NOUNS = ("node", "protein", "gene", "interactor", "id", "uniprot", "symbol")
EDGE_COLUMNS = {
    "tail": ("tail", "source", "from", "src", "bait", *(noun + mark for noun in _NOUNS for mark in "1a")),
    "head": ("head", "target", "to", "dst", "prey", *(noun + mark for noun in _NOUNS for mark in "2b")),
    "weight": ("weight", "edgeweight", "weights", "score", "confidence", "probability"),
    "directed": ("directed", "direction", "isdirected"),
    "evidence": ("evidence", "dbsources", "edgetype"),
}
is_edge_header = naming(EDGE_COLUMNS, "tail", "head")

_DIRECTED = r"(?i)^(?:d|directed|true|t|yes|y|1)$"
_UNDIRECTED = r"(?i)^(?:u|undirected|false|f|no|n|0)$"
_DIRECTION_WORD = r"(?i)^(?:[ud]|(?:un)?directed)$"


def read_interactome(
    path: Path, *, directed: bool | None = None, max_weight: float | None = None, costs: bool = False
) -> Reading[Interactome]:
    """Read a network. `directed` overrides all that the file says of direction; `max_weight` caps weights.

    With `costs`, the weights are not probabilities and may be above 1.
    """
    if max_weight is not None and not 0 < max_weight <= (np.inf if costs else 1):
        raise InputError(
            f"--max-weight is {max_weight:g}. Weights are probabilities; give one above 0, up to 1."
        )
    return interactome_of(
        read_table(path, is_edge_header), directed=directed, max_weight=max_weight, costs=costs
    )


def interactome_of(
    table: Table,
    *,
    directed: bool | None,
    max_weight: float | None = None,
    costs: bool = False,
    unstated: bool | None = None,
    also_used: tuple[int, ...] = (),
) -> Reading[Interactome]:
    """The network in a table of edges.

    `unstated` is the direction of a file that states none, which is otherwise refused. The caller answers for
    the columns `also_used`.
    """
    places = _named_columns(table, also_used) if table.header else _columns_in_order(table)
    ends = table.names(places["tail"], "tail"), table.names(places["head"], "head")
    notices = table.unused_notices([*places.values(), *also_used])
    if "weight" in places and costs:
        weight = table.amounts(places["weight"], "cost")
    elif "weight" in places:
        weight = _weights(table, places["weight"], max_weight is not None, notices)
    else:
        _refuse_joined_cells(table, ends[0])
        weight = np.full(len(table), DEFAULT_WEIGHT)
        notices.append(f"The file has no weights, so every edge gets {DEFAULT_WEIGHT}.")
    if max_weight is not None and (capped := np.count_nonzero(weight > max_weight)):
        weight = np.minimum(weight, max_weight)
        notices.append(f"Capped {counted(capped, 'weight')} at {max_weight:g}.")
    if directed is not None and "directed" in places:
        option = "--directed" if directed else "--undirected"
        notices.append(f"{option} overrides the directions in {table.label(places['directed'])}.")
    one_way = _directions(table, places, unstated) if directed is None else np.full(len(table), directed)
    evidence = table.texts(places["evidence"]) if "evidence" in places else None
    return edge_reading(table, ends, weight, one_way, evidence, notices)


def _named_columns(table: Table, also_used: tuple[int, ...]) -> dict[str, int]:
    places = table.locate(EDGE_COLUMNS)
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


def _weights(table: Table, column: int, capping: bool, notices: list[str]) -> Floats:
    weight = table.amounts(column, "weight")
    if table.separator == "," and column + 1 < table.width and np.isin(weight, (0, 1)).all():
        split = matches(table.texts(column), "^0$") & matches(table.texts(column + 1), "^[0-9]+$")
        if split.any():
            raise table.error(
                split.argmax(), "a decimal comma seems to cut the weight in two. Write it like 0.75."
            )
    if not capping and (high := weight > MAX_OVERSHOOT).any():
        remedy = "Weights are probabilities; rescale them, or cap them with --max-weight."
        raise table.error(high.argmax(), f"weight {weight[high.argmax()]:.15g} is above 1. {remedy}")
    if (high := weight > 1).any():
        notices.append(
            f"Weights are probabilities: lowered {counted(high.sum(), 'weight')} above 1 "
            f"(up to {weight.max():g}), on {on_lines(table.lines[high])}."
        )
    return np.minimum(weight, 1)


def _refuse_joined_cells(table: Table, tails: Strings) -> None:
    """A row cut at the wrong separator can pass for two long names without a weight."""
    if (joined := matches(tails, r"\S[ ,;]+\S+[ ,;]+[01][.,][0-9]")).any():
        row = int(joined.argmax())
        raise table.error(
            row, f"{shown(tails[row].as_py())} looks like several cells. Separate cells by tabs."
        )


def _directions(table: Table, places: dict[str, int], unstated: bool | None) -> Flags:
    if "directed" not in places:
        if table.header and folded(table.header[places["tail"]]) == "tail":
            return np.ones(len(table), np.bool_)
        if unstated is not None:
            return np.full(len(table), unstated)
        raise table.header_error(
            "nothing says whether the edges have a direction. Pass --directed or --undirected, "
            "or start a directed file with the header #tail head."
        )
    cells = table.texts(places["directed"]).dictionary_encode()
    one_way, known = (
        matches(cells.dictionary, _DIRECTED),
        matches(cells.dictionary, f"{_DIRECTED}|{_UNDIRECTED}"),
    )
    codes = cells.indices.to_numpy()
    if not known.all():
        row = int(known[codes].argmin())
        raise table.error(
            row, f"direction {shown(cells[row].as_py())} is not known. Write D or U, or True or False."
        )
    directions: Flags = one_way[codes]
    return directions
