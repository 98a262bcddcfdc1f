"""Reading a list of names from one text, where a comma may separate two names or be part of one."""

from collections.abc import Container, Iterator

MOST_COMMAS = 8
"""In one name."""


def readings(text: str) -> Iterator[str]:
    """Every stretch of the text that might be one name."""
    pieces = text.split(",")
    return (name for start in range(len(pieces)) for _, name in _stretches(pieces, start))


def split_names(text: str, known: Container[str]) -> list[str]:
    """Split at the commas that lie within no known name, such as `PI(3,4,5)P3`."""
    pieces, start, names = text.split(","), 0, []
    while start < len(pieces):
        stretches = _stretches(pieces, start)
        start, name = next((found for found in stretches if found[1] in known), stretches[-1])
        names.append(name)
    return [name for name in names if name]


def _stretches(pieces: list[str], start: int) -> list[tuple[int, str]]:
    """Those from one piece on, longest first, each with where it stops."""
    stops = range(min(len(pieces), start + MOST_COMMAS + 1), start, -1)
    return [(stop, ",".join(pieces[start:stop]).strip()) for stop in stops]
