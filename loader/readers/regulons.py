"""The genes that each transcription factor regulates: DoRothEA, CollecTRI, TRRUST, or a plain table."""

from collections.abc import Collection

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.errors import listing
from cellwiring.loader.edges.signs import DOWN, UP
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import counted, file_error
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables import RowCounts, Table, declined, naming, odd_name_notices, read_table
from cellwiring.loader.tables.numbers import NUMBER, parse_numbers

MAX_LINKS = 2_000_000

_ROLES = {
    "tf": ("sourcegenesymbol", "tf", "source", "regulator", "transcriptionfactor", "kinase"),
    "target": ("targetgenesymbol", "target", "targetgene", "gene"),
    "weight": ("weight", "mor", "sign", "interaction", "effect", "mode", "regulation"),
    "stimulates": ("isstimulation",),
    "inhibits": ("isinhibition",),
    "confidence": ("confidence", "dorothealevel"),
}
_UP, _DOWN = f"^{UP}$", f"^{DOWN}$"
_UNKNOWN, _TRUE = r"(?i)^(?:unknown|\?)$", "(?i)^(?:1|true)$"


def read_regulons(source: Source, *, confidence: Collection[str] = ()) -> Reading[SignedNetwork]:
    """A link of unknown sign counts as an activation, as in DoRothEA and CollecTRI."""
    table = read_table(source, naming(_ROLES, "tf", "target"))
    if len(table) > MAX_LINKS:
        raise file_error(source, None, f"there are {len(table):,} links, and the limit is {MAX_LINKS:,}.")
    sif = table.mostly(1, f"{NUMBER}|{_UP}|{_DOWN}") and not table.mostly(0, NUMBER)
    order = ("tf", "weight", "target") if sif else ("tf", "target", "weight")[: max(2, table.width)]
    table = table.with_roles(_ROLES, order, required=("tf", "target"))
    factors, targets = table.ids("tf", "the transcription factor"), table.ids("target", "the target")
    effects = _effects(table)
    reasons = {**declined(table), "a weight of 0": effects == 0}
    if confidence:
        if "confidence" not in table:
            raise table.header_error("no column gives a confidence. Leave out `confidence`.")
        wanted = {level.upper() for level in confidence}
        levels = table.column("confidence").each(
            lambda cell: "" if wanted.isdisjoint(cell.upper().split(";")) else cell
        )
        reasons["another confidence"] = levels.empty
    counts = RowCounts()
    kept = counts.sift(table, reasons)
    counts.refuse_nothing_kept(table)
    ends = (column.keeping(kept).coded() for column in (factors, targets))
    regulons = SignedNetwork.of(next(ends), next(ends), np.nan_to_num(effects[kept], nan=1))
    notices = [*table.notices, *table.unused_notices(), *odd_name_notices(regulons.proteins.tolist())]
    if unsigned := int(np.isnan(effects[kept]).sum()):
        notices.append(f"Read {counted(unsigned, 'link')} without a sign as activating.")
    if len(both := np.flatnonzero((np.diff(regulons.tail) == 0) & (np.diff(regulons.head) == 0))):
        pairs = (
            f"{regulons.proteins[regulons.tail[i]]} -> {regulons.proteins[regulons.head[i]]}" for i in both
        )
        notices.append(f"These links have both signs, whose weights offset each other: {listing(pairs, 3)}.")
    return counts.reading(regulons, notices, counts.kept - len(regulons.tail))


def _effects(table: Table) -> Floats:
    """NaN where the sign is unknown."""
    if "weight" not in table:
        up, down = (table.column(role).matches(_TRUE) for role in ("stimulates", "inhibits"))
        return np.where(up == down, np.nan, np.where(up, 1.0, -1.0))
    cells = table.column("weight")
    effects = np.select([cells.matches(_UP), cells.matches(_DOWN)], [1.0, -1.0], parse_numbers(cells.cells()))
    remedy = "Give 1 for activation and -1 for repression, or a weight with that sign."
    table.refuse(
        np.isnan(effects) & ~cells.matches(_UNKNOWN), cells, f"the effect {{}} is no number. {remedy}"
    )
    return effects
