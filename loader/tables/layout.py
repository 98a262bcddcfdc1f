"""Finds a table's separator, title, header and row numbers in its first lines, by names and by content."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from cellwiring.engine.data.identifiers import ACCESSION
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import file_error, on_lines, shown
from cellwiring.loader.tables.headers import HeaderTest, folded
from cellwiring.loader.tables.ids import BLANK
from cellwiring.loader.tables.lines import SPACES, Lines, split_line
from cellwiring.loader.tables.numbers import FRACTION, NUMBER, PROBABILITY

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", SPACES: "spaces"}
_NUMBER = re.compile(NUMBER)
_NOUN = "(?i).*(?:gene|protein|node|name|target)"
_WORDS = {_NOUN: _NOUN, "[a-z]{2}": "[a-z]{2}", "[A-Z][a-z]{2}": ".[a-z]", "[A-Z_ ]{8,}$": "[A-Z_ ]{8,}$"}
"""A name of the first shape stands apart from ids of which few have the second."""
_CODE = re.compile(rf"{ACCESSION}|[0-9]+(?:$|\.)|ENS[A-Z]*[0-9]|\S.*:\S")
_GENE = re.compile(r"[A-Z][A-Za-z]{1,2}[0-9]?")
"""ID1, SRC and DST are names of columns, and also genes."""
_NUMBERED = re.compile(r"(?i)(|v|x|col|column|var|field|unnamed)([0-9]{1,3})")
_LINES_SEARCHED = 100
_MAX_TITLE_LINES = 20
_Rows = list[list[str]]


class Layout(NamedTuple):
    """`header_line` counts from 1; without a header it is 0. Rows follow it."""

    separator: str
    header: tuple[str, ...] = ()
    header_line: int = 0
    notices: tuple[str, ...] = ()
    row_numbers: bool = False
    """Whether the first column only counts the rows."""


class _Line(NamedTuple):
    number: int
    text: str
    comment: bool


def find_layout(source: Source, lines: Lines, is_header: HeaderTest, given: Collection[str]) -> Layout:
    """`given` are the names and numbers of the columns that the user chose, which settle what is in doubt."""
    start = max(0, int(lines.filled.argmax()) - _LINES_SEARCHED)
    places = start + np.flatnonzero((lines.filled | lines.comment)[start:])[: 2 * _LINES_SEARCHED]
    texts = lines.texts.take(places).to_pylist()
    head = list(map(_Line, (lines.first + places).tolist(), texts, lines.comment[places].tolist()))
    filled = [line for line in head if not line.comment]
    names = {folded(name) for name in given if not name.isdecimal()} - {""}

    def fits(cells: Sequence[str]) -> bool:
        if names:
            return names <= set(map(folded, cells))
        return not any(map(_NUMBER.match, cells)) and is_header(cells)

    layout = _by_names(source, head, fits, named=bool(names), numbered=bool(given)) or _by_content(filled)
    body = [line.text for line in filled if line.number > layout.header_line]
    if not (rows := [split_line(text, layout.separator) or [""] for text in body]):
        return layout
    if layout.header and _has_row_names(layout, rows, quoted=body[0].startswith('"')):
        layout = layout._replace(header=("", *layout.header))
    return layout._replace(
        row_numbers=not given and (layout.row_numbers or _counts_rows(layout.header, rows))
    )


def _by_names(
    source: Source, head: list[_Line], is_header: HeaderTest, *, named: bool, numbered: bool
) -> Layout | None:
    """The header is the first line of known names, or the last of several in a row. It may start with #."""
    found, above = None, list[_Line]()
    for index, line in enumerate(head):
        rows = [row.text for row in head[index + 1 :] if not row.comment]
        layout = _as_header(line, rows, is_header)
        if layout and (
            line.comment or named or not _names_genes(source, layout, rows, bool(found or above or numbered))
        ):
            found = layout
        elif not line.comment:
            if found or len(above) == _MAX_TITLE_LINES:
                break
            above.append(line)
    if not found or not above:
        return found
    for line in above:
        if _could_be_a_row(line.text, found):
            message = (
                f"{shown(line.text)} looks like a row, but the header follows on line {found.header_line}. "
                "Move the header to the top, or start a title with #."
            )
            raise file_error(source, line.number, message)
    notice = f"Skipped the title on {on_lines(line.number for line in above)}: {shown(above[0].text)}."
    return found._replace(notices=(notice,))


def _as_header(line: _Line, rows: list[str], is_header: HeaderTest) -> Layout | None:
    text = re.sub(r'^\s*("?)#+ *', r"\1", line.text)
    for separator in "\t" if text.strip().count("\t") > 2 else SEPARATOR_NAMES:
        if text.startswith(("\t", ",", ";")) if separator == SPACES else separator not in text:
            continue
        names = split_line(text, separator)
        if not names or not is_header(names):
            continue
        if separator != SPACES and any(separator in row for row in rows):
            return Layout(separator, tuple(names), line.number)
        # The rows may be separated otherwise than a typed header. A sentence may hold the names by chance.
        used = _separator(rows)
        fits = any(len(split_line(row, used)) - len(names) in (0, text.startswith('"')) for row in rows)
        if separator != SPACES or is_header(names[:2]) or fits:
            return Layout(used, tuple(names), line.number)
    return None


