"""Building an interactome as the LocPL paper built PLNet2."""

from collections.abc import Collection
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cellwiring import engine, loader, queries
from cellwiring.api.accounts import Loaded, stored
from cellwiring.api.options import File, Help, Names, NewName, Replace, names
from cellwiring.engine.errors import InputError, listing
from cellwiring.queries.progress import progress

if TYPE_CHECKING:
    from cellwiring.engine.arrays import Flags


def build_interactome(
    *,
    sources: Annotated[Names | None, Help("The loaded interactomes to merge.")],
    name: NewName,
    genes: Annotated[File | None, Help("A list of proteins that share a biological process.")] = None,
    gaf: Annotated[File | None, Help("GO annotations, in place of a list.")] = None,
    obo: Annotated[File | None, Help("The ontology that goes with the annotations.")] = None,
    term: Annotated[str | None, Help("The GO term; GO:0009966 if left out.")] = None,
    max_weight: Annotated[float, Help("The ceiling on weights.")] = 0.75,
    replace: Replace = False,
) -> Loaded:
    """Merge interactomes, and weight each edge by how often its evidence joins proteins of one process."""
    from cellwiring.engine.data.evidence import merge, weigh

    if (genes is None) == (gaf is None) or (gaf is None) != (obo is None) or (genes and term):
        raise InputError("Give either --genes, or --gaf and --obo with perhaps a --term.")
    if not 0 < max_weight <= 1:
        raise InputError(f"--max-weight is {max_weight:g}. Give one above 0, up to 1.")
    if not (wanted := names(sources or [])):
        raise InputError("Name at least one loaded interactome in --sources.")
    graph = queries.open_graph()
    datasets = [queries.find(graph, "interactome", source) for source in wanted]
    queries.check_name(graph, "interactome", name, replace=replace)
    given = {"genes": genes, "gaf": gaf, "obo": obo}
    files = {key: Path(file).expanduser() for key, file in given.items() if file is not None}
    term = None if genes else term or "GO:0009966"
    with progress("Reading the annotations"):
        listed = _annotated(files, term)
    notices = list(listed.notices)
    with progress("Merging and weighting"):
        networks = [_source(graph, dataset, notices) for dataset in datasets]
        network = merge(networks)
        annotated = _flags(graph, network, listed)
        network, weighting, positives = weigh(network, annotated)
    for source, part in zip(wanted, networks, strict=True):
        others = [set(other.proteins) for other in networks if other is not part]
        if others and all(other.isdisjoint(part.proteins) for other in others):
            notices.append(f"{source!r} shares no protein with the others. Load identifiers for its ids.")
    if capped := int((network.weight > max_weight).sum()):
        notices.append(f"Capped {capped:,} of the weights at {max_weight:g}.")
    network = changed(network, weight=network.weight.clip(max=max_weight))
    origin = {
        "sources": wanted,
        "source_ids": [dataset.id for dataset in datasets],
        **files,
        "term": term,
        "max_weight": max_weight,
        "annotated": int(annotated.sum()),
        "positives": positives,
        "prior": weighting.prior,
        "evidence_kinds": weighting.kinds.tolist(),
        "evidence_weights": weighting.single_weights.tolist(),
    }
    rows = sum(len(part.tail) for part in networks)
    reading = loader.Reading(network, rows, tuple(notices), rows - len(network.tail))
    return stored("interactome", name, reading, queries.store_interactome, origin, replace=replace)


def _annotated(files: dict[str, Path], term: str | None) -> "loader.Reading[tuple[str, ...]]":
    if term is None:
        return loader.read_protein_list(files["genes"])
    return loader.read_annotated(files["gaf"], loader.read_descendants(files["obo"], term))


def _source(graph: "queries.Graph", dataset: "queries.Entry", notices: list[str]) -> "engine.Interactome":
    """Ids become accessions where that leaves no doubt. Blank evidence becomes the source's name."""
    from cellwiring.queries.datasets.identifiers import extract_identifiers

    network = queries.extract_subgraph(graph, dataset, queries.Cut(), evidence=True)
    assert network.evidence is not None
    network.evidence[network.evidence == ""] = dataset.name.replace("|", " ")
    if not len((known := extract_identifiers(graph)).table):
        return network
    found = known.accessions(network.proteins.tolist())
    if left := [protein for protein, accessions in found.items() if len(accessions) != 1]:
        notices.append(f"Kept ids of {dataset.name!r} that have no single accession: {listing(left, 5)}.")
    return network.renamed({protein: min(one) for protein, one in found.items() if len(one) == 1})


def _flags(
    graph: "queries.Graph", network: "engine.Interactome", listed: "loader.Reading[tuple[str, ...]]"
) -> "Flags":
    from cellwiring.queries.datasets.identifiers import known_names

    present = set(network.proteins)
    rest: Collection[str] = set(listed.content) - present
    found = known_names(graph).among(rest, present.intersection)
    return network.flags(
        {*listed.content, *listed.symbols.values(), *(i[0] for i in found.values() if len(i) == 1)}
    )
