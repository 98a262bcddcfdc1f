"""Loading files into the graph. A file is read and checked whole before the graph is touched."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cellwiring import loader, queries
from cellwiring.api.accounts import Loaded, stored
from cellwiring.api.options import DataFile, File, Help, Names, NewName, Replace, check_range, names
from cellwiring.engine.errors import InputError, NotFoundError
from cellwiring.loader.choices import InteractionFormat, PknFormat
from cellwiring.queries.kinds import Kind
from cellwiring.queries.progress import progress

Content = TypeVar("Content")

_FORMAT = Help("The file's format, where it does not show.")
Sheet = Annotated[str | None, Help("The sheet of a workbook; the first, if left out.")]
Organism = Annotated[str | None, Help("Keep one organism: an NCBI taxon, or human, mouse and so on.")]
Evidence = Annotated[Names | None, Help("Keep only these kinds of evidence, as in MI:0018.")]
ExcludedEvidence = Annotated[Names | None, Help("Leave out these kinds of evidence.")]
MinWeight = Annotated[float | None, Help("Skip the rows whose weight is below this.")]
ToUniprot = Annotated[bool, Help("Replace ids by UniProt accessions, through the loaded identifiers.")]


def load_interactome(
    file: DataFile,
    *,
    name: NewName,
    format: Annotated[InteractionFormat | None, _FORMAT] = None,
    columns: Annotated[Names | None, Help("Name a table's columns, as in tail=Bait,head=Prey.")] = None,
    sheet: Sheet = None,
    directed: Annotated[
        bool | None, Help("Override what the file says of direction.", "--directed/--undirected")
    ] = None,
    max_weight: Annotated[float | None, Help("Cap weights at this value. No edge is dropped.")] = None,
    costs: Annotated[
        bool, Help("Weights are costs, for `reconstruct --additive`, and may exceed 1.")
    ] = False,
    min_weight: MinWeight = None,
    organism: Organism = None,
    evidence: Evidence = None,
    exclude_evidence: ExcludedEvidence = None,
    keep_isoforms: Annotated[bool, Help("Keep a database's isoforms apart from their proteins.")] = False,
    to_uniprot: ToUniprot = False,
    replace: Replace = False,
) -> Loaded:
    """Load a database's interactions, or any table of tail, head and weight."""
    if keep_isoforms and to_uniprot:
        raise InputError("--to-uniprot reads isoforms as their proteins. Leave out --keep-isoforms.")
    return _load(
        "interactome",
        name,
        replace,
        loader.read_interactome,
        queries.store_interactome,
        file,
        sheet,
        _filters(organism, evidence, exclude_evidence, min_weight, to_uniprot),
        format=format,
        columns=names(columns or []),
        directed=directed,
        max_weight=max_weight,
        costs=costs,
        keep_isoforms=keep_isoforms,
    )


def load_localization(
    file: DataFile, *, name: NewName = "localization", sheet: Sheet = None, replace: Replace = False
) -> Loaded:
    """Load each protein's score in each compartment, from ComPPI's download or LocPL's table."""
    return _load(
        "localization", name, replace, loader.read_localization, queries.store_localization, file, sheet
    )


def load_comppi(file: DataFile, *, name: NewName = "comppi", replace: Replace = False) -> Loaded:
    """Load ComPPI's interaction scores, by which locpl then filters edges."""
    return _load("comppi", name, replace, loader.read_comppi_interactions, queries.store_interactome, file)


def load_pin(
    file: DataFile,
    *,
    name: NewName,
    format: Annotated[InteractionFormat | None, _FORMAT] = None,
    sheet: Sheet = None,
    organism: Organism = None,
    evidence: Evidence = None,
    exclude_evidence: ExcludedEvidence = None,
    to_uniprot: ToUniprot = False,
    replace: Replace = False,
) -> Loaded:
    """Load a protein interaction network, whose evidence counts weigh the links that training infers."""
    filters = _filters(organism, evidence, exclude_evidence, None, to_uniprot)
    return _load(
        "pin", name, replace, loader.read_pin, queries.store_interactome, file, sheet, filters, format=format
    )


