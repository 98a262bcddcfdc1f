"""Judging stored runs one by one, over several pathways, and against each other."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any

import numpy as np

from cellwiring import queries
from cellwiring.engine.arrays import Texts
from cellwiring.engine.errors import InputError
from cellwiring.engine.reconstruction import evaluation
from cellwiring.queries.runs.evaluation import stored_edges, stored_paths

_UNORDERED_TIES = ("pathlinker", "color-coding")
"""These methods say nothing of the order within a tie, so the order of ids must not help or harm them."""
_BINS = 25
_AVERAGED = ("accuracy", "matched_accuracy", "path_accuracy", "posfrac")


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


@dataclass
class Assessor:
    graph: queries.Graph
    seed: int
    window: int
    used: dict[str, queries.Entry] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    _truths: dict[tuple[str, str], tuple[Texts, evaluation.Truth]] = field(default_factory=dict)

    def assess(self, run: queries.Entry, pathway: str | None) -> Assessment:
        if run.properties["job"] != "reconstruction":
            raise InputError(f"The run {run.name!r} is not a reconstruction, so it has no paths to evaluate.")
        if not (pathway := pathway or run.properties.get("pathway")):
            raise InputError(f"The run {run.name!r} was not made for a pathway. Name one with --pathway.")
        method, interactome = run.properties["method"], run.properties["interactome"]
        if (interactome, pathway) not in self._truths:
            self._truths[interactome, pathway] = self._truth(interactome, pathway)
        proteins, truth = self._truths[interactome, pathway]
        self.notices += [
            f"{run.name!r} is judged on a later version of {dataset.name!r} than it used."
            for dataset in self.used.values()
            if run.properties.get(dataset.kind) == dataset.name
            and dataset.name in (interactome, pathway)
            and dataset.properties["loaded_at"] > run.properties["created_at"]
        ]
        paths, tie_rank, signaling = stored_paths(self.graph, run, proteins)
        order = evaluation.shuffled_ties(tie_rank, self.seed) if method in _UNORDERED_TIES else None
        edges = None
        if method == "guided":
            tail, head, rank = stored_edges(self.graph, run, proteins)
            edges = evaluation.distinct(evaluation.pair_numbers(tail, head, truth.size), rank)
        judgement = evaluation.judge(truth, paths, tie_rank, order=order, edges=edges, window=self.window)
        histogram = []
        if len(signaling) == len(tie_rank) and judgement.figures["tie_groups"] and method != "guided":
            tied = signaling[tie_rank == np.bincount(tie_rank).argmax()]
            histogram = np.histogram(tied, _BINS, range=(0, 1))[0].tolist()
        return Assessment(run.name, method, interactome, pathway, judgement, run.id, histogram, truth)

    def _truth(self, interactome: str, pathway: str) -> tuple[Texts, evaluation.Truth]:
        datasets = (
            queries.find(self.graph, "interactome", interactome),
            queries.find(self.graph, "pathway", pathway),
        )
        if not datasets[1].properties.get("interactions"):
            raise InputError(
                f"The pathway {pathway!r} has no known edges to judge by. "
                "Load it again with --edges and --replace."
            )
        network, known = (
            queries.extract_subgraph(self.graph, dataset, queries.Cut()) for dataset in datasets
        )
        used = list(datasets)
        matcher = queries.Matcher(self.graph, datasets[0], network.proteins, self.notices, used)
        known = matcher.in_own_ids(datasets[1], known)
        self.used |= {dataset.id: dataset for dataset in used}
        return network.proteins, evaluation.truth_of(network, known, self.seed)


def matched(assessments: list[Assessment], notices: list[str]) -> list[Assessment]:
    """Judge each run also to the depth of the shortest on its pathway, lest that lose by its length."""
    lengths = defaultdict(list)
    for one in assessments:
        lengths[one.pathway].append(int(one.judgement.figures["pairs"]))
    depths = {
        pathway: min(counts)
        for pathway, counts in lengths.items()
        if min(counts) < min(max(counts), evaluation.PAIRS_JUDGED)
    }
    notices += [
        f"The runs on {pathway!r} rank from {depth:,} to {max(lengths[pathway]):,} pairs, so compare them by "
        f"matched_accuracy. It and the F1 test take the first {depth:,} of each. A higher -k ranks more."
        for pathway, depth in depths.items()
    ]

    def cut(one: Assessment) -> Assessment:
        assert one.truth is not None and one.judgement.ranked is not None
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
            figures = {key: float(np.mean([part.figures[key] for part in parts])) for key in _AVERAGED}
            whole = evaluation.Judgement(figures | evaluation.curve_figures(curve), curve, np.empty(0))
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
        if one.pathway == other.pathway
    ]
