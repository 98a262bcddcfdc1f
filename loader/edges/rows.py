"""What every format of interactions turns its rows into."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.loader.tables.columns import Column

NO_PROTEIN = "not two proteins"
Pair = tuple[Column, Column]


@dataclass(frozen=True, eq=False)
class EdgeRows:
    """Columns with an entry for each row of a table. None stands for what the file does not say."""

    ends: Pair
    directed: Flags
    weight: Floats | None = None
    """NaN where a row has none."""
    evidence: Column | None = None
    publications: Column | None = None
    symbols: Pair | None = None
    organisms: Pair | None = None
    signs: NDArray[np.bool_] | None = None
    """Shape (2, rows): whether the tail activates the head, and whether it inhibits it."""
    skip: Mapping[str, Flags] = field(default_factory=dict)
    """For each reason, the rows to skip."""
