"""N-gram occurrences grouped by feature and text."""

from typing import NamedTuple

import numpy as np

from svwcore.arrays import Array, Floats, Ints
from svwcore.features.indexed import IndexedTexts

_INDEX_BITS = 32


class Postings(NamedTuple):
    """One (feature, text, count) entry for each distinct feature of each text, sorted by feature and then by text."""

    ids: Ints
    rows: Ints
    counts: Ints
    order: Ints  # (occurrences,): the permutation that sorts the input by posting.

    @classmethod
    def from_occurrences(cls, ids: Ints, rows: Ints) -> Postings:
        """`rows` is each occurrence's text index, and must be nondecreasing among the occurrences of one feature."""
        ids, order = sort_with_indices(ids)
        rows = rows.take(order)
        is_boundary = np.ones(len(ids) + 1, bool)
        is_boundary[1:-1] = (ids[1:] != ids[:-1]) | (rows[1:] != rows[:-1])
        boundaries = is_boundary.nonzero()[0]
        return cls(ids.take(boundaries[:-1]), rows.take(boundaries[:-1]), boundaries[1:] - boundaries[:-1], order)

    @classmethod
    def from_texts(cls, texts: IndexedTexts) -> Postings:
        return cls.from_occurrences(texts.ids, texts.rows)

    def distribute_values(self, values: Floats) -> Floats:
        """Return (occurrences,): each posting's value, divided equally among its occurrences."""
        feature_values = np.empty(len(self.order), values.dtype)
        feature_values[self.order] = (values / self.counts).repeat(self.counts)
        return feature_values

    def sum_values(self, feature_values: Floats | None) -> Floats:
        """Return (postings,): x, the inverse of `distribute_values`. It is the count if `feature_values` is None."""
        if feature_values is None:
            return self.counts.astype(float)
        starts = self.counts.cumsum() - self.counts
        return np.asarray(self.counts * feature_values.take(self.order.take(starts)), float)


def count_by_text(ids: Ints, rows: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the ids, rows and counts of the distinct features of each text, sorted by text and then by feature."""
    id_bits = int(ids.max(initial=0)).bit_length()
    dtype = np.int32 if id_bits + int(rows.max(initial=0)).bit_length() < 32 else np.int64  # Sorts twice as fast.
    keys: Array = rows.astype(dtype) << id_bits
    keys |= ids.astype(dtype, copy=False)
    keys.sort()
    is_boundary = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_boundary[1:-1])
    boundaries = is_boundary.nonzero()[0]
    keys = keys.take(boundaries[:-1])
    distinct_ids, rows = (keys & ((1 << id_bits) - 1)).astype(np.intp), (keys >> id_bits).astype(np.intp)
    return distinct_ids, rows, boundaries[1:] - boundaries[:-1]


def sort_with_indices(numbers: Ints) -> tuple[Ints, Ints]:
    """Return the sorted `numbers` and their indices. Packing the index into the low bits is faster than `argsort`."""
    keys = numbers.astype(np.int64) << _INDEX_BITS
    keys |= np.arange(len(keys))
    keys.sort()
    return keys >> _INDEX_BITS, keys & ((1 << _INDEX_BITS) - 1)
