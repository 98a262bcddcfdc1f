"""A spreadsheet's cells as tab-separated text, with a line for each row."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

from cellwiring.engine.errors import listing
from cellwiring.loader.files.decompression import MAX_BYTES, limited, over_limit, unreadable
from cellwiring.loader.files.sources import Sheet
from cellwiring.loader.messages import file_error, shown

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_sheet(source: Path | Sheet, notices: list[str]) -> tuple[Path | Sheet, bytes]:
    """What messages should call the sheet, and its text. A path stands for its first sheet that has cells."""
    path, wanted = (source.path, [source.name]) if isinstance(source, Sheet) else (source, [])
    if path.suffix.lower() not in WORKBOOKS:
        raise file_error(path, None, f"--sheet is for workbooks, whose names end in {listing(WORKBOOKS)}.")
    _check_size(path)
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("sheet_export.py")),
        str(path),
        json.dumps(wanted),
    ]
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=null, stdout=pipe, stderr=null) as export:
        assert export.stdout is not None
        names, text = export.stdout.readline(), b"".join(limited(path, export.stdout, MAX_BYTES))
    if export.returncode:
        message = (
            "the file is damaged, locked or no workbook, or a sheet spans too many cells. "
            "Delete stray cells far from the table and save it again, or save it as CSV."
        )
        raise file_error(path, None, message)
    known, filled = json.loads(names)
    if wanted and wanted[0] not in known:
        message = f"there is no sheet {shown(wanted[0])}. Choose from {listing(map(shown, known))}."
        raise file_error(path, None, message)
    if len(filled) > 1:
        others = listing(map(shown, filled[1:]))
        notices.append(f"Read the sheet {shown(filled[0])}, and not {others}. Choose by --sheet.")
        return Sheet(path, filled[0]), text
    return source, text


def _check_size(path: Path) -> None:
    """All but .xls are archives. Sizes that they understate are caught by the export's cap on memory."""
    with unreadable(path), path.open("rb") as stream:
        parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        if max(path.stat().st_size, sum(part.file_size for part in parts)) > MAX_BYTES:
            raise over_limit(path, f"{MAX_BYTES:,} bytes")
