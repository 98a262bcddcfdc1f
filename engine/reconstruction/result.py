"""What any method finds: ranked proteins and edges, with or without paths."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from cellwiring.engine.data.table import Table
from cellwiring.engine.reconstruction.paths.ranked import RankedPaths

Column = Any
"""A list or an array, with a value for each protein or edge."""


class RankedProteins(NamedTuple):
    """They include the ends of all edges. Ranks start at 1, and may tie."""

    id: Column
    rank: Column
    score: Column = None
    sign: Column = None
    """1 for up, and -1 for down."""
    more: Mapping[str, Column] = {}
    """Further columns. They are stored, read and exported like the others."""


class RankedEdges(NamedTuple):
    tail: Column = ()
    head: Column = ()
    rank: Column = ()
    weight: Column = None
    score: Column = None
    sign: Column = None
    """1 for activation, and -1 for inhibition."""
    more: Mapping[str, Column] = {}


class Reconstruction(NamedTuple):
    proteins: RankedProteins
    edges: RankedEdges = RankedEdges()
    paths: RankedPaths | None = None
    notices: Sequence[str] = ()
    summary: Mapping[str, Any] = {}
    """These become properties of the run, such as its `objective`."""
    tables: Sequence[Table] = ()
    directed: bool = True
    """Whether an edge's direction means anything."""

    @classmethod
    def of_paths(cls, found: RankedPaths) -> Self:
        """The paths, with the rankings that follow from them."""
        network, proteins, edges = found.network, found.ranked_proteins(), found.ranked_edges()
        tail, head = (network.proteins[end[edges.items]] for end in (network.tail, network.head))
        return cls(
            RankedProteins(
                network.proteins[proteins.items],
                proteins.rank,
                proteins.score,
                more={"paths": proteins.paths},
            ),
            RankedEdges(
                tail, head, edges.rank, network.weight[edges.items], edges.score, more={"paths": edges.paths}
            ),
            found,
            found.notices,
        )
