"""Names for the array types that the engine passes around."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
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
    texts, known = (pa.array(column, pa.string()) for column in (names, among))
    found: Indices = pc.index_in(texts, known).fill_null(-1).to_numpy()
    return found
