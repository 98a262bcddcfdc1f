"""Which protein of a network each measured name stands for, and how much of the signal that covers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from cellwiring.engine.data.identifiers import ACCESSION, Identifiers
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.errors import listing

_GROUP = re.compile(r"\s*(?:///|[;,|])\s*")
"""Between the genes of a probe, or the proteins of a group that a peptide cannot tell apart."""
_UNREVIEWED = re.compile(f"^({ACCESSION})_[A-Z0-9]{{3,5}}$")
"""The entry name of an unreviewed protein starts with its accession."""


class Matches(NamedTuple):
    ids: dict[str, str]
    """The network's id for each name that stands for one of its proteins."""
    ambiguous: dict[str, list[str]]
    by_identifiers: bool


def match(
    names: Collection[str], present: Collection[str], known: Identifiers, *, groups: bool = True
) -> Matches:
    """A name stands for the id that it spells, in any letter case, or else for what `known` says.

    Synonyms do not count. One of `groups`, such as `P31946;P62258`, stands for its first member that matches.
    """
    had, folded = set(present), defaultdict(list)
    for protein in sorted(had):
        folded[protein.upper()].append(protein)
    members = {name: _GROUP.split(name) if groups and name not in had else [name] for name in names}
    single = {member for group in members.values() for member in group}
    found = {name: [name] if name in had else folded.get(name.upper(), []) for name in single}
    keys = {name: _UNREVIEWED.sub(r"\1", name) for name in single if not found[name]}
    others = known.without_synonyms().among(set(keys.values()), had.intersection) if keys else {}
    found |= {name: others[key] for name, key in keys.items()}
    first = {name: next((found[one] for one in group if found[one]), []) for name, group in members.items()}
    return Matches(
        {name: ids[0] for name, ids in first.items() if len(ids) == 1},
        {name: ids for name, ids in first.items() if len(ids) > 1},
        any(others.values()),
    )


def signal_share(values: ProteinValues, matched: Mapping[str, str]) -> float:
    """The matched proteins' share of the sum of all absolute values."""
    sizes = np.nansum(np.abs(values.values), axis=1)
    return float(sizes[_among(values, matched)].sum() / (sizes.sum() or 1))


def coverage(values: ProteinValues, matches: Matches, network: str) -> str:
    """Sentences on what matched, which name the strongest of the rest."""
    inside = _among(values, matches.ids)
    said = (
        f"{network} has {inside.sum():,} of the {len(inside):,} measured proteins, "
        f"with {signal_share(values, matches.ids):.0%} of the signal."
    )
    strongest = np.argsort(-np.abs(values.largest), kind="stable")
    if lacking := [
        name for name in values.proteins[strongest[~inside[strongest]]] if name not in matches.ambiguous
    ]:
        said += f" It lacks {listing(lacking, 5)}."
    if torn := [f"{name} ({' or '.join(ids)})" for name, ids in sorted(matches.ambiguous.items())]:
        said += f" Skipped names that stand for several: {listing(torn, 3)}."
    return said


def in_network_ids(values: ProteinValues, matched: Mapping[str, str]) -> ProteinValues:
    return values.keeping(_among(values, matched)).renamed(matched)


def _among(values: ProteinValues, names: Iterable[str]) -> np.ndarray:
    known = set(names)
    return np.array([protein in known for protein in values.proteins], np.bool_)
