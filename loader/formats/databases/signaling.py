"""The tables of OmniPath, SIGNOR, PhosphoSitePlus and Pathway Commons, whose edges have directions."""

import numpy as np

from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.loader.edges.filters import TAXA
from cellwiring.loader.edges.plain_table import truths
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows
from cellwiring.loader.messages import shown
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import naming
from cellwiring.loader.tables.table import Table

_OMNIPATH = {
    name.replace("_", " "): (name.replace("_", ""),)
    for name in (
        *("source", "target", "source_genesymbol", "target_genesymbol", "sources", "references"),
        *("is_directed", "is_stimulation", "is_inhibition", "consensus_stimulation", "consensus_inhibition"),
        *("ncbi_tax_id_source", "ncbi_tax_id_target"),
    )
}
is_omnipath_header = naming(_OMNIPATH, "source", "target", "is stimulation", "is inhibition")

_SIGNOR = {
    name: (name,)
    for name in (
        *("entitya", "typea", "ida", "entityb", "typeb", "idb"),
        *("effect", "mechanism", "taxid", "pmid", "score"),
    )
}
is_signor_header = naming(_SIGNOR, "entitya", "ida", "entityb", "idb", "effect")

_PHOSPHOSITE = {
    name: (name,)
    for name in (
        *("gene", "kinaccid", "kinorganism", "subgene", "subaccid", "suborganism"),
        *("invivorxn", "invitrorxn"),
    )
}
is_phosphosite_header = naming(_PHOSPHOSITE, "kinaccid", "subaccid")

_COMMONS = {
    "a": ("participanta",),
    "type": ("interactiontype",),
    "b": ("participantb",),
    "papers": ("interactionpubmedid",),
}
is_commons_header = naming(_COMMONS, "a", "type", "b")
_ONE_WAY = (
    "controls-(?:state-change|transport|phosphorylation|expression)-of|catalysis-precedes"
    "|state-change|sequential-catalysis|metabolic-catalysis"
)
_BOTH_WAYS = "in-complex-with|in-same-comp(?:lex|onent)|interacts-with|neighbor-of|co-control"
_CHEMICAL = (
    "consumption-controlled-by|controls-production-of|controls-transport-of-chemical|chemical-affects"
    "|reacts-with|used-to-produce"
)
_RELATION = f"(?i)^(?:{_ONE_WAY}|{_BOTH_WAYS}|{_CHEMICAL})$"


def omnipath_rows(table: Table) -> EdgeRows:
    """Where the sources report both signs, the consensus decides; without one, both stand."""
    places = table.locate(_OMNIPATH)
    table.refuse_short_rows()
    said = {
        name: truths(table, place, table.label(place))
        for name, place in places.items()
        if name.startswith(("is ", "consensus "))
    }
    signs = np.array([said["is stimulation"], said["is inhibition"]])
    if "consensus stimulation" in said and "consensus inhibition" in said:
        agreed = np.array([said["consensus stimulation"], said["consensus inhibition"]])
        signs = np.where(signs.all(axis=0) & agreed.any(axis=0), agreed, signs)
    column = {name: table.column(places.get(name)) for name in _OMNIPATH if name not in said}
    a, b = (
        table.ids(places[end], end).replace(f"^COMPLEX:({ACCESSION})$", r"\1") for end in ("source", "target")
    )
    taxa = column["ncbi tax id source"], column["ncbi tax id target"]
    return EdgeRows(
        (a, b),
        said.get("is directed", np.ones(len(table), np.bool_)),
        evidence=column["sources"].swapping(";", "|")
        if "sources" in places
        else Column.constant("OmniPath", len(table)),
        publications=column["references"].items(";", "(?:^|:)(?P<it>[0-9]+)$"),
        symbols=(column["source genesymbol"], column["target genesymbol"]),
        organisms=taxa if "ncbi tax id source" in places else None,
        signs=signs,
    )


