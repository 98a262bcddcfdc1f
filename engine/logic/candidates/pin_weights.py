"""How much more an added gate costs for its distance in a protein interaction network (PIN).

The factor is 1 + 1 / (sum of 1 / d), over the pairs of PKN species that the gate could stand for. d is the
shortest path between their proteins, where an interaction is 1 / its evidence count long, and no protein of
another species may be crossed. For an AND it is that of the farthest input.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache
from itertools import product

import numpy as np

from cellwiring import engine
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork, distances
from cellwiring.engine.logic.candidates.physical import Physical

SHORTEST_EDGE = 1e-9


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
