"""The names that proteins go by, and which protein a name stands for.

Arrow is imported late: it brings pandas, and a search among known ids needs neither.

An id of the network stands for itself. Any other name is looked up, in any letter case, among symbols, entry
names, Entrez and STRING ids and secondary accessions; synonyms count only where nothing else matches. The ids
of a localization, of ComPPI and of measurements are matched likewise, but never as synonyms.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cellwiring.engine.arrays import Flags, Texts

ACCESSION = r"(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})"
"""UniProt's own pattern."""
ISOFORM = rf"^({ACCESSION})-(?:[0-9]+|PRO_[0-9]+)$"
"""An isoform or a processed chain, with its entry as the first group."""

KINDS = ("symbol", "entry_name", "entrez", "string", "secondary", "synonym")
"""The kinds of name of a protein. A synonym counts only where no name of another kind matches."""
SPECIES = "species"
"""The kind of a row that maps a species of a logic model to one of its proteins."""

_COLUMNS = ["protein", "kind", "name"]


@dataclass(frozen=True, eq=False)
class Identifiers:
    """An Arrow table of `protein`, `kind` and `name`."""

    table: Any

    @classmethod
    def of(cls, parts: Iterable[Sequence[Any]]) -> Self:
        """Each part is a column of proteins, one of kinds and one of names."""
        import pyarrow as pa

        schema = pa.schema(dict.fromkeys(_COLUMNS, pa.large_string()))
        tables = [pa.table(list(part), names=_COLUMNS).cast(schema) for part in parts]
        return cls(pa.concat_tables([schema.empty_table(), *tables]))

    @classmethod
    def joined(cls, several: Iterable["Identifiers"]) -> Self:
        return cls.of(one.table.columns for one in several)

    def distinct(self, lines: Any) -> tuple["Identifiers", Any]:
        """Each row once, and the first of the `lines` that it has."""
        groups = self.table.append_column("line", [lines]).group_by(_COLUMNS, use_threads=False)
        first = groups.aggregate([("line", "min")])
        return Identifiers(first.select(_COLUMNS)), first["line_min"]

    def pairs(self, *kinds: str, proteins: Collection[str] | None = None) -> list[tuple[str, str]]:
        """Each protein, or each of `proteins`, with each of its names of these kinds."""
        rows = _among(self.table, self.table["kind"], kinds)
        rows = rows if proteins is None else _among(rows, rows["protein"], proteins)
        return list(zip(rows["protein"].to_pylist(), rows["name"].to_pylist(), strict=True))

    def without_synonyms(self) -> "Identifiers":
        return Identifiers(_among(self.table, self.table["kind"], KINDS[:-1]))

    def symbols(self, proteins: Collection[str] | None = None) -> dict[str, str]:
        """The symbol of each protein, or each of `proteins`; the alphabetically first, if it has several."""
        return dict(sorted(self.pairs("symbol", proteins=proteins), reverse=True))

    def proteins_named(self, names: Collection[str]) -> dict[str, set[str]]:
        """The proteins that each name may stand for, in any letter case. An isoform stands for its entry."""
        import pyarrow.compute as pc

        keys = {name: re.sub(ISOFORM, r"\1", name.upper()) for name in names}
        rows = _among(self.table, pc.utf8_upper(self.table["name"]), keys.values())
        found: dict[tuple[str, bool], set[str]] = defaultdict(set)
        for protein, kind, name in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            if kind != SPECIES:
                found[name.upper(), kind == "synonym"].add(protein)
        listed = set(_among(self.table, self.table["protein"], keys.values())["protein"].to_pylist())
        return {
            name: found.get((key, False))
            or ({key} if key in listed else found.get((key, True)))
            or ({key} if re.fullmatch(ACCESSION, key) else set())
            for name, key in keys.items()
        }

    def accessions(self, names: Collection[str]) -> dict[str, set[str]]:
        """As `proteins_named`, but a name that has a Swiss-Prot entry does not also stand for TrEMBL's."""
        named = self.proteins_named(names)
        torn = {protein for proteins in named.values() if len(proteins) > 1 for protein in proteins}
        # The name of an unreviewed entry starts with its accession.
        unreviewed = {p for p, entry in self.pairs("entry_name", proteins=torn) if entry.startswith(f"{p}_")}
        return {name: proteins - unreviewed or proteins for name, proteins in named.items()}

    def among(
        self, names: Collection[str], present: Callable[[set[str]], Iterable[str]]
    ) -> dict[str, list[str]]:
        """The ids of a network that each name may stand for: its proteins, or else their other names.

        `present` tells which of some ids the network has.
        """
        named = self.proteins_named(names)
        proteins: set[str] = set().union(*named.values())
        others = defaultdict(set)
        for protein, other in self.pairs(*KINDS[:-1], proteins=proteins):
            others[protein].add(other)
        had = set(present(proteins.union(*others.values())))
        return {
            name: sorted(own & had or {other for protein in own for other in others[protein]} & had)
            for name, own in named.items()
        }


def are_accessions(ids: Texts) -> Flags:
    """For each id, whether it is UniProt's, of an entry or an isoform."""
    return np.fromiter(map(re.compile(rf"{ACCESSION}(?:-|\Z)").match, ids), np.bool_, len(ids))


def _among(table: Any, column: Any, wanted: Iterable[str]) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    return table.filter(pc.is_in(column, pa.array(list(wanted), pa.large_string())))
