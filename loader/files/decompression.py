"""From a file, plain or compressed, to its bytes, within the limits."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np

from cellwiring.engine.errors import InputError, listing
from cellwiring.loader.messages import file_error, shown

MAX_DOCUMENT_BYTES = 100_000_000
"""After decompression, for a model or an ontology, whose parsers make an object of every part."""
MAX_BYTES = 1_000_000_000
"""For a table that is read whole."""
MAX_CHUNKED_BYTES = 50_000_000_000
MAX_RATIO = 200
"""Of unpacked to packed size, past `MAX_BYTES`. It spares reading a bomb up to the limit."""
MAX_LINES = 50_000_000
BLOCK_BYTES = 1_000_000
"""A whole block without a line end is refused: a shorter line always passes, one twice as long never."""


def blocks(path: Path, most: int, *, in_lines: bool = True) -> Iterator[bytes]:
    """The decompressed bytes, given up as soon as they pass a limit."""
    unpack = _UNPACKERS.get(path.suffix.lower(), nullcontext)
    with unreadable(path), path.open("rb") as file, unpack(file) as stream:
        if path.stat().st_size > most:
            raise over_limit(path, f"{most:,} bytes")
        for count, block in enumerate(limited(path, stream, most, in_lines=in_lines)):
            if (
                (size := count * BLOCK_BYTES) > MAX_BYTES
                and file.seekable()
                and size > MAX_RATIO * file.tell()
            ):
                raise over_limit(path, f"{MAX_RATIO} times its packed size")
            yield block


def limited(path: Path, stream: IO[bytes], most: int, *, in_lines: bool = True) -> Iterator[bytes]:
    size = lines = 0
    while block := stream.read(BLOCK_BYTES):
        line_ends = int(np.count_nonzero(np.frombuffer(block, np.uint8) == 10)) or block.count(b"\r")
        if in_lines and not line_ends and len(block) == BLOCK_BYTES:
            message = f"the line is longer than {BLOCK_BYTES:,} bytes. A table has one row a line."
            raise file_error(path, lines + 1, message)
        size, lines = size + len(block), lines + line_ends
        if size > most or lines > MAX_LINES:
            raise over_limit(path, f"{most:,} bytes" if size > most else f"{MAX_LINES:,} lines")
        yield block


def over_limit(path: Path, limit: str) -> InputError:
    return file_error(path, None, f"the text is over the limit of {limit}. Keep the rows you need.")


@contextmanager
def unreadable(path: Path) -> Iterator[None]:
    """Words the errors of opening and unpacking a file."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise file_error(path, None, "there is no such file. Check the name and the folder.") from None
    except (
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
        lzma.LZMAError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        if path.is_dir():
            message = "this is a folder. Name a file in it."
        elif isinstance(error, OSError) and error.strerror:
            message = f"the file cannot be read ({error.strerror})."
        else:
            message = (
                f"the file is cut short, damaged, locked or no {path.suffix} file ({error}). "
                "Download it again, or give it the ending that it should have."
            )
        raise file_error(path, None, message) from None


@contextmanager
def _open_zip(file: IO[bytes]) -> Iterator[Any]:
    path = Path(file.name)
    with zipfile.ZipFile(file) as archive:
        # macOS adds a hidden twin of each file.
        names = [n for n in archive.namelist() if not n.endswith("/") and not Path(n).name.startswith(".")]
        if len(names) != 1:
            held = listing(map(shown, names)) or "no file"
            raise file_error(
                path, None, f"the archive holds {held}. Unpack it and name the one file to read."
            )
        if archive.getinfo(names[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile unpacks the other methods without a bound on memory.
            raise file_error(
                path, None, "the archive is not packed by Deflate, as is usual. Unpack it first."
            )
        with archive.open(names[0]) as stream:
            yield stream


_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}
