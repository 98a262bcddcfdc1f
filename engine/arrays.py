"""Names for the array types that the engine passes around."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]
Records = NDArray[np.void]
Texts = NDArray[np.object_]


def positions(names: Iterable[str], among: Iterable[str]) -> Indices:
    """The position of each name in `among`, or -1 where it is absent."""
    position = {name: index for index, name in enumerate(among)}
    return np.array([position.get(name, -1) for name in names], np.int32)
