"""From lines to cells. Arrow splits them, and `csv` those that have a quoted cell."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Offsets
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import file_error

Strings = Any
"""An Arrow array of text."""
Rows = Any
"""An Arrow array with a list of trimmed cells for each row."""

SPACES = " "
"""The separator that stands for any run of spaces and tabs."""
OPEN_QUOTE = 'a cell opens with a quote but does not end with one. Inside quotes, write " as "".'

_BLANK = r'^(?:[\s,;\x1a-]|"")*$'
_COMMENT = r'^\s*(?:"?#|```)|^"?sep=.'
_SPREADSHEET_ERROR = r'^\s*"?#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)'


def matches(texts: Strings, pattern: str) -> Flags:
    """For each text, whether the regular expression occurs in it."""
    return np.asarray(pc.match_substring_regex(texts, pattern), np.bool_)


def may_hold(texts: Strings, character: str) -> bool:
    """False only if no text has this ASCII character. It is many times quicker than asking each text."""
    return bool((_bytes(texts) == ord(character)).any())


def longer_than(texts: Strings, characters: int) -> Flags:
    long: Flags = np.asarray(pc.binary_length(texts)) > characters
    long[long] = np.asarray(pc.utf8_length(texts.take(np.flatnonzero(long)))) > characters
    return long


def _bytes(texts: Strings) -> Any:
    """Of all the texts, and of any that they were cut from. Those beyond ASCII are negative."""
    return np.frombuffer(texts.buffers()[2] or b"", np.int8)


class Lines(NamedTuple):
    """A run of lines, each blank, a comment or `filled`. `texts[i]` is line `first` + i."""

    texts: Strings
    first: int
    comment: Flags
    filled: Flags

    @staticmethod
    def of(texts: Strings, first: int, comment_mark: str) -> "Lines":
        # Patterns are slow, and a line that starts with a letter or a digit needs none, but for Excel's sep=.
        starts = pc.binary_slice(texts.view(pa.large_binary()), 0, 1).view(texts.type)
        filled = np.array(pc.and_not(pc.ascii_is_alnum(starts), pc.starts_with(texts, "sep=")), np.bool_)
        others, comment = texts.take(places := np.flatnonzero(~filled)), np.zeros_like(filled)
        comment[places] = matches(others, f'{_COMMENT}|^"?{comment_mark}') & ~matches(
            others, _SPREADSHEET_ERROR
        )
        filled[places] = ~comment[places] & ~matches(others, _BLANK)
        return Lines(texts, first, comment, filled)


class Split(NamedTuple):
    rows: Rows
    lines: Offsets
    """The line on which each row starts."""
    continued: list[int]
    """The lines past which a quoted cell runs on."""
    stop: int
    """How many lines were split. The rest belong to a row that does not end in this chunk."""


def split_line(line: str, separator: str) -> list[str]:
    """The trimmed cells of one line, without the empty ones at its end. Bad quoting is no error here."""
    line = (" ".join(line.split()) if separator == SPACES else line)[: csv.field_size_limit()]
    cells = list(map(str.strip, next(_reader(line, (), separator, strict=False))))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split_rows(source: Source, lines: Lines, separator: str) -> Split:
    """Split the filled lines."""
    texts, kept, stop = lines.texts, lines.filled.copy(), len(lines.texts)
    if separator == SPACES:
        texts = pc.ascii_trim_whitespace(
            pc.replace_substring(texts, "\t", " ") if may_hold(texts, "\t") else texts
        )
    rows = pc.ascii_split_whitespace(texts) if separator == SPACES else pc.split_pattern(texts, separator)
    rows = _trimmed(rows)
    opens = pa.array([], pa.int64())
    if may_hold(texts, '"'):
        opens = pc.unique(pc.list_parent_indices(rows).filter(pc.starts_with(rows.values, '"')))
    quoted, continued = dict[int, list[str]](), list[int]()
    for place, text in zip(opens.to_pylist(), texts.take(opens).to_pylist(), strict=True):
        if not kept[place]:
            continue
        rest = (f"{texts[index]}\n" for index in range(place + 1, len(texts)))
        reader = _reader(f"{text}\n", rest, separator, strict=True)
        try:
            quoted[place] = next(reader)
        except csv.Error as error:
            if "end of data" not in str(error):
                raise file_error(source, lines.first + place, OPEN_QUOTE) from None
            stop = place
            break
        if reader.line_num > 1:
            kept[place + 1 : place + reader.line_num] = False
            continued.append(lines.first + place)
    origin, places = np.arange(len(rows)), np.flatnonzero(kept[:stop])
    if quoted:
        origin[list(quoted)] = len(rows) + np.arange(len(quoted))
        rows = pa.concat_arrays([rows, _trimmed(pa.array(quoted.values(), rows.type))])
    unbroken = not quoted and len(places) > 0 and places[-1] - places[0] < len(places)
    rows = rows[places[0] : places[-1] + 1] if unbroken else rows.take(origin[places])
    return Split(rows, places + lines.first, continued, stop)


def _reader(line: str, rest: Iterable[str], separator: str, *, strict: bool) -> Any:
    """R's write.table puts a backslash before a quote within quotes."""
    escape = "\\" if re.search(r'\\"[^\s,;"]', line) else None
    lines = chain([line], rest)
    return csv.reader(lines, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=strict)


def _trimmed(rows: Rows) -> Rows:
    bare = _bytes(cells := rows.values).min(initial=127) > ord(" ")
    return pa.LargeListArray.from_arrays(rows.offsets, cells if bare else pc.utf8_trim_whitespace(cells))
