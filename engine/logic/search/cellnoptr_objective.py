"""CellNOptR's own objective, which scores the baseline too and scales size by that of the whole network."""

from dataclasses import replace

import numpy as np

from cellwiring.engine.logic.search.problem import Problem


def with_baseline(problem: Problem) -> tuple[Problem, float]:
    """A problem with the same optimum as that objective, and the factor that turns its objective into it.

        ((S0 + S1) / 2 + alpha x conditions x readouts x size / size of all candidates) / measured values

    S0 compares each baseline with the untreated state, so each comes after the conditions as one more.
    """
    experiment = problem.experiment

    def doubled(cues: np.ndarray) -> np.ndarray:
        return np.vstack([cues, np.zeros_like(cues)])

    scored = Problem(
        problem.candidates,
        replace(
            experiment, stimulated=doubled(experiment.stimulated), inhibited=doubled(experiment.inhibited)
        ),
        np.vstack([problem.values, experiment.values[0]]),
        problem.penalties * 2 * problem.values.size / max(1, problem.candidates.size),
    )
    return scored, scored.measured / (2 * problem.measured)
