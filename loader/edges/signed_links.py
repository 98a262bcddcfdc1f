"""Signed links between species, held as columns, and the network of one-input gates that they make."""

from typing import NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Indices, Offsets, Texts
from cellwiring.engine.data.duplicates import Repeats, TextColumn, encoded
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork


class Links(NamedTuple):
    """Distinct links in the order of their gates. `source` and `target` index `species`, which is sorted."""

    species: Texts
    source: Indices
    activates: Flags
    target: Indices
    row: Offsets
    """The first row of the table that has the link."""

    @staticmethod
    def of(sources: TextColumn, activates: Flags, targets: TextColumn, rows: Offsets) -> "Links":
        species, (source, target) = encoded(sources, targets)
        keys = (target.astype(np.int64) * len(species) + source) * 2 + activates
        repeats = Repeats.of(keys, np.ones(len(keys), np.bool_))
        one, first = repeats.rows[repeats.starts], repeats.reduced(np.minimum, rows)
        return Links(species, source[one], activates[one], target[one], first)

    def keeping(self, links: Flags) -> "Links":
        return Links(
            self.species, self.source[links], self.activates[links], self.target[links], self.row[links]
        )

    def network(self) -> LogicNetwork:
        """Gates share their inputs, as making the objects is most of the work."""
        literals, place = np.unique(self.source * 2 + self.activates, return_inverse=True)
        names, signs = self.species[literals // 2].tolist(), (literals % 2 * 2 - 1).tolist()
        inputs = list(zip(map(Input, names, signs), strict=True))
        gates = map(Gate, self.species[self.target].tolist(), map(inputs.__getitem__, place.tolist()))
        return LogicNetwork(tuple(self.species.tolist()), tuple(gates))
