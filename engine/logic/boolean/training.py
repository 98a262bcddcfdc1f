"""From a prior-knowledge network (PKN) and an experiment to the best Boolean model."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.logic.boolean.ban_losses import ban_losses
from cellwiring.engine.logic.boolean.beta_path import Segment, beta_path
from cellwiring.engine.logic.boolean.checks import admit
from cellwiring.engine.logic.boolean.cross_validation import best_segment, cross_validate, with_needed_links
from cellwiring.engine.logic.boolean.family import list_family
from cellwiring.engine.logic.boolean.mechanisms import mechanisms
from cellwiring.engine.logic.boolean.new_conditions import predict_untried
from cellwiring.engine.logic.boolean.result import Training
from cellwiring.engine.logic.boolean.settings import Settings
from cellwiring.engine.logic.boolean.stages import Stage, train_stages
from cellwiring.engine.logic.candidates.gates import Candidates, prepare
from cellwiring.engine.logic.candidates.physical import Physical
from cellwiring.engine.logic.search.cellnoptr_objective import with_baseline
from cellwiring.engine.logic.search.deadline import Deadline
from cellwiring.engine.logic.search.exact import Solution, search
from cellwiring.engine.logic.search.problem import Problem


def train(
    pkn: LogicNetwork,
    experiment: Experiment,
    settings: Settings | None = None,
    *,
    own: LogicNetwork | None = None,
    pin: Physical | None = None,
    interactome: Physical | None = None,
) -> Training:
    """Offer the PKN's gates and those inferred from the data, and select the ones that fit best.

    The model minimises (squared error + alpha x weighted size) / measured values among those that settle in a
    founded state in every condition. An added gate weighs beta, times its factor from the `pin`. Of equal
    optima the smallest wins, then the one whose sorted gates come first. Unless beta is given, it is chosen
    by cross-validation, and the model keeps only those of that beta's added gates that its fit needs.

    `own` is a network that stands in for an inferred one. Mechanisms run through the `interactome`, or else
    the `pin`. The time limit holds for each step: the beta path, its validation, the search, and so on.
    """
    settings = settings or Settings()
    experiment, times, notices = admit(pkn, experiment, settings)
    offer = prepare(pkn, experiment, times[0], settings, own, pin)
    steps = _Steps(offer, experiment, times, settings)

    path = steps.path()
    if settings.beta is None and path:
        chosen = best_segment(path)
        beta, best, held_out_mse = chosen.typical_beta, steps.validated(chosen, path), chosen.held_out_mse
    else:
        beta = 1.0 if settings.beta is None else settings.beta
        best, held_out_mse = steps.best(beta, path)
    stages, proved = steps.stages(beta, best)
    result = Training(
        pkn,
        offer,
        stages,
        best.objective,
        best.lower_bound,
        proved,
        notices=(),
        beta=beta if offer.added.any() else None,
        path=path,
        held_out_mse=held_out_mse,
    )
    result = steps.with_family(steps.with_ban_losses(result), best)
    result = steps.with_mechanisms(result, interactome or pin)
    return replace(result, notices=(*notices, *offer.notices, *steps.notices))


class _Steps:
    """The steps of one training, and the notices that they leave."""

    def __init__(
        self, offer: Candidates, experiment: Experiment, times: list[float], settings: Settings
    ) -> None:
        self._offer, self._times, self._settings = offer, times, settings
        self._weighted = [
            offer.weighted(Problem.of(offer.network, experiment, time=time, alpha=settings.alpha))
            for time in times
        ]
        self._solve = partial(search, method=settings.search, seed=settings.seed)
        self._deadline: Callable[[], Deadline] = partial(Deadline, settings.time_limit)
        self.notices: list[str] = []

    def _cut_short(self, what: str) -> None:
        if self._settings.search == "exact":
            self.notices.append(f"The time limit cut short {what}. Raise --time-limit for a proof.")

    def path(self) -> list[Segment]:
        """The validated beta path, if it is asked for or beta must be chosen."""
        settings, weighted = self._settings, self._weighted[0]
        if not weighted.added.any() or (settings.beta is not None and not settings.beta_path):
            return []
        if settings.alpha == 0 or settings.objective != "mse":
            raise InputError(
                "Alpha 0 and --objective cellnoptr have no beta path. Give a --beta, and no --beta-path."
            )
        if settings.later_times and settings.beta is None:
            raise InputError(
                "Cross-validation sees only the first time, and would price out a link that acts late. "
                "With --later-times, give a --beta; 100 asks an added input to mend a squared error of 0.1."
            )
        path = beta_path(
            weighted, min(1.0, 1.0 if settings.beta is None else settings.beta), self._solve, self._deadline()
        )
        path, proved = cross_validate(
            weighted, path, settings.folds, settings.seed, self._solve, self._deadline()
        )
        if path[0].held_out_mse is None and settings.beta is None:
            raise InputError("One measured condition is too few to choose beta by. Give a --beta.")
        if not all(segment.proved for segment in path):
            self._cut_short("the beta path, which may lack segments")
        if not proved:
            self._cut_short("cross-validation, so the held-out errors are those of unproved models")
        return path

    def validated(self, chosen: Segment, path: list[Segment]) -> Solution:
        """The model of the segment that cross-validation chose, without the links that it does not need."""
        weighted, selection = self._weighted[0], chosen.solution.selection
        problem = weighted.at(chosen.typical_beta)
        weakest_first = sorted(
            np.flatnonzero(selection & weighted.added).tolist(),
            key=lambda link: max(segment.beta_to for segment in path if segment.solution.selection[link]),
        )
        best = with_needed_links(
            problem, weighted.added, weakest_first, selection, self._solve, self._deadline()
        )
        if spare := problem.model(selection & weighted.added & ~best.selection).gates:
            self.notices.append(
                f"Left out these links of the optimum at beta {chosen.typical_beta:g}, as the model fits as "
                f"well without them: {listing(gate.rule for gate in spare)}."
            )
        if not best.proved_optimal:
            self._cut_short("the search for the model, and for added links that it does not need")
        if best.proved_optimal and chosen.proved:
            return best
        return replace(best, proved_optimal=False, lower_bound=min(chosen.lower_bound, best.objective))

    def best(self, beta: float, path: list[Segment]) -> tuple[Solution, float | None]:
        """The first stage's model at a given beta, and its held-out error if the path has its added links."""
        settings, weighted, deadline = self._settings, self._weighted[0], self._deadline()
        problem, scale = weighted.at(beta), 1.0
        if settings.objective == "cellnoptr":
            problem, scale = with_baseline(problem)
        segment = next((segment for segment in path if beta <= segment.beta_to), None)
        start = None if segment is None else segment.solution.selection
        if start is None and weighted.added.any():
            start = self._solve(weighted.at(math.inf), deadline.share(4)).selection
        found = self._solve(problem, deadline.share(1), start=start)
        found = replace(
            found,
            predicted=found.predicted[: len(weighted.problem.values)],
            objective=found.objective * scale,
            lower_bound=found.lower_bound * scale,
        )
        if not found.proved_optimal and settings.search == "exact":
            self.notices.append(
                f"The search reached its time limit of {settings.time_limit:g} s. The model is valid, but "
                f"the optimum's objective may be up to {found.objective - found.lower_bound:.3g} lower. "
                "Allow more time for a proof."
            )
        if segment is None:
            return found, None
        missed = not segment.proved and (found.selection & weighted.added & ~segment.solution.selection).any()
        return found, None if missed else segment.held_out_mse

    def stages(self, beta: float, best: Solution) -> tuple[list[Stage], bool]:
        problems = {time: each.at(beta) for time, each in zip(self._times, self._weighted, strict=True)}
        stages, proved = train_stages(problems, best, self._deadline())
        if unfitted := [f"{time:g}" for time in self._times[len(stages) :]]:
            self.notices.append(
                f"No choice of further gates was found that settles at time {unfitted[0]}, "
                f"so these times were not fitted: {listing(unfitted)}."
            )
        if best.proved_optimal and not proved:
            self.notices.append(
                "The later stages are not proved: time ran out, or a stage had too many optima."
            )
        return stages, proved

    def with_ban_losses(self, result: Training) -> Training:
        """A loss compares two proved optima."""
        if not result.proved_optimal or self._settings.objective != "mse":
            return result
        links = sorted({*result.offer.inferred, *result.added_links, *result.max_betas})
        losses = ban_losses(result.stages, links, self._deadline())
        if len(losses) < len(links):
            self._cut_short(f"the ban losses of {listing(link.rule for link in links if link not in losses)}")
        return replace(result, ban_losses=losses)

    def with_family(self, result: Training, best: Solution) -> Training:
        settings, problem = self._settings, result.stages[0].problem
        if not settings.family:
            return result
        family = list_family(
            problem,
            best,
            self._offer.added,
            fit_tolerance=settings.fit_tolerance,
            size_tolerance=settings.size_tolerance,
            cap=settings.max_models,
            deadline=self._deadline(),
        )
        if family.partial:
            self.notices.append(
                f"The family stopped at {len(family.mse):,} models, so its frequencies and predictions are "
                "partial. Narrow the tolerances, or raise --max-models and --time-limit."
            )
        return replace(result, family=family, predictions=predict_untried(problem, family.selections))

    def with_mechanisms(self, result: Training, physical: Physical | None) -> Training:
        """Explain each input that the PKN does not offer, for the added gates of the model and the path."""
        if physical is None or not self._settings.mechanisms:
            return result
        origins = self._offer.origins.items()
        curated = {
            (read, gate.output) for gate, origin in origins if origin != "added" for read in gate.inputs
        }
        needed = {
            gate: [(read.species, gate.output) for read in gate.inputs if (read, gate.output) not in curated]
            for gate in sorted({*result.added_links, *result.max_betas})
        }
        links = {link for inputs in needed.values() for link in inputs}
        found = mechanisms(links, physical, result.pkn, self._offer.bypassed, self._settings.mechanisms)
        if lacking := [f"{source} to {target}" for (source, target), paths in found.items() if not paths]:
            self.notices.append(f"No path of proteins leads from {listing(lacking)}.")
        explained = {
            gate: [path for link in inputs for path in found[link]] for gate, inputs in needed.items()
        }
        return replace(result, mechanisms=explained)
