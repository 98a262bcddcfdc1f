"""Plain tables of edges, as PathLinker, SPRAS and Cytoscape write them, and as scripts hand them over."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.loader.edges.ends import EDGE_NAME, with_ends
from cellwiring.loader.edges.rows import EdgeRows
from cellwiring.loader.edges.signs import SIGN, UNKNOWN
from cellwiring.loader.formats.sif import AND_NODE, one_target_each, without_notes
from cellwiring.loader.tables import PROBABILITY, Spellings, Table, declined, folded
from cellwiring.loader.tables.lines import SPACES
from cellwiring.loader.tables.numbers import FRACTION, NUMBER

MAX_OVERSHOOT = 1.05
"""A weight up to this is read as 1: the MIscores of iRefIndex reach 1.018."""

EDGE_COLUMNS: Spellings = {
    "weight": ("weight", "edgeweight", "weights", "score", "confidence", "probability", "combinedscore"),
    "directed": ("directed", "direction", "isdirected"),
    "evidence": ("evidence", "dbsources", "edgetype"),
    "publications": ("publications", "pubmed", "pubmedid", "pubmedids", "pmid", "pmids"),
    "tail_symbol": ("tailsymbol",),
    "head_symbol": ("headsymbol",),
}
COST = ("cost", "costs", "edgecost")
_ENDS = "tail", "head"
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
_FOR_SIGNS = "An interactome has no signs; `load pkn` keeps them."
_SAMPLE = 2_000
"""The rows that show whether a file is no network at all."""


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
        self.directed, self.unstated, self.unbounded, self.notices = (
            directed,
            unstated,
            unbounded,
            list[str](),
        )
        self.sif = not first.header and _is_sif(first.head(_SAMPLE))
        also_used = [*also_used, *first.locate({"skip": ("skip",), "rank": ("rank",)}).values()]
        if first.header:
            self.places = _named_columns(first, spellings, also_used)
        elif self.sif:
            self.places = {"tail": 0, "sign" if first.mostly(1, SIGN) else "evidence": 1, "head": 2} | (
                {"weight": 3} if first.mostly(3, FRACTION) else {}
            )
            first = first if "weight" in self.places else without_notes(first, self.notices)
            also_used = range(first.width)
        else:
            self.places = _columns_in_order(first)
        if (
            "weight" in self.places
            and "sign" not in self.places
            and _holds_signs(first, self.places["weight"])
        ):
            self.places["sign"] = self.places.pop("weight")
        first, self._first_line = replace(first, places=self.places), first.lines[0]
        _refuse_other_tables(first.head(_SAMPLE))
        self._width = first.width
        self.notices += first.unused_notices(also_used)
        if "sign" in first:
            self.notices.append(f"Did not keep the signs in {first.label('sign')}. {_FOR_SIGNS}")
        if directed is not None and "directed" in first:
            self.notices.append(f"`directed` overrides the directions in {first.label('directed')}.")

    def __call__(self, table: Table) -> tuple[Table, EdgeRows]:
        table.refuse_long_rows()
        if self.sif and "weight" not in self.places:
            table = one_target_each(without_notes(table, []))
        elif table.lines[0] > self._first_line and not table.header and not self.sif:
            for role in sorted(_columns_in_order(table).keys() - self.places.keys())[:1]:
                if (long := table.lengths > self._width).any():
                    raise table.error(long.argmax(), f"the rows far above have no {role}. Add a header.")
        table, skip = replace(table, places=self.places), declined(table)
        if self.sif:
            skip["a protein without an edge"] = table.column(1).empty & ~table.column(0).matches(r"\s")
        exempt = np.any([np.zeros(len(table), np.bool_), *skip.values()], axis=0)
        evidence = table.column("evidence") if "evidence" in table else None
        if "edge" in table:
            edge = table.checked("edge", EDGE_NAME, "{} does not read like TNF (pp) TRADD. Mend it.")
            ends, evidence = (
                [edge.replace(EDGE_NAME, end) for end in (r"\1", r"\3")],
                edge.replace(EDGE_NAME, r"\2"),
            )
        else:
            ends = [table.ids(end, end, exempt) for end in _ENDS]
        if "sign" in table:
            table.refuse(
                ends[1].matches(f"^{AND_NODE}$"), ends[1], "{} is an AND gate of a model. Use `load pkn`."
            )
        used, weight, one_way = table.keeping(~exempt), None, np.zeros(len(table), np.bool_)
        if "weight" in table:
            weight = np.full(len(table), np.nan)
            weight[~exempt] = _weights(used, self.unbounded)
        else:  # a row cut at the wrong separator can pass for two long names without a weight
            table.refuse(
                ends[0].matches(_JOINED), ends[0], "{} looks like several cells. Separate them by tabs."
            )
        one_way[~exempt] = _directions(used, self.unstated) if self.directed is None else self.directed
        papers = table.optional_ids("publications", "PubMed id").replace("[;,]", "|")
        symbols = [table.column(f"{end}_symbol") for end in _ENDS]
        return table, EdgeRows(
            ends, one_way, weight, evidence, papers if "publications" in table else None, symbols, skip=skip
        )


def _named_columns(table: Table, spellings: Spellings, also_used: Collection[int]) -> dict[str, int]:
    """A name counts only where the content fits it, and content tells what no name does."""
    given, sample = dict(table.given), table.head(_SAMPLE)
    places = dict(with_ends(table, _ENDS, spellings).places)
    # `confidence` may hold words, but a word under `weight` is a mistake, which is refused at its line.
    named = "weight" in places and "weight" in folded(table.label(places["weight"]))
    for role, content in (
        ("weight", r"[0-9]|\w{4}" if named else "[0-9]"),
        ("directed", f"{_DIRECTED}|{_UNDIRECTED}"),
    ):
        if role in places and role not in given and not table.column(places[role]).matches(content).any():
            del places[role]
    unweighted = "weight" in spellings and "weight" not in places and "weight" not in given
    if unweighted and (cost := table.locate({"cost": COST})):
        raise table.header_error(f"{table.label(cost['cost'])} holds costs. Pass `costs`, or remove it.")
    for column in sample.unused([*places.values(), *also_used]):
        if "directed" not in places and "directed" not in given and sample.mostly(column, _DIRECTION_WORD):
            places["directed"] = column
        elif "sign" not in places and _holds_signs(table, column):
            places["sign"] = column
        elif (
            unweighted
            and sample.mostly(column, PROBABILITY)
            and sample.column(column).matches(FRACTION).any()
        ):
            remedy = f"Give `columns` weight={column + 1 + table.shift}, or weight= for none."
            raise table.header_error(
                f"{table.label(column)} may hold the weights, but its name is not known. {remedy}"
            )
    return places


def _is_sif(table: Table) -> bool:
    """Whether the second column holds kinds of edge, like pp or activates, between two of proteins."""
    if table.width < 3 or table.mostly(
        2, f"{PROBABILITY}|{FRACTION}|{_DIRECTION_WORD}|^(?i:true|false)$|{SIGN}"
    ):
        return False
    tails, kinds, heads = (set(table.texts(column).to_pylist()) - {""} for column in range(3))
    if table.mostly(1, f"{SIGN}|^(?:p[pdrm]|interacts.*|binds.*)$") or ".sif" in str(table.source).lower():
        return True
    same_ids = table.mostly(0, NUMBER) == table.mostly(2, NUMBER) and not table.mostly(1, NUMBER)
    return same_ids and kinds.isdisjoint(tails | heads) and table.mostly(1, "^[a-z][a-zA-Z _-]+$")


def _holds_signs(table: Table, column: int) -> bool:
    cells = table.column(column)
    return bool(cells.matches(f"^$|{SIGN}|{UNKNOWN}").all() and not cells.matches(r"^$|^1|^-$").all())


def _columns_in_order(table: Table) -> dict[str, int]:
    """Tail and head, then those of weight, direction and evidence that the file has."""
    places = {"tail": 0, "head": 1}
    rest = table.unused((0, 1))
    for column in rest[:2]:
        if table.mostly(column, _DIRECTION_WORD + "|^(?i:true|false)$"):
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


def _refuse_other_tables(table: Table) -> None:
    """Scores, mappings of ids and numbered rows have the shape of a network."""
    remedy = "Start each row with two proteins, or give `columns`. For compartments, use `load localization`."
    for end, cells in zip(_ENDS, ends := [table.column(end) for end in _ENDS], strict=True):
        if table.mostly(end, PROBABILITY):
            table.refuse(
                cells.matches(FRACTION), cells, f"the {end} {{}} is a score, not a protein. {remedy}"
            )
    tails, heads, weights = (set(table.texts(role).to_pylist()) for role in (*_ENDS, "weight"))
    if not table.header and len(tails) == len(table) and len(heads & weights - {"1"}) > len(heads & tails):
        remedy = "Say which columns hold the proteins by `columns`, as in tail=2,head=3."
        raise table.header_error(f"the first column may hold row numbers, and the third proteins. {remedy}")
    unnamed = not table.header or ("tail" in table and folded(table.label("tail")) == "from")
    if unnamed and not table.given and len(table.places) == 2 and len(table) > 2 and tails.isdisjoint(heads):
        for kind, shape in _ID_SHAPES.items():
            few, most = sorted(end.matches(shape).mean() for end in ends)
            if few <= 0.1 and most >= 0.7:
                raise table.header_error(
                    f"only one of the two columns holds {kind}, and no id is in both, so this looks like a "
                    "mapping of ids. Use `load identifiers`. If it is a network, start it with the header "
                    "source target."
                )


def _weights(table: Table, unbounded: bool) -> Floats:
    cells, column = table.column("weight"), table.places["weight"]
    if not unbounded:
        table.refuse(cells.matches("^-[0-9.,]*[1-9]"), cells, f"weight {{}} is below 0. {_FOR_SIGNS}")
    weight = table.amounts("weight", "weight")
    if table.separator == "," and np.isin(weight, (0, 1)).all():
        split = cells.matches("^0$") & table.column(column + 1).matches("^[0-9]+$")
        table.refuse(split, cells, "a decimal comma seems to cut the weight in two. Write it like 0.75.")
    if not unbounded and (high := weight > MAX_OVERSHOOT).any():
        remedy = "Weights are probabilities; cap them with `max_weight`, or for costs pass `costs`."
        raise table.error(high.argmax(), f"weight {weight[high.argmax()]:.15g} is above 1. {remedy}")
    return weight


def _directions(table: Table, unstated: bool | None) -> Flags | bool:
    if "directed" in table:
        return truths(table, "directed", "direction {} is not known. Write D or U, or True or False.")
    if "sign" in table or folded(table.described.get("tail", "")) == "tail":
        return True
    if unstated is None:
        remedy = "Say so by `directed`, or start a directed file with the header #tail head."
        raise table.header_error(f"nothing says whether the edges have a direction. {remedy}")
    return unstated


def truths(table: Table, role: str, message: str = "") -> Flags:
    message = message or f"{table.label(role)} {{}} is not known. Write True or False, or 1 or 0."
    return table.checked(role, f"{_DIRECTED}|{_UNDIRECTED}", message).matches(_DIRECTED)
