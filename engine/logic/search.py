"""The exact search: the best valid model, with a proof or, at a time limit, a lower bound."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from clingo import Control

from cellwiring.engine.arrays import Flags
from cellwiring.engine.logic.deadline import Deadline
from cellwiring.engine.logic.encoding import Encoding
from cellwiring.engine.logic.network import distances
from cellwiring.engine.logic.problem import Problem
from cellwiring.engine.logic.ranking import Costs
from cellwiring.engine.logic.simulation import Simulation, simulate

# Core-guided search raises the lower bound, and taking the heaviest weights first yields models on the way.
# Without shrinking its cores, it stalls on dense networks with noisy data.
SOLVER_OPTIONS = ("--opt-strategy=usc,oll,stratify", "--opt-usc-shrink=min,4", "--models=0")

POLL_SECONDS = 0.05
FIRST_HORIZON = 16
LAST_HORIZON = 128


@dataclass(frozen=True, eq=False)
class Solution:
    """The best valid model that a search found."""

    selection: Flags
    predicted: Flags
    """Shape (conditions, readouts)."""
    objective: float
    lower_bound: float
    """No valid model has a smaller objective."""
    proved_optimal: bool


def search(problem: Problem, time_limit: float | None = None) -> Solution:
    """Find the valid model that comes first in the order of `Rank`, within `time_limit` seconds of wall time.

    The solver finds the best model that has a fitting founded fixed point. If simulation reaches that state,
    the model is optimal. If not, the solver is taught the dynamics of a condition that went wrong, which
    rules out every model that fails there in the same number of steps, and is asked again.
    """
    deadline = Deadline(time_limit)
    costs = Costs.of(problem)
    best = _Best(costs)
    least_cost = int(np.minimum(costs.of_readouts, 0).sum())
    readouts = [problem.candidates.species.index(name) for name in problem.experiment.readouts]
    horizons: dict[int, int] = {}
    proved = False

    with suppress(TimeoutError):
        control = Control(SOLVER_OPTIONS, message_limit=0)
        encoding = Encoding(control, costs, deadline)
        while True:
            finished, answer = _solve(control, encoding, best, deadline)
            if not finished:
                least_cost = max(least_cost, encoding.least_cost())
                break
            if (
                answer is None
                or (claim := costs.rank(answer.selection, answer.state[:, readouts])) >= best.rank
            ):
                proved = True
                break
            least_cost = max(least_cost, claim.cost)
            _refute(answer, problem, encoding, horizons)

    objective = problem.objective(best.selection, best.predicted)
    lower_bound = objective if proved else costs.least_objective(min(least_cost, best.rank.cost))
    return Solution(best.selection, best.predicted, objective, lower_bound, proved)


@dataclass(frozen=True, eq=False)
class _Answer:
    selection: Flags
    state: Flags
    simulation: Simulation


class _Best:
    """The best valid model so far. At first it is the one without gates, which is always valid."""

    def __init__(self, costs: Costs) -> None:
        self._costs = costs
        self.selection = np.zeros(len(costs.of_gates), np.bool_)
        self.predicted = self._simulate(self.selection).predicted
        self.rank = costs.rank(self.selection, self.predicted)
        self._untried = self._flips()

    def offer(self, selection: Flags) -> Simulation:
        """Simulate a model, and keep it if it is valid and better."""
        simulation = self._simulate(selection)
        if simulation.valid and (rank := self._costs.rank(selection, simulation.predicted)) < self.rank:
            self.selection, self.predicted, self.rank = selection, simulation.predicted, rank
            self._untried = self._flips()
        return simulation

    def try_neighbour(self) -> bool:
        """Offer the best model with one gate added or removed. False once all of those have failed."""
        gate = next(self._untried, None)
        if gate is None:
            return False
        selection = self.selection.copy()
        selection[gate] ^= True
        self.offer(selection)
        return True

    def _flips(self) -> Iterator[int]:
        """Every gate, the selected ones first."""
        return map(int, np.argsort(~self.selection, kind="stable"))

    def _simulate(self, selection: Flags) -> Simulation:
        problem = self._costs.problem
        return simulate(problem.model(selection), problem.experiment)


def _solve(
    control: Control, encoding: Encoding, best: _Best, deadline: Deadline
) -> tuple[bool, _Answer | None]:
    """Run the solver, offering its answers to `best`. Returns whether it finished, and its last answer.

    The solver has its own thread, so that this one can notice Ctrl-C and the deadline. When answers are slow
    to come, this one improves the best model meanwhile, in case time runs out.
    """
    answer = None
    with control.solve(yield_=True, async_=True) as handle:
        while True:
            handle.resume()
            patience = POLL_SECONDS
            while not handle.wait(patience):
                if deadline.passed:
                    return False, answer
                patience = 0 if best.try_neighbour() else POLL_SECONDS
            model = handle.model()
            if model is None:
                return True, answer
            selection = encoding.selection(model)
            answer = _Answer(selection, encoding.state(model), best.offer(selection))
            if deadline.passed:
                return False, answer


def _refute(answer: _Answer, problem: Problem, encoding: Encoding, horizons: dict[int, int]) -> None:
    """Remove an answer that its simulation contradicts, and as many like it as can be."""
    simulation = answer.simulation
    faulty = simulation.oscillating | simulation.unfounded
    # A species behaves the same in every model that has the same gates upstream of it. A valid model has
    # been offered under its true fit, so it can go as well, but only that one.
    sources = problem.model(answer.selection).sources()
    upstream = [set(distances([simulation.species[s]], sources)) for s in np.flatnonzero(faulty.any(axis=0))]
    encoding.exclude(answer.selection, min(upstream, key=len, default=set(simulation.species)))

    # A fault in a condition that is already followed shows that it is followed for too few steps.
    wrong = (faulty | (simulation.active != answer.state)).any(axis=1)
    extensible = [c for c in np.flatnonzero(wrong).tolist() if horizons.get(c, 0) < LAST_HORIZON]
    if extensible:
        condition = max(extensible, key=lambda c: horizons.get(c, 0))
        horizons[condition] = max(FIRST_HORIZON, 2 * horizons.get(condition, 0))
        encoding.follow_dynamics(condition, horizons[condition])
