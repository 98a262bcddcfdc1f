"""A spreadsheet's cells as tab-separated text, with a line for each row."""

import csv
import io
from datetime import date
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from cellwiring.engine.errors import listing
from cellwiring.loader.sources import cell_text
from cellwiring.loader.wording import fault, shown


def sheet_text(path: Path, content: bytes, wanted: str | None, notices: list[str]) -> bytes:
    """The sheet that is `wanted`, or else the first that has cells."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if wanted is not None and wanted not in book.sheet_names:
            known = listing(map(shown, book.sheet_names))
            raise fault(path, None, f"there is no sheet {shown(wanted)}. Choose from {known}.")
        names = book.sheet_names if wanted is None else [wanted]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        filled = [sheet for sheet in sheets if sheet.start is not None]
    except CalamineError as error:
        message = f"the file is damaged, locked or no workbook ({error}). Save it again, or as CSV."
        raise fault(path, None, message) from None
    if len(filled) > 1:
        others = listing(shown(sheet.name) for sheet in filled[1:])
        notices.append(f"Read the sheet {shown(filled[0].name)}, and not {others}.")
    text = io.StringIO()
    for sheet in filled[:1]:
        text.write("\n" * (sheet.start or (0, 0))[0])
        rows = ([_text(cell) for cell in row] for row in sheet.to_python())
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _text(cell: Any) -> str:
    if isinstance(cell, date):  # as the spreadsheet shows the symbol MARCH1, which a notice then names
        return f"{cell.day}-{cell:%b}"
    return " ".join(cell_text(cell).split())
