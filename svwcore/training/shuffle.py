"""External shuffle of a labelled text stream.

Files are often sorted by class or source, but learners need each shard to be a random sample. Each block of
`_BLOCK_BYTES` is permuted and split across `_BUCKET_COUNT` buckets, so the corpus need not fit in memory.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Set, Sized
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from svwcore.arrays import Array, Bools, Floats, Ints
from svwcore.errors import InputError
from svwcore.shards import ShardHandle, SpillStore
from svwcore.task_type import TaskType
from svwcore.text.batches import iter_validated_blocks, iter_values
from svwcore.training.labels import LabelReader, Targets

_BUCKET_COUNT = 256
_BLOCK_BYTES = 1 << 26
_SHARD_BYTES = 1 << 22
_BYTES_PER_TEXT = 80  # The overhead of a str object.


@dataclass(frozen=True)
class TextShard:
    texts: list[str]
    targets: Floats
    weights: Floats


@dataclass(frozen=True)
class _Chunk:
    texts: Array  # Of str.
    rows: Ints
    nbytes: int


class ShuffledCorpus:
    """All labelled texts, in random buckets."""

    def __init__(
        self,
        texts: Iterable[str],
        labels: Iterable[Any],
        sample_weight: Iterable[float] | None,
        reader: LabelReader,
        store: SpillStore,
        rng: np.random.Generator,
        on_read: Callable[[int], None] = lambda count: None,
    ) -> None:
        self._buckets: list[list[ShardHandle[_Chunk]]] = [[] for _ in range(_BUCKET_COUNT)]
        self._store, self._rng = store, rng
        self._total_bytes = self.character_count = 0
        self._hashes: list[Ints] = []  # They vary between processes, so only their equality is used.
        self._caller_owns_texts = isinstance(texts, Sized)
        if isinstance(labels, str | bytes | Mapping | Set) or not isinstance(labels, Iterable):
            raise InputError(f"labels must hold one label for each text, got one {type(labels).__name__}")

        remaining_labels = iter_values(labels)
        pending: list[str] = []
        pending_bytes = 0
        for block, lengths in iter_validated_blocks(texts):
            block_labels = list(islice(remaining_labels, len(block)))
            if len(block_labels) < len(block):
                raise InputError(f"there are more texts than the {reader.count + len(block_labels):,} labels")
            reader.add(block_labels)
            on_read(reader.count)
            pending += block
            self._hashes.append(np.fromiter(map(hash, block), np.int64, len(block)))
            block_characters = int(lengths.sum())
            self.character_count += block_characters
            pending_bytes += block_characters + _BYTES_PER_TEXT * len(block)
            if pending_bytes >= _BLOCK_BYTES:
                self._distribute_texts(pending, reader.count, pending_bytes)
                pending, pending_bytes = [], 0
        if list(islice(remaining_labels, 1)):
            raise InputError(f"there are more labels than the {reader.count:,} texts")
        if not reader.count:
            raise InputError("there are no texts")
        self._distribute_texts(pending, reader.count, pending_bytes)
        self.targets: Targets = reader.finish()
        self.weights = validate_sample_weight(sample_weight, reader.count)

    def __len__(self) -> int:
        return len(self.weights)

    def create_shards(self, included: Bools, expansion: int) -> list[ShardHandle[TextShard]]:
        """Return handles to shards of the `included` texts, each assembled on demand.

        `expansion` is the size of a text's index relative to that of its word n-grams.
        """
        target_bytes = len(self) * self.targets.table[0, 1:].nbytes  # `_BYTES_PER_TEXT` includes one column.
        count = int((expansion * self._total_bytes + target_bytes) * included.mean()) // _SHARD_BYTES
        used_buckets = np.flatnonzero([len(bucket) for bucket in self._buckets])  # Few long texts leave some empty.
        count = min(max(count, 1), len(used_buckets))
        groups = np.array_split(used_buckets, count)
        seeds = self._rng.integers(1 << 63, size=count).tolist()
        loaders = (partial(self._load_shard, group, included, seed) for group, seed in zip(groups, seeds, strict=True))
        return list(map(ShardHandle, loaders))

    def take_sample(self, max_count: int) -> TextShard:
        """Return up to `max_count` random texts with positive weight, without advancing the random generator."""
        bucket_count = min(math.ceil(_BUCKET_COUNT * max_count / len(self)), _BUCKET_COUNT)
        return self._load_shard(np.arange(bucket_count), self.weights > 0, seed=0, max_count=max_count)

    def _distribute_texts(self, texts: list[str], rows_read: int, block_bytes: int) -> None:
        self._total_bytes += block_bytes
        chunk_bytes = 0 if self._caller_owns_texts else block_bytes // _BUCKET_COUNT
        array = np.fromiter(texts, object, len(texts))
        groups = np.array_split(self._rng.permutation(len(texts)), _BUCKET_COUNT)
        for bucket, indices in zip(self._buckets, groups, strict=True):
            if len(indices):
                indices.sort()
                bucket.append(self._store.put(_Chunk(array[indices], indices + (rows_read - len(texts)), chunk_bytes)))

    def _load_shard(self, bucket_indices: Ints, included: Bools, seed: int, max_count: int | None = None) -> TextShard:
        chunks = [handle.get() for index in bucket_indices.tolist() for handle in self._buckets[index]]
        rows = np.concatenate([chunk.rows for chunk in chunks])
        order = np.random.default_rng(seed).permutation(included[rows].nonzero()[0])[:max_count]
        texts = np.concatenate([chunk.texts for chunk in chunks])[order]
        return TextShard(texts.tolist(), self.targets.take_rows(rows[order]), self.weights[rows[order]])

    def sample_holdout(self, fraction: float) -> Bools:
        """Return a mask of `fraction` of each class, rounded down so that every class remains in training.

        Copies of a text count once, and are all held out or all not.
        """
        order, originals = self._rng.permutation(len(self)), self._find_originals()
        if originals is not None:
            order = order[originals[order] == order]
        if self.targets.soft or self.targets.task_type is TaskType.MULTILABEL:
            strata = [order]
        else:
            codes = self.targets.codes.astype(np.int16)[order]
            strata = np.split(order[codes.argsort(kind="stable")], np.bincount(codes).cumsum()[:-1])
        is_held_out = np.zeros(len(self), bool)
        for rows in strata:
            is_held_out[rows[: int(len(rows) * fraction + 1e-9)]] = True
        return is_held_out if originals is None else is_held_out[originals]

    def _find_originals(self) -> Ints | None:
        """Return the row of each text's first copy, or None if all texts are distinct."""
        hashes = np.concatenate(self._hashes)
        if np.diff(np.sort(hashes)).all():  # Several times faster than `unique`.
            return None
        _, first_rows, groups = np.unique(hashes, return_index=True, return_inverse=True)
        return np.asarray(first_rows[groups])


def validate_sample_weight(sample_weight: Iterable[float] | None, count: int) -> Floats:
    if sample_weight is None:
        return np.broadcast_to(1.0, count)
    try:
        weights = np.fromiter(sample_weight, float)
    except TypeError, ValueError:
        raise InputError("sample_weight must hold one number for each text") from None
    if len(weights) != count:
        raise InputError(f"there are {len(weights):,} sample weights for {count:,} texts")
    invalid = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(invalid):
        raise InputError(f"sample_weight at index {invalid[0]} is {weights[invalid[0]]}; it must be finite and >= 0")
    if not weights.any():
        raise InputError("every sample weight is 0")
    return weights