def signor_rows(table: Table) -> EdgeRows:
    """The organism is that of the experiment: SIGNOR maps the proteins themselves to human ones."""
    places = table.locate(_SIGNOR)
    table.refuse_short_rows()
    column = {
        name: table.column(places.get(name))
        for name in _SIGNOR
        if name not in ("ida", "idb", "pmid", "score")
    }
    effect = column["effect"]
    if not (known := effect.matches("(?i)^(?:(?:up|down)-regulates.*|form complex|unknown|)$")).all():
        message = "is not known. Write up-regulates, down-regulates, form complex or unknown."
        raise table.error(known.argmin(), f"effect {shown(effect[known.argmin()])} {message}")
    other = [~column[kind].matches("(?i)^(?:protein|)$") for kind in ("typea", "typeb")]
    organism = column["taxid"].extract("^(?P<it>[0-9]+)")
    return EdgeRows(
        (table.ids(places["ida"], "IDA", other[0]), table.ids(places["idb"], "IDB", other[1])),
        ~effect.matches("(?i)^form complex$"),
        table.probabilities(places["score"], "score", optional=True) if "score" in places else None,
        column["mechanism"].otherwise(Column.constant("SIGNOR", len(table))),
        table.optional_ids(places.get("pmid"), "PubMed id").items(";", "^ *(?P<it>[0-9]+) *$"),
        (column["entitya"], column["entityb"]),
        (organism, organism) if "taxid" in places else None,
        np.array([effect.matches("(?i)^up"), effect.matches("(?i)^down")]),
        {NO_PROTEIN: other[0] | other[1]},
    )


def phosphosite_rows(table: Table) -> EdgeRows:
    """The kinase-substrate dataset. It has a row for each site, so many are merged."""
    places = table.locate(_PHOSPHOSITE)
    table.refuse_short_rows(max(places["kinaccid"], places["subaccid"]) + 1)
    column = {name: table.column(places.get(name)) for name in _PHOSPHOSITE if not name.endswith("accid")}
    evidence = Column.constant("phosphorylation", len(table))
    vivo, vitro = ~column["invivorxn"].empty, ~column["invitrorxn"].empty
    for rows, where in (vivo, ["vivo"]), (vitro, ["vitro"]), (vivo & vitro, ["vivo", "vitro"]):
        kinds = "|".join(f"phosphorylation in {place}" for place in where)
        evidence = evidence.unless(rows, Column.constant(kinds, len(table)))
    a, b = (column[name].each(lambda text: TAXA.get(text, text)) for name in ("kinorganism", "suborganism"))
    return EdgeRows(
        (table.ids(places["kinaccid"], "kinase"), table.ids(places["subaccid"], "substrate")),
        np.ones(len(table), np.bool_),
        evidence=evidence,
        symbols=(column["gene"], column["subgene"]),
        organisms=(a, b),
    )


def looks_like_commons(table: Table) -> bool:
    return not table.header and table.width >= 3 and table.mostly(1, _RELATION)


def commons_rows(table: Table) -> EdgeRows:
    """Pathway Commons' SIF, plain or extended. The type of a relation is its evidence."""
    places = table.locate(_COMMONS) or {"a": 0, "type": 1, "b": 2}
    relation = table.column(places["type"]).each(lambda text: text.replace("_", "-").lower())
    # The extended form ends with a second table, which describes the participants.
    describing = relation.matches("^participant-type$|reference(?:;|$)")
    if not (known := describing | relation.matches(_RELATION)).all():
        message = "is no relation of Pathway Commons. Write one like controls-state-change-of."
        raise table.error(known.argmin(), f"{shown(relation[known.argmin()])} {message}")
    a, b = (table.ids(places[side], f"participant {side.upper()}", describing) for side in "ab")
    papers = (
        table.optional_ids(places["papers"], "PubMed id").swapping(";", "|") if "papers" in places else None
    )
    chemical = relation.matches(f"^(?:{_CHEMICAL})$") | a.matches("(?i)^chebi:") | b.matches("(?i)^chebi:")
    return EdgeRows(
        (a, b),
        relation.matches(f"^(?:{_ONE_WAY})$"),
        evidence=relation,
        publications=papers,
        skip={"describes a participant": describing, NO_PROTEIN: chemical},
    )
