"""PathLinker (Ritz et al. 2016) and LocPL (Youssef, Law and Ritz 2019)."""

from collections.abc import Callable, Collection

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.interactome import Interactome
from cellwiring.engine.localization import Localization
from cellwiring.engine.paths.choices import Method, check_search
from cellwiring.engine.paths.flow import MEMBRANE_TO_NUCLEUS, Flow, colocalized, supported
from cellwiring.engine.paths.results import (
    WEIGHT_FLOOR,
    Reconstruction,
    tie_ranks,
    without_noise,
)
from cellwiring.engine.paths.search import PathSearch, cell_of, signaling_along

_BOTH_ROLES = "proteins that are both receptor and regulator, which no path may enter or leave"


def reconstruct(
    interactome: Interactome,
    receptors: Collection[str],
    regulators: Collection[str],
    *,
    k: int,
    method: Method = "locpl",
    localization: Localization | None = None,
    comppi: Interactome | None = None,
    flow: Flow = MEMBRANE_TO_NUCLEUS,
    on_progress: Callable[[int], None] | None = None,
) -> Reconstruction:
    """The first k of all simple paths that leave a receptor and meet no other before their first regulator.

    Paths are ordered by the product of their weights, then by fewest weights of 1, then (`locpl` only) by
    signaling score, then by ids. `locpl` keeps only edges with a ComPPI interaction score above 0, taken from
    `comppi` or else computed from `localization`, and sets one-edge paths aside. Given a localization,
    `pathlinker` reports signaling scores without using them.
    """
    check_search(k, method)
    network = interactome.both_directions()
    sources, targets = network.flags(receptors), network.flags(regulators)
    from_source = np.repeat(sources, network.out_degrees)
    usable = ~(sources.take(network.head) | np.repeat(targets, network.out_degrees))
    everywhere, scores = (None, None) if localization is None else _scores(localization, network, flow)
    direct = np.empty(0, np.int64)
    if method == "locpl":
        if everywhere is None:
            raise InputError("The locpl method needs localization scores. Load some, or use pathlinker.")
        usable &= colocalized(network, everywhere) if comppi is None else supported(network, comppi)
        direct = np.flatnonzero(usable & from_source)
        direct = direct[targets[network.head[direct]]]
        usable[direct] = False

    cell = cell_of(scores, flow) if scores is not None and method == "locpl" else None
    both = sources & targets
    search = PathSearch(network, usable, sources & ~both, targets & ~both, cell)
    linked = search.on_a_route()
    if not linked.any():
        raise NoRouteError(_why_no_route(set(receptors), set(regulators), method, len(direct)))
    linked[network.tail[direct]] = linked[network.head[direct]] = True

    paths = search.first(k, on_progress)
    weights = network.weight.take(paths.edges).clip(WEIGHT_FLOOR)
    weights[paths.offsets[:-1]] = 1.0  # no edge leads into a path's first protein
    score = without_noise(np.multiply.reduceat(weights, paths.offsets[:-1]))
    signaling = None if scores is None else signaling_along(paths, scores, flow)
    used = tuple(network.proteins[sources & linked]), tuple(network.proteins[targets & linked])
    skipped = tuple(sorted({*receptors, *regulators}.difference(*used)))
    notices = _skipping(skipped, set(receptors), set(regulators))
    if len(score) < k:
        notices.append(f"Only {len(score):,} of the {k:,} paths asked for exist.")
    ties = tie_ranks(weights, paths)
    return Reconstruction(
        network, *used, skipped, paths, score, ties, signaling, flow, direct, tuple(notices)
    )


def _scores(localization: Localization, network: Interactome, flow: Flow) -> tuple[Floats, Floats]:
    """The scores of the network's proteins in all compartments, and in those of the flow."""
    if missing := [name for name in flow.compartments if name not in localization.compartments]:
        raise InputError(
            f"The localization has no scores for {listing(missing)}, which the flow passes through. "
            f"Its compartments are {listing(localization.compartments)}."
        )
    scores = localization.scores_of(network.proteins)
    if len(network.proteins) and not scores.any() and set(localization.proteins).isdisjoint(network.proteins):
        raise InputError(
            f"No protein of the interactome ({listing(network.proteins, 2)}) has a localization score "
            f"({listing(localization.proteins, 2)}). Both must use the same kind of id."
        )
    return scores, scores.take([localization.compartments.index(c) for c in flow.compartments], axis=1)


def _skipping(skipped: Collection[str], receptors: set[str], regulators: set[str]) -> list[str]:
    reasons = {
        "receptors that reach no regulator": receptors - regulators,
        "regulators that no receptor reaches": regulators - receptors,
        _BOTH_ROLES: receptors & regulators,
    }
    named = {why: sorted(ids.intersection(skipped)) for why, ids in reasons.items()}
    return [f"Skipped {why}: {listing(ids, 50)}." for why, ids in named.items() if ids]


def _why_no_route(receptors: set[str], regulators: set[str], method: Method, direct: int) -> str:
    ends = f"from {listing(sorted(receptors), 5)} to {listing(sorted(regulators), 5)}"
    if direct:
        return (
            f"There is no route {ends} but direct edges, which locpl does not rank. Use --method pathlinker."
        )
    if both := sorted(receptors & regulators):
        return f"There is no route {ends} without {_BOTH_ROLES}: {listing(both)}. Give each one role."
    remedy = "Check the direction of the edges, and any cut"
    if method == "locpl":
        return (
            f"There is no route {ends} that passes the ComPPI filter. {remedy}; or try --method pathlinker."
        )
    return f"There is no route {ends}. {remedy}."
