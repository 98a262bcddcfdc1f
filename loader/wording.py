"""How readers word their errors and notices."""

from collections.abc import Iterable
from pathlib import Path
from typing import SupportsIndex

from cellwiring.engine.errors import InputError, listing


def fault(path: Path, line: int | None, message: str) -> InputError:
    """An error about one line of a file, or about all of it."""
    return InputError(f"{path}: {message}" if line is None else f"{path}, line {line}: {message}")


def counted(number: SupportsIndex, noun: str) -> str:
    """`1 row` or `1,200 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(text: str) -> str:
    """Text from a file, quoted, cut short and with nothing in it that a terminal would act on."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def on_lines(lines: Iterable[int]) -> str:
    """`line 4` or `lines 4, 9, 12`."""
    numbers = [str(line) for line in lines]
    return f"line{'' if len(numbers) == 1 else 's'} {listing(numbers, 5)}"
