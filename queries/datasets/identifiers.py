"""Storing the names of proteins, and finding the proteins that names stand for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from cellwiring.engine.data.identifiers import KINDS, SPECIES, Identifiers
from cellwiring.queries.database.cache import cached
from cellwiring.queries.database.catalogue import Entry, check_current, entries
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.database.writing import BATCH, OWNER, Draft
from cellwiring.queries.datasets.subgraphs import members
from cellwiring.queries.progress import progress

STORE_NAMES = (
    OWNER
    + """
UNWIND range(0, size($protein) - 1) AS i
MATCH (protein) WHERE id(protein) = $protein[i]
CREATE (owner)-[member:MEMBER]->(protein) SET member = $names[i]
"""
)

STORE_MAPS = """
UNWIND range(0, size($protein) - 1) AS i
MATCH (species) WHERE id(species) = $species[i]
MATCH (protein) WHERE id(protein) = $protein[i]
CREATE (species)-[:MAPS_TO {dataset: $owner}]->(protein)
"""

NAMES = """
MATCH (:Cellwiring {id: $dataset})-[member:MEMBER]->(protein)
UNWIND $kinds AS kind
UNWIND member[kind] AS name
RETURN collect(toString(protein.id)) AS protein, collect(kind) AS kind, collect(toString(name)) AS name
"""

SYMBOLS = """
// Symbols also come with pathways and interactions, and from edits. $keys are names in capitals.
MATCH (protein:Protein:Cellwiring)
WHERE protein.symbol IS NOT NULL
WITH toString(protein.id) AS id, toStringOrNull(protein.symbol) AS symbol
WHERE $keys IS NULL OR toUpper(symbol) IN $keys OR id IN $keys
RETURN collect(id) AS protein, collect(coalesce(symbol, '')) AS name
"""

SYMBOLS_OF = """
UNWIND $ids AS id
MATCH (protein:Cellwiring {id: id})
RETURN collect([id, toStringOrNull(protein.symbol)]) AS pairs
"""

UNNAMED = "MATCH (protein:Protein:Cellwiring) WHERE protein.symbol IS NULL RETURN collect(protein.id) AS ids"


def store_identifiers(draft: Draft, identifiers: Identifiers) -> None:
    """A protein's names are lists on the `MEMBER` relationship, so they go when the dataset goes."""
    names: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for kind in KINDS:
        for protein, name in sorted(identifiers.pairs(kind)):
            names[protein].setdefault(kind, []).append(name)
    nodes, lists = draft.protein_nodes(list(names)).tolist(), list(names.values())
    with progress(f"Storing the names of {len(names):,} proteins", len(names)) as show:
        # One batch at a time: all meet at the dataset's node, where they would deadlock.
        for start in range(0, len(names), BATCH):
            draft.write(STORE_NAMES, protein=nodes[start : start + BATCH], names=lists[start : start + BATCH])
            show(start)
    maps = identifiers.pairs(SPECIES)
    store_species_maps(draft, maps)
    known = Identifiers.joined([identifiers, extract_identifiers(draft.graph)])
    draft.symbols.update(_symbols_by_name(known, draft.read(UNNAMED)[0]["ids"]) | identifiers.symbols())
    draft.properties.update(
        proteins=len({*names, *(protein for protein, _ in maps)}),
        names=len(identifiers.table) - len(maps),
        species=len({species for _, species in maps}),
    )


def store_species_maps(draft: Draft, maps: Collection[tuple[str, str]]) -> None:
    """`maps` pairs a protein with a species."""
    if maps:
        species = draft.species_nodes((name for _, name in maps))
        columns = {
            "protein": draft.protein_nodes([protein for protein, _ in maps]),
            "species": np.array([species[name] for _, name in maps]),
        }
        draft.write_columns("Mapping species to proteins", STORE_MAPS, columns)


def offer_symbols(draft: Draft, proteins: Collection[str], symbols: Mapping[str, str]) -> None:
    """Give stored proteins that lack a symbol the one in the loaded identifiers, or else in `symbols`."""
    if symbols or entries(draft.graph, "identifiers"):
        known = extract_identifiers(draft.graph)
        unnamed = set(draft.read(UNNAMED)[0]["ids"]).intersection(proteins)
        offered = {**symbols, **_symbols_by_name(known, unnamed)}
        draft.symbols.update({protein: offered[protein] for protein in unnamed.intersection(offered)})


def _symbols_by_name(known: Identifiers, ids: Collection[str]) -> dict[str, str]:
    """The symbols of proteins whose ids are other names, such as STRING's, if not by a mere synonym."""
    named = known.without_synonyms().accessions(ids) if ids else {}
    symbols = known.symbols(set[str]().union(*named.values()))
    options = {name: {symbols[p] for p in proteins if p in symbols} for name, proteins in named.items()}
    return {name: min(found) for name, found in options.items() if len(found) == 1}


def extract_identifiers(graph: Graph) -> Identifiers:
    """All the identifiers that are loaded."""
    return Identifiers.joined([_identifiers(graph, dataset) for dataset in entries(graph, "identifiers")])


def _identifiers(graph: Graph, dataset: Entry) -> Identifiers:
    def extract() -> Identifiers:
        (row,) = graph.read(NAMES, dataset=dataset.id, kinds=list(KINDS))
        check_current(graph, dataset)
        return Identifiers.of([(row["protein"], row["kind"], row["name"])])

    return cached(graph, dataset, extract)


def known_names(graph: Graph, names: Iterable[str] | None = None) -> Identifiers:
    """The loaded identifiers, and the symbols on proteins: all, or those that bear on `names`."""
    keys = None if names is None else sorted({key for name in names for key in (name, name.upper())})
    (row,) = graph.read(SYMBOLS, keys=keys)
    symbols = Identifiers.of([(row["protein"], ["symbol"] * len(row["name"]), row["name"])])
    return Identifiers.joined([symbols, extract_identifiers(graph)])


def symbols_of(graph: Graph, ids: Iterable[str]) -> dict[str, str]:
    """The symbols of those of these proteins that have one."""
    return {protein: s for protein, s in graph.read(SYMBOLS_OF, ids=list(ids))[0]["pairs"] if s is not None}


def candidates(graph: Graph, interactome: Entry, names: Collection[str]) -> dict[str, list[str]]:
    """The interactome's proteins that each name may stand for. One of its own ids stands for itself alone."""
    found = {name: [name] for name in members(graph, interactome, names)}
    if rest := set(names).difference(found):
        found |= known_names(graph, rest).among(rest, lambda ids: members(graph, interactome, ids))
    return found


def namesakes(graph: Graph, network: Entry, species: Collection[str]) -> dict[str, str]:
    """The one protein of the network that each species names, if not by its id.

    Synonyms do not count: a model's `rac` is the GTPase, but RAC is a synonym of AKT1.
    """
    rest = set(species).difference(members(graph, network, species))
    known = known_names(graph, rest).without_synonyms()
    found = known.among(rest, lambda ids: members(graph, network, ids))
    return {name: ids[0] for name, ids in found.items() if len(ids) == 1}
