"""A sparse matrix optimized for repeated products with dense matrices."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from svwcore.arrays import Floats, Ints, compute_offsets
from svwcore.features.indexed import IndexedTexts
from svwcore.features.postings import Postings, sort_with_indices

_BLOCK_VALUE_COUNT = 1 << 16  # The values that one block gathers fit in cache.


class SparseMatrix:
    """Rows of about the same length are padded into blocks, so that a product is a few batched dense ones."""

    def __init__(self, rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> None:
        """`rows` is ascending."""
        self.rows, self.columns, self.values, self.shape = rows, columns, values.astype(np.float32, copy=False), shape
        self._blocks: dict[int, list[tuple[Ints, Ints, Floats]]] = {}

    @classmethod
    def from_texts(cls, texts: IndexedTexts, feature_count: int) -> SparseMatrix:
        """Return x as a (features, texts) matrix."""
        postings = Postings.from_texts(texts)
        return cls(postings.ids, postings.rows, postings.sum_values(texts.feature_values), (feature_count, len(texts)))

    @cached_property
    def transposed(self) -> SparseMatrix:
        columns, order = sort_with_indices(self.columns)
        return SparseMatrix(columns, self.rows.take(order), self.values.take(order), (self.shape[1], self.shape[0]))

    @cached_property
    def offsets(self) -> Ints:
        return compute_offsets(np.bincount(self.rows, minlength=self.shape[0]))

    def __matmul__(self, dense: Floats) -> Floats:
        dense = np.ascontiguousarray(dense, np.float32)
        block_size = max(_BLOCK_VALUE_COUNT >> (dense.shape[1].bit_length() & ~1), 1)
        if block_size not in self._blocks:
            self._blocks[block_size] = list(self._iter_blocks(block_size))
        product = np.zeros((self.shape[0], dense.shape[1]), np.float32)
        for rows, columns, values in self._blocks[block_size]:
            product[rows] = (values[:, None] @ dense.take(columns, axis=0, mode="clip"))[:, 0]
        return product

    def _iter_blocks(self, block_size: int) -> Iterator[tuple[Ints, Ints, Floats]]:
        negated_sizes, rows_by_size = sort_with_indices(self.offsets[:-1] - self.offsets[1:])
        start = 0
        while start < self.shape[0] and (width := -int(negated_sizes[start])):
            size_class_end = int(negated_sizes.searchsorted(-(width * 3 // 4)))  # Bounds the padding.
            rows = rows_by_size[start : min(start + max(block_size // width, 1), size_class_end)]
            indices = self.offsets[rows, None] + np.arange(width)
            values = self.values.take(indices, mode="clip") * (indices < self.offsets[rows + 1, None])
            yield rows, self.columns.take(indices, mode="clip").astype(np.intp, copy=False), values
            start += len(rows)
