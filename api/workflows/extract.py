"""Extracting a part of an interactome for the user."""

from typing import Annotated, Unpack, get_args

from cellwiring import queries
from cellwiring.api.options import Help, InteractomeName, Names, Scope, check_range, names
from cellwiring.api.results.subgraph import Subgraph
from cellwiring.api.workflows.selection import MAX_HOPS, select
from cellwiring.engine.errors import InputError
from cellwiring.queries.kinds import Direction
from cellwiring.queries.progress import log, progress


def extract(
    *,
    interactome: InteractomeName,
    around: Annotated[Names | None, Help("Take the neighbourhood of these proteins.")] = None,
    hops: Annotated[int, Help("How many edges away the neighbourhood reaches.")] = 1,
    direction: Annotated[Direction, Help("Which way the neighbourhood follows directed edges.")] = "both",
    **scope: Unpack[Scope],
) -> Subgraph:
    """Fetch an interactome's edges: all, a neighbourhood, or a candidate subgraph."""
    from cellwiring.queries.datasets.identifiers import symbols_of

    check_range("--hops", hops, 0, MAX_HOPS)
    if direction not in get_args(Direction):
        raise InputError(f"There is no direction {direction!r}. Choose {' or '.join(get_args(Direction))}.")
    if around is None and (hops, direction) != (1, "both"):
        raise InputError("--hops and --direction describe a neighbourhood. Name its centre with --around.")
    chosen = select(interactome, scope)
    if chosen.ends is not None and (chosen.within_hops is None or around is not None):
        raise InputError(
            "Receptors and regulators choose a subgraph with --within-hops, and without --around."
        )
    with progress("Extracting"):
        if around is None:
            network = chosen.extract(evidence=True)
        else:
            centre = chosen.typed(names(around))
            network = queries.extract_neighbourhood(
                chosen.graph, chosen.interactome, chosen.cut, centre, hops, direction
            )
    for notice in chosen.notices:
        log.warning("%s", notice)
    return Subgraph(network, symbols_of(chosen.graph, network.proteins))
