"""Opening a file, plain or compressed, and the limits on its size."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from cellwiring.engine.errors import InputError, listing
from cellwiring.loader.messages import file_error, shown

MAX_DOCUMENT_BYTES = 100_000_000
"""After decompression, for a model or an ontology, whose parsers make an object of every part."""
MAX_BYTES = 1_000_000_000
"""For a table that is read whole."""
MAX_CHUNKED_BYTES = 50_000_000_000
MAX_RATIO = 200
"""Of unpacked to packed size, past `MAX_BYTES`. It spares reading a bomb up to the limit."""

_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


@contextmanager
def opened(path: Path, most: int) -> Iterator[IO[bytes]]:
    """The decompressed stream. The errors of opening and reading it are worded for the user."""
    try:
        with path.open("rb") as file, _UNPACKERS.get(path.suffix.lower(), nullcontext)(file) as stream:
            check_size(path, path.stat().st_size, most)
            yield stream
    except InputError:
        raise
    except _DAMAGE as error:
        raise file_error(path, None, _cause(path, error)) from None


def check_size(path: Path, size: int, most: int) -> None:
    if size > most:
        raise over_limit(path, f"{most:,} bytes")
    if size > MAX_BYTES and path.is_file() and size > MAX_RATIO * path.stat().st_size:
        raise over_limit(path, f"{MAX_RATIO} times its packed size")


def over_limit(path: Path, limit: str) -> InputError:
    return file_error(path, None, f"the text is over the limit of {limit}. Keep the rows you need.")


def _cause(path: Path, error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file. Check the name and the folder."
    if path.is_dir():
        return "this is a folder. Name a file in it."
    if isinstance(error, OSError) and error.strerror:
        return f"the file cannot be read ({error.strerror})."
    remedy = "Download it again, or give it the ending that it should have."
    return f"the file is cut short, damaged, locked or no {path.suffix} file ({error}). {remedy}"


def _open_zip(file: IO[bytes]) -> IO[bytes]:
    path, archive = Path(file.name), zipfile.ZipFile(file)
    # macOS adds a hidden twin of each file.
    names = [n for n in archive.namelist() if not n.endswith("/") and not Path(n).name.startswith(".")]
    if len(names) != 1:
        held = listing(map(shown, names)) or "no file"
        raise file_error(path, None, f"the archive holds {held}. Unpack it and name the one file to read.")
    if archive.getinfo(names[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods without a bound on memory.
        raise file_error(path, None, "the archive is not packed by Deflate, as is usual. Unpack it first.")
    return archive.open(names[0])


_UNPACKERS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}
