"""A column of text, held as its distinct cells, so that a pattern is tried once for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Indices, Offsets
from cellwiring.engine.data.identifiers import ISOFORM
from cellwiring.loader.tables.ids import MAX_ID
from cellwiring.loader.tables.lines import Strings, longer_than, matches


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `texts[codes[i]]`. After a change, `texts` may hold repeats and cells that no row has."""

    texts: Strings
    codes: Indices

    @staticmethod
    def of(cells: Strings) -> "Column":
        coded = cells.dictionary_encode()
        return Column(coded.dictionary, coded.indices.to_numpy())

    def __getitem__(self, row: int | np.integer) -> str:
        return str(self.texts[self.codes[row]])

    @property
    def empty(self) -> Flags:
        return self.matches("^$")

    @property
    def too_long(self) -> Flags:
        """To be a name."""
        return self._by_row(longer_than(self.texts, MAX_ID))

    def matches(self, pattern: str) -> Flags:
        return self._by_row(matches(self.texts, pattern))

    def _by_row(self, flags: Flags) -> Flags:
        return flags.take(self.codes) if flags.any() else np.zeros(len(self.codes), np.bool_)

    def equals(self, other: "Column") -> Flags:
        """The rows in which both columns have the same text."""
        return np.asarray(pc.equal(self.cells(), other.cells()))

    def extract(self, pattern: str) -> "Column":
        """What the group `(?P<it>...)` holds at the pattern's first match, or ''."""
        return Column(pc.struct_field(pc.extract_regex(self.texts, pattern), "it").fill_null(""), self.codes)

    def replace(self, pattern: str, replacement: str) -> "Column":
        return Column(pc.replace_substring_regex(self.texts, pattern, replacement), self.codes)

    def without_isoforms(self) -> "Column":
        """Isoforms and chains become their entries."""
        return self.replace(ISOFORM, r"\1")

    def each(self, change: Callable[[str], str]) -> "Column":
        return Column(pa.array(map(change, self.texts.to_pylist()), pa.large_string()), self.codes)

    def items(self, separator: str, pattern: str) -> "Column":
        """Lists of what the pattern extracts from each item, joined by `|` in place of the separator."""
        lists = pc.split_pattern(self.texts, separator)
        items = Column.of(lists.values).extract(pattern).cells()
        bar = pa.scalar("|", pa.large_string())
        return Column(pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), bar), self.codes)

    def unless(self, rows: Flags, other: "Column") -> "Column":
        """This column, but the other's cells in the flagged rows."""
        return Column.of(pc.if_else(rows, other.cells(), self.cells())) if rows.any() else self

    def otherwise(self, other: "Column") -> "Column":
        """This column, with its empty cells filled from the other."""
        return self.unless(self.empty, other)

    def keeping(self, rows: Flags | Offsets) -> "Column":
        """The flagged or numbered rows, and no cell that they lack."""
        places = pa.array(self.codes[rows]).dictionary_encode()  # quicker than for the texts
        kept = Column.of(self.texts.take(places.dictionary))
        return Column(kept.texts, kept.codes.take(places.indices.to_numpy()))

    def cells(self) -> Strings:
        return self.texts.take(self.codes)

    def coded(self) -> Any:
        """As an Arrow dictionary array."""
        return pa.DictionaryArray.from_arrays(self.codes, self.texts, safe=False)

    def pairs(self, names: "Column", rows: Flags | bool = True) -> set[tuple[str, str]]:
        """The distinct pairs of an id and its name, in the flagged rows that have a name."""
        keys = (self.codes.astype(np.int64) * len(names.texts) + names.codes)[rows & ~names.empty]
        first, second = np.divmod(pc.unique(keys).to_numpy(), len(names.texts))
        return set(zip(self.texts.take(first).to_pylist(), names.texts.take(second).to_pylist(), strict=True))
