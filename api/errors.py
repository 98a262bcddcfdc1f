"""The errors that users catch, as `cw.InputError` and so on."""

from cellwiring.engine.errors import (
    CellwiringError,
    DatabaseError,
    InputError,
    NameInUseError,
    NoRouteError,
    NotFoundError,
)

__all__ = [
    "CellwiringError",
    "DatabaseError",
    "InputError",
    "NameInUseError",
    "NoRouteError",
    "NotFoundError",
]
