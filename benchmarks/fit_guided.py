"""Fit the coefficients of `guided`, and measure its accuracy on pathways that the fit did not see.

Usage: python -m benchmarks.fit_guided FOLDER, where FOLDER holds interactomes/, netpath/ and comppi/.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.public_data import INTERACTOMES, interactome, localization, pathways
from cellwiring import engine
from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.reconstruction import evaluation
from cellwiring.engine.reconstruction.paths import edge_features as guidance
from cellwiring.engine.reconstruction.paths.best_routes import best_first, explain

CANDIDATES = 24_000
"""The fit sees the edges nearest to the core, as only their order matters."""
NEGATIVES = 3_000
RIDGE = 0.02


@dataclass(frozen=True)
class Case:
    interactome: str
    pathway: str
    network: engine.Interactome
    ends: tuple[Flags, Flags]
    truth: evaluation.Truth
    clues: guidance.Clues

    def sample(self) -> tuple[Floats, Flags]:
        """The clues of the candidates that are positives, and of a sample of the others."""
        tail, head, proteins = self.network.tail, self.network.head, self.clues.of_proteins
        near = proteins["downstream"] + (proteins["upstream"] - proteins["strength"]) / 2
        edges = np.argsort(-(near[tail] + near[head] + 3 * self.clues.of_edges["weight"]))[:CANDIDATES]
        known = np.isin(evaluation.pair_numbers(tail[edges], head[edges], len(near)), self.truth.positives)
        kept = known | (np.random.default_rng(0).random(len(edges)) < NEGATIVES / CANDIDATES)
        edges = edges[kept]
        columns = [clue[tail[edges]] + clue[head[edges]] for clue in proteins.values()]
        return np.column_stack([*columns, *(clue[edges] for clue in self.clues.of_edges.values())]), known[
            kept
        ]

    def accuracies(self, coefficients: dict[str, float], k: int = 20_000) -> list[float]:
        """Of the ranked edges; of the paths alone; and of paths with no inner receptor or regulator."""
        network, (sources, targets) = self.network, self.ends
        odds = self.clues.log_odds(network, coefficients)
        best = best_first(odds, 2 * evaluation.PAIRS_JUDGED)
        pairs = evaluation.pair_numbers(network.tail[best], network.head[best], self.truth.size)
        found = [self.truth.accuracy(evaluation.distinct(pairs, best).pairs)]
        barred = sources[network.head] | targets[network.tail] | sources[network.tail] & targets[network.head]
        for usable in (np.ones_like(barred), ~barred):
            paths, _ = explain(network, usable, self.ends, odds, None)(k)
            found.append(evaluation.judge(self.truth, paths, paths.hops).figures["path_accuracy"])
        return found


def cases(folder: Path) -> Iterator[Case]:
    scores, known = localization(folder), pathways(folder)
    for name in INTERACTOMES:
        network = interactome(folder, name)
        places = scores.scores_of(network.proteins)
        relay = places[:, scores.compartments.index("Cytosol")]
        for title, pathway in known.items():
            assert pathway.edges is not None
            ends = network.flags(pathway.receptors), network.flags(pathway.regulators)
            clues = guidance.gather_clues(network, ends, places, relay)
            yield Case(name, title, network, ends, evaluation.truth_of(network, pathway.edges, 0), clues)


def fit(samples: Sequence[tuple[Floats, Flags]]) -> Floats:
    """Logistic regression by Newton's method. Each case has its own intercept; its classes weigh alike."""
    clues, known = (np.concatenate(column) for column in zip(*samples, strict=True))
    weight = np.concatenate([np.where(y, 1 / y.sum(), 1 / (~y).sum()) for _, y in samples])
    design = np.hstack([clues, np.repeat(np.eye(len(samples)), [len(y) for _, y in samples], axis=0)])
    ridge = RIDGE * (np.arange(design.shape[1]) < clues.shape[1])
    coefficients = np.zeros(design.shape[1])
    for _ in range(8):
        chance = expit(design @ coefficients)
        curvature = design.T @ (design * (weight * chance * (1 - chance))[:, None]) + np.diag(ridge)
        coefficients += np.linalg.solve(
            curvature, design.T @ (weight * (known - chance)) - ridge * coefficients
        )
    return coefficients[: clues.shape[1]]


def cross_validate(folder: Path) -> tuple[dict[str, float], dict[str, list[float]]]:
    """The fit to all pathways; and for each interactome, the mean accuracies with each pathway left out."""
    every = list(cases(folder))
    samples, names = (
        [case.sample() for case in every],
        [*every[0].clues.of_proteins, *every[0].clues.of_edges],
    )

    def without(pathway: str | None) -> dict[str, float]:
        kept = [sample for sample, case in zip(samples, every, strict=True) if case.pathway != pathway]
        return dict(zip(names, fit(kept).round(2).tolist(), strict=True))

    fits = {pathway: without(pathway) for pathway in {case.pathway for case in every}}
    return without(None), {
        name: np.mean(
            [c.accuracies(fits[c.pathway]) for c in every if c.interactome == name], axis=0
        ).tolist()
        for name in INTERACTOMES
    }


if __name__ == "__main__":
    fitted, left_out = cross_validate(Path(sys.argv[1]))
    print(f"COEFFICIENTS = {fitted}")
    print("With each pathway left out of its fit: edges; paths; paths with no inner receptor or regulator")
    for dataset, accuracies in left_out.items():
        print(dataset, *(f"{accuracy:.3f}" for accuracy in accuracies))
