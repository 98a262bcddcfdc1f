"""From text to lines, and from lines to cells. Any run of whole rows can be split on its own."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Offsets
from cellwiring.loader.wording import fault, on_lines

Strings = Any
"""An Arrow array of text."""
Rows = Any
"""An Arrow array with a list of cells for each row."""

SPACES = " "
"""The separator that stands for any run of spaces and tabs."""

_BLANK = r'^(?:[\s,;\x1a]|"")*$'
_COMMENT = r'^\s*(?:"?#|```)|^"?sep=.'
_SPREADSHEET_ERROR = r'^\s*"?#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)'


def flags(truths: Any) -> Flags:
    """An Arrow array of Booleans, for numpy."""
    return np.asarray(truths.to_numpy(zero_copy_only=False), dtype=np.bool_)


def matches(texts: Strings, pattern: str) -> Flags:
    """For each text, whether the regular expression occurs in it."""
    return flags(pc.match_substring_regex(texts, pattern))


@dataclass(frozen=True, eq=False)
class Lines:
    """The lines of a text. Each is blank, a comment or `filled`; `texts[i]` is line i + 1."""

    texts: Strings
    comment: Flags
    filled: Flags
    has_quotes: bool

    @classmethod
    def of(cls, text: str) -> Self:
        """Split text with LF line ends."""
        texts = pc.split_pattern(pa.array([text], pa.large_string()), "\n").values
        # Only lines that start with no letter or digit, or with Excel's sep=, need a closer look.
        ordinary = pc.ascii_is_alnum(pc.utf8_slice_codeunits(texts, 0, 1))
        odd = np.flatnonzero(~flags(ordinary) | flags(pc.starts_with(texts, "sep=")))
        odd_texts = texts.take(odd)
        comment, filled = np.zeros(len(texts), np.bool_), np.ones(len(texts), np.bool_)
        comment[odd] = matches(odd_texts, _COMMENT) & ~matches(odd_texts, _SPREADSHEET_ERROR)
        filled[odd] = ~comment[odd] & ~matches(odd_texts, _BLANK)
        return cls(texts, comment, filled, '"' in text)


def split_line(line: str, separator: str) -> list[str]:
    """The trimmed cells of one line, without the empty ones at its end. Bad quoting is no error here."""
    line = (" ".join(line.split()) if separator == SPACES else line)[: csv.field_size_limit()]
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split_rows(path: Path, lines: Lines, start: int, separator: str) -> tuple[Rows, Offsets, list[str]]:
    """The untrimmed cells of the filled lines from index `start` on, the line number of each row, notices."""
    kept = lines.filled.copy()
    kept[:start] = False
    texts = lines.texts
    if separator == SPACES:
        texts = pc.ascii_trim_whitespace(pc.replace_substring(texts, "\t", " "))
    quoted: dict[int, list[str]] = {}
    notices: list[str] = []
    if lines.has_quotes:
        opens = kept & matches(texts, f'(?:^|{separator}) *"')
        plain = opens & matches(texts, _plainly_quoted(separator))
        quoted, notices = _quoted_rows(path, texts, np.flatnonzero(opens & ~plain), separator, kept)
        if plain.any():
            texts = pc.if_else(plain, pc.replace_substring(texts, '"', ""), texts)
    rows = pc.ascii_split_whitespace(texts) if separator == SPACES else pc.split_pattern(texts, separator)
    places = np.flatnonzero(kept)
    if quoted:
        source = np.arange(len(rows))
        source[list(quoted)] = len(rows) + np.arange(len(quoted))
        rows = pa.concat_arrays([rows, pa.array(list(quoted.values()), rows.type)]).take(source[places])
    elif len(places) and places[-1] - places[0] + 1 == len(places):
        rows = rows[places[0] : places[-1] + 1]
    else:
        rows = rows.take(places)
    return rows, places + 1, notices


def _plainly_quoted(separator: str) -> str:
    """A pattern for the lines that mean the same with their quotes deleted, as most of R's and Excel's do."""
    inner = f'[^"{separator}]'
    cell = f'(?:"{inner}+"|{inner}*)' if separator == SPACES else f'(?: *"{inner}*" *|{inner}*)'
    return f"^{cell}(?:{separator}{cell})*$"


def _quoted_rows(
    path: Path, texts: Strings, places: Offsets, separator: str, kept: Flags
) -> tuple[dict[int, list[str]], list[str]]:
    """Parse the rows that start at `places`. Lines that continue a quoted cell are struck from `kept`."""
    rows: dict[int, list[str]] = {}
    if not len(places):
        return rows, []
    listed = texts.to_pylist()
    continued = []
    for place in places.tolist():
        if not kept[place]:
            continue
        rest = (listed[index] + "\n" for index in range(place, len(listed)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            rows[place] = next(reader)
        except csv.Error:
            message = 'a cell opens with a quote but does not end with one. Inside quotes, write " as "".'
            raise fault(path, place + 1, message) from None
        if reader.line_num > 1:
            kept[place + 1 : place + reader.line_num] = False
            continued.append(place + 1)
    notice = f"A quoted cell runs on past {on_lines(continued)}; all up to its closing quote is one cell."
    return rows, [notice] if continued else []
