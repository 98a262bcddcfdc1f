"""A column of text, held as its distinct cells, so that a pattern is tried once for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cellwiring.engine.arrays import Flags, Indices, Offsets
from cellwiring.engine.data.identifiers import ISOFORM
from cellwiring.loader.tables.lines import Strings, flags, holds, matches


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `texts[codes[i]]`. After a change, `texts` may hold repeats and cells that no row has."""

    texts: Strings
    codes: Indices

    @staticmethod
    def of(cells: Strings) -> "Column":
        coded = cells.dictionary_encode()
        return Column(coded.dictionary, coded.indices.to_numpy())

    @staticmethod
    def constant(text: str, rows: int) -> "Column":
        return Column(pa.array([text], pa.large_string()), np.zeros(rows, np.int32))

    def __getitem__(self, row: int | np.integer) -> str:
        return str(self.texts[self.codes[row]].as_py())

    @property
    def empty(self) -> Flags:
        return flags(pc.equal(self.texts, "")).take(self.codes)

    def matches(self, pattern: str) -> Flags:
        return matches(self.texts, pattern).take(self.codes)

    def equals(self, other: "Column") -> Flags:
        """The rows in which both columns have the same text."""
        numbers = pa.concat_arrays([self.texts, other.texts]).dictionary_encode().indices.to_numpy()
        same: Flags = numbers.take(self.codes) == numbers[len(self.texts) :].take(other.codes)
        return same

    def extract(self, pattern: str) -> "Column":
        """What the group `(?P<it>...)` holds at the pattern's first match, or ''."""
        return Column(pc.struct_field(pc.extract_regex(self.texts, pattern), "it").fill_null(""), self.codes)

    def field(self, key: str, end: str) -> "Column":
        """What follows the key, up to the end mark; or ''. On long cells it is quicker than `extract`."""
        parts = pc.split_pattern(self.texts, key, max_splits=1)
        last = parts.values.take(parts.offsets.to_numpy()[1:] - 1)
        found = pc.if_else(pc.equal(pc.list_value_length(parts), 2), last, "")
        return Column(pc.list_element(pc.split_pattern(found, end, max_splits=1), 0), self.codes)

    def replace(self, pattern: str, replacement: str) -> "Column":
        return Column(pc.replace_substring_regex(self.texts, pattern, replacement), self.codes)

    def swapping(self, characters: str, replacement: str) -> "Column":
        """With the replacement for each of the characters. It is quicker than `replace`."""
        texts = self.texts
        for character in characters:
            if holds(texts, character):
                texts = pc.replace_substring(texts, character, replacement)
        return Column(texts, self.codes)

    def without_isoforms(self) -> "Column":
        """Isoforms and chains become their entries."""
        return self.replace(ISOFORM, r"\1") if holds(self.texts, "-") else self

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
        if not rows.any():
            return self
        codes = np.where(rows, other.codes + len(self.texts), self.codes)
        return Column(pa.concat_arrays([self.texts, other.texts]), codes)

    def otherwise(self, other: "Column") -> "Column":
        """This column, with its empty cells filled from the other."""
        return self.unless(self.empty, other)

    def keeping(self, rows: Flags | Offsets) -> "Column":
        """The flagged or numbered rows, and no cell that they lack."""
        codes = self.codes[rows]
        used = np.zeros(len(self.texts), np.bool_)
        used[codes] = True
        if used.all():
            return Column(self.texts, codes)
        return Column(self.texts.filter(used), (np.cumsum(used, dtype=np.int32) - 1).take(codes))

    def cells(self) -> Strings:
        return self.texts.take(self.codes)

    def coded(self) -> Any:
        """As an Arrow dictionary array."""
        return pa.DictionaryArray.from_arrays(self.codes, self.texts, safe=False)


def named_pairs(ids: Column, names: Column, rows: Flags) -> Any:
    """An Arrow table of the distinct pairs of an id and a name, in the flagged rows that have a name."""
    keys = (ids.codes.astype(np.int64) * len(names.texts) + names.codes)[rows & ~names.empty]
    first, second = np.divmod(pc.unique(keys).to_numpy(), len(names.texts))
    return pa.table({"id": ids.texts.take(first), "name": names.texts.take(second)})


def distinct_pairs(tables: list[Any]) -> list[tuple[str, str]]:
    if not tables:
        return []
    pairs = pa.concat_tables(tables).group_by(["id", "name"], use_threads=False).aggregate([])
    return list(zip(pairs["id"].to_pylist(), pairs["name"].to_pylist(), strict=True))
