"""Extracting a prior-knowledge network from a signed database, for an experiment or a reconstruction."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import product
from typing import Annotated, Any, Literal, get_args

from cellwiring.api.results.stored import Loaded
from cellwiring.engine.options import NewName, Replace
from cellwiring.api.workflows.load import store_built
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import Declared, File, Names, Option, Options, Parameters, built, checked, declared
from cellwiring import engine, loader, queries
from cellwiring.engine.errors import InputError, NoRouteError, listing
from cellwiring.engine.data.logic_network import Gate, Input
from cellwiring.engine.data.skipped import MAX_LISTED, Skipped
from cellwiring.queries.progress import progress

Unsigned = Literal["skip", "activating", "both"]
_SIGNS = {"skip": [], "activating": [1], "both": [1, -1]}
_Link = tuple[str, int, str]
MAX_LINKS = 10


@checked
def build_pkn(
    *,
    database: Annotated[str, Option("A signed database, loaded as a PKN.", names="pkn")],
    name: NewName,
    experiment: Annotated[str | None, Option("Join its cues to its readouts, and use its names.", names="experiment")] = None,
    run: Annotated[str | None, Option("Give signs to this reconstruction's edges instead.", names="run")] = None,
    max_links: Annotated[int, Option("The longest route from a cue to a readout.", 1, MAX_LINKS)] = 4,
    top: Annotated[int | None, Option("Take the run's edges up to this rank.", 1, 10**9)] = None,
    unsigned: Annotated[Unsigned, Option("What to make of a run's edge that has no known sign.")] = "skip",
    replace: Replace = False,
) -> Loaded:
    """Extract a PKN to train: the shortest routes of an experiment, or a run's edges with signs."""
    if run is None and (experiment is None or top is not None or unsigned != "skip"):
        raise InputError("Name an `experiment`, or a `run`. `top` and `unsigned` are for a run.")
    graph = queries.open_graph()
    source = queries.find(graph, "pkn", database)
    queries.check_name(graph, "pkn", name, replace=replace)
    design = None if experiment is None else queries.find(graph, "experiment", experiment).properties
    roles: list[list[str]] = [
        design[role] if design else [] for role in ("stimuli", "inhibitors", "readouts")
    ]
    notices = ["The database's AND gates were not used."] if source.properties.get("and_gates") else []
    origin: dict[str, Any] = {"database": database, "database_id": source.id, "experiment": experiment}
    skipped: tuple[Skipped, ...] = ()
    with progress("Extracting"):
        names = _Names(graph, queries.species_proteins(graph, source), {s for role in roles for s in role})
        if run is None:
            links, rows = _routes(graph, source, names, roles, max_links, notices)
            origin["max_links"] = max_links
        else:
            edges = queries.ranked_edges(graph, ranking := queries.find(graph, "run", run), top)
            links, skipped = _signed(graph, source, names, edges, unsigned, notices)
            rows = len(edges)
            origin |= {"run": run, "run_id": ranking.id, "top": top, "unsigned": unsigned}
    network = engine.LogicNetwork.of(Gate(b, (Input(a, sign),)) for a, sign, b in links if a != b)
    if not network.gates:
        raise NoRouteError(
            f"The database {database!r} has no link for this. Check that its species "
            f"({listing(names.stored, 3)}) are known by their names or proteins, "
            "with `cellwiring load identifiers FILE`; "
            + ("or raise `max_links`." if run is None else "or pass `unsigned` activating.")
        )
    if absent := sorted(names.wanted.difference(network.species)):
        notices.append(f"Kept species of the experiment that have no link: {listing(absent, 50)}.")
        network = engine.LogicNetwork.of(network.gates, absent)
    left = sum(one.count for one in skipped)
    merged = rows - left - len({(a, b) if run else (a, sign, b) for a, sign, b in links if a != b})
    maps = sorted({(protein, s) for s in network.species for protein in names.proteins.get(s, ())})
    reading = loader.Reading(network, rows, tuple(notices), max(merged, 0), skipped, species=maps)
    return store_built("pkn", name, reading, origin, replace=replace)


