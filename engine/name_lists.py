"""Lists of names, which may come as one text, where a comma can separate two names or be part of one."""

from collections.abc import Container, Iterator, Mapping

from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.options import Names

MOST_COMMAS = 8
"""In one name."""


def names(given: Names) -> list[str]:
    """The distinct names, sorted. Ids are always text, even if given as numbers."""
    return sorted(in_order(given))


def in_order(given: Names, whole: Container[str] = ()) -> list[str]:
    """As `names`, but unsorted. A text that is one of the `whole` names keeps its commas."""
    if isinstance(given, Mapping):
        raise InputError(
            f"A dict ({listing(map(str, given), 3)}) was given where a list of names is wanted, and its "
            "values would be lost. If the keys are all that you mean, pass list(the_dict)."
        )
    items = ([given] if given in whole else given.split(",")) if isinstance(given, str) else given
    return list(dict.fromkeys(text for item in items if (text := str(item).strip())))


def assignments(given: Names) -> list[str]:
    """As `names`, of entries like EGFR=1. From Python, a dict will do."""
    if isinstance(given, Mapping):
        given = [f"{name}={'' if value is None else value}" for name, value in given.items()]
    return names(given)


def gate_rules(given: Names) -> list[str]:
    """As `names`. A text in which a comma is part of a species stays whole, for the candidates to split."""
    whole = isinstance(given, str) and not all("=" in piece for piece in names(given))
    return names([str(given)] if whole else given)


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
