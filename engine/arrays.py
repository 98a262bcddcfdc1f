"""Names for the array types that the engine passes around."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]
Records = Any
"""A structured array, whose fields kernels read as attributes. numpy's types cannot express that."""
Texts = NDArray[np.object_]


def positions(names: Sequence[str] | Texts, among: Sequence[str] | Texts) -> Indices:
    """The position of each name in `among`, or -1 where it is absent."""
    places = dict(zip(list(among)[::-1], range(len(among) - 1, -1, -1), strict=True))  # the first one stands
    return np.fromiter(map(places.get, names, repeat(-1)), np.int32, len(names))
