"""Simulated annealing (Kirkpatrick et al. 1983): quick walks without loops, and slower tours with them."""

from collections.abc import Iterator
from threading import Event

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.logic.kernels.annealing import NONE, Moves, Walk, Wiring, make_moves
from cellwiring.engine.logic.kernels.scoring import Tour, make_tour
from cellwiring.engine.logic.search.packing import number_gates
from cellwiring.engine.logic.search.scoring import Scorer

ADDING, DROPPING = 0.15, 0.25
"""The shares of moves that only add a gate, and that only drop one. The rest swap one for another."""
HOTTEST = 0.1
"""The first temperature, as a share of the error that one readout can make."""
COOLING = 1e-3
QUENCHING = 0.15
"""The share of the moves, at the end, that may not raise the cost."""
CHUNK = 20_000
"""Moves times words of conditions, between two looks at whether to stop."""


class Annealer:
    """A problem packed once for many walks. They release the GIL, and threads may share an annealer."""

    def __init__(self, scorer: Scorer) -> None:
        problem, species = scorer.problem, len(scorer.problem.candidates.species)
        gates = number_gates(problem.candidates.gates, problem.candidates.species)
        self._scorer = scorer
        self._outputs = np.array(gates.outputs, np.int64)
        further = np.array(gates.further, np.int64).reshape(len(self._outputs), gates.extra)
        negated, sources = np.divmod(np.column_stack([gates.first, gates.second, further]), species)
        pairs, links = np.unique((sources * species + self._outputs[:, None]).ravel(), return_inverse=True)
        readout = np.full(species, NONE)
        readout[scorer.readouts] = np.arange(len(scorer.readouts))
        self._wiring = Wiring(
            np.searchsorted(self._outputs, np.arange(species + 1)),
            sources,
            -negated,
            links.reshape(sources.shape),
            np.searchsorted(pairs // species, np.arange(species + 1)),
            pairs % species,
            problem.penalties,
            scorer.cues.stimulated.T.copy(),
            scorer.cues.allowed.T.copy(),
            readout,
            scorer.errors,
        )
        self._hottest = HOTTEST * np.abs(problem.error_of_switching_on).sum(axis=0).mean()
        # A species with many inputs has far more ANDs than plain links, and they are seldom the answer.
        widths = np.array([len(gate.inputs) for gate in problem.candidates.gates])
        _, kind, alike = np.unique(self._outputs * 2 + (widths > 1), return_inverse=True, return_counts=True)
        self._proposals = np.repeat(
            np.arange(len(kind)), np.ceil(np.sqrt(alike.max() / alike[kind])).astype(int)
        )

    def anneal(
        self, start: Flags, moves: int, heat: float, random: np.random.Generator, stop: Event
    ) -> Flags:
        """A loop-free model, so many moves from `start`. At a `heat` of 1 the walk forgets where it began."""
        walk = self.begin(start)
        for chunk in self._schedule(moves, heat, 1 + CHUNK // walk.active.shape[1], random, stop):
            self.move(walk, chunk)
        return walk.selection

    def tour(
        self, start: Flags, moves: int, heat: float, random: np.random.Generator, stop: Event, ban: int = NONE
    ) -> Flags:
        """The best valid model within so many moves from the valid `start`. Each move is simulated whole.

        It does without the gate `ban`, unless `start` is not valid without it.
        """
        selection: Flags = start & (np.arange(len(start)) != ban)
        if not np.isfinite(self._scorer.score(selection[None]).objective[0]):
            return start
        best, costs = selection.copy(), np.zeros(2)
        for chunk in self._schedule(moves, heat, self._scorer.batch, random, stop):
            chunk.add[chunk.add == ban] = NONE
            self._scorer.run(make_tour, Tour(selection, best, costs, self._wiring.first_gate, chunk))
        return best

    def detours(
        self, start: Flags, moves: int, heat: float, random: np.random.Generator, stop: Event, most: int
    ) -> Flags:
        """The best of at `most` so many tours, each without another gate of `start`."""
        bans = random.permutation(np.flatnonzero(start))[:most]
        found = [
            start,
            *(self.tour(start, moves, heat, random, stop, ban) for ban in bans if not stop.is_set()),
        ]
        return found[int(self._scorer.score(np.array(found)).objective.argmin())]

    def _schedule(
        self, moves: int, heat: float, chunk: int, random: np.random.Generator, stop: Event
    ) -> Iterator[Moves]:
        for first in range(0, moves, chunk):
            if stop.is_set():
                break
            cooled = np.arange(first, min(first + chunk, moves)) / (moves * (1 - QUENCHING))
            yield self.draw(heat * self._hottest * np.exp(np.log(COOLING) * cooled) * (cooled < 1), random)

    def begin(self, start: Flags) -> Walk:
        """A walk at `start`, without each gate that closes a loop with those before it."""
        wiring, gates = self._wiring, np.flatnonzero(start)
        species, active = len(wiring.readout), wiring.stimulated & wiring.allowed
        walk = Walk(
            np.zeros_like(start),
            np.zeros(len(start), np.int64),
            np.zeros(species, np.int64),
            np.zeros(len(wiring.targets), np.int64),
            active,
            active.copy(),
            np.zeros(1 << species.bit_length(), np.int64),
            np.zeros(species, np.bool_),
            np.zeros(species, np.int64),
            np.zeros(species, np.bool_),
        )
        self.move(
            walk, Moves(self._outputs[gates], gates, np.full(len(gates), -1.0), np.full(len(gates), np.inf))
        )
        return walk

    def draw(self, temperatures: np.ndarray, random: np.random.Generator) -> Moves:
        """A move for each temperature T. If it raises the cost by d, its chance is exp(-d / T)."""
        count = len(temperatures)
        gates = self._proposals[random.integers(len(self._proposals), size=count)]
        kind, place = random.random((2, count))
        return Moves(
            self._outputs[gates],
            np.where(kind < DROPPING, NONE, gates),
            np.where(kind > 1 - ADDING, -1, place),
            temperatures * random.standard_exponential(count),
        )

    def move(self, walk: Walk, moves: Moves) -> None:
        make_moves(self._wiring, walk, moves)
