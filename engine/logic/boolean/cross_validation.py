"""Which added links to trust: those that predict held-out conditions, and that the fit needs."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cellwiring.engine.arrays import Flags, Offsets
from cellwiring.engine.logic.boolean.beta_path import Segment
from cellwiring.engine.logic.candidates.gates import WeightedProblem
from cellwiring.engine.logic.search.deadline import Deadline
from cellwiring.engine.logic.search.exact import Solution, Solver
from cellwiring.engine.logic.search.problem import Problem


def cross_validate(
    weighted: WeightedProblem,
    path: Sequence[Segment],
    folds: int,
    seed: int,
    solve: Solver,
    deadline: Deadline,
) -> tuple[list[Segment], bool]:
    """Give each segment its typical beta's error on held-out conditions. Also, whether all was proved."""
    whole = weighted.problem
    conditions = np.flatnonzero(~np.isnan(whole.values).all(axis=1))
    if len(conditions) < 2:
        return list(path), True
    parts = np.array_split(np.random.default_rng(seed).permutation(conditions), min(folds, len(conditions)))
    # The PKN alone is quick to prove, and a fold's other searches start from it. A model of the whole data
    # would give the held-out values away.
    problems = [_without(weighted, held) for held in parts]
    alone = [solve(fold.at(math.inf), deadline.share(2 * len(parts)), start=None) for fold in problems]
    easy = all(segment.proved for segment in path)
    errors, proved, searches = np.zeros(len(path)), True, len(parts) * (len(path) - 1)
    for held, fold, found in zip(parts, problems, alone, strict=True):
        for place, segment in reversed(list(enumerate(path))):
            if segment.beta_to < math.inf:
                # Where the path had no proof a fold will have none, and its time is better spent on breeding.
                how = solve if segment.proved else partial(solve, method="genetic")
                seconds = deadline.share((1 + searches) / 2 if easy else searches)
                found = how(fold.at(segment.typical_beta), seconds, start=found.selection)
                searches -= 1
            errors[place] += np.nansum((found.predicted[held] - whole.values[held]) ** 2)
            proved &= found.proved_optimal
    scored = zip(path, (errors / whole.measured).tolist(), strict=True)
    return [replace(segment, held_out_mse=error) for segment, error in scored], proved


def _without(weighted: WeightedProblem, conditions: Offsets) -> WeightedProblem:
    """Penalties shrink with the share of values that is kept, so that a beta means the same in each fold."""
    whole, values = weighted.problem, weighted.problem.values.copy()
    values[conditions] = np.nan
    share = np.count_nonzero(~np.isnan(values)) / whole.measured
    return replace(weighted, problem=replace(whole, values=values, penalties=whole.penalties * share))


def best_segment(path: Sequence[Segment]) -> Segment:
    """The one of least held-out error; of equals, the one that adds least."""
    return min(reversed(path), key=lambda segment: round(segment.held_out_mse or 0, 12))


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
