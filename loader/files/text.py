"""From a file's bytes to text: UTF-8, with composed accents and LF line ends."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from cellwiring.loader.files.decompression import (
    MAX_BYTES,
    MAX_CHUNKED_BYTES,
    MAX_DOCUMENT_BYTES,
    blocks,
    over_limit,
)
from cellwiring.loader.files.sources import Source
from cellwiring.loader.messages import file_error

CHUNK_BYTES = 8_000_000

_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]
# What web pages and joined files leave behind, and no editor shows.
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " "}


def read_text(path: Path, notices: list[str]) -> str:
    """The text of a file that is no table."""
    return cleaned(path, b"".join(blocks(path, MAX_DOCUMENT_BYTES)), notices).decode()


def read_chunks(path: Path, notices: list[str], *, whole: bool) -> Iterator[tuple[bytes, bool]]:
    """Runs of whole lines, and whether each is the last. UTF-16, with its NULs, is one run."""
    held: list[bytes] = []
    size = 0
    for block in blocks(path, MAX_BYTES if whole else MAX_CHUNKED_BYTES):
        if (size := size + len(block)) > MAX_BYTES:
            raise over_limit(path, f"{MAX_BYTES:,} bytes, unless it is in UTF-8")
        due = not whole and size > CHUNK_BYTES and b"\0" not in block
        if due and (end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1):
            yield cleaned(path, b"".join([*held, block[:end]]), notices), False
            held, block, size = [], block[end:], 0
        held.append(block)
    yield cleaned(path, b"".join(held), notices), True


def cleaned(source: Source, chunk: bytes, notices: list[str]) -> bytes:
    """The text of whole lines, each of which ends in LF."""
    if not chunk.isascii():
        from bs4.dammit import UnicodeDammit

        decoded = UnicodeDammit(chunk, user_encodings=_ENCODINGS)
        text = unicodedata.normalize("NFC", decoded.unicode_markup or "")
        for character, replacement in _INVISIBLE.items():
            text = text.replace(character, replacement)
        chunk = text.encode()
        notice = f"Read the file as {decoded.original_encoding}. If names look wrong, save it as UTF-8."
        if decoded.original_encoding in _ENCODINGS[1:] and notice not in notices:
            notices.append(notice)
    if b"\0" in chunk:
        raise file_error(
            source,
            None,
            "this is not text, or it holds NUL characters. The name of a workbook must end in .xlsx, .xls or "
            ".ods, and that of a compressed file must end in .gz, .bz2, .xz or .zip.",
        )
    if b"\r" in chunk:
        chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return chunk if chunk.endswith(b"\n") else chunk + b"\n"