def load_identifiers(
    file: DataFile,
    *,
    name: Annotated[str | None, Help("The name to store it under; the file's, if left out.")] = None,
    sheet: Sheet = None,
    organism: Organism = None,
    replace: Replace = False,
) -> Loaded:
    """Load gene symbols and other names of proteins, or the proteins of a model's species."""
    from cellwiring.queries.datasets.identifiers import store_identifiers

    name = Path(file).name if name is None else name
    return _load(
        "identifiers",
        name,
        replace,
        loader.read_identifiers,
        store_identifiers,
        file,
        sheet,
        organism=organism,
    )


def load_pathway(
    nodes: Annotated[File, Help("The pathway's proteins, each with its type.")],
    *,
    edges: Annotated[File | None, Help("The pathway's known edges.")] = None,
    name: NewName,
    sheet: Sheet = None,
    replace: Replace = False,
) -> Loaded:
    """Load a pathway's receptors, regulators and other members."""
    known = None if edges is None else Path(edges).expanduser()
    return _load(
        "pathway", name, replace, loader.read_pathway, queries.store_pathway, nodes, sheet, edges=known
    )


def load_pkn(
    file: DataFile,
    *,
    name: NewName,
    format: Annotated[PknFormat | None, _FORMAT] = None,
    sheet: Sheet = None,
    min_weight: MinWeight = None,
    organism: Organism = None,
    evidence: Evidence = None,
    exclude_evidence: ExcludedEvidence = None,
    replace: Replace = False,
) -> Loaded:
    """Load a prior-knowledge network or a signed database: SIF, OmniPath, SIGNOR, KGML, SBML-qual or bnet."""
    filters = _filters(organism, evidence, exclude_evidence, min_weight, False)
    return _load(
        "pkn", name, replace, loader.read_pkn, queries.store_pkn, file, sheet, filters, format=format
    )


def load_experiment(
    file: DataFile,
    *,
    name: NewName,
    cell_line: Annotated[str | None, Help("Which one to load, if the file has several.")] = None,
    sheet: Sheet = None,
    replace: Replace = False,
) -> Loaded:
    """Load a perturbation experiment from MIDAS."""
    return _load(
        "experiment",
        name,
        replace,
        loader.read_midas,
        queries.store_experiment,
        file,
        sheet,
        cell_line=cell_line,
    )


def _filters(
    organism: str | None,
    evidence: Names | None,
    excluded: Names | None,
    min_weight: float | None,
    to_uniprot: bool,
) -> dict[str, Any]:
    check_range("--min-weight", min_weight, 0, 1)
    return {
        "organism": None if organism is None else str(organism),
        "evidence": None if evidence is None else names(evidence),
        "exclude_evidence": None if excluded is None else names(excluded),
        "min_weight": min_weight,
        "to_uniprot": to_uniprot or None,
    }


def _sieve(*, to_uniprot: bool | None, **filters: Any) -> "loader.RowFilter":
    if not to_uniprot:
        return loader.RowFilter(**filters)
    from cellwiring.queries.datasets.identifiers import extract_identifiers

    if not len((known := extract_identifiers(queries.open_graph())).table):
        raise NotFoundError("--to-uniprot needs names. Run `cellwiring load identifiers FILE` first.")
    return loader.RowFilter(accessions=known.accessions, **filters)


def _load(
    kind: Kind,
    name: str,
    replace: bool,
    read: Callable[..., "loader.Reading[Content]"],
    store: Callable[["queries.Draft", Content], None],
    file: File,
    sheet: str | None = None,
    filters: dict[str, Any] | None = None,
    **options: Any,
) -> Loaded:
    path = Path(file).expanduser()
    sieve = {} if filters is None else {"sieve": _sieve(**filters)}
    with progress(f"Reading {path.name}"):
        reading = read(path if sheet is None else loader.Sheet(path, sheet), **options, **sieve)
    origin = {"file": path, "sheet": sheet, **options, **(filters or {})}
    return stored(kind, name, reading, store, origin, replace=replace)
