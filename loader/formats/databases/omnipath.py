"""OmniPath's interactions."""

import numpy as np

from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.loader.edges.plain_table import truths
from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.tables import Table, spelled

_ENDS, _SIGNS = ("source", "target"), ("is_stimulation", "is_inhibition")
_CONSENSUS, _TAXA = (
    ("consensus_stimulation", "consensus_inhibition"),
    ("ncbi_tax_id_source", "ncbi_tax_id_target"),
)
_SYMBOLS = "source_genesymbol", "target_genesymbol"
_COLUMNS = spelled(*_ENDS, *_SYMBOLS, "is_directed", *_SIGNS, *_CONSENSUS, "sources", "references", *_TAXA)


def _rows(table: Table) -> EdgeRows:
    """Where the sources report both signs, the consensus decides; without one, both stand."""
    table.refuse_short_rows()
    signs = np.array([truths(table, role) for role in _SIGNS])
    if all(role in table for role in _CONSENSUS):
        agreed = np.array([truths(table, role) for role in _CONSENSUS])
        signs = np.where(signs.all(axis=0) & agreed.any(axis=0), agreed, signs)
    return EdgeRows(
        [table.ids(end, end).replace(f"^COMPLEX:({ACCESSION})$", r"\1") for end in _ENDS],
        truths(table, "is_directed") if "is_directed" in table else True,
        evidence=table.column("sources").replace(";", "|")
        if "sources" in table
        else table.constant("OmniPath"),
        publications=table.column("references").items(";", "(?:^|:)(?P<it>[0-9]+)$"),
        symbols=[table.column(role) for role in _SYMBOLS],
        organisms=[table.column(role) for role in _TAXA if role in table],
        signs=list(signs),
    )


_MARK = "OmniPath's interactions, whose header names source, target, is_stimulation and is_inhibition"
FORMAT = Format(_MARK, _rows, _COLUMNS, (*_ENDS, *_SIGNS))
