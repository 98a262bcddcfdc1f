"""Taking the ends of paths from a plain list of genes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cellwiring import loader, queries
from cellwiring.api.workflows.inputs.selection import Selection
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.options import File, Names, Option, Options


@dataclass(frozen=True, kw_only=True)
class GeneList(Options):
    genes: Annotated[
        Names | None,
        Option("Connect these genes to each other, in place of a pathway.", names="protein", advanced=True),
    ] = None
    genes_file: Annotated[File | None, Option("Likewise, the genes in this file.", advanced=True)] = None

    @property
    def listed(self) -> bool:
        return self.genes is not None or self.genes_file is not None


@dataclass(frozen=True, kw_only=True)
class Genes(GeneList):
    receptor_list: Annotated[
        File | None, Option("Known receptors: start at the genes among them.", advanced=True)
    ] = None
    regulator_list: Annotated[
        File | None, Option("Known regulators: end at the genes among them.", advanced=True)
    ] = None

    @property
    def plain(self) -> bool:
        """Whether there are genes, and nothing tells receptors and regulators among them."""
        return self.listed and self.receptor_list is None and self.regulator_list is None


def listed_genes(chosen: Selection, given: GeneList) -> list[str]:
    typed, file = given.genes, given.genes_file
    genes = [] if typed is None else chosen.typed(typed)
    if file is not None:
        reading = loader.read_protein_list(Path(file).expanduser())
        chosen.notices += reading.notices
        genes = sorted({*genes, *chosen.resolved(reading.content, "the genes")})
    if len(genes) < 2:
        raise InputError(
            f"The interactome has {len(genes)} of the genes, and a path needs two. Check their ids."
        )
    chosen.parameters["genes"] = genes
    return genes


def choose_from_genes(chosen: Selection, given: Genes) -> None:
    """Every gene is both a start and an end; or, given lists of the known ones, a receptor or a regulator."""
    receptor_list, regulator_list = given.receptor_list, given.regulator_list
    if not given.listed:
        if receptor_list is not None or regulator_list is not None:
            raise InputError(
                "`receptor_list` and `regulator_list` pick from genes. Give `genes` or `genes_file`."
            )
        return
    if chosen.ends is not None:
        raise InputError("Give genes in place of a pathway, or of receptors and regulators; not beside them.")
    genes = listed_genes(chosen, given)
    if receptor_list is None and regulator_list is None:
        chosen.ends = genes, genes
        return
    if receptor_list is None or regulator_list is None:
        raise InputError("Give both `receptor_list` and `regulator_list`, or neither.")
    receptors = _picked(chosen, genes, Path(receptor_list).expanduser(), "receptor")
    regulators = _picked(chosen, genes, Path(regulator_list).expanduser(), "regulator")
    chosen.ends = receptors, regulators


def _picked(chosen: Selection, genes: list[str], file: Path, role: str) -> list[str]:
    """Most of a list is of no concern here, so what the interactome lacks of it gets no notice."""
    known = queries.candidates(chosen.graph, chosen.interactome, loader.read_protein_list(file).content)
    if not (picked := sorted({protein for ids in known.values() for protein in ids}.intersection(genes))):
        raise InputError(
            f"None of the genes ({listing(genes, 3)}) is a {role} in {file.name}. If that file has gene "
            "symbols, load them with `cellwiring load identifiers FILE`."
        )
    chosen.parameters[f"{role}_list"] = file.name
    return picked
