"""What can be an id, and what spreadsheets and scripts make of ids."""

import re
from collections.abc import Collection

import pyarrow as pa

from cellwiring.engine.errors import listing
from cellwiring.loader.messages import shown
from cellwiring.loader.tables.lines import Strings, matches

NO_NAME = r"^$|^#|[\x00-\x1f]"
"""What cannot be an id. Spreadsheet errors such as #N/A start with #."""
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
    if re.match(REWRITTEN, name):
        return (
            f"{shown(name)} looks like an id that a spreadsheet or a script rewrote as a number. "
            "Export the file again, with the ids formatted as text."
        )
    return f"{shown(name)} starts with # or holds a control character. Mend it."


def odd_name_notices(names: Collection[str] | Strings) -> list[str]:
    """Notices of ids that are kept as they are, though they may be a slip."""
    texts = pa.array(names, pa.large_string())
    found = {kind: set(texts.filter(matches(texts, pattern)).to_pylist()) for kind, pattern in _ODD.items()}
    return [f"{kind}: {listing(map(shown, sorted(odd)), 5)}." for kind, odd in found.items() if odd]
