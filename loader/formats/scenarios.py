"""caspo's scenarios: a row for each, with constraints under SC:name and goals under SG:name."""

from pathlib import Path

import numpy as np

from cellwiring.engine.options import File
from cellwiring.loader.tables.reader import read_table

PREFIXES = "SC:", "SG:"


def read_scenarios(file: File) -> list[tuple[dict[str, int], dict[str, int]]]:
    """The constraints and the goals of each. In the file 1 is on, -1 is off, and 0 or a blank is not set."""
    source = Path(file).expanduser()
    table = read_table(source, lambda cells: any(cell.upper().startswith(PREFIXES) for cell in cells))
    header = list(table.header)
    if (
        not header
        or not all(name.upper().startswith(PREFIXES) for name in header)
        or len(set(header)) < len(header)
    ):
        raise table.header_error(
            "each column must be a constraint or a goal, once. A header reads like SC:EGF,SG:ERK."
        )
    table.refuse_short_rows()
    scenarios = []
    for row, cells in enumerate(np.nan_to_num(table.numbers(list(range(len(header)))))):
        if not np.isin(cells, (-1, 0, 1)).all():
            raise table.error(row, "write 1 for on, -1 for off, and 0 for not set.")
        fixed, goals = (
            {
                name[3:].strip(): int(cell > 0)
                for name, cell in zip(header, cells, strict=True)
                if cell and name[:3].upper() == prefix
            }
            for prefix in PREFIXES
        )
        if not goals:
            raise table.error(
                row, "the scenario has no goal. Write 1 for on, or -1 for off, in an SG: column."
            )
        scenarios.append((fixed, goals))
    if not scenarios:
        raise table.header_error("the file has no scenario. Add a row under the header.")
    return scenarios
