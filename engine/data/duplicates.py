"""Grouping the rows that repeat an edge, and joining their lists.

Arrow is imported late: it brings pandas, and a search needs neither.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cellwiring.engine.arrays import Flags, Indices, Offsets, Texts

TextColumn = Any
"""A list, a numpy or pandas column, or an Arrow array, of text. Arrow's may be chunked or coded."""


class Duplicates(NamedTuple):
    """Rows in order of their keys, and the places in that order where a new key starts."""

    rows: Offsets
    starts: Offsets

    @staticmethod
    def of(keys: Offsets, kept: Flags) -> "Duplicates":
        keys = np.where(kept, keys, -1)
        bits, dropped = len(keys).bit_length(), len(keys) - np.count_nonzero(kept)
        if int(keys.max(initial=0)).bit_length() + bits < 63:
            # Sorting numbers is several times quicker than finding their order, so each carries its row.
            keys <<= bits
            keys |= np.arange(len(keys))
            keys.sort()
            rows = keys[dropped:] & ((1 << bits) - 1)
            keys >>= bits
        else:
            rows = np.argsort(keys)[dropped:]
            keys.sort()
        return Duplicates(rows, np.flatnonzero(_changes(keys[dropped:])))

    def reduced(self, function: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """For each group, its rows' values combined."""
        ordered = values.take(self.rows)
        return ordered if len(self.starts) == len(self.rows) else function.reduceat(ordered, self.starts)

    @staticmethod
    def of_edges(tail: Indices, head: Indices, directed: Flags, proteins: int) -> "Duplicates":
        """By (tail, head, directed), with an undirected edge's smaller end first, and without self-loops."""
        flip = ~directed & (tail > head)
        keys = np.where(flip, head, tail).astype(np.int64)
        keys *= proteins
        keys += np.where(flip, tail, head)
        keys *= 2
        keys += directed
        return Duplicates.of(keys, tail != head)

    def within(self, groups: Flags) -> tuple[Offsets, Offsets]:
        """The places in `rows` of the flagged groups, and the size of each of those groups."""
        chosen = np.flatnonzero(groups)
        starts = self.starts[chosen]
        stops = np.where(chosen + 1 < len(groups), self.starts.take(chosen + 1, mode="clip"), len(self.rows))
        sizes = stops - starts
        return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes), sizes

    def unions(self, lists: TextColumn) -> Texts:
        """For each group, the distinct items of its rows' lists, sorted. Items are joined by `|`."""
        import pyarrow as pa
        import pyarrow.compute as pc

        texts, (codes,) = _coded(lists)
        codes = codes[self.rows]
        chosen = codes[self.starts]
        mixed = np.minimum.reduceat(codes, self.starts) != np.maximum.reduceat(codes, self.starts)
        # Most groups have one text. So a union is made for each text, and then for each mixed group.
        chosen[mixed] = len(texts) + np.arange(np.count_nonzero(mixed))
        places, sizes = self.within(mixed)
        union = np.append(np.arange(len(texts)), np.repeat(chosen[mixed], sizes))
        items, each = _items(texts)
        each = each.take(np.append(np.arange(len(texts)), codes[places]))
        union, item = _distinct(
            union[pc.list_parent_indices(each).to_numpy()], each.flatten().to_numpy(), items
        )
        bounds = np.searchsorted(union, np.arange(len(texts) + np.count_nonzero(mixed) + 1))
        bar = pa.scalar("|", pa.large_string())
        joined = pc.binary_join(pa.LargeListArray.from_arrays(bounds, items.take(item)), bar)
        del codes, mixed
        unions: Texts = joined.to_numpy(zero_copy_only=False)[chosen]
        return unions


def encoded(*columns: TextColumn) -> tuple[Texts, list[Indices]]:
    """The distinct texts of the columns in ascending order, and each column as indices of them."""
    texts, indices = _coded(*columns, ascending=True)
    return texts.to_numpy(zero_copy_only=False), indices


def listed(lists: TextColumn) -> tuple[Texts, Offsets, Offsets]:
    """The distinct items of lists joined by `|`, sorted; and the row and the item of each that a row has."""
    import pyarrow.compute as pc

    texts, (codes,) = _coded(lists)
    items, each = _items(texts)
    each = each.take(codes)
    row, item = _distinct(pc.list_parent_indices(each).to_numpy(), each.flatten().to_numpy(), items)
    blank = int(len(items) > 0 and not items[0].as_py())
    return items[blank:].to_numpy(zero_copy_only=False), row, item - blank


def _items(texts: Any) -> tuple[Any, Any]:
    """The distinct trimmed items of the texts in ascending order, and each text as a list of indices."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lists = pc.split_pattern(texts, "|")
    coded = lists.values.dictionary_encode()
    trimmed = pa.DictionaryArray.from_arrays(coded.indices, pc.utf8_trim_whitespace(coded.dictionary))
    items, (codes,) = _coded(trimmed, ascending=True)
    return items, pa.LargeListArray.from_arrays(lists.offsets.cast(pa.int64()), codes)


def _distinct(owner: Offsets, item: Indices, items: Any) -> tuple[Offsets, Offsets]:
    """The distinct pairs, sorted, without those of the empty item."""
    import pyarrow.compute as pc

    keys = np.sort((owner * len(items) + item)[pc.binary_length(items).to_numpy()[item] > 0])
    return np.divmod(keys[_changes(keys)], max(len(items), 1))


def _changes(keys: Offsets) -> Flags:
    changes = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:])
    return changes


def _coded(*columns: TextColumn, ascending: bool = False) -> tuple[Any, list[Indices]]:
    import pyarrow as pa
    import pyarrow.compute as pc

    chunked = [_coded_chunks(column) for column in columns]
    whole = pa.concat_arrays([chunk.dictionary for chunks in chunked for chunk in chunks]).dictionary_encode()
    texts, places = whole.dictionary, whole.indices.to_numpy()
    if ascending:
        order = pc.sort_indices(texts).to_numpy()
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order), dtype=np.int32)
        texts, places = texts.take(order), rank.take(places)
    indices, start = [], 0
    for chunks in chunked:
        parts = []
        for chunk in chunks:
            parts.append(places[start:].take(chunk.indices.to_numpy()))
            start += len(chunk.dictionary)
        indices.append(np.concatenate(parts))
    return texts, indices


def _coded_chunks(column: TextColumn) -> list[Any]:
    import pyarrow as pa

    array = column if isinstance(column, pa.Array | pa.ChunkedArray) else pa.array(column)
    if array.type != pa.dictionary(pa.int32(), pa.large_string()):
        array = array.cast(pa.large_string())
        array = (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).dictionary_encode()
    return list(array.chunks) if isinstance(array, pa.ChunkedArray) else [array]
