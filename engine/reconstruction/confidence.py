"""Which parts of a result to believe: those that survive noise, and that other inputs would not have given.

Both follow Omics Integrator (Tuncbag et al. 2016), but no shuffle loses an input or leaves it in its place.

Noise multiplies each edge's cost by exp(0.1 Z), with Z standard normal. `steiner` adds normal noise with a
deviation of 0.1 (for loaded costs, a tenth of their median), and `signed` one of a quarter of the cost; their
repeats are not proved optimal. A shuffle moves each given protein's role and value to another among the 30 or
so of nearest degree; in a signed network, of nearest in-degree. Perturbed proteins stay, and a shuffle with
no route does not count.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets, positions
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.errors import NoRouteError
from cellwiring.engine.measurements.significance import adjusted
from cellwiring.engine.measurements.thresholds import ROBUST, SPECIFIC
from cellwiring.engine.progress import unwatched
from cellwiring.engine.reconstruction.method import Method
from cellwiring.engine.reconstruction.method_inputs import Network, given_proteins, moved, network_of, part_of
from cellwiring.engine.reconstruction.result import Reconstruction
from cellwiring.engine.resampling import Item, sampler

NOISE = 0.1
PEERS = 30
"""A protein trades places with one of about this many, whose degrees are nearest to its own."""
_NOISY, _SHUFFLED, _PLACED, _ADDED = "noisy", "shuffled", "placed", "added"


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

    def _noisy(self, random: np.random.Generator) -> set[Item]:
        result = self._own(random) if self._own else self.method.run(self._sample(random), unwatched)
        return {(_NOISY,), *_proteins(_NOISY, result), *_edges(_NOISY, result)}

    def _shuffled(self, random: np.random.Generator) -> set[Item]:
        (degree, given), names = self._given, network_of(self.data).proteins
        placed = names[shuffle(degree, random)[given]]
        data = moved(self.data, dict(zip(names[given], placed, strict=True)))
        values = part_of(data, ProteinValues)
        result = self._own(random, values) if self._own else self.method.run(data, unwatched)
        return {
            *((_SHUFFLED,), *_proteins(_SHUFFLED, result), *_edges(_SHUFFLED, result)),
            *((_PLACED, name) for name in placed),
            *((_ADDED, name) for name in set(result.proteins.id).difference(placed)),
        }

    def tally(self, numbers: Iterable[int]) -> Counter[Item]:
        """How many repeats of each kind gave a result, and how many of those hold each protein and edge."""
        counts: Counter[Item] = Counter()
        for number in numbers:
            with suppress(NoRouteError):
                repeat = self._shuffled if number % 2 else self._noisy
                counts.update(repeat(np.random.default_rng([self.seed, number])))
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
    (1 + those shuffles) / (1 + all shuffles). For a protein that the method added, the shuffles that made
    it an input do not count. Inputs nearly always have a low p-value, so they are adjusted apart from the
    other proteins, as are their edges.
    """

    def times(items: Iterable[Item]) -> Floats:
        return np.array([counts.get(item, 0) for item in items], np.float64)

    names, given = result.proteins.id, given_proteins(data)
    inputs = np.array([name in given for name in names], np.bool_)
    ends = zip(result.edges.tail, result.edges.head, strict=True)
    at_inputs = np.array([tail in given or head in given for tail, head in ends], np.bool_)
    repeats, shuffles = times([(_NOISY,), (_SHUFFLED,)])
    held = np.where(inputs, times(_proteins(_SHUFFLED, result)), times((_ADDED, name) for name in names))
    chances = shuffles - ~inputs * times((_PLACED, name) for name in names)
    proteins = _columns(times(_proteins(_NOISY, result)), repeats, held, chances, inputs)
    edges = _columns(
        times(_edges(_NOISY, result)), repeats, times(_edges(_SHUFFLED, result)), shuffles, at_inputs
    )
    added = ~inputs & (positions(names, result.summary.get("causes", [])) < 0)
    usual = np.flatnonzero(added & (proteins["by_chance"] >= ROBUST))
    believed = added & (proteins["robustness"] >= ROBUST) & (proteins["specificity"] <= SPECIFIC)
    summary = {
        "shuffles": int(shuffles),
        "robust_and_specific": int(believed.sum()),
        "unspecific": [str(names[i]) for i in sorted(usual, key=lambda i: -proteins["by_chance"][i])[:50]],
    }
    notices = [] if shuffles else ["No shuffle of the inputs gave a result, so there is no specificity."]
    if unseen := int((added & (proteins["by_chance"] == 0) & (proteins["specificity"] > SPECIFIC)).sum()):
        notices.append(
            f"No shuffle gave {unseen:,} of the added proteins, but {shuffles:,.0f} shuffles are "
            "too few to call "
            "that specific. Raise `repeats`."
        )
    return result._replace(
        proteins=result.proteins._replace(more={**result.proteins.more, **proteins}),
        edges=result.edges._replace(more={**result.edges.more, **edges}),
        summary={**result.summary, **summary},
        notices=[*result.notices, *notices],
    )


def _columns(noisy: Floats, repeats: float, held: Floats, shuffles: Any, given: Flags) -> dict[str, Floats]:
    shuffles = np.where(shuffles > 0, shuffles, np.nan)
    p_values = (1 + held) / (1 + shuffles)
    for family in (given, ~given):
        p_values[family] = adjusted(p_values[family])
    return {"robustness": noisy / (repeats or np.nan), "by_chance": held / shuffles, "specificity": p_values}
