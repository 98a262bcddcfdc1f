"""Who activates or inhibits whom: a prior-knowledge network, or the regulons of transcription factors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cellwiring.engine.arrays import Flags, Floats, Indices, Texts, positions
from cellwiring.engine.data.duplicates import TextColumn, encoded
from cellwiring.engine.data.logic_network import LogicNetwork


@dataclass(frozen=True, eq=False)
class SignedNetwork:
    """`proteins` holds distinct names in ascending order; `tail` and `head` index it.

    Edges are sorted by (tail, head, sign) and distinct in those three, so a pair may have both signs.
    A protein may act on itself.
    """

    proteins: Texts
    tail: Indices
    head: Indices
    sign: NDArray[np.int8]
    """1 for activation, and -1 for inhibition."""
    weight: Floats
    """The strength of each edge, above 0. It is 1 throughout in a prior-knowledge network."""

    @classmethod
    def of(cls, tails: TextColumn, heads: TextColumn, effects: ArrayLike) -> Self:
        """An effect is a sign times a weight. A repeated edge keeps its highest weight."""
        proteins, (tail, head) = encoded(tails, heads)
        return cls.among(proteins, tail, head, effects)

    @classmethod
    def among(cls, proteins: Texts, tail: Indices, head: Indices, effects: ArrayLike) -> Self:
        """As `of`, for rows whose ends are indices of `proteins`, which is distinct and ascending."""
        effect = np.asarray(effects, np.float64)
        key = (tail.astype(np.int64) * len(proteins) + head) * 2 + (effect > 0)
        order = np.lexsort((-np.abs(effect), key))
        rows = order[np.diff(key[order], prepend=-1) > 0]
        return cls(
            proteins, tail[rows], head[rows], np.sign(effect[rows]).astype(np.int8), np.abs(effect[rows])
        )

    @classmethod
    def of_gates(cls, network: LogicNetwork) -> Self:
        """Each input of an AND gate becomes an edge of its own."""
        place = {name: number for number, name in enumerate(network.species)}
        rows = [
            (place[name], place[gate.output], sign) for gate in network.gates for name, sign in gate.inputs
        ]
        tail, head, sign = np.array(rows, np.int32).reshape(-1, 3).T
        return cls.among(np.array(network.species, dtype=object), tail, head, sign)

    def keeping(self, edges: Flags) -> Self:
        """The flagged edges, among the same proteins."""
        tail, head = self.tail[edges], self.head[edges]
        return replace(self, tail=tail, head=head, sign=self.sign[edges], weight=self.weight[edges])

    def renamed(self, ids: Mapping[str, str]) -> Self:
        """The network with other ids for some proteins. Those that get the same id become one."""
        proteins, (place,) = encoded([ids.get(protein, protein) for protein in self.proteins])
        return self.among(proteins, place[self.tail], place[self.head], self.sign * self.weight)

    def flags(self, ids: Iterable[str]) -> Flags:
        """For each protein, whether it is one of `ids`."""
        return positions(self.proteins, list(ids)) >= 0
