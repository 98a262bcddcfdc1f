"""Fitting CNORode's equations by least squares, with exact gradients.

There are four starts, and 12 refits for the intervals. The bounds are n from 1 to 5, k from 0.1 to 0.9 and
tau from 0.01 to 10; for `eduati`, n = 3, with k and tau up to 1.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from scipy.optimize import Bounds, minimize

from cellwiring.engine.arrays import Floats
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.equations import Equations
from cellwiring.engine.logic.continuous.fitting import Measurements
from cellwiring.engine.logic.continuous.solver import Loss

BOUNDS = {"n": (1, 5), "k": (0.1, 0.9), "tau": (0.01, 10)}
EDUATI_BOUNDS = {"n": (3, 3), "k": (1e-3, 1), "tau": (1e-4, 1)}
"""Eduati et al. 2017 go down to 0, and then count values up to 0.001 as 0."""
STARTS = 4
ITERATIONS = 150


class LeastSquares:
    """The MSE of one cell line over the logarithms of n, k and tau. Each condition is a lane."""

    def __init__(self, equations: Equations, data: Measurements, weights: Floats | None = None) -> None:
        self._equations, self._data = equations, data
        circuit = equations.circuit(data.conditions)
        self._names = tuple(circuit.parameters)
        inputs = equations.inputs(circuit, data.conditions, data.baselines).T[None]
        shares = data.counts * (1 if weights is None else weights[:, None])
        measured, shares = (each.swapaxes(1, 2)[None] for each in (data.values, shares / shares.sum()))
        self._loss = Loss(circuit, inputs, measured, shares)

        usual = np.ma.masked_invalid(data.baselines).mean(axis=0).filled(0.5)
        self._fixed = np.array(
            [
                usual[equations.readouts.index(of)] if kind == "usual baseline" else 0
                for kind, of in self._names
            ],
            float,
        )
        bounds = EDUATI_BOUNDS if equations.form == "eduati" else BOUNDS
        self._free = np.array([name.kind in bounds for name in self._names])
        self._bounds = np.log([bounds[name.kind] for name in self._names if name.kind in bounds]).reshape(
            -1, 2
        )
        self._rates = np.array([name.kind == "tau" for name in self._names])

    def _values(self, logs: Floats) -> Floats:
        values = self._fixed.copy()
        values[self._free] = np.exp(logs)
        return values

    def __call__(self, logs: Floats) -> tuple[float, Floats]:
        values, batch = self._values(logs), self._loss.batch
        step = min(1.2 / values[self._rates].max(initial=1e-9), self._data.times[-1] / 8)
        gradient = self._loss.course_gradient(values[:, None], self._data.times, step).sum(axis=1)
        return float((self._loss.squared_errors * batch.weights).sum()), (2 * gradient * values)[self._free]

    def descend(self, logs: Floats, enough: float = 0) -> tuple[float, Floats]:
        """L-BFGS-B, until it converges or the MSE is down to `enough`."""

        def stop(intermediate_result: Any) -> None:
            if intermediate_result.fun <= enough:
                raise StopIteration

        if not len(logs):
            return self(logs)[0], logs
        options: Any = {"maxiter": ITERATIONS, "ftol": 1e-7, "gtol": 1e-7}
        found = minimize(
            self,
            logs,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(*self._bounds.T),
            callback=stop,
            options=options,
        )
        return found.fun, found.x

    def descents(self, random: np.random.Generator, enough: float = 0) -> Iterator[tuple[float, Floats]]:
        """From random starts, without end: curves of middling steepness, and rates that suit the times."""
        middle = {"n": math.log(2), "k": math.log(0.5), "tau": math.log(3 / self._data.times[-1])}
        centre = np.array([middle[name.kind] for name in self._names if name.kind in middle])
        while True:
            yield self.descend((centre + 0.4 * random.normal(size=len(centre))).clip(*self._bounds.T), enough)

    def ensemble(self, *fits: Floats) -> Ensemble:
        values = np.array([self._values(logs) for logs in fits]).T[None]
        return Ensemble(self._equations, self._data.cell_lines, self._names, values)


def fit_cnorode(
    equations: Equations, data: Measurements, random: np.random.Generator, resamples: int = 0
) -> tuple[Ensemble, Ensemble]:
    """The best of a few starts, and fits from there to Bayesian bootstraps of the conditions."""
    problem = LeastSquares(equations, data)
    best = min(islice(problem.descents(random), STARTS), key=lambda found: found[0])[1]
    weights = random.exponential(size=(resamples, len(data.conditions)))
    again = [LeastSquares(equations, data, each).descend(best)[1] for each in weights]
    return problem.ensemble(best), problem.ensemble(*again or [best])