class _Names:
    """Which of the database's species stand for a protein, or for a species of the experiment."""

    def __init__(self, graph: "queries.Graph", species: Mapping[str, list[str]], wanted: set[str]) -> None:
        self.stored, self.wanted, self.known = sorted(species), wanted, queries.known_names(graph)
        mapped = {**queries.mapped_proteins(graph, wanted), **species}
        named = self.known.accessions([*species, *wanted])
        self.proteins = {name: set(mapped.get(name) or _single(named[name])) for name in (*species, *wanted)}
        self._by_key: dict[str, set[str]] = defaultdict(set)
        for name in species:
            for key in (name.casefold(), *self.proteins[name]):
                self._by_key[key].add(name)
        self.members = {name: self.matching(name, self.proteins[name]) for name in wanted}

    def matching(self, name: str, proteins: Collection[str]) -> list[str]:
        """By protein if any is known to the database, as a name like p38 may mean something else there."""
        found = {species for protein in proteins for species in self._by_key[protein]}
        return sorted(found or self._by_key[name.casefold()])

    def renamed(self, species: str) -> list[str]:
        """A family such as erk12 takes the place of its members."""
        return [name for name, members in self.members.items() if species in members] or [species]


def _single(proteins: set[str]) -> set[str]:
    return proteins if len(proteins) == 1 else set()


def _routes(
    graph: "queries.Graph",
    source: "queries.Entry",
    names: _Names,
    roles: list[list[str]],
    most: int,
    notices: list[str],
) -> tuple[list[_Link], int]:
    """From stimuli to inhibited species and readouts, and from inhibited species to readouts."""
    stimuli, inhibitors, readouts = roles
    if unknown := sorted(name for name, members in names.members.items() if not members):
        notices.append(
            f"The database has no species for {listing(unknown, 50)}. Map each to its proteins with "
            "`cellwiring load identifiers FILE`."
        )
    ends = sorted(
        {
            (a, b)
            for a, b in (*product(stimuli, inhibitors + readouts), *product(inhibitors, readouts))
            if a != b
        }
    )
    pairs: list[Mapping[str, object]] = [
        {"number": number, "starts": names.members[a], "stops": names.members[b]}
        for number, (a, b) in enumerate(ends)
    ]
    rows = queries.route_links(graph, source, pairs, {s for name in stimuli for s in names.members[name]}, most)
    joined = {ends[number] for row in rows for number in row["pairs"]}
    if apart := [f"{a} to {b}" for a, b in product(stimuli, readouts) if a != b and (a, b) not in joined]:
        notices.append(f"No shortest route of at most {most} links leads from {listing(apart)}.")
    renamed = ((names.renamed(row["source"]), [row["sign"]], names.renamed(row["target"])) for row in rows)
    return [link for options in renamed for link in product(*options)], len(rows)


def _signed(
    graph: "queries.Graph",
    source: "queries.Entry",
    names: _Names,
    edges: list[dict[str, Any]],
    unsigned: Unsigned,
    notices: list[str],
) -> tuple[list[_Link], tuple[Skipped, ...]]:
    """A protein goes by the experiment's name for it, or else by its symbol, or else by its id."""
    if not edges:
        raise InputError("The run has no ranked edges. Name a reconstruction in `run`.")
    ids = sorted({edge[end] for edge in edges for end in ("tail", "head")})
    symbols, accessions = queries.symbols_of(graph, ids), names.known.accessions(ids)
    species, called = {}, {}
    for protein in ids:
        own, same = symbols.get(protein, protein), {protein, *_single(accessions[protein])}
        species[protein] = names.matching(own, same)
        families = [n for n in names.wanted if same & names.proteins[n] or n.casefold() == own.casefold()]
        called[protein] = families or [own]
        if not families:
            names.proteins[own] = {*names.proteins.get(own, ()), protein}
    asked: list[Mapping[str, object]] = [
        {"number": number, "starts": species[edge["tail"]], "stops": species[edge["head"]]}
        for number, edge in enumerate(edges)
    ]
    signs, links = queries.edge_signs(graph, source, asked), list[_Link]()
    for number, edge in enumerate(edges):
        links += product(called[edge["tail"]], signs.get(number, _SIGNS[unsigned]), called[edge["head"]])
    lacking = [edge for number, edge in enumerate(edges) if number not in signs]
    if lacking and unsigned == "skip":
        listed = lacking[:MAX_LISTED]
        rows = [f"{edge['tail']}\t{edge['head']}" for edge in listed]
        return links, (Skipped("no known sign", len(lacking), [edge["rank"] for edge in listed], rows),)
    if lacking:
        notices.append(
            f"The database has no sign for {len(lacking):,} of the edges; took `unsigned` {unsigned}."
        )
    return links, ()
