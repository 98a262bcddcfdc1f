"""Proteins and the weighted interactions between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets, Texts

DEFAULT_WEIGHT = 0.75
"""The weight of every edge of a file that has none: the ceiling that the LocPL paper puts on weights."""

TextColumn = Any
"""A list, a numpy or pandas column, or an Arrow array, of text."""


@dataclass(frozen=True, eq=False)
class Interactome:
    """A network in canonical form, so that nothing computed from it depends on the order of input lines.

    `proteins` holds distinct ids in ascending order of code points; `tail` and `head` index it. Edges are
    sorted by (tail, head, directed) and distinct in those three. No edge is a self-loop. An undirected
    interaction is one edge with tail < head.
    """

    proteins: Texts
    tail: Indices
    head: Indices
    weight: Floats
    directed: Flags
    evidence: Texts | None = None
    """For each edge, its kinds of evidence, sorted and joined by `|`; '' where it has none."""

    @classmethod
    def of(
        cls,
        tails: TextColumn,
        heads: TextColumn,
        weight: ArrayLike,
        directed: ArrayLike,
        evidence: TextColumn | None = None,
    ) -> Self:
        """Put rows in canonical form. One `weight` or `directed` may stand for all rows.

        Self-loops are dropped, though their proteins stay. A repeated edge keeps its highest weight and all
        its evidence.
        """
        proteins, (tail, head) = _encoded(tails, heads)
        return cls.among(proteins, tail, head, weight, directed, evidence)

    @classmethod
    def among(
        cls,
        proteins: Texts,
        tail: Indices,
        head: Indices,
        weight: ArrayLike,
        directed: ArrayLike,
        evidence: TextColumn | None = None,
    ) -> Self:
        """As `of`, for rows whose ends are indices of `proteins`, which is distinct and ascending."""
        both_ways = ~np.broadcast_to(np.asarray(directed, dtype=np.bool_), tail.shape)
        flip = both_ways & (tail > head)
        tail, head = np.where(flip, head, tail), np.where(flip, tail, head)
        rows, starts = _repeats((tail.astype(np.int64) * len(proteins) + head) * 2 + ~both_ways, tail != head)
        first = rows[starts]
        return cls(
            proteins,
            tail[first],
            head[first],
            np.maximum.reduceat(
                np.broadcast_to(np.asarray(weight, dtype=np.float64), tail.shape)[rows], starts
            ),
            ~both_ways[first],
            None if evidence is None else _merged_evidence(evidence, rows, starts),
        )

    @cached_property
    def out_degrees(self) -> Offsets:
        """For each protein, the number of edges that have it as their tail."""
        return np.diff(np.searchsorted(self.tail, np.arange(len(self.proteins) + 1, dtype=np.int32)))

    def both_directions(self) -> "Interactome":
        """The same network with only directed edges, one for each ordered pair, and without evidence."""
        if self.evidence is None and self.directed.all():
            return self
        back = ~self.directed
        tail = np.concatenate([self.tail, self.head[back]])
        head = np.concatenate([self.head, self.tail[back]])
        rows, starts = _repeats(tail.astype(np.int64) * len(self.proteins) + head, tail != head)
        weight = np.maximum.reduceat(np.concatenate([self.weight, self.weight[back]])[rows], starts)
        first = rows[starts]
        return Interactome(self.proteins, tail[first], head[first], weight, np.ones(len(first), np.bool_))

    def keeping(self, edges: Flags) -> "Interactome":
        """The flagged edges, among the same proteins."""
        evidence = None if self.evidence is None else self.evidence[edges]
        columns = self.tail[edges], self.head[edges], self.weight[edges], self.directed[edges]
        return Interactome(self.proteins, *columns, evidence)

    def flags(self, ids: Iterable[str]) -> Flags:
        """For each protein, whether it is one of `ids`."""
        wanted = np.array(list(ids), dtype=object)
        first, last = (np.searchsorted(self.proteins, wanted, side) for side in ("left", "right"))
        flags = np.zeros(len(self.proteins), np.bool_)
        flags[first[first < last]] = True
        return flags


def _encoded(*columns: TextColumn) -> tuple[Texts, list[Indices]]:
    """The distinct texts of the columns in ascending order, and each column as indices of them."""
    arrays = [c if isinstance(c, pa.Array | pa.ChunkedArray) else pa.array(c) for c in columns]
    coded = [pa.chunked_array(a if isinstance(a, pa.ChunkedArray) else [a]) for a in arrays]
    coded = [array.cast(pa.large_string()).combine_chunks().dictionary_encode() for array in coded]
    texts = pc.unique(pa.concat_arrays([array.dictionary for array in coded])).sort()
    indices = [pc.index_in(array.dictionary, texts).take(array.indices).to_numpy() for array in coded]
    return texts.to_numpy(zero_copy_only=False), indices


def _repeats(keys: Offsets, kept: Flags) -> tuple[Offsets, Offsets]:
    """The kept rows in order of their keys, and the places in that order where a new key starts."""
    rows = np.flatnonzero(kept)
    rows = rows[np.argsort(keys[rows])]
    return rows, np.flatnonzero(np.diff(keys[rows], prepend=-1))


def _merged_evidence(evidence: TextColumn, rows: Offsets, starts: Offsets) -> Texts:
    def union(texts: Iterable[str]) -> str:
        return "|".join(sorted({kind.strip() for text in texts for kind in text.split("|")} - {""}))

    texts, (codes,) = _encoded(evidence)
    codes = codes[rows]
    merged: Texts = np.array([union([text]) for text in texts], dtype=object)[codes[starts]]
    stops = np.append(starts[1:], len(rows))
    for edge in np.flatnonzero(np.minimum.reduceat(codes, starts) != np.maximum.reduceat(codes, starts)):
        merged[edge] = union(texts[codes[starts[edge] : stops[edge]]])
    return merged
