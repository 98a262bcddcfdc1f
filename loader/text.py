"""From a file, plain or compressed, to its text."""

import bz2
import codecs
import gzip
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from cellwiring.engine.errors import listing
from cellwiring.loader.sources import Sheet
from cellwiring.loader.wording import fault, shown

MAX_BYTES = 1_000_000_000
"""After decompression, for a file that is read whole."""
MAX_CHUNKED_BYTES = 50_000_000_000
CHUNK_BYTES = 8_000_000
MAX_LINES = 50_000_000
BLOCK_BYTES = 1_000_000
"""A whole block without a line end is refused: a shorter line always passes, one twice as long never."""

# Tried in this order where no byte-order mark names the encoding. The last one fits any bytes.
_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]
# What web pages and joined files leave behind, and no editor shows.
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " "}

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_bytes(path: Path) -> bytes:
    """The decompressed content, for formats that have parsers of their own and may be one long line."""
    return b"".join(_blocks(path, MAX_BYTES, in_lines=False))


def read_text(path: Path) -> tuple[str, list[str]]:
    """The text of a file that is no table, and notices."""
    notices: list[str] = []
    ((chunk, _),) = read_chunks(path, notices, whole=True)
    return chunk.decode(), notices


def read_chunks(source: Path | Sheet, notices: list[str], *, whole: bool) -> Iterator[tuple[bytes, bool]]:
    """Runs of whole lines in UTF-8, with composed accents and LF line ends; and whether each is the last."""
    path, sheet = (source.path, source.name) if isinstance(source, Sheet) else (source, None)
    if path.suffix.lower() in _WORKBOOKS:
        from cellwiring.loader.workbook import sheet_text

        yield _cleaned(path, sheet_text(path, read_bytes(path), sheet, notices), notices), True
        return
    if sheet is not None:
        raise fault(path, None, f"--sheet is for workbooks, whose names end in {listing(_WORKBOOKS)}.")
    held: list[bytes] = []
    size = 0
    for block in _narrowed(_blocks(path, MAX_BYTES if whole else MAX_CHUNKED_BYTES)):
        size += len(block)
        if (
            not whole
            and size > CHUNK_BYTES
            and (end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1)
        ):
            yield _cleaned(path, b"".join([*held, block[:end]]), notices), False
            held, block, size = [], block[end:], 0
        held.append(block)
    ending = b"" if held and held[-1].endswith(b"\n") else b"\n"
    yield _cleaned(path, b"".join([*held, ending]), notices), True


def _narrowed(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Text whose byte-order mark says UTF-16 or UTF-32 becomes UTF-8, in which it can be cut at line ends."""
    blocks = chain([first := next(blocks, b"")], blocks)
    wide = next((encoding for mark, encoding in _WIDE_MARKS.items() if first.startswith(mark)), None)
    return blocks if wide is None else (text.encode() for text in codecs.iterdecode(blocks, wide, "replace"))


def _cleaned(path: Path, chunk: bytes, notices: list[str]) -> bytes:
    if b"\0" in chunk:
        raise fault(
            path,
            None,
            "this is not text, or it holds NUL characters. The name of a workbook must end in .xlsx, .xls or "
            ".ods, and that of a compressed file must end in .gz, .bz2, .xz or .zip.",
        )
    if not chunk.isascii():
        from bs4.dammit import UnicodeDammit

        decoded = UnicodeDammit(
            chunk.removeprefix(codecs.BOM_UTF8) + b"\n", known_definite_encodings=_ENCODINGS
        )
        text = unicodedata.normalize("NFC", (decoded.unicode_markup or "")[:-1])
        for character, replacement in _INVISIBLE.items():
            text = text.replace(character, replacement)
        chunk = text.encode()
        notice = f"Read the file as {decoded.original_encoding}. If names look wrong, save it as UTF-8."
        if decoded.original_encoding in _ENCODINGS[1:] and notice not in notices:
            notices.append(notice)
    if b"\r" in chunk:
        chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return chunk if chunk.endswith(b"\n") else chunk + b"\n"


def _blocks(path: Path, most: int, *, in_lines: bool = True) -> Iterator[bytes]:
    """The decompressed bytes, given up as soon as they pass a limit."""
    size = lines = 0
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            while block := stream.read(BLOCK_BYTES):
                line_ends = int(np.count_nonzero(np.frombuffer(block, np.uint8) == 10)) or block.count(b"\r")
                if in_lines and not line_ends and len(block) == BLOCK_BYTES:
                    message = f"the line is longer than {BLOCK_BYTES:,} bytes. A table has one row a line."
                    raise fault(path, lines + 1, message)
                size, lines = size + len(block), lines + line_ends
                if size > most or lines > MAX_LINES:
                    limit = f"{most:,} bytes" if size > most else f"{MAX_LINES:,} lines"
                    raise fault(path, None, f"the text is over the limit of {limit}. Keep the rows you need.")
                yield block
    except FileNotFoundError:
        raise fault(path, None, "there is no such file. Check the name and the folder.") from None
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        if path.is_dir():
            message = "this is a folder. Name a file in it."
        elif isinstance(error, OSError) and error.strerror:
            message = f"the file cannot be read ({error.strerror})."
        else:
            message = (
                f"the file is cut short, damaged, locked or no {path.suffix} file ({error}). "
                "Download it again, or give it the ending that it should have."
            )
        raise fault(path, None, message) from None


@contextmanager
def _open_zip(path: Path, _mode: str) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds a hidden twin of each file.
        names = [n for n in archive.namelist() if not n.endswith("/") and not Path(n).name.startswith(".")]
        if len(names) != 1:
            held = listing(map(shown, names)) or "no file"
            raise fault(path, None, f"the archive holds {held}. Unpack it and name the one file to read.")
        with archive.open(names[0]) as stream:
            yield stream


_OPENERS: dict[str, Callable[[Path, str], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}
