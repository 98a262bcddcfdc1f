"""Judging stored runs one by one, over several pathways, and against each other."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from cellwiring import queries
from cellwiring.engine.arrays import Texts
from cellwiring.engine.errors import InputError
from cellwiring.engine.paths import evaluation
from cellwiring.queries.evaluations import stored_edges, stored_paths

_UNORDERED_TIES = ("pathlinker", "color-coding")
"""These methods say nothing of the order within a tie, so the order of ids must not help or harm them."""
_BINS = 25
_AVERAGED = ("accuracy", "path_accuracy", "posfrac")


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
        (current,) = (d for d in self.used.values() if (d.kind, d.name) == ("interactome", interactome))
        if current.properties["loaded_at"] > run.properties["created_at"]:
            self.notices.append(f"{run.name!r} is judged on a later version of {interactome!r} than it used.")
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
        return Assessment(run.name, method, interactome, pathway, judgement, run.id, histogram)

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
        self.used |= {dataset.id: dataset for dataset in datasets}
        network, known = (
            queries.extract_subgraph(self.graph, dataset, queries.Cut()) for dataset in datasets
        )
        return network.proteins, evaluation.truth_of(network, known, self.seed)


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
            found.append(Assessment(name, method, interactome, " + ".join(pathways), whole))
    return found


def comparisons(assessments: list[Assessment]) -> list[dict[str, Any]]:
    """Test each against each other on the same pathways, both ways round."""
    return [
        {
            "pathway": one.pathway,
            "run": one.run,
            "versus": other.run,
            "f1_p": evaluation.chance_of_excess(one.judgement.curve.f1, other.judgement.curve.f1),
            "posfrac_p": evaluation.chance_of_excess(one.judgement.posfrac, other.judgement.posfrac),
        }
        for one, other in permutations(assessments, 2)
        if one.pathway == other.pathway
    ]
