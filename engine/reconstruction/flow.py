"""How a signal may move through the cell, and which interactions the cell allows at all."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, product

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Texts, positions
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.localization import Localization
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.reconstruction.kernels.path_arrays import MAX_COMPARTMENTS


@dataclass(frozen=True)
class Flow:
    """A signal starts in `start`, may always stay where it is or take one of `moves`, and ends in `end`."""

    compartments: tuple[str, ...]
    moves: tuple[tuple[str, str], ...]
    start: str
    end: str

    def __post_init__(self) -> None:
        if len(self.compartments) > MAX_COMPARTMENTS:
            raise InputError(f"A flow may have at most {MAX_COMPARTMENTS} compartments.")
        named = {self.start, self.end, *(name for move in self.moves for name in move)}
        if unknown := sorted(named - set(self.compartments)):
            raise InputError(f"The flow uses {listing(unknown)}. Add each to its compartments.")
        reached = {self.start}
        for _ in self.compartments:
            reached |= {there for here, there in self.moves if here in reached}
        if self.end not in reached:
            raise InputError(f"No moves of the flow lead from {self.start} to {self.end}. Add some that do.")

    @cached_property
    def itineraries(self) -> list[list[str]]:
        """What each code of the dynamic program stands for: a protein's compartments, in order."""
        codes = product((None, *self.compartments), repeat=3)
        return [[name for name, _ in groupby(code) if name is not None] for code in codes]

    def move_bits(self) -> tuple[int, ...]:
        """For each compartment, a number with bit d set if the signal may move on to compartment d."""
        names = self.compartments
        return tuple(
            sum(1 << names.index(d) for d in names if (c, d) in self.moves and c != d) for c in names
        )


MEMBRANE_TO_NUCLEUS = Flow(
    compartments=("ExtMem", "Cytosol", "Nucleus"),
    moves=(("ExtMem", "Cytosol"), ("Cytosol", "Nucleus")),
    start="ExtMem",
    end="Nucleus",
)
"""The flow of the LocPL paper (Youssef, Law and Ritz 2019)."""

FLOWS: dict[str, Flow] = {
    "membrane-to-nucleus": MEMBRANE_TO_NUCLEUS,
    "mitochondria": Flow(
        compartments=("ExtMem", "Cytosol", "Mitochondria", "Nucleus"),
        moves=(*MEMBRANE_TO_NUCLEUS.moves, ("Cytosol", "Mitochondria"), ("Mitochondria", "Cytosol")),
        start="ExtMem",
        end="Nucleus",
    ),
    "nuclear-receptor": Flow(
        compartments=("Cytosol", "Nucleus"), moves=(("Cytosol", "Nucleus"),), start="Cytosol", end="Nucleus"
    ),
}


def scores_along(localization: Localization, proteins: Texts, flow: Flow) -> Floats:
    """The scores of a network's proteins in the compartments of the flow."""
    if missing := [name for name in flow.compartments if name not in localization.offered]:
        raise InputError(
            f"The localization has no scores for {listing(missing)}, which the flow passes through. "
            f"Its compartments are {listing(localization.offered)}."
        )
    scores = localization.scores_in(proteins, flow.compartments)
    if len(proteins) and not scores.any() and set(localization.proteins).isdisjoint(proteins):
        raise InputError(
            f"No protein of the interactome ({listing(proteins, 2)}) has a localization score "
            f"({listing(localization.proteins, 2)}). Both must use the same kind of id. "
            "Or load a mapping between them with `cellwiring load identifiers FILE`."
        )
    return scores


def colocalized(network: Interactome, scores: Floats) -> Flags:
    """The edges whose ComPPI interaction score, 1 - product over c of (1 - tail_c x head_c), is above 0.

    That is so exactly when both ends have a score in one compartment. `scores` has a row for each protein.
    """
    places = np.packbits(scores > 0, axis=1)
    shared = np.zeros(len(network.tail), np.uint8)
    for byte in places.T:
        shared |= np.repeat(byte, network.out_degrees) & byte.take(network.head)
    return shared > 0


def supported(network: Interactome, comppi: Interactome) -> Flags:
    """The edges that ComPPI's own interaction file lists, either way round, with a score above 0."""
    index = positions(comppi.proteins, network.proteins).astype(np.int64)
    tail, head = index[comppi.tail], index[comppi.head]
    listed = (comppi.weight > 0) & (tail >= 0) & (head >= 0)
    tail, head, size = tail[listed], head[listed], len(network.proteins)
    pairs = np.concatenate([tail * size + head, head * size + tail])
    return np.isin(network.tail.astype(np.int64) * size + network.head, pairs)
