"""Finds a table's separator, header and title in its first lines."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import file_error, on_lines, shown
from cellwiring.loader.tables.headers import HeaderTest
from cellwiring.loader.tables.lines import SPACES, Lines, split_line
from cellwiring.loader.tables.numbers import NUMBER

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", SPACES: "spaces"}
_NUMBER = re.compile(NUMBER)
_LINES_SEARCHED = 100
_MAX_TITLE_LINES = 20


class Layout(NamedTuple):
    """`header_line` counts from 1; without a header it is 0. Rows follow it."""

    separator: str
    header: tuple[str, ...] = ()
    header_line: int = 0
    notices: tuple[str, ...] = ()


class _Line(NamedTuple):
    number: int
    text: str
    comment: bool


def find_layout(source: Source, lines: Lines, is_header: HeaderTest) -> Layout:
    """The header is the first line of known names, or the last of several in a row. It may start with #."""
    start = max(0, int(lines.filled.argmax()) - _LINES_SEARCHED)
    places = start + np.flatnonzero((lines.filled | lines.comment)[start:])[: 2 * _LINES_SEARCHED]
    texts = lines.texts.take(places).to_pylist()
    head = list(map(_Line, (lines.first + places).tolist(), texts, lines.comment[places].tolist()))
    found = None
    above: list[_Line] = []
    for index, line in enumerate(head):
        if layout := _as_header(line, head[index + 1 :], is_header):
            found = layout
        elif not line.comment:
            if found or len(above) == _MAX_TITLE_LINES:
                break
            above.append(line)
    if not found:
        return Layout(_separator([line.text for line in head if not line.comment]))
    for line in above:
        if _could_be_a_row(line.text, found):
            message = (
                f"{shown(line.text)} looks like a row, but the header follows on line {found.header_line}. "
                "Move the header to the top, or start a title with #."
            )
            raise file_error(source, line.number, message)
    if not above:
        return found
    notice = f"Skipped the title on {on_lines(line.number for line in above)}: {shown(above[0].text)}."
    return found._replace(notices=(notice,))


def _as_header(line: _Line, following: list[_Line], is_header: HeaderTest) -> Layout | None:
    text = re.sub(r'^\s*("?)#+ *', r"\1", line.text)
    for separator in "\t" if text.strip().count("\t") > 2 else SEPARATOR_NAMES:
        if text.startswith(("\t", ",", ";")) if separator == SPACES else separator not in text:
            continue
        names = split_line(text, separator)
        if not names or any(map(_NUMBER.match, names)) or not is_header(names):
            continue
        rows = [row.text for row in following if not row.comment]
        if separator != SPACES and any(separator in row for row in rows):
            return Layout(separator, tuple(names), line.number)
        # The rows may be separated otherwise than a typed header. A sentence may hold the names by chance.
        used = _separator(rows)
        fits = any(len(split_line(row, used)) == len(names) for row in rows)
        if separator != SPACES or is_header(names[:2]) or fits:
            return Layout(used, tuple(names), line.number)
    return None


def _separator(rows: list[str]) -> str:
    """The separator of most rows. A single column counts as separated by tabs."""
    votes = Counter(map(_row_separator, rows))
    return max(SEPARATOR_NAMES, key=votes.__getitem__)


def _row_separator(row: str) -> str:
    if '"' in row.partition("\t")[0]:
        row = re.sub(r'"[^"]*"', "_", row)
    if "\t" in (row := row.strip(" ")):
        return "\t"
    without_decimals = re.sub(r" -?\d+,\d+(?=[eE ]|$)", "", row)
    if re.search(r"[^\s,;] +[^\s,;]", row) and not re.search(r"[,;]", without_decimals):
        return SPACES
    first = re.search(r"[,;]", row)
    return first.group() if first else "\t"


def _could_be_a_row(text: str, layout: Layout) -> bool:
    cells = [cell for cell in split_line(text, layout.separator) if cell]
    if len(cells) == 1 and " " in cells[0]:
        return False
    has_number = any(_NUMBER.match(cell) for cell in cells)
    return len(cells) == len(layout.header) or (has_number and len(cells) > 2 and layout.separator != SPACES)
