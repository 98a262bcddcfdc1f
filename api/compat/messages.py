"""The messages of the readers and the engine, in the terms of commands that have no database."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from cellwiring.engine.errors import CellwiringError

_SPELLED = {
    "pass --costs": "pass --no-log-transform",
    "--method pathlinker": "`cellwiring pathlinker`",
    ", and any cut": "",
}
_NEEDS_THE_GRAPH = re.compile(r"(?<=\.) [A-Z][^.]*`(?:cellwiring )?load [a-z]+[^.]*\.")
"""A sentence that advises one of the `load` commands."""


def reworded(message: str) -> str:
    for ours, theirs in _SPELLED.items():
        message = message.replace(ours, theirs)
    return _NEEDS_THE_GRAPH.sub("", message)


@contextmanager
def reworded_errors() -> Iterator[None]:
    try:
        yield
    except CellwiringError as error:
        error.args = (reworded(str(error)),)
        raise
