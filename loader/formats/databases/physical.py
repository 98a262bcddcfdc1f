"""The downloads of BioGRID, HIPPIE and STRING."""

import re

import numpy as np
import pyarrow as pa

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.loader.edges.filters import TAXA
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows
from cellwiring.loader.messages import shown
from cellwiring.loader.tables.columns import Column
from cellwiring.loader.tables.headers import folded, naming
from cellwiring.loader.tables.table import Table

_BIOGRID = {
    "system": ("experimentalsystem",),
    "type": ("experimentalsystemtype",),
    "papers": ("publicationsource", "pubmedid"),
    **{f"entrez {side}": (f"entrezgeneinteractor{side}",) for side in "ab"},
    **{f"symbol {side}": (f"officialsymbolinteractor{side}",) for side in "ab"},
    **{f"taxon {side}": (f"organismidinteractor{side}", f"organisminteractor{side}") for side in "ab"},
    **{f"accession {side}": (f"swissprotaccessionsinteractor{side}",) for side in "ab"},
}
is_biogrid_header = naming(_BIOGRID, "entrez a", "entrez b", "system", "type")

_STRING = {"a": ("protein1", "node1"), "b": ("protein2", "node2"), "score": ("combinedscore",)}
_STRING_IDS = {"a": ("node1stringid",), "b": ("node2stringid",)}
_CHANNELS = (
    *("neighborhood", "neighborhoodonchromosome", "fusion", "genefusion", "cooccurence", "cooccurrence"),
    *("phylogeneticcooccurrence", "coexpression", "experimental", "experiments", "database", "textmining"),
    *("experimentallydeterminedinteraction", "databaseannotated", "automatedtextmining"),
)
is_string_header = naming(_STRING, *_STRING)


def biogrid_rows(table: Table) -> EdgeRows:
    """tab2 and tab3. A protein goes by its Swiss-Prot accession if it has just one, or else by Entrez id."""
    places = table.locate(_BIOGRID)
    table.refuse_short_rows()
    numbered = "entrez a", "entrez b", "taxon a", "taxon b"
    column = {
        name: table.optional_ids(places.get(name), "id")
        if name in (*numbered, "papers")
        else table.column(places.get(name))
        for name in _BIOGRID
    }
    for name in numbered:
        if not (fine := column[name].matches("^[0-9]*$")).all():
            cell = shown(column[name][fine.argmin()])
            raise table.error(fine.argmin(), f"{table.label(places[name])} is {cell}. Write a number, or -.")
    a, b = (
        column[f"accession {side}"].extract(f"^(?P<it>{ACCESSION})$").otherwise(column[f"entrez {side}"])
        for side in "ab"
    )
    return EdgeRows(
        (a, b),
        column["system"].matches("(?i)^Biochemical Activity$"),  # in which the bait, A, is the enzyme
        evidence=column["system"],
        publications=column["papers"].extract("(?i)^(?:pubmed:)?(?P<it>[0-9]+)$"),
        symbols=(column["symbol a"].replace("^-$", ""), column["symbol b"].replace("^-$", "")),
        organisms=(column["taxon a"], column["taxon b"]),
        skip={
            NO_PROTEIN: a.empty | b.empty | column["system"].matches("RNA$"),
            "genetic interaction": column["type"].matches("(?i)^genetic$"),
        },
    )


def looks_like_hippie(table: Table) -> bool:
    return not table.header and table.width >= 6 and table.mostly(5, "^(?:experiments|pmids|sources):")


def hippie_rows(table: Table) -> EdgeRows:
    """A protein goes by its entry name if it has just one, or else by Entrez's id."""
    table.refuse_short_rows(5)
    a, b = (table.column(column).extract("^(?P<it>[^,]+)$") for column in (0, 2))
    a, b = (
        names.otherwise(table.optional_ids(column, "Entrez id")) if names.empty.any() else names
        for names, column in ((a, 1), (b, 3))
    )
    notes, human = table.column(5), Column.constant(TAXA["human"], len(table))
    return EdgeRows(
        (a, b),
        np.zeros(len(table), np.bool_),
        table.probabilities(4, "score"),
        notes.field("experiments:", ";").swapping(",", "|"),
        notes.field("pmids:", ";").swapping(",", "|"),
        organisms=(human, human),
        skip={NO_PROTEIN: a.empty | b.empty},
    )


def string_rows(table: Table) -> EdgeRows:
    """The downloads, whose scores are thousandths, and the website's export. Evidence is the channels."""
    places, exported = table.locate(_STRING), table.locate(_STRING_IDS)
    table.refuse_short_rows()
    named = table.ids(places["a"], "protein 1"), table.ids(places["b"], "protein 2")
    a, b = (table.ids(exported[side], "STRING id") for side in "ab") if len(exported) == 2 else named
    if download := folded(table.header[places["a"]]) == "protein1":
        score = table.amounts(places["score"], "combined score")
        if (bad := (score > 1000) | (score != np.floor(score))).any():
            raise table.error(
                bad.argmax(),
                f"combined score {score[bad.argmax()]:g} is not a whole number up to 1000, as STRING's are. "
                "For scores from 0 to 1, pass --columns weight=combined_score --undirected.",
            )
    taxon = r"^(?P<it>[0-9]+)\."
    return EdgeRows(
        (a, b),
        np.zeros(len(table), np.bool_),
        score / 1000 if download else table.probabilities(places["score"], "combined score"),
        _channels(table, download),
        symbols=named if len(exported) == 2 else None,
        organisms=(a.extract(taxon), b.extract(taxon)),
    )


def _channels(table: Table, download: bool) -> Column | None:
    names = [folded(name).removesuffix("transferred") for name in table.header]
    if not (columns := [column for column, name in enumerate(names) if name in _CHANNELS][:31]):
        return None
    bits = np.zeros(len(table), np.int32)
    for bit, column in enumerate(columns):
        bits |= _above_zero(table, column, download) * np.int32(1 << bit)
    kinds = [re.sub(r"[\W_]+", "_", name.casefold()) for name in table.header]
    sets = pa.array(bits).dictionary_encode()
    texts = [
        "|".join(kinds[column] for bit, column in enumerate(columns) if present >> bit & 1)
        for present in sets.dictionary.to_pylist()
    ]
    return Column(pa.array(texts, pa.large_string()), sets.indices.to_numpy())


def _above_zero(table: Table, column: int, whole_numbers: bool) -> Flags:
    digit = table.initials(column) - np.uint8(ord("0"))
    if whole_numbers and digit.max() < 10:  # then the first digit tells, and the rest need not be read
        return np.asarray(digit > 0)
    return table.amounts(column, f"{table.label(column)} score") > 0
