"""Which parts of a result to believe: those that survive noise, and that other inputs would not have given.

Both follow Omics Integrator (Tuncbag et al. 2016), but no shuffle loses an input or leaves it in its place.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets, positions
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.errors import NoRouteError
from cellwiring.engine.measurements.significance import adjusted
from cellwiring.engine.progress import unwatched
from cellwiring.engine.reconstruction.given import Network, given_proteins, moved, network_of, part_of
from cellwiring.engine.reconstruction.method import Method
from cellwiring.engine.reconstruction.result import Reconstruction
from cellwiring.engine.resampling import Item, sampler

NOISE = 0.1
PEERS = 30
"""A protein trades places with one of about this many, whose degrees are nearest to its own."""
SPECIFIC = 0.05
"""The highest adjusted p-value that counts as specific."""
ROBUST = 0.5
_NOISY, _SHUFFLED = "noisy", "shuffled"


def degrees(network: Network) -> Offsets:
    """What a shuffle keeps alike. Only the edges into a protein can explain its measured activity."""
    ends = network.head if isinstance(network, SignedNetwork) else np.append(network.tail, network.head)
    return np.bincount(ends, minlength=len(network.proteins))


def shuffle(degree: Offsets, random: np.random.Generator) -> Offsets:
    """A permutation that takes each protein to another of similar degree. Those without an edge stay."""
    linked = random.permutation(np.flatnonzero(degree))
    order = linked[np.argsort(degree[linked], kind="stable")]
    count, places = len(order), np.arange(len(degree))
    if not count:
        return places
    group = ((np.arange(count) - random.integers(PEERS // 2)) // PEERS).clip(0, max(0, count // PEERS - 1))
    order = order[np.argsort(group + random.random(count))]
    following = np.arange(1, count + 1)
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    following[np.append(starts[1:], count) - 1] = starts
    places[order] = order[following]
    return places


@dataclass(frozen=True)
class Repeats:
    """Even numbers add noise, and odd ones shuffle. Each depends on the seed and itself alone."""

    method: Method
    data: Any
    seed: int

    def __reduce__(self) -> tuple[Any, ...]:
        return Repeats, (self.method, self.data, self.seed)  # another machine prepares its own

    @cached_property
    def _own(self) -> Callable[..., Reconstruction] | None:
        return self.method.repeater(self.data)

    @cached_property
    def _sample(self) -> Callable[[np.random.Generator], Any]:
        return sampler(self.data, NOISE, additive=getattr(self.method, "additive", False))

    @cached_property
    def _given(self) -> tuple[Offsets, Offsets]:
        """All degrees, and where the given proteins are."""
        network = network_of(self.data)
        places = positions(sorted(given_proteins(self.data)), network.proteins)
        return degrees(network), places[places >= 0].astype(np.int64)

    def _repeat(self, random: np.random.Generator, shuffled: bool) -> Reconstruction:
        if not shuffled:
            return self._own(random) if self._own else self.method.run(self._sample(random), unwatched)
        (degree, given), names = self._given, network_of(self.data).proteins
        data = moved(self.data, dict(zip(names[given], names[shuffle(degree, random)[given]], strict=True)))
        return (
            self._own(random, part_of(data, ProteinValues)) if self._own else self.method.run(data, unwatched)
        )

    def tally(self, numbers: Iterable[int]) -> Counter[Item]:
        """How many repeats of each kind gave a result, and how many of those hold each protein and edge."""
        counts: Counter[Item] = Counter()
        for number in numbers:
            kind = _SHUFFLED if number % 2 else _NOISY
            try:
                result = self._repeat(np.random.default_rng([self.seed, number]), kind == _SHUFFLED)
            except NoRouteError:
                continue
            counts.update({(kind,), *_proteins(kind, result), *_edges(kind, result)})
        return counts


def _proteins(kind: str, result: Reconstruction) -> list[Item]:
    """Under noise the sign must recur too. A hub that turns up for any input is unspecific with either."""
    proteins = result.proteins
    signs = proteins.sign if kind == _NOISY and proteins.sign is not None else [0] * len(proteins.id)
    return [
        (kind, "protein", name, str(sign and int(sign)))
        for name, sign in zip(proteins.id, signs, strict=True)
    ]


def _edges(kind: str, result: Reconstruction) -> list[Item]:
    edges = result.edges
    pairs: Iterable[Any] = zip(edges.tail, edges.head, strict=True)
    return [(kind, "edge", *pair) for pair in (pairs if result.directed else map(sorted, pairs))]


def with_confidence(result: Reconstruction, data: Any, counts: Mapping[Item, int]) -> Reconstruction:
    """The result with the columns `robustness`, `by_chance` and `specificity`.

    The first two are the shares of the noisy and of the shuffled repeats that hold the item. The p-value is
    (1 + those shuffles) / (1 + all shuffles). Given proteins nearly always have the least one, so they are
    adjusted apart from the others, as are their edges.
    """
    given = given_proteins(data)
    inputs = np.array([name in given for name in result.proteins.id], np.bool_)
    ends = zip(result.edges.tail, result.edges.head, strict=True)
    at_inputs = np.array([tail in given or head in given for tail, head in ends], np.bool_)
    proteins = _columns(partial(_proteins, result=result), inputs, counts)
    edges = _columns(partial(_edges, result=result), at_inputs, counts)
    notices = list(result.notices)
    if not (shuffles := counts.get((_SHUFFLED,), 0)):
        notices.append("No shuffle of the inputs gave a result, so there is no specificity.")
    usual = np.flatnonzero(~inputs & (proteins["by_chance"] >= ROBUST))
    return result._replace(
        proteins=result.proteins._replace(more={**result.proteins.more, **proteins}),
        edges=result.edges._replace(more={**result.edges.more, **edges}),
        summary={
            **result.summary,
            "shuffles": shuffles,
            "robust_and_specific": int(
                (~inputs & (proteins["robustness"] >= ROBUST) & (proteins["specificity"] <= SPECIFIC)).sum()
            ),
            "unspecific": [
                str(result.proteins.id[i])
                for i in usual[np.argsort(-proteins["by_chance"][usual], kind="stable")][:50]
            ],
        },
        notices=notices,
    )


def _columns(
    items: Callable[[str], list[Item]], given: Flags, counts: Mapping[Item, int]
) -> dict[str, Floats]:
    noisy, shuffled = (
        np.array([counts.get(i, 0) for i in items(kind)], np.float64) for kind in (_NOISY, _SHUFFLED)
    )
    repeats, shuffles = (counts.get((kind,)) or np.nan for kind in (_NOISY, _SHUFFLED))
    p_values = (1 + shuffled) / (1 + shuffles)
    for family in (given, ~given):
        p_values[family] = adjusted(p_values[family])
    return {"robustness": noisy / repeats, "by_chance": shuffled / shuffles, "specificity": p_values}
