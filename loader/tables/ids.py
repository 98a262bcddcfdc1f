"""What can be an id, and what spreadsheets and scripts make of ids."""

import re
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.errors import listing
from cellwiring.loader.messages import shown
from cellwiring.loader.tables.lines import Strings, matches

MAX_ID = 1_000
"""Characters. Neo4j cannot index much more."""
UNPRINTABLE = r"^$|^#|[\x00-\x1f]"
NO_NAME = f"{UNPRINTABLE}|^.{{{MAX_ID}}}."
"""What cannot be an id. Spreadsheet errors such as #N/A start with #. Arrow is slow to compile it."""
REWRITTEN = r"^(?:[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+|[1-9][0-9]{0,2}(?:[., '][0-9]{3})+)$"
"""An id that was taken for a number, as RIKEN's 2310009E13 becomes 2.31E+19. Several may have become one."""
DECIMALS = r"^([0-9]+)[.,]0+$"
"""1956.0 for 1956, which is how pandas writes a column of whole numbers that has a gap."""
BLANK = "^(?:NA|NaN|nan|#?N/A|<NA>|None|NULL|null|-)$"
"""How spreadsheets, R, pandas and databases write a missing value."""
_MONTH = "(?i:jan|feb|mar|mrz|mär|apr|sep|oct|okt|nov|dec|dez)[a-z]?"
_DATE = rf"\d\d?[-. ]+{_MONTH}(?:[-. ]\d+)?|{_MONTH}[- ]\d\d?|\d+[-/.]\d\d?[-/.]\d\d+(?:[ T][0:]+)?"
_ODD = {
    "Each of these is read as one name, with its spaces or punctuation": r"[ ,;]",
    "These look like symbols that a spreadsheet made into dates": f"^(?:{_DATE})$",
    "These look like missing values, but each is read as one name, which joins all its rows": BLANK,
}


def complaint(name: str) -> str:
    """What is wrong with a name that fits `NO_NAME` or `REWRITTEN`, and the remedy."""
    if len(name) > MAX_ID:
        return f"{shown(name)} is over the limit of {MAX_ID:,} characters for a name. Mend it."
    if re.match(REWRITTEN, name):
        return (
            f"{shown(name)} looks like an id that a spreadsheet or a script rewrote as a number. "
            "Export the file again, with the ids formatted as text."
        )
    return f"{shown(name)} starts with # or holds a control character. Mend it."


def odd_name_notices(names: Collection[str] | Strings) -> list[str]:
    """Notices of ids that are kept as they are, though they may be a slip."""
    texts = pc.unique(pa.array(names, pa.large_string()))
    found = {kind: set(texts.filter(matches(texts, pattern)).to_pylist()) for kind, pattern in _ODD.items()}
    cases, counts = pc.value_counts(lower := pc.utf8_lower(texts)).flatten()
    twins = texts.filter(pc.is_in(lower, cases.filter(pc.greater(counts, 1))))
    found["These differ only in case, and are kept apart, which may cut the network"] = set(twins.to_pylist())
    ordered = {kind: sorted(sorted(odd), key=str.lower) for kind, odd in found.items() if odd}
    return [f"{kind}: {listing(map(shown, odd), 6)}." for kind, odd in ordered.items()]
