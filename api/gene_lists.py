"""Taking the ends of paths from a plain list of genes."""

from pathlib import Path

from cellwiring import loader
from cellwiring.api.options import File, Names, names
from cellwiring.api.workflows.selection import Selection
from cellwiring.engine.errors import InputError, listing


def choose_from_genes(
    chosen: Selection,
    typed: Names | None,
    file: File | None,
    receptor_list: File | None,
    regulator_list: File | None,
) -> None:
    """Every gene is both a start and an end; or, given lists of the known ones, a receptor or a regulator."""
    if typed is None and file is None:
        if receptor_list is not None or regulator_list is not None:
            raise InputError(
                "--receptor-list and --regulator-list pick from genes. Give --genes or --genes-file."
            )
        return
    if chosen.ends is not None:
        raise InputError("Give genes in place of a pathway, or of receptors and regulators; not beside them.")
    genes = [] if typed is None else chosen.typed(names(typed))
    if file is not None:
        reading = loader.read_protein_list(Path(file).expanduser())
        chosen.notices += reading.notices
        genes = sorted({*genes, *chosen.resolved(reading.content, "the genes")})
    if len(genes) < 2:
        raise InputError(
            f"The interactome has {len(genes)} of the genes, and a path needs two. Check their ids."
        )
    chosen.parameters["genes"] = genes
    if receptor_list is None and regulator_list is None:
        chosen.ends = genes, genes
        return
    if receptor_list is None or regulator_list is None:
        raise InputError("Give both --receptor-list and --regulator-list, or neither.")
    receptors = _picked(chosen, genes, Path(receptor_list).expanduser(), "receptor")
    regulators = _picked(chosen, genes, Path(regulator_list).expanduser(), "regulator")
    chosen.ends = receptors, regulators


def _picked(chosen: Selection, genes: list[str], file: Path, role: str) -> list[str]:
    """Most of a list is of no concern here, so what the interactome lacks of it gets no notice."""
    from cellwiring.queries.datasets.identifiers import candidates

    known = candidates(chosen.graph, chosen.interactome, loader.read_protein_list(file).content)
    if not (picked := sorted({protein for ids in known.values() for protein in ids}.intersection(genes))):
        raise InputError(
            f"None of the genes ({listing(genes, 3)}) is a {role} in {file.name}. If that file has gene "
            "symbols, load them with `cellwiring load identifiers FILE`."
        )
    chosen.parameters[f"{role}_list"] = file.name
    return picked
