"""Building an interactome as the LocPL paper built PLNet2."""

from collections.abc import Collection
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cellwiring.api.results.stored import Loaded
from cellwiring.engine.options import NewName, Replace
from cellwiring.api.workflows.load import store_built
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import Declared, File, Names, Option, Options, Parameters, built, checked, declared
from cellwiring import engine, loader, queries
from cellwiring.engine.errors import InputError, listing
from cellwiring.queries.progress import progress

if TYPE_CHECKING:
    from cellwiring.engine.arrays import Flags


@checked
def build_interactome(
    *,
    sources: Annotated[Names | None, Option("The loaded interactomes to merge.", names="interactome")],
    name: NewName,
    genes: Annotated[File | None, Option("A list of proteins that share a biological process.")] = None,
    gaf: Annotated[File | None, Option("GO annotations, in place of a list.")] = None,
    obo: Annotated[File | None, Option("The ontology that goes with the annotations.")] = None,
    term: Annotated[str | None, Option("The GO term; GO:0009966 if left out.")] = None,
    max_weight: Annotated[float, Option("The ceiling on weights.", above=0, most=1)] = 0.75,
    replace: Replace = False,
) -> Loaded:
    """Merge interactomes, and weight each edge by how often its evidence joins proteins of one process."""
    from cellwiring.engine.data.evidence import merge, weigh

    if (genes is None) == (gaf is None) or (gaf is None) != (obo is None) or (genes and term):
        raise InputError("Give either `genes`, or `gaf` and `obo` with perhaps a `term`.")
    if not (wanted := names(sources or [])):
        raise InputError("Name at least one loaded interactome in `sources`.")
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
    return store_built("interactome", name, reading, origin, replace=replace)


def _annotated(files: dict[str, Path], term: str | None) -> "loader.Reading[tuple[str, ...]]":
    if term is None:
        return loader.read_protein_list(files["genes"])
    return loader.read_annotated(files["gaf"], loader.read_descendants(files["obo"], term))


def _source(graph: "queries.Graph", dataset: "queries.Entry", notices: list[str]) -> "engine.Interactome":
    """Ids become accessions where that leaves no doubt. Blank evidence becomes the source's name."""
    network = queries.extract_subgraph(graph, dataset, queries.Cut(), evidence=True)
    assert network.evidence is not None
    network.evidence[network.evidence == ""] = dataset.name.replace("|", " ")
    if not len((known := queries.extract_identifiers(graph)).table):
        return network
    found = known.accessions(network.proteins.tolist())
    if left := [protein for protein, accessions in found.items() if len(accessions) != 1]:
        notices.append(f"Kept ids of {dataset.name!r} that have no single accession: {listing(left, 5)}.")
    return network.renamed({protein: min(one) for protein, one in found.items() if len(one) == 1})


def _flags(
    graph: "queries.Graph", network: "engine.Interactome", listed: "loader.Reading[tuple[str, ...]]"
) -> "Flags":
    present = set(network.proteins)
    rest: Collection[str] = set(listed.content) - present
    found = queries.known_names(graph).among(rest, present.intersection)
    return network.flags(
        {*listed.content, *listed.symbols.values(), *(i[0] for i in found.values() if len(i) == 1)}
    )
