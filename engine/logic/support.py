"""What physical interactions say about a link that the PKN lacks."""

import math
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from cellwiring import engine
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.logic.experiment import Experiment
from cellwiring.engine.logic.network import Gate, LogicNetwork, distances

SHORTEST_EDGE = 1e-9


@dataclass(frozen=True, eq=False)
class Physical:
    """A PIN or an interactome, with the proteins that stand for species."""

    network: "engine.Interactome"
    proteins: Mapping[str, Set[str]]
    localization: "engine.Localization | None" = None

    def of_species(self, pkn: LogicNetwork) -> dict[str, set[str]]:
        """The network's proteins for each species, mapped in any letter case, or else named as it is."""
        known = set(self.network.proteins)
        folded: dict[str, set[str]] = {}
        for name, proteins in self.proteins.items():
            folded.setdefault(name.casefold(), set()).update(proteins)
        found = {
            name: known.intersection(self.proteins.get(name) or folded.get(name.casefold(), {name}))
            for name in pkn.species
        }
        if not any(found.values()):
            raise InputError(
                f"No species of the PKN ({listing(pkn.species, 3)}) maps to a protein of the interactions "
                f"({listing(self.network.proteins, 3)}). Write a table with the header species,protein, "
                "and load that map with `cellwiring load identifiers FILE`."
            )
        return found


class Mechanism(NamedTuple):
    """One path of proteins that could carry a link."""

    source: str
    target: str
    rank: int
    start: str
    """The species of its first protein: the source, or a bypassed species downstream of it."""
    end: str
    score: float
    proteins: list[str]
    signaling_score: float | None
    compartments: list[list[str]] | None


class PinWeights:
    """Equation 3 of Eduati et al. 2012: 1 + 1 / sum of 1 / d, over the links that a gate stands for."""

    def __init__(self, pin: Physical, pkn: LogicNetwork, kept: Set[str], experiment: Experiment) -> None:
        """`kept` are the species that survive compression."""
        self.distances_from = species_distances(pin.network, pin.of_species(pkn))
        readouts, targets, sources = set(experiment.readouts), pkn.targets(), pkn.sources()
        self._after = {
            name: sorted(distances([name], targets, experiment.cues | (kept - readouts))) for name in kept
        }
        self._before = {name: sorted(distances([name], sources, experiment.cues | readouts)) for name in kept}

    def pairs(self, gate: Gate) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each choice of a species for every input, with each choice for the output."""
        return product(product(*(self._after[name] for name, _ in gate.inputs)), self._before[gate.output])

    def factor(self, gate: Gate) -> float:
        """Infinite if no pair is connected. An AND is as far from its target as its farthest input."""
        lengths = (max(self.distances_from(x)[y] for x in sources) for sources, y in self.pairs(gate))
        closeness = math.fsum(1 / length for length in lengths if length > 0)
        return 1 + 1 / closeness if closeness else math.inf


def species_distances(
    network: "engine.Interactome", proteins: Mapping[str, Set[str]]
) -> Callable[[str], dict[str, float]]:
    """For a species, the least sum of -ln weight to each other one, through proteins of no species.

    It is 0 between species that share a protein, and infinite without a path.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    network = network.both_directions()
    with np.errstate(divide="ignore"):
        lengths = np.maximum(-np.log(network.weight), SHORTEST_EDGE)
    number = {protein: place for place, protein in enumerate(network.proteins.tolist())}
    own = {
        name: np.array([number[p] for p in ids if p in number], np.int64) for name, ids in proteins.items()
    }
    # No path may cross a species' protein, so the edges out of it leave from a copy that none enter.
    size, leaving = len(number), np.arange(len(number))
    leaving[np.concatenate(list(own.values()))] += size
    edges = csr_array((lengths, (leaving[network.tail], network.head)), (2 * size, 2 * size))

    @cache
    def distances_from(source: str) -> dict[str, float]:
        reached = np.full(size, np.inf)
        if len(own[source]):
            reached = dijkstra(edges, indices=leaving[own[source]], min_only=True)
            reached[own[source]] = 0
        return {name: float(reached[ends].min(initial=np.inf)) for name, ends in own.items()}

    return distances_from


def mechanisms(
    links: Set[tuple[str, str]], physical: Physical, pkn: LogicNetwork, bypassed: Set[str], k: int
) -> dict[tuple[str, str], list[Mechanism]]:
    """The k best protein paths for each (source, target), through proteins of no other species.

    A path may start at a bypassed species downstream of the source, and end at one upstream of the target.
    With a localization, two proteins that are known to share no compartment cannot interact.
    """
    network, proteins = physical.network.both_directions(), physical.of_species(pkn)
    localization = physical.localization
    if localization is not None:
        present = localization.scores_of(network.proteins) > 0
        tail, head = present[network.tail], present[network.head]
        network = network.keeping(
            np.asarray((tail & head).any(axis=1) | ~tail.any(axis=1) | ~head.any(axis=1))
        )
        localization = localization if present.any() else None
    kept, mapped = set(pkn.species) - bypassed, set().union(*proteins.values())
    targets, sources = pkn.targets(), pkn.sources()

    def explain(source: str, target: str) -> Iterator[Mechanism]:
        after = {p: name for name in sorted(distances([source], targets, kept)) for p in proteins[name]}
        before = {p: name for name in sorted(distances([target], sources, kept)) for p in proteins[name]}
        starts = after.keys() - proteins[target]
        ends = before.keys() - starts
        barred = network.flags(mapped - starts - ends)
        allowed = network.keeping(~barred[network.tail] & ~barred[network.head])
        try:
            found = engine.reconstruct(
                allowed, starts, ends, k=k, method="pathlinker", localization=localization
            )
        except NoRouteError:
            return
        signaling, offsets = found.signaling, found.paths.offsets
        for index, score in enumerate(found.score.tolist()):
            steps = slice(offsets[index], offsets[index + 1])
            path = found.network.proteins[found.paths.nodes[steps]].tolist()
            yield Mechanism(
                source,
                target,
                index + 1,
                after[path[0]],
                before[path[-1]],
                score,
                path,
                None if signaling is None else float(signaling.score[index]),
                None
                if signaling is None
                else [list(found.flow.itineraries[i]) for i in signaling.itinerary[steps]],
            )

    return {link: list(explain(*link)) for link in sorted(links)}
