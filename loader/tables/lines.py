"""From text to lines, and from lines to cells. Any run of whole rows can be split on its own."""

import csv
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Offsets
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import file_error

Strings = Any
"""An Arrow array of text."""
Rows = Any
"""An Arrow array with a list of cells for each row."""

SPACES = " "
"""The separator that stands for any run of spaces and tabs."""

_LF, _TAB, _SPACE, _QUOTE = b'\n\t "'
_ALPHANUMERIC = np.array([bytes([code]).isalnum() for code in range(256)])
_BLANK = r'^(?:[\s,;\x1a]|"")*$'
_COMMENT = r'^\s*(?:"?#|```)|^"?sep=.'
_SPREADSHEET_ERROR = r'^\s*"?#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)'


def flags(truths: Any) -> Flags:
    """An Arrow array of Booleans, for numpy."""
    return np.asarray(truths.to_numpy(zero_copy_only=False), dtype=np.bool_)


def matches(texts: Strings, pattern: str) -> Flags:
    """For each text, whether the regular expression occurs in it."""
    return flags(pc.match_substring_regex(texts, pattern))


def holds(texts: Strings, characters: str) -> bool:
    """A quick look at the bytes: False only if no text has any of the characters."""
    content = bytes(texts.buffers()[2] or b"")
    return any(character.encode() in content for character in characters)


@dataclass(frozen=True, eq=False)
class Lines:
    """A run of lines, each blank, a comment or `filled`. `texts[i]`, with its LF, is line `first` + i."""

    texts: Strings
    first: int
    comment: Flags
    filled: Flags
    has_quotes: bool

    @classmethod
    def of(cls, chunk: bytes, first: int, comment_mark: str) -> Self:
        """Split UTF-8 text in which every line ends in LF. Nothing is copied."""
        codes = np.frombuffer(chunk, np.uint8)
        starts = np.append(0, np.flatnonzero(codes == _LF) + 1)
        texts = _strings(codes, starts)
        # Only lines that start with no letter or digit, or with Excel's sep=, need a closer look.
        initial = codes.take(starts[:-1])
        comment, filled = np.zeros(len(texts), np.bool_), initial != _LF
        odd = filled > _ALPHANUMERIC.take(initial)
        if (initial == ord("s")).any():
            odd |= flags(pc.starts_with(texts, "sep="))
        if odd.any():
            lines = texts.filter(odd).dictionary_encode()
            marked = matches(lines.dictionary, f'{_COMMENT}|^"?{comment_mark}')
            marked &= ~matches(lines.dictionary, _SPREADSHEET_ERROR)
            comment[odd] = marked[place := lines.indices.to_numpy()]
            filled[odd] = ~(marked | matches(lines.dictionary, _BLANK))[place]
        return cls(texts, first, comment, filled, b'"' in chunk)


class Split(NamedTuple):
    """Untrimmed cells by row, and the line on which each row starts."""

    rows: Rows
    lines: Offsets
    continued: list[int]
    """The lines past which a quoted cell runs on."""
    stop: int
    """How many lines were split. The rest belong to a row that ends in the next chunk."""


def _strings(codes: Any, bounds: Offsets) -> Strings:
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(codes))