def _by_content(lines: list[_Line]) -> Layout:
    """Names that we do not know stand apart from the cells below them. Those like V1, V2 say nothing."""
    separator = _separator([line.text for line in lines])
    names, *rows = [split_line(line.text, separator) or [""] for line in lines] or [[]]
    if _numbers_columns(names, rows):
        indexed = (not names[0] or len(rows[0]) > len(names)) and bool(_row_numbers(rows))
        return Layout(separator, (), lines[0].number, ("The first line only numbers the columns.",), indexed)
    if not rows or _recur(names, rows) or any(_NUMBER.match(name) or _CODE.match(name) for name in names):
        return Layout(separator)
    columns = [[cell for cell in column if cell] for column in zip_longest(*rows, fillvalue="")]
    above = [""] * (len(columns) == len(names) + 1) + names  # R leaves out the name of its row names
    pairs = [(name, cells) for name, cells in zip(above, columns, strict=False) if name and cells]
    scored = any(not re.match(BLANK, name) and _share(FRACTION, cells) > 0.5 for name, cells in pairs)
    worded = [
        any(re.match(word, name) and _share(ids, cells) <= 0.25 for word, ids in _WORDS.items())
        for name, cells in pairs[:2]
    ]
    coded = [_share(_CODE, cells) == 1 for _, cells in pairs[:2]]
    if len(columns) == 1:
        apart = worded == [True] and bool(re.match(_NOUN, names[0]))
    else:
        apart = len(names) > 1 and (scored or (len(rows) > 1 and [True, True] in (worded, coded)))
    if not apart:
        return Layout(separator)
    return Layout(separator, tuple(names), lines[0].number, (f"Read line {lines[0].number} as the header.",))


def _share(pattern: str | re.Pattern[str], cells: list[str]) -> float:
    return sum(bool(re.match(pattern, cell)) for cell in cells) / len(cells)


def _recur(names: Sequence[str], rows: _Rows) -> bool:
    """Whether one of the names is also a cell, other than in a repeat of the whole line."""
    return not {*names}.difference([""]).isdisjoint(chain(*(row for row in rows if row != list(names))))


def _names_genes(source: Source, layout: Layout, texts: list[str], presumed: bool) -> bool:
    """Whether a line of known names is a row, as is `presumed` of one that could be."""
    rows = [split_line(text, layout.separator) or [""] for text in texts]
    genes = [name for name in layout.header if _GENE.fullmatch(name)]
    if len(genes) < 2 or any(_NUMBER.match(cell) or _CODE.match(cell) for cell in chain(*rows[:1])):
        return False
    others_recur = all(_recur([name], rows) for name in layout.header if name not in genes)
    if not others_recur and not _recur(genes, rows):
        return False
    if others_recur and (presumed or _recur(genes, rows)):
        return True
    remedy = "If they are names, start the line with #. If not, number the `columns`, as in tail=1,head=2."
    raise file_error(source, layout.header_line, f"{' and '.join(genes)} may be genes or columns. {remedy}")


def _numbers_columns(names: list[str], rows: _Rows) -> bool:
    """As R and pandas name columns that have no names. Row numbers have none even then."""
    found = [_NUMBERED.fullmatch(folded(name)) for name in names[names[:1] == [""] :]]
    marks = [(match[1], int(match[2]) - place) for place, match in enumerate(found) if match]
    if not rows or not found or len(marks) < len(found) or len(set(marks)) > 1 or marks[0][1] > 1:
        return False
    if marks[0][0]:
        return not _recur(names, rows)
    return not names[0] or (names[0] == "0" and not any(re.fullmatch("[0-9]{1,2}", row[0]) for row in rows))


def _row_numbers(rows: _Rows) -> list[int]:
    """The first cells, if they are whole numbers that rise."""
    numbers = [int(row[0]) for row in rows if re.fullmatch("[0-9]{1,9}", row[0])]
    return numbers if len(numbers) == len(rows) and all(a < b for a, b in pairwise(numbers)) else []


def _has_row_names(layout: Layout, rows: _Rows, *, quoted: bool) -> bool:
    """R's write.table leaves the row names out of the header, which is then one cell short."""
    if max(map(len, rows)) != len(layout.header) + 1 or len({row[0] for row in rows}) < len(rows):
        return False
    matrix = all(_NUMBER.match(cell) or re.match(BLANK, cell) for row in rows for cell in row[1:])
    if layout.separator == ",":  # the extra cell may be half a decimal
        return quoted or (len(rows) > 1 and _row_numbers(rows)[-1:] == [len(rows)])
    return quoted or matrix or bool(_row_numbers(rows))


def _counts_rows(header: tuple[str, ...], rows: _Rows) -> bool:
    if not (numbers := _row_numbers(rows)) or min(map(len, rows)) < 2:
        return False
    counting = numbers[0] <= 1 and numbers[-1] - numbers[0] == len(rows) - 1
    before_text = not _NUMBER.match(rows[0][1])
    if header:
        return folded(header[0]) in ("", "unnamed0", "x", "1", "index") and (counting or before_text)
    # In a network of numbered nodes, the heads are among the tails, or a weight follows them.
    nodes = 2 * len({row[1] for row in rows} & {row[0] for row in rows}) >= len(rows) - 1
    two_ids = len(rows[0]) > 2 and not nodes and not re.match(PROBABILITY, rows[0][2])
    return counting and numbers[-1] > numbers[0] * 2 and (before_text or two_ids)


def _separator(rows: list[str]) -> str:
    """The separator of most rows. A single column counts as separated by tabs."""
    votes = Counter(map(_row_separator, rows))
    return max(SEPARATOR_NAMES, key=votes.__getitem__)


def _row_separator(row: str) -> str:
    if '"' in row.partition("\t")[0]:
        row = re.sub(r'"(?:\\"|[^"])*"', "_", row)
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
