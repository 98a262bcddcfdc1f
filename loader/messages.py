"""How readers word their errors and notices."""

from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np

from cellwiring.engine.errors import InputError
from cellwiring.loader.files.sources import Frame, Source


def file_error(source: Source, line: int | None, message: str) -> InputError:
    """An error about one line of a file, or about all of it."""
    unit = "row" if isinstance(source, Frame) and source.lines is None else "line"
    return InputError(f"{source}: {message}" if line is None else f"{source}, {unit} {line}: {message}")


def counted(number: SupportsIndex, noun: str) -> str:
    """`1 row` or `1,200 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(text: str) -> str:
    """Text from a file, quoted, cut short and with nothing in it that a terminal would act on."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def on_lines(lines: Iterable[int]) -> str:
    """`line 4` or `lines 4, 9, 12`."""
    numbers = lines if isinstance(lines, np.ndarray) else list(lines)
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"line{'' if len(numbers) == 1 else 's'} {', '.join(map(str, numbers[:5]))}{more}"