def split_line(line: str, separator: str) -> list[str]:
    """The trimmed cells of one line, without the empty ones at its end. Bad quoting is no error here."""
    line = (" ".join(line.split()) if separator == SPACES else line)[: csv.field_size_limit()]
    cells = list(map(str.strip, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split_rows(source: Source, lines: Lines, start: int, separator: str, *, last: bool) -> Split:
    """Split the filled lines from index `start` on."""
    kept = lines.filled.copy()
    kept[:start] = False
    texts = lines.texts
    rows = _split(texts, separator)
    quoted: dict[int, list[str]] = {}
    continued: list[int] = []
    stop = len(kept)
    if lines.has_quotes and len(opens := np.flatnonzero(kept & _open_quotes(rows))):
        if separator == SPACES:
            texts = pc.ascii_trim(pc.replace_substring(texts, "\t", " "), " ")
            texts = pc.replace_substring_regex(texts, " +\n", "\n")
        plain = np.zeros(len(kept), np.bool_)
        plain[opens] = matches(texts.take(opens), _plainly_quoted(separator))
        quoted, continued, stop = _quoted_rows(
            source, lines.first, texts, opens[~plain[opens]], separator, kept, last
        )
        if plain.any():
            rows = _split(pc.if_else(plain, pc.replace_substring(texts, '"', ""), texts), separator)
    places = np.flatnonzero(kept[:stop])
    if quoted:
        origin = np.arange(len(rows))
        origin[list(quoted)] = len(rows) + np.arange(len(quoted))
        rows = pa.concat_arrays([rows, pa.array(list(quoted.values()), rows.type)]).take(origin[places])
    elif len(places) and places[-1] - places[0] + 1 == len(places):
        rows = rows[places[0] : places[-1] + 1]
    else:
        rows = rows.take(places)
    return Split(rows, places + lines.first, continued, stop)


def _bytes_of(texts: Strings) -> tuple[Any, Offsets]:
    """The bytes of an array that is no slice, and where each text starts and the last one ends."""
    _, bounds, content = texts.buffers()
    starts = np.frombuffer(bounds, np.int64, len(texts) + 1)
    return np.frombuffer(content, np.uint8, starts[-1]), starts


def initials(texts: Strings, places: Offsets) -> Any:
    """The first byte of some texts of an array that is no slice. Empty ones give any byte."""
    codes, starts = _bytes_of(texts)
    return codes.take(starts.take(places, mode="clip"), mode="clip")


def _split(lines: Strings, separator: str) -> Rows:
    """Each cell keeps the separator that follows it, as white space, so that cells need not be moved."""
    codes, line_starts = _bytes_of(lines)
    opens = np.ones(len(codes) + 1, np.bool_)
    if separator == SPACES:
        gap = codes == _SPACE
        gap |= codes == _TAB
        gap[line_starts[1:] - 1] = True
        np.greater(gap[:-1], gap[1:], out=opens[1:-1])
        opens[0] = not gap[0]
    else:
        np.equal(codes, ord(separator), out=opens[1:])
        if separator != "\t":
            codes = np.where(opens[1:], np.uint8(_SPACE), codes)
        opens[line_starts] = True
    starts = np.flatnonzero(opens)
    return pa.LargeListArray.from_arrays(np.searchsorted(starts, line_starts), _strings(codes, starts))


def _open_quotes(rows: Rows) -> Flags:
    """The rows in which a cell starts with a quote, perhaps after spaces."""
    codes, starts = _bytes_of(rows.values)
    first = codes.take(starts[:-1])
    spaced = np.flatnonzero(first == _SPACE)
    spaced = spaced[starts[spaced + 1] - starts[spaced] > 1]
    cells = np.append(np.flatnonzero(first == _QUOTE), spaced[matches(rows.values.take(spaced), '^ *"')])
    opens = np.zeros(len(rows), np.bool_)
    opens[np.searchsorted(rows.offsets.to_numpy(), cells, "right") - 1] = True
    return opens


def _plainly_quoted(separator: str) -> str:
    """A pattern for the lines that mean the same with their quotes deleted, as most of R's and Excel's do."""
    inner = f'[^"{separator}]'
    cell = f'(?:"{inner}+"|{inner}*)' if separator == SPACES else f'(?: *"{inner}*" *|{inner}*)'
    return f"^{cell}(?:{separator}{cell})*\n$"


def _quoted_rows(
    source: Source, first: int, texts: Strings, places: Offsets, separator: str, kept: Flags, last: bool
) -> tuple[dict[int, list[str]], list[int], int]:
    """Parse the rows that start at `places`. Lines that continue a quoted cell are struck from `kept`."""
    rows: dict[int, list[str]] = {}
    continued: list[int] = []
    for place, text in zip(places.tolist(), texts.take(places).to_pylist(), strict=True):
        if not kept[place]:
            continue
        rest = chain([text], (texts[index].as_py() for index in range(place + 1, len(texts))))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            rows[place] = next(reader)
        except csv.Error as error:
            if not last and "end of data" in str(error):
                return rows, continued, place
            message = 'a cell opens with a quote but does not end with one. Inside quotes, write " as "".'
            raise file_error(source, first + place, message) from None
        if reader.line_num > 1:
            kept[place + 1 : place + reader.line_num] = False
            continued.append(first + place)
    return rows, continued, len(texts)
