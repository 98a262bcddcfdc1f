"""PSI-MITAB 2.5 to 2.8, as IntAct, MINT, DIP, InnateDB, BioGRID, iRefIndex and APID write it."""

from dataclasses import replace

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.loader.edges.rows import NO_PROTEIN, EdgeRows, Format
from cellwiring.loader.tables import Column, Table, parse_numbers
from cellwiring.loader.tables.ids import BLANK

# The fifteen columns of MITAB 2.5 start every version. B's column follows A's.
_ID, _ALTERNATIVE, _ALIAS, _METHOD, _PAPERS, _TAXON, _TYPE, _CONFIDENCE = 0, 2, 4, 6, 8, 9, 11, 14
_LATER = {"role a": 16, "role b": 17, "kind a": 20, "kind b": 21, "negative": 35, "statement": 45}
_COLUMNS = {
    "id a": (
        "idsinteractora",
        "xidsinteractora",
        "idinteractora",
        "uida",
        "uniqueidentifiera",
        "uniqueidentifierforinteractora",
    ),
    **{
        f"role {s}": (f"biologicalrolesinteractor{s}", f"biologicalroleinteractor{s}", f"biologicalrole{s}")
        for s in "ab"
    },
    **{f"kind {s}": (f"typesinteractor{s}", f"typeinteractor{s}", f"interactortype{s}") for s in "ab"},
    "id b": (
        "idsinteractorb",
        "idinteractorb",
        "uidb",
        "uniqueidentifierb",
        "uniqueidentifierforinteractorb",
    ),
    "negative": ("negative",),
    "statement": ("causalstatement",),
}
"""The later columns go by name where there is a header: some databases have orders of their own."""

_FIELD = r'^(?:-|NA|[\w "/.-]+:.+|DIP-[0-9]+N.*)$'
_UNIPROT = r'(?:^|\|)(?:uniprot(?:kb)?|uniprot/swiss-prot):"?'
_ACCESSION = _UNIPROT + rf'(?P<it>{ACCESSION}(?:-[0-9]+|-PRO_[0-9]+)?)(?:["(|]|$)'
_ENTREZ = r"(?:^|\|)entrez ?gene/locuslink:(?P<it>[0-9]+)(?:[(|]|$)"
_OTHER_MOLECULE = r"(?i)gene\)|nucleic acid|[dr]na\)|small molecule"
_GENETIC = (
    r"(?i:MI:(?:0208|079[4-9]|080[0-2]|236[89]|237[0-8]|2402)|genetic|suppression|synthetic|sensu biogrid)"
)
_UP, _DOWN = "MI:223[5-9]|up.?regulates", "MI:224[0-4]|down.?regulates"
_ENZYME, _SUBSTRATE = "MI:(?:0501|2274)", "MI:(?:0502|2275)"
"""Each with the regulator, or its target, of MITAB 2.8."""


def _looks_like(table: Table) -> bool:
    return table.lengths.max() >= 15 and table.mostly(0, _FIELD) and table.mostly(1, _FIELD)


def _rows(table: Table) -> EdgeRows:
    """An edge runs from an enzyme or a regulator to its target; any other is undirected."""
    table.refuse_short_rows(15)
    if not table.header:
        table = replace(table, places=_LATER if table.width >= 36 else {})
    later = {role: table.column(role) for role in _LATER}
    forwards = later["role a"].matches(_ENZYME) & later["role b"].matches(_SUBSTRATE)
    backwards = later["role b"].matches(_ENZYME) & later["role a"].matches(_SUBSTRATE)
    (a, symbol_a), (b, symbol_b) = _interactor(table, 0), _interactor(table, 1)
    others = [later[f"kind {side}"].matches(_OTHER_MOLECULE) for side in "ab"]
    signs = later["statement"].matches(_UP), later["statement"].matches(_DOWN)
    return EdgeRows(
        (a.unless(backwards, b), b.unless(backwards, a)),
        forwards | backwards | signs[0] | signs[1],
        _scores(table),
        table.column(_METHOD)
        .replace(r'(?:psi-mi:)?"?(MI:[0-9]+)"? ?\("?([^|]*?)"?\)(\||$)', r"\1 (\2)\3")
        .replace(BLANK, ""),
        table.column(_PAPERS).items("|", "^(?:pubmed|pmid):(?P<it>[0-9]+)"),
        (symbol_a.unless(backwards, symbol_b), symbol_b.unless(backwards, symbol_a)),
        [table.column(_TAXON + side).extract("taxid:(?P<it>[0-9]+)") for side in (0, 1)],
        signs,
        {
            NO_PROTEIN: a.empty | b.empty | others[0] | others[1],
            "negative result": later["negative"].matches("(?i)^true$"),
            "genetic interaction": table.column(_TYPE)
            .items("|", f"(?P<it>{_GENETIC})")
            .matches(r"^[^|]+(?:\|[^|]+)*$"),
        },
    )


def _interactor(table: Table, side: int) -> tuple[Column, Column]:
    """The id and the symbol. The id is the accession if there is just one, and otherwise Entrez's number."""
    own, alternative, alias = (table.column(place + side) for place in (_ID, _ALTERNATIVE, _ALIAS))
    table.refuse(~own.matches(_FIELD), own, "{} is no MITAB identifier. Write it like uniprotkb:P00533.")
    ids = own.extract(_ACCESSION)
    if (lacking := ids.empty & ~own.matches("^(?:complex|chebi):")).any():
        for column in alternative, alias:
            ids = ids.unless(lacking & ids.empty & ~_several(column), column.extract(_ACCESSION))
        ids = ids.otherwise(own.extract(_ENTREZ))
    named = r'(?:^|\|)[^:|]+:"?(?P<it>[^|"]+)"?\(gene name\)'
    symbols = alias.extract(named)
    if symbols.empty.any():
        for column, pattern in (alternative, named), (alternative, "gene/locuslink:(?P<it>[A-Za-z][^|(]*)"):
            symbols = symbols.otherwise(column.extract(pattern))
        symbols = symbols.otherwise(alias.extract("hgnc:(?P<it>[A-Za-z][^|(:]*)(?:[|(]|$)"))
    return ids, symbols


def _several(column: Column) -> Flags:
    return column.matches(f"{_UNIPROT}{ACCESSION}(?:[^_].*)?{_UNIPROT}{ACCESSION}(?:[^_]|$)")


def _scores(table: Table) -> Floats | None:
    """MIscores. Other confidences have scales of their own."""
    cells = table.column(_CONFIDENCE).extract(r"(?i)(?:miscore|mint-score):(?P<it>[^|(]*)")
    scores = parse_numbers(cells.texts)[cells.codes]
    table.refuse(
        ~cells.empty & ~((scores >= 0) & (scores <= 1)), cells, "MIscore {} is not from 0 to 1. Mend it."
    )
    return scores


_MARK = "MITAB, which has 15 or more columns between tabs, and ids like uniprotkb:P00533"
FORMAT = Format(_MARK, _rows, _COLUMNS, ("id a", "id b"), _looks_like, order=("id a", "id b"))
