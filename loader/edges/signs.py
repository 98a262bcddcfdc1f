"""The ways in which files write that a link activates or inhibits."""

from cellwiring.loader.tables import Table

_ONE = r"1(?:[.,]0*)?(?:[eE][+-]?0+)?"
_VERB = "(?:s|e|es|ion|ing|or|ory|ive|ement|ment|er)?(?:[ _](?:activity|quantity|expression).*)?"
_RAISES = "activat|stimulat|up.?regulat|induct?|increas|promot|enhanc"
_LOWERS = "inhibit|repress|suppress|(?:in|de)activat|down.?regulat|decreas|block"
UP = rf"(?i:\+?{_ONE}|\+|--?>|→|up|positive|(?:{_RAISES}){_VERB})"
DOWN = rf"(?i:[-−](?:{_ONE})?|--?\||⊣|down|negative|(?:{_LOWERS}){_VERB})"  # noqa: RUF001
SIGN = f"^(?:{UP}|{DOWN})$"
UNKNOWN = "^(?i:unknown)$"
NAMES = "sign", "mor", "effect", "interaction", "relation", "type", "regulation", "mode", "weight"
"""Of a column of signs, the preferred one first."""


def sign_column(table: Table) -> int | None:
    """Of the columns that have no role and hold signs, that with the best name; or else the first."""
    named = table.locate({name: (name,) for name in NAMES}).values()
    free = table.unused()
    for column in [column for column in named if column in free] + free:
        cells = table.column(column)
        if table.mostly(column, f"{SIGN}|{UNKNOWN}") and (
            column in named or cells.matches(f"{SIGN}|{UNKNOWN}").all()
        ):
            return column
    return None
