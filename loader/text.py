"""From a file, plain or compressed, to its text."""

import bz2
import gzip
import logging
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from cellwiring.engine.errors import listing
from cellwiring.loader.wording import fault, shown

MAX_BYTES = 1_000_000_000
"""After decompression. The human interactome has 43 million."""
MAX_LINES = 50_000_000
BLOCK_BYTES = 1_000_000
"""A whole block without a line end is refused: a shorter line always passes, one twice as long never."""

# Tried in this order where no byte-order mark names the encoding. The last one fits any bytes.
_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]
# What web pages and joined files leave behind, and no editor shows.
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " "}

# It warns of undecodable characters in a file that holds only a byte-order mark.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path) -> tuple[str, list[str]]:
    """The file's text, with composed accents and LF line ends, and notices."""
    decoded = UnicodeDammit(b"".join(_blocks(path)), user_encodings=_ENCODINGS)
    if "\0" in (text := decoded.unicode_markup or ""):
        raise fault(
            path,
            None,
            "this is not text, or it holds NUL characters. Save a spreadsheet as UTF-8 CSV; "
            "the name of a compressed file must end in .gz, .bz2, .xz or .zip.",
        )
    notices = []
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        for character, replacement in _INVISIBLE.items():
            text = text.replace(character, replacement)
        if decoded.original_encoding in _ENCODINGS[1:]:
            notices.append(
                f"Read the file as {decoded.original_encoding}. If names look wrong, save it as UTF-8."
            )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, notices


def _blocks(path: Path) -> Iterator[bytes]:
    """The decompressed bytes, given up as soon as they pass a limit."""
    size = lines = 0
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            while block := stream.read(BLOCK_BYTES):
                line_ends = block.count(b"\n") or block.count(b"\r")
                if not line_ends and len(block) == BLOCK_BYTES:
                    message = f"the line is longer than {BLOCK_BYTES:,} bytes. A table has one row a line."
                    raise fault(path, lines + 1, message)
                size, lines = size + len(block), lines + line_ends
                if size > MAX_BYTES or lines > MAX_LINES:
                    limit = f"{MAX_BYTES:,} bytes" if size > MAX_BYTES else f"{MAX_LINES:,} lines"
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
