"""What the fit loses without a link."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.logic.deadline import Deadline
from cellwiring.engine.logic.network import Gate
from cellwiring.engine.logic.problem import Problem
from cellwiring.engine.logic.search import Solution, Solver, search
from cellwiring.engine.logic.stages import Stage, pooled_mse, train_stages


def with_needed_links(
    problem: Problem, added: Flags, links: Sequence[int], start: Flags, solve: Solver, deadline: Deadline
) -> Solution:
    """The best model whose added gates are among `links`, and that fits worse without any one of them.

    At a low beta an added link can pay for itself as a shortcut, by making the model smaller. That is no
    evidence for it. So each link in turn is banned, for good if the rest fit as well. The result is proved
    if every search was.
    """
    banned = added.copy()
    banned[list(links)] = False
    best = solve(problem.banning(banned), deadline.share(2), start=start)
    proved = best.proved_optimal
    solve = solve if proved else partial(solve, method="genetic")
    for place, link in enumerate(links):
        trial = banned | (added & ~best.selection)
        trial[link] = True
        if best.selection[link]:
            without = solve(problem.banning(trial), deadline.share(len(links) - place), start=best.selection)
            proved &= without.proved_optimal
            if problem.mse(without.predicted) <= problem.mse(best.predicted) + 1e-12:
                best, banned = without, trial
    return replace(best, proved_optimal=proved)


def ban_losses(stages: Sequence[Stage], links: Iterable[Gate], deadline: Deadline) -> dict[Gate, float]:
    """By how much the MSE of optimal stages rises when a link is banned, with every AND that includes it.

    A link is left out if the optimum without it is not proved in time.
    """
    losses = {}
    for link in links:
        banned = np.array([gate.includes(link) for gate in stages[0].problem.candidates.gates], np.bool_)
        if not any((banned & stage.selection).any() for stage in stages):
            losses[link] = 0.0
            continue
        problems = {stage.time: stage.problem.banning(banned) for stage in stages}
        first = search(problems[stages[0].time], deadline.share(3), start=stages[0].selection)
        without, proved = train_stages(problems, first, Deadline(deadline.share(3)))
        if proved and len(without) == len(stages):
            losses[link] = pooled_mse(without) - pooled_mse(stages)
    return losses
