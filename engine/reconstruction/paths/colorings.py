"""Yen_CC: colour coding (Alon, Yuster and Zwick 1995) with ordered compartments, inside Yen's algorithm.

A protein is in a compartment or it is not, and a path must be able to follow the flow. So the cheapest walk
may need a protein twice, and Dijkstra's algorithm cannot be the spur search. Colour coding can: it colours
the proteins at random, and finds the cheapest walk that repeats no colour by a dynamic program over (protein,
compartments, colours used). Enough colourings make it likely that one gives the best path distinct colours.

Three things keep that quick. The program's states are expanded best first, under the exact cost of the
cheapest walk onwards. The cheapest walk is tried before any colouring, and bounds them all from below. And
every search is a generator of rising bounds, resumed only while its bound is the lowest of all.

The chance of success holds for each search, not for the whole list. The time grows exponentially with the
longest path where cheap walks exist but no path follows them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from heapq import heappop, heappush, heapreplace
from itertools import count
from math import ceil, log1p, perm
from random import Random

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.reconstruction.flow import Flow
from cellwiring.engine.reconstruction.kernels.path_arrays import TIE, Paths
from cellwiring.engine.reconstruction.paths.ranked import Beyond, Listing

UNIT = 2.0**-46
"""Costs are whole multiples of this, so that a sum does not depend on the order of its terms."""
COLORS_PER_PROTEIN = 2
"""Spare colours cut the number of colourings by far more than they add states (Hueffner et al. 2008)."""
_FINISH = -1
"""The node of the arc that ends a path."""

Arc = tuple[float, int, int, int, float]
"""The least cost to the end by way of it; its node, its edge, the compartments it leads to, and its cost."""
Route = tuple[Arc, ...]
Search = Iterator[tuple[float, Route | None]]
"""Yields rising lower bounds with None, and then the cost and the arcs of its path, if there is one."""


def colorings_needed(proteins: int, success_probability: float) -> int:
    """How many colourings give some `proteins` distinct colours at least once, with that probability."""
    colors = COLORS_PER_PROTEIN * proteins
    colorful = perm(colors, proteins) / colors**proteins
    return 1 if colorful == 1 else ceil(log1p(-success_probability) / log1p(-colorful))


class FlowNetwork:
    """The arcs of the walks of at most `hops` edges that follow the flow. Compartments are sets of bits."""

    def __init__(
        self,
        network: Interactome,
        usable: Flags,
        ends: tuple[Flags, Flags],
        present: Flags,
        flow: Flow,
        costs: Floats,
        tolls: Offsets,
        hops: int,
    ) -> None:
        self.hops, self._moves = hops, flow.move_bits()
        start, self._end = flow.compartments.index(flow.start), flow.compartments.index(flow.end)
        self._places = present @ (1 << np.arange(present.shape[1]))
        self._targets = ends[1] & present[:, self._end]
        self._numbers = np.flatnonzero(usable)
        tail, self._head = network.tail[self._numbers], network.head[self._numbers]
        self._offsets = np.searchsorted(tail, np.arange(len(present) + 1))
        # Tolls are scaled so that a whole path's stay within the tolerance of a tie, and so order only ties.
        hairs = np.rint(tolls / max(1, tolls.max(initial=0)) * (TIE / UNIT / (hops + 1)))
        self._costs = np.rint(costs[self._numbers] / UNIT) + hairs[self._head]
        self._remaining = self._measure(self._places[tail])
        sources = np.flatnonzero(ends[0] & present[:, start])
        self._first_arcs = _ranked(
            self._remaining[hops, start, sources] + hairs[sources],
            sources,
            *np.broadcast_arrays(-1, 1 << start, hairs[sources]),
        )
        self._arcs = cache(self._arcs_from)

    def arcs_after(self, route: Route) -> list[Arc]:
        """The ways to go on, cheapest first."""
        if not route:
            return self._first_arcs
        return self._arcs(route[-1][1], route[-1][3], self.hops + 1 - len(route))

    def _entered(self, held: int, tail_places: Offsets, head_places: Offsets) -> Offsets:
        """Where the signal can be after each edge: one end may move, to or from where the two meet."""
        reached = held & head_places
        for c, onward in enumerate(self._moves):
            if held >> c & 1 and onward:
                reached |= onward & head_places & (tail_places | -(head_places >> c & 1))
        return reached

    def _measure(self, tail_places: Offsets) -> Floats:
        """Shape (edges left, compartments, proteins): the cost of the cheapest walk to a target."""
        compartments, head_places = range(len(self._moves)), self._places[self._head]
        remaining = np.full((self.hops + 1, len(compartments), len(self._places)), np.inf)
        remaining[:, self._end, self._targets] = 0.0
        tail = np.repeat(np.arange(len(self._places)), np.diff(self._offsets))
        steps = []
        for c in compartments:
            reached = self._entered(1 << c, tail_places, head_places) * (tail_places >> c & 1)
            for d in compartments:
                edges = np.flatnonzero(reached >> d & 1)
                steps.append((c, d, tail[edges], self._head[edges], self._costs[edges]))
        for left in range(1, self.hops + 1):
            for c, d, tails, heads, costs in steps:
                np.minimum.at(remaining[left, c], tails, costs + remaining[left - 1, d].take(heads))
        return remaining

    def _arcs_from(self, protein: int, held: int, left: int) -> list[Arc]:
        arcs = [(0.0, _FINISH, -1, 0, 0.0)] if self._targets[protein] and held >> self._end & 1 else []
        if left:
            out = slice(self._offsets[protein], self._offsets[protein + 1])
            heads, costs = self._head[out], self._costs[out]
            reached = self._entered(held, self._places[protein], self._places[heads])
            allowed = reached >> np.arange(len(self._moves))[:, None] & 1
            onward = np.where(allowed, self._remaining[left - 1].take(heads, axis=1), np.inf).min(axis=0)
            arcs += _ranked(costs + onward, heads, self._numbers[out], reached, costs)
        return arcs


def _ranked(bounds: Floats, *columns: np.ndarray) -> list[Arc]:
    order = np.argsort(bounds, kind="stable")[: np.count_nonzero(bounds < np.inf)]
    return list(zip(*(column[order].tolist() for column in (bounds, *columns)), strict=True))


def _cheapest(
    network: FlowNetwork, prefix: Route, taken: frozenset[int], colors: Mapping[int, int] | None
) -> Search:
    """The cheapest walk that goes on from `prefix` to none of `taken`, and avoids the prefix's proteins.

    With `colors`, it repeats no colour. Each state offers one arc at a time, and ties go to the first ids.
    """
    barred, closed = {arc[1] for arc in prefix}, set()
    frontier: list[tuple[float, tuple[int, ...], Route, float, int, list[Arc], int]] = []

    def offer(ids: tuple[int, ...], route: Route, cost: float, used: int, arcs: list[Arc], at: int) -> None:
        for position in range(at, len(arcs)):
            node = arcs[position][1]
            if node in barred or (not ids and node in taken):
                continue
            if colors is None or node == _FINISH or not used >> colors[node] & 1:
                heappush(
                    frontier, (cost + arcs[position][0], (*ids, node), route, cost, used, arcs, position)
                )
                return

    offer((), prefix, sum(arc[4] for arc in prefix), 0, network.arcs_after(prefix), 0)
    reported = -1.0
    while frontier:
        bound, ids, route, cost, used, arcs, position = heappop(frontier)
        if bound > reported:
            yield (reported := bound), None
        _, node, _, held, step = arc = arcs[position]
        if node == _FINISH:
            yield bound, route
            return
        offer(ids[:-1], route, cost, used, arcs, position + 1)
        used |= 1 << (len(ids) if colors is None else colors[node])
        if (node, held, used) not in closed:
            closed.add((node, held, used))
            route = (*route, arc)
            offer(ids, route, cost + step, used, network.arcs_after(route), 0)


def _spur_search(
    network: FlowNetwork, prefix: Route, taken: frozenset[int], success_probability: float, random: Random
) -> Search:
    for bound, route in _cheapest(network, prefix, taken, None):
        if route is None:
            yield bound, None
        elif len({arc[1] for arc in route}) == len(route):
            yield bound, route
            return
        else:
            break
    else:
        return
    proteins = network.hops + 1 - len(prefix)
    draw = partial(random.randrange, COLORS_PER_PROTEIN * proteins)
    trials = [
        (bound, trial, _cheapest(network, prefix, taken, defaultdict(draw)))
        for trial in range(colorings_needed(proteins, success_probability))
    ]
    while trials:
        lowest, trial, search = trials[0]
        if lowest > bound:
            yield (bound := lowest), None
        if (result := next(search, None)) is None:
            heappop(trials)
        elif result[1] is None:
            heapreplace(trials, (result[0], trial, search))
        else:
            yield result
            return


def _in_order(network: FlowNetwork, success_probability: float, seed: int) -> Search:
    """Yen's algorithm, in Lawler's form: each search stands for the paths that leave one prefix.

    It yields every path, and between them a bound before each piece of work.
    """
    random, ages = Random(seed), count()
    queue: list[tuple[float, int, Search, Route, frozenset[int]]] = []

    def enqueue(bound: float, prefix: Route, taken: frozenset[int]) -> None:
        search = _spur_search(network, prefix, taken, success_probability, random)
        heappush(queue, (bound, next(ages), search, prefix, taken))

    enqueue(0.0, (), frozenset())
    while queue:
        bound, age, search, prefix, taken = heappop(queue)
        yield bound, None
        cost, route = next(search, (np.inf, None))
        if route is not None:
            yield cost, route
            nodes = [arc[1] for arc in route] + [_FINISH]
            enqueue(cost, prefix, taken | {nodes[len(prefix)]})
            for length in range(len(prefix) + 1, len(route) + 1):
                enqueue(cost, route[:length], frozenset([nodes[length]]))
        elif cost < np.inf:
            heappush(queue, (cost, age, search, prefix, taken))


def first_colorful(
    network: FlowNetwork,
    success_probability: float,
    seed: int,
    k: int,
    beyond: Beyond,
    on_progress: Callable[[int], None] | None = None,
) -> Listing:
    """The k cheapest paths and the rest of the last one's tie, unless a spur search misses its best."""
    routes: list[Route] = []
    wanted, most, whole = k + 1, np.inf, True
    for cost, route in _in_order(network, success_probability, seed):
        if cost > most or len(routes) == wanted:
            whole = cost > most
            break
        if route is not None:
            routes.append(route)
            if len(routes) == k:
                wanted, most = k + beyond.after(len(route)), cost + TIE / UNIT
            if on_progress and not len(routes) % 256:
                on_progress(len(routes))
    nodes, edges = (np.array([arc[part] for route in routes for arc in route], np.int32) for part in (1, 2))
    return Listing(Paths(np.cumsum([0, *map(len, routes)]), nodes, edges), whole)
