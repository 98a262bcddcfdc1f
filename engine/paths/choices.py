"""What a reconstruction may be asked for. This module is quick to import, so fronts can declare options."""

from numbers import Integral
from typing import Literal, get_args

from cellwiring.engine.errors import InputError

Method = Literal["locpl", "pathlinker"]
MAX_PATHS = 5_000_000


def check_search(k: int, method: str) -> None:
    if method not in get_args(Method):
        raise InputError(f"There is no method {method!r}. Choose {' or '.join(get_args(Method))}.")
    if not isinstance(k, Integral) or not 1 <= k <= MAX_PATHS:
        raise InputError(f"k is {k}. Ask for 1 to {MAX_PATHS:,} paths.")
