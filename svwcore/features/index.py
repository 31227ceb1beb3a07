"""Key lookup in a sorted array: binary search, or a perfect hash table for large queries."""

from functools import cached_property

import numpy as np

from svwcore.arrays import Array, Ints, Keys, freeze_array

_MAX_SMALL_QUERY_SIZE = 128  # Up to this size, the table's fixed overhead exceeds its saving.
_SLOTS_PER_KEY = 1.25  # A minimum: the table size is rounded up to a power of two.
_FACTORS = np.arange(1, 256, dtype=np.uint16) * np.uint16(40503) | np.uint16(1)  # Evenly distributed and odd.


class KeyIndex:
    """Map each key to its index in `sorted_keys`, and any other key to `unknown_id`, which is their count."""

    def __init__(self, sorted_keys: Keys) -> None:
        self.keys: Keys = freeze_array(sorted_keys)
        self.unknown_id = len(sorted_keys)
        self._lookup_count = 0

    def find_ids(self, keys: Keys) -> Ints:
        """Return the id of each key, in the shape of `keys`."""
        if keys.size > _MAX_SMALL_QUERY_SIZE:
            self._lookup_count += keys.size
            # The table is built once binary searches have cost about as much as building it would.
            if self._lookup_count > self.unknown_id // 4 and self._table.is_complete:
                return self._table.find_ids(keys)
        ids = self.keys.searchsorted(keys)
        if len(self.keys):
            ids[self.keys.take(ids, mode="clip") != keys] = self.unknown_id
        return ids

    @cached_property
    def _table(self) -> _PerfectHashTable:
        return _PerfectHashTable(self.keys)


class _PerfectHashTable:
    """Hash and displace (Belazzougui, Botelho and Dietzfelbinger 2009): no two keys share a slot.

    A key's tail (all but its top bits) selects a bucket, whose factor displaces its keys to free slots. The slot and
    tail determine the top bits, so an entry stores the id instead of them, and one read finds and verifies a key. An
    empty bucket's factor is 0, so many unknown keys read slot 0, which is always in cache.
    """

    def __init__(self, keys: Keys) -> None:
        bits = int(_SLOTS_PER_KEY * len(keys) + 4).bit_length()
        self._bits, self._shift, self._unknown = (
            np.array(number, np.uint64) for number in (bits, 64 - bits, len(keys))
        )
        self._entries = np.full(1 << bits, self._unknown)
        self._factors = np.zeros(1 << bits, np.uint16)
        buckets = self._get_buckets(keys << self._bits)
        sizes = np.bincount(buckets).take(buckets)
        sizes[buckets == 0] = 0  # No factor displaces the key 0, so insert its bucket first, then the largest.
        groups = (sizes == 0, sizes > 2, sizes == 2, sizes == 1)
        # Insertion fails only for keys that were constructed to collide.
        self.is_complete = all(self._insert_keys(keys, group.nonzero()[0]) for group in groups)

    def find_ids(self, keys: Keys) -> Ints:
        tails = keys << self._bits
        factors = self._factors.take(self._get_buckets(tails), mode="wrap")  # "wrap" is the fastest mode.
        tails ^= self._entries.take(self._get_slots(keys, factors), mode="wrap")
        np.minimum(tails, self._unknown, out=tails)  # Another key's tail leaves high bits set.
        return tails.view(np.int64)

    def _get_buckets(self, tails: Keys) -> Ints:
        return (tails >> self._shift).view(np.int64)

    def _get_slots(self, keys: Keys, factors: Ints | np.uint16) -> Ints:
        slots: Array = keys * factors
        slots >>= self._shift
        return slots.view(np.int64)

    def _insert_keys(self, all_keys: Keys, ids: Ints) -> bool:
        """Try each factor on every unassigned bucket. Return whether all of `ids` were inserted."""
        for factor in _FACTORS:
            if not len(ids):
                return True
            keys = all_keys.take(ids)
            tails = keys << self._bits
            buckets, slots = self._get_buckets(tails), self._get_slots(keys, factor)
            entries = tails | ids.view(np.uint64)
            previous = self._entries.take(slots)
            self._entries[slots] = np.where(previous == self._unknown, entries, previous)
            self._factors[buckets] = factor
            self._factors[buckets.compress(self._entries.take(slots) != entries)] = 0
            failed = (self._factors.take(buckets) == 0).nonzero()[0]
            reverted = failed.compress(self._entries.take(slots.take(failed)) == entries.take(failed))
            self._entries[slots.take(reverted)] = self._unknown
            ids = ids.take(failed)
        return not len(ids)
