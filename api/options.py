"""How a workflow declares its options, and the options that several share.

A workflow's signature is the one declaration: each parameter is annotated with its `Help`, and the fronts are
generated from that. So that `--help` is quick, workflow modules reach the other packages only through their
lazy top level, as in `queries.open_graph()`.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from cellwiring.engine.errors import InputError, listing


@dataclass(frozen=True)
class Help:
    text: str
    flags: str | None = None
    """The command line's spelling, where that is not the parameter's name with dashes."""


File = str | os.PathLike[str]
Names = str | Iterable[str]
"""A collection of names, or one text with commas between them."""
Parameters = dict[str, Any]

DataFile = Annotated[File, Help("The file, plain or compressed.")]
NewName = Annotated[str, Help("The name to store it under.")]
Replace = Annotated[bool, Help("Replace what has that name now.")]
InteractomeName = Annotated[str, Help("A loaded interactome.")]


class Scope(TypedDict, total=False):
    """The options that say which part of an interactome to work on. Cuts combine."""

    pathway: Annotated[str | None, Help("A loaded pathway, for its receptors and regulators.")]
    receptors: Annotated[Names | None, Help("Where paths start, in place of a pathway.")]
    regulators: Annotated[Names | None, Help("Where paths end, in place of a pathway.")]
    localization: Annotated[
        str | None, Help("Loaded localization scores. Not needed while there is one set.")
    ]
    min_weight: Annotated[float | None, Help("Cut: keep edges of at least this weight.")]
    proteins: Annotated[Names | None, Help("Cut: keep only these proteins.")]
    proteins_file: Annotated[File | None, Help("Cut: keep only the proteins in this file, a tissue say.")]
    compartments: Annotated[Names | None, Help("Cut: keep proteins found in one of these compartments.")]
    min_localization: Annotated[float | None, Help("Cut: keep proteins with this score in a compartment.")]
    within_hops: Annotated[
        int | None, Help("Cut: keep edges on a receptor-to-regulator route of at most this many edges.")
    ]


def names(given: Names) -> list[str]:
    """The distinct names, sorted. Ids are always text, even if given as numbers."""
    if isinstance(given, Mapping):
        raise InputError(
            f"A dict ({listing(map(str, given), 3)}) was given where a list of names is wanted, and its "
            "values would be lost. If the keys are all that you mean, pass list(the_dict)."
        )
    items = given.split(",") if isinstance(given, str) else given
    return sorted({str(item).strip() for item in items} - {""})


def gate_rules(given: Names) -> list[str]:
    """As `names`. A text in which a comma is part of a species stays whole, for the engine to split."""
    whole = isinstance(given, str) and not all("=" in piece for piece in names(given))
    return names([str(given)] if whole else given)


def check_range(option: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(f"{option} is {value}. Give a number from {least:,} to {most:,}.")
