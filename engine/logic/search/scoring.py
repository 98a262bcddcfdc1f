"""Scoring many models of one problem at a time, in compiled code."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.kernels.dynamics import Cues, Gates, State, step_limit
from cellwiring.engine.logic.search.packing import number_gates, pack_cues
from cellwiring.engine.logic.search.problem import Problem

BATCH_WORK = 20_000_000


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry for each model. A model that is not valid has no fit, and scores infinity."""

    mse: Floats
    objective: Floats


class Scorer:
    """A problem packed once for many batches. `score` releases the GIL, and threads may share a scorer."""

    def __init__(self, problem: Problem) -> None:
        species = problem.candidates.species
        gates = number_gates(problem.candidates.gates, species)
        words = (len(problem.values) + 63) // 64
        self.problem = problem
        self._gates = Gates._make([*(np.array(row, np.uint32) for row in gates[:-1]), gates.extra])
        self.cues = Cues(*(_split(row, words) for row in pack_cues(problem.experiment, species)))
        self.readouts = np.array([species.index(name) for name in problem.experiment.readouts], np.uint32)
        self.errors = _errors_by_byte(problem.error_of_switching_on, words)
        # Without such a loop, every settled state of every model is founded (Fages' theorem).
        self._may_latch = problem.candidates.has_loop(only_activations=True)
        self.batch = 1 + BATCH_WORK // (len(gates.outputs) + 20 * len(species) * words)
        """So many models take little memory, and are scored soon enough for a deadline or Ctrl-C."""

    def score(self, selections: Flags) -> Scores:
        """Simulate and score the models given as rows of flags, in shape (models, candidate gates)."""
        from cellwiring.engine.logic.kernels.scoring import Batch, score_batch

        problem = self.problem
        batch = Batch(self._checked(selections), *np.empty((2, len(selections))))
        self.run(score_batch, batch)
        mse = np.maximum(problem.error_when_off + batch.errors, 0) / problem.measured
        return Scores(mse, mse + batch.penalties / problem.measured)

    def predict(self, selections: Flags) -> Offsets:
        """Words of 64 conditions, in shape (models, readouts + 1, words).

        The last row has the conditions in which a model is not valid; the others, where else a readout is on.
        """
        from cellwiring.engine.logic.kernels.scoring import Outcomes, predict_batch

        words = np.empty((len(selections), len(self.readouts) + 1, len(self.errors)), np.int64)
        self.run(predict_batch, Outcomes(self._checked(selections), words))
        return words

    def _checked(self, selections: Flags) -> Flags:
        if selections.ndim != 2 or selections.shape[1] != len(self._gates.outputs):
            raise InputError(
                f"The selections have shape {selections.shape}. Give a row for each model, "
                f"with a flag for each of the {len(self._gates.outputs):,} candidate gates."
            )
        return np.ascontiguousarray(selections, np.bool_)

    def run(self, kernel: Callable[..., None], batch: object) -> None:
        """Call a kernel that simulates, with working space of its own."""
        from cellwiring.engine.logic.kernels.scoring import Fit

        gates, species = self._gates, len(self.problem.candidates.species)
        kernel(
            gates,
            self.cues,
            Fit(self.readouts, self.errors, self.problem.penalties, self._may_latch),
            batch,
            Gates._make([*map(np.empty_like, gates[:-1]), gates.extra]),
            State(np.zeros(2 * species, np.int64), *np.zeros((3, species), np.int64)),
            step_limit(species),
        )


def _split(row: list[int], words: int) -> np.ndarray:
    """Integers of any length as 64-bit words, in shape (words, len(row))."""
    octets = b"".join(number.to_bytes(8 * words, "little") for number in row)
    return np.frombuffer(octets, "<i8").reshape(len(row), words).T.copy()


def _errors_by_byte(errors: Floats, words: int) -> Floats:
    """The error of each pattern of 8 conditions, in shape (words, readouts, 8 bytes, 256 patterns)."""
    padded = np.pad(errors, ((0, 64 * words - len(errors)), (0, 0))).reshape(words, 8, 8, -1)
    patterns = (np.arange(256) >> np.arange(8)[:, None]) & 1
    return np.ascontiguousarray(np.einsum("wbir,ip->wrbp", padded, patterns))
