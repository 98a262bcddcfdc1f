"""PathLinker (Ritz et al. 2016), LocPL and Yen_CC (Youssef, Law and Ritz 2019), and `guided`."""

from collections.abc import Callable, Collection

import numpy as np

from cellwiring.engine.arrays import Flags, Floats, Offsets
from cellwiring.engine.data.interactome import Interactome
from cellwiring.engine.data.localization import Localization
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.reconstruction.flow import MEMBRANE_TO_NUCLEUS, Flow, colocalized, supported
from cellwiring.engine.reconstruction.path_options import DEFAULT_RULES, Method, Rules, check_search
from cellwiring.engine.reconstruction.paths.edge_costs import weigh
from cellwiring.engine.reconstruction.paths.problem import METHODS, Question
from cellwiring.engine.reconstruction.paths.ranked import Reconstruction
from cellwiring.engine.reconstruction.paths.search import signaling_along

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
    rules: Rules = DEFAULT_RULES,
    on_progress: Callable[[int], None] | None = None,
) -> Reconstruction:
    """The first k simple paths from receptors to regulators. `rules` say which count.

    Paths are ordered by the product of their weights, then by fewest weights of 1, then (`locpl` only) by
    signaling score, then by ids. `locpl` keeps only edges with a ComPPI interaction score above 0, taken from
    `comppi` or else computed from `localization`, and sets one-edge paths aside. Given a localization, the
    other methods report signaling scores too. `methods` describes `color-coding` and `guided`.
    """
    check_search(k, method, rules)
    network, notices, rules = interactome.both_directions(), [], rules.settled_for(method)
    through_sources, through_targets = bool(rules.inner_receptors), bool(rules.inner_regulators)
    if localization is None and method in ("locpl", "color-coding"):
        raise InputError(f"The {method} method needs localization scores. Load some, or use pathlinker.")
    if method == "locpl" and localization is not None and (rules.largest_component or rules.pagerank):
        # LocPL filters before all else. Where nothing else sees the edges, a mask below spares the copy.
        network = network.keeping(_passing(network, localization.scores_of(network.proteins), comppi))
    if rules.largest_component and len(network.proteins):
        from cellwiring.engine.reconstruction.walks import largest_component

        whole, network = network, largest_component(network)
        if outside := len(whole.proteins) - len(network.proteins):
            notices.append(f"Proteins left out with the smaller components: {outside:,}.")
    sources, targets = network.flags(receptors), network.flags(regulators)
    weighing = weigh(network, sources, rules)
    if weighing.pagerank is not None and not weighing.pagerank.converged:
        notices.append(f"PageRank had not converged after {rules.max_iterations:,} iterations.")
    usable = ~(
        (sources & (not through_sources)).take(network.head)
        | np.repeat(targets & (not through_targets), network.out_degrees)
    )
    starts, stops = (
        sources & (~targets | through_targets),
        targets & (~sources | through_sources),
    )

    everywhere, scores = (None, None) if localization is None else _scores(localization, network, flow)
    if method == "locpl" and everywhere is not None:
        usable &= _passing(network, everywhere, comppi)
    elif method == "color-coding" and scores is not None:
        usable &= colocalized(network, scores)
    direct = np.empty(0, np.int64)
    if method in ("locpl", "guided"):
        direct = _direct_edges(network, usable, starts, stops)
        usable[direct] = through_sources or through_targets  # then longer paths may hold them

    question = Question(network, usable, (starts, stops), weighing, everywhere, scores, flow, rules, direct)
    answer = METHODS[method](question, k, on_progress)
    if answer is None:
        raise NoRouteError(_why_no_route(set(receptors), set(regulators), method, rules, len(direct)))
    linked, paths = answer.linked, answer.paths
    linked[network.tail[direct]] = linked[network.head[direct]] = True
    used = tuple(network.proteins[starts & linked]), tuple(network.proteins[stops & linked])
    skipped = tuple(sorted({*receptors, *regulators}.difference(*used)))
    notices += _skipping(skipped, set(receptors), set(regulators), rules)
    if (count := len(answer.score)) < k:
        notices.append(
            f"The edges have only {count:,} best routes between them, of the {k:,} paths asked for."
            if method == "guided"
            else f"Only {count:,} of the {k:,} paths asked for exist."
        )
    signaling = None if scores is None else signaling_along(paths, scores, flow)
    return Reconstruction(
        network, *used, skipped, paths, answer.score, answer.tie_rank, signaling, flow, direct,
        tuple(notices), weighing.pagerank, answer.scored_edges,
    )  # fmt: skip


def _passing(network: Interactome, everywhere: Floats, comppi: Interactome | None) -> Flags:
    """The edges that LocPL's filter keeps."""
    return colocalized(network, everywhere) if comppi is None else supported(network, comppi)


def _direct_edges(network: Interactome, usable: Flags, starts: Flags, stops: Flags) -> Offsets:
    leaving = np.flatnonzero(usable & np.repeat(starts, network.out_degrees))
    direct: Offsets = leaving[stops[network.head[leaving]]]
    return direct


def _scores(localization: Localization, network: Interactome, flow: Flow) -> tuple[Floats, Floats]:
    """The scores of the network's proteins in all compartments, and in those of the flow."""
    if missing := [name for name in flow.compartments if name not in localization.offered]:
        raise InputError(
            f"The localization has no scores for {listing(missing)}, which the flow passes through. "
            f"Its compartments are {listing(localization.offered)}."
        )
    scores = localization.scores_of(network.proteins)
    if len(network.proteins) and not scores.any() and set(localization.proteins).isdisjoint(network.proteins):
        raise InputError(
            f"No protein of the interactome ({listing(network.proteins, 2)}) has a localization score "
            f"({listing(localization.proteins, 2)}). Both must use the same kind of id. "
            "Or load a mapping between them with `cellwiring load identifiers FILE`."
        )
    return scores, localization.scores_in(network.proteins, flow.compartments)


def _skipping(skipped: Collection[str], receptors: set[str], regulators: set[str], rules: Rules) -> list[str]:
    inner = rules.inner_receptors or rules.inner_regulators
    reasons = {
        "receptors that reach no regulator": receptors - regulators,
        "regulators that no receptor reaches": regulators - receptors,
        "proteins that lie on no route" if inner else _BOTH_ROLES: receptors & regulators,
    }
    named = {why: sorted(ids.intersection(skipped)) for why, ids in reasons.items()}
    return [f"Skipped {why}: {listing(ids, 50)}." for why, ids in named.items() if ids]


def _why_no_route(
    receptors: set[str], regulators: set[str], method: Method, rules: Rules, direct: int
) -> str:
    ends = f"from {listing(sorted(receptors), 5)} to {listing(sorted(regulators), 5)}"
    if rules.max_hops is not None:
        ends += f" within --max-hops {rules.max_hops}"
    if rules.largest_component:
        ends += " in the largest component"
    if direct:
        remedy = "Use --method pathlinker."
        return f"There is no route {ends} but direct edges, which {method} does not rank as paths. {remedy}"
    if (both := sorted(receptors & regulators)) and not (rules.inner_receptors or rules.inner_regulators):
        return f"There is no route {ends} without {_BOTH_ROLES}: {listing(both)}. Give each one role."
    remedy = "Check the direction of the edges, and any cut"
    hurdles = {"locpl": "passes the ComPPI filter", "color-coding": "follows the flow and is short enough"}
    if method in hurdles:
        return f"There is no route {ends} that {hurdles[method]}. {remedy}; or try --method pathlinker."
    return f"There is no route {ends}. {remedy}."
