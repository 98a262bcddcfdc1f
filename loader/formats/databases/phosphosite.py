"""PhosphoSitePlus's kinase-substrate dataset. It has a row for each site, so many are merged."""

from cellwiring.loader.edges.filters import TAXA
from cellwiring.loader.edges.rows import EdgeRows, Format
from cellwiring.loader.tables import Table, spelled

_ENDS, _ORGANISMS = ("kin_acc_id", "sub_acc_id"), ("kin_organism", "sub_organism")
_COLUMNS = spelled(*_ENDS, "gene", "sub_gene", *_ORGANISMS, "in_vivo_rxn", "in_vitro_rxn")


def _rows(table: Table) -> EdgeRows:
    table.refuse_short_rows(max(table.places[end] for end in _ENDS) + 1)
    evidence = table.constant("phosphorylation")
    vivo, vitro = ~table.column("in_vivo_rxn").empty, ~table.column("in_vitro_rxn").empty
    for rows, where in (vivo, ["vivo"]), (vitro, ["vitro"]), (vivo & vitro, ["vivo", "vitro"]):
        kinds = "|".join(f"phosphorylation in {place}" for place in where)
        evidence = evidence.unless(rows, table.constant(kinds))
    return EdgeRows(
        (table.ids("kin_acc_id", "kinase"), table.ids("sub_acc_id", "substrate")),
        True,
        evidence=evidence,
        symbols=(table.column("gene"), table.column("sub_gene")),
        organisms=[table.column(role).each(lambda text: TAXA.get(text, text)) for role in _ORGANISMS],
    )


_MARK = "PhosphoSitePlus's kinase-substrate dataset, whose header names KIN_ACC_ID and SUB_ACC_ID"
FORMAT = Format(_MARK, _rows, _COLUMNS, _ENDS)
