from dataclasses import dataclass
from typing import Annotated

import pandas as pd

from cellwiring.engine.data.table import Findings, Table
from cellwiring.engine.options import Option
from cellwiring.loader import Reading
from cellwiring.loader.kind import DatasetKind


@dataclass(frozen=True, kw_only=True)
class Abundances(DatasetKind):
    """Load a number for each protein."""

    column: Annotated[str, Option("The column of numbers.")] = "value"

    def read(self, source):
        rows = pd.read_csv(source, sep="\t")
        table = Table(
            "values", "HOLDS", {"protein": rows["protein"], "value": rows[self.column]}, ("protein",)
        )
        return Reading(Findings([table], {"proteins": len(rows)}), len(rows))
