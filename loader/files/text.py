"""From a file's bytes to its lines of text, in chunks. A file has one encoding."""

import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from bs4.dammit import UnicodeDammit

from cellwiring.loader.files.decompression import MAX_DOCUMENT_BYTES, check_size, opened, over_limit
from cellwiring.loader.messages import file_error

CHUNK = 8_000_000
"""Characters. The first chunk shows the encoding."""
MAX_LINES = 50_000_000
MAX_LINE = 1_000_000

_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]
_NOT_ASCII = bytes(range(128, 256))
# What web pages and joined files leave behind, and no editor shows.
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " "}
_NOT_TEXT = (
    "this is not text, or it holds NUL characters. The name of a workbook must end in .xlsx, .xls or "
    ".ods, and that of a compressed file must end in .gz, .bz2, .xz or .zip."
)


def read_lines(path: Path, notices: list[str]) -> list[str]:
    """The lines of a file that is no table."""
    return [line for chunk in read_chunks(path, MAX_DOCUMENT_BYTES, notices) for line in chunk.to_pylist()]


def read_text(path: Path) -> str:
    """The text of a document whose lines may be of any length."""
    with opened(path, MAX_DOCUMENT_BYTES) as stream:
        check_size(path, len(content := stream.read(MAX_DOCUMENT_BYTES + 1)), MAX_DOCUMENT_BYTES)
    return cleaned(UnicodeDammit(content or b" ", user_encodings=_ENCODINGS).unicode_markup or "")


def read_chunks(path: Path, most: int, notices: list[str]) -> Iterator[Any]:
    with opened(path, most) as stream:
        yield from decoded(path, stream, most, notices)


def decoded(path: Path, stream: Any, most: int, notices: list[str]) -> Iterator[Any]:
    """Arrow arrays of whole lines, without their line ends."""
    head = (buffered := io.BufferedReader(stream, CHUNK)).peek()
    uncut = head + b"\n\n" if len(head) < CHUNK else head.rstrip(_NOT_ASCII)
    encoding = UnicodeDammit(uncut, user_encodings=_ENCODINGS).original_encoding or "utf-8"
    if encoding in _ENCODINGS[1:]:
        notices.append(f"Read the file as {encoding}. If names look wrong, save it as UTF-8.")
    size = count = 0
    with io.TextIOWrapper(buffered, encoding, errors="surrogateescape") as text:
        while chunk := text.read(CHUNK) + text.readline(MAX_LINE + 1):
            check_size(path, size := size + len(chunk), most)
            lines = _lines(path, cleaned(chunk), count + 1, encoding)
            if (count := count + len(lines)) > MAX_LINES:
                raise over_limit(path, f"{MAX_LINES:,} lines")
            yield lines


def cleaned(text: str) -> str:
    """With composed accents and letters of the usual width, and without invisible characters."""
    if text.isascii():
        return text
    text = re.sub("[\uff01-\uff5e]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    for character, replacement in _INVISIBLE.items():
        text = text.replace(character, replacement)
    return unicodedata.normalize("NFC", text)


def _lines(path: Path, chunk: str, first: int, encoding: str) -> Any:
    if "\0" in chunk:
        raise file_error(path, None, _NOT_TEXT)
    try:
        content = pa.array([chunk.removesuffix("\n").encode()], pa.large_string())
    except UnicodeEncodeError as error:
        message = f"the line is not in {encoding}, as the file's start is. Save the whole file as UTF-8."
        raise file_error(path, first + chunk.count("\n", 0, error.start), message) from None
    lines = pc.split_pattern(content, "\n").values
    if pc.max(pc.binary_length(lines)).as_py() <= MAX_LINE:
        return lines
    if (long := pc.index(pc.greater(pc.utf8_length(lines), MAX_LINE), True).as_py()) >= 0:
        message = f"the line is longer than {MAX_LINE:,} characters. A table has one row a line."
        raise file_error(path, first + long, message)
    return lines
