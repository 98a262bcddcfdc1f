"""UniProt's mapping files, and tables that give proteins their other names."""

from typing import Any

from cellwiring.engine.identifiers import SPECIES, Identifiers
from cellwiring.loader.reading import Reading
from cellwiring.loader.table import naming, read_table

_COLUMNS = {"protein": ("uniprot", "protein"), "species": ("species",)}


def read_identifiers(path: Any) -> Reading[Identifiers]:
    table = read_table(path, naming(_COLUMNS, "protein", "species"))
    places = table.locate(_COLUMNS)
    if not places:
        raise table.header_error("no header names the columns species and uniprot.")
    part = (
        table.names(places["protein"], "protein"),
        [SPECIES] * len(table),
        table.names(places["species"], "species"),
    )
    return Reading(Identifiers.of([part]), len(table), table.notices)
