"""Judging stored runs one by one, over several pathways, and against each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Indices, Offsets
from cellwiring.engine.progress import Progress
from cellwiring.engine.reconstruction import evaluation
from cellwiring.engine.reconstruction.kernels.path_arrays import Paths

_BINS = 25
_AVERAGED = ("accuracy", "matched_accuracy", "path_accuracy", "posfrac")
_OF_PROTEINS = ("protein_accuracy", "degree_baseline", "popular_baseline")
_NO_CURVE = evaluation.Curve(np.arange(0), np.arange(0), np.arange(0), positives=0)


@dataclass(frozen=True, eq=False)
class Assessment:
    run: str
    method: str
    interactome: str
    pathway: str
    """For an aggregate, the pathways joined by ` + `."""
    judgement: evaluation.Judgement
    run_id: str | None = None
    """None for an aggregate."""
    tie_histogram: list[int] = field(default_factory=list)
    """The signaling scores of the paths in the largest tie, counted in equal bins from 0 to 1."""
    truth: evaluation.Truth | None = None
    matched: evaluation.Curve | None = None
    """The curve as far as it is fair to compare, once that is known."""

    @property
    def compared(self) -> evaluation.Curve:
        return self.matched or self.judgement.curve

    def row(self) -> dict[str, Any]:
        curve = self.judgement.curve
        return {
            **{name: getattr(self, name) for name in ("run", "run_id", "method", "interactome", "pathway")},
            **self.judgement.figures,
            **{
                f"curve_{name}": getattr(curve, name).tolist()
                for name in ("rank", "precision", "recall", "f1")
            },
            "window_posfrac": self.judgement.posfrac.tolist(),
            "tie_histogram": self.tie_histogram,
        }


class Ranking(NamedTuple):
    """A stored run, in the indices of its interactome's proteins."""

    run: str
    run_id: str
    method: str
    interactome: str
    pathway: str
    members: evaluation.Members
    merit: Floats
    """For each protein, more for an earlier place in the run's table; minus infinity if it has none."""
    given: Flags
    truth: evaluation.Truth | None
    """None if the pathway has no known edges."""
    paths: Paths
    tie_rank: Offsets
    signaling: Floats
    """Empty if it has no signaling scores."""
    ordered_ties: bool
    """If not, the order of ids must neither help nor harm it."""
    edges: tuple[Indices, Indices, Offsets] | None
    """Tails, heads and ranks, if its edges are not ranked by its paths."""


class Evaluation(NamedTuple):
    assessments: list[dict[str, Any]]
    comparisons: list[dict[str, Any]]
    notices: list[str]


def evaluate(rankings: Sequence[Ranking], _progress: Progress, *, seed: int, window: int) -> Evaluation:
    notices: list[str] = []
    found = matched([_assess(ranking, seed, window) for ranking in rankings], notices)
    notices += [
        f"{one.run!r} ranks only {count:,} proteins that were not given, of the "
        f"{evaluation.PROTEINS_JUDGED} that protein_accuracy judges. A larger run may score higher."
        for one in rankings
        if (count := np.count_nonzero((one.merit > -np.inf) & ~one.given))
        < min(evaluation.PROTEINS_JUDGED, int(np.count_nonzero(~one.given)) // 10)
    ]
    found += aggregates(found, notices)
    return Evaluation([part.row() for part in found], comparisons(found), notices)


def _assess(run: Ranking, seed: int, window: int) -> Assessment:
    named, of_proteins = (
        (run.run, run.method, run.interactome, run.pathway),
        run.members.figures(run.merit, run.given),
    )
    if run.truth is None:
        return Assessment(*named, evaluation.Judgement(of_proteins, _NO_CURVE, np.empty(0)), run.run_id)
    order = None if run.ordered_ties else evaluation.shuffled_ties(run.tie_rank, seed)
    edges = run.edges and evaluation.distinct(
        evaluation.pair_numbers(*run.edges[:2], run.truth.size), run.edges[2]
    )
    judgement = evaluation.judge(run.truth, run.paths, run.tie_rank, order=order, edges=edges, window=window)
    histogram = []
    if len(run.signaling) == len(run.tie_rank) and judgement.figures["tie_groups"] and edges is None:
        tied = run.signaling[run.tie_rank == np.bincount(run.tie_rank).argmax()]
        histogram = np.histogram(tied, _BINS, range=(0, 1))[0].tolist()
    judgement = replace(judgement, figures=judgement.figures | of_proteins)
    return Assessment(*named, judgement, run.run_id, histogram, run.truth)


def matched(assessments: list[Assessment], notices: list[str]) -> list[Assessment]:
    """Judge each run also to the depth of the shortest on its pathway, lest that lose by its length."""
    lengths = defaultdict(list)
    for one in assessments:
        if one.judgement.figures.get("pairs"):
            lengths[one.pathway].append(int(one.judgement.figures["pairs"]))
    depths = {
        pathway: min(counts)
        for pathway, counts in lengths.items()
        if min(counts) < min(max(counts), evaluation.PAIRS_JUDGED)
    }
    notices += [
        f"The runs on {pathway!r} rank from {depth:,} to {max(lengths[pathway]):,} pairs, so compare them by "
        f"matched_accuracy. It and the F1 test take the first {depth:,} of each. A higher `k` ranks more."
        for pathway, depth in depths.items()
    ]

    def cut(one: Assessment) -> Assessment:
        if one.truth is None or one.judgement.ranked is None:
            return one
        ranked = one.judgement.ranked.first(depths.get(one.pathway))
        figures = one.judgement.figures | {"matched_accuracy": one.truth.accuracy(ranked.pairs)}
        return replace(
            one, judgement=replace(one.judgement, figures=figures), matched=one.truth.curve(ranked)
        )

    return list(map(cut, assessments))


def aggregates(assessments: list[Assessment], notices: list[str]) -> list[Assessment]:
    """One for each method and interactome that has one run on each of several pathways."""
    groups, found = defaultdict(list), []
    for assessment in assessments:
        groups[assessment.method, assessment.interactome].append(assessment)
    for (method, interactome), group in groups.items():
        name, pathways = f"{method} on {interactome}", sorted({part.pathway for part in group})
        if 1 < len(pathways) < len(group):
            notices.append(f"There is no aggregate for {name}, which has several runs for one pathway.")
        elif len(pathways) > 1:
            parts = [part.judgement for part in group]
            curve = evaluation.aggregated([part.curve for part in parts])
            figures = {
                key: float(np.mean(values))
                for key in (*_OF_PROTEINS, *_AVERAGED)
                if (values := [part.figures[key] for part in parts if key in part.figures])
            }
            figures |= evaluation.curve_figures(curve) if curve.positives else {}
            whole = evaluation.Judgement(figures, curve, np.empty(0))
            compared = evaluation.aggregated([part.compared for part in group])
            found.append(Assessment(name, method, interactome, " + ".join(pathways), whole, matched=compared))
    return found


def comparisons(assessments: list[Assessment]) -> list[dict[str, Any]]:
    """Test each against each other on the same pathways, both ways round."""
    return [
        {
            "pathway": one.pathway,
            "run": one.run,
            "versus": other.run,
            "f1_p": evaluation.chance_of_excess(one.compared.f1, other.compared.f1),
            "posfrac_p": evaluation.chance_of_excess(one.judgement.posfrac, other.judgement.posfrac),
        }
        for one, other in permutations(assessments, 2)
        if one.pathway == other.pathway and one.compared.positives
    ]
