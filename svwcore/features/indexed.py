"""Texts as sequences of feature ids: the input of every learner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svwcore.arrays import Bools, Floats, Ints, compute_offsets, concatenate_ranges
from svwcore.features.products import compute_sums


@dataclass(frozen=True)
class IndexedTexts:
    """A sparse matrix of texts by features, with an entry for each occurrence of a known n-gram."""

    ids: Ints  # (occurrences,), text after text.
    offsets: Ints  # (texts + 1,), into `ids`.
    token_counts: Ints  # (texts,)
    ngram_counts: Ints  # (texts,): L, which counts unknown n-grams too.
    feature_values: Floats | None = None  # (occurrences,): x divided by the feature's count. None for counts.

    @classmethod
    def from_grid(cls, grid: Ints, unknown_id: int, token_offsets: Ints, ngram_counts: Ints) -> IndexedTexts:
        """`grid` is (ngrams, tokens), in the order of `Tokenizer.iter_ngram_keys`."""
        ids = np.stack(tuple(grid), axis=1, dtype=np.int32).ravel()
        known = (ids != unknown_id).nonzero()[0]
        offsets = known.searchsorted(token_offsets * len(grid))
        token_counts = (np.diff(token_offsets) - 1).astype(np.int32)
        return cls(ids.take(known), offsets, token_counts, ngram_counts.astype(np.int32))

    @classmethod
    def concatenate(cls, parts: Sequence[IndexedTexts]) -> IndexedTexts:
        feature_values = [part.feature_values for part in parts if part.feature_values is not None]
        return cls(
            np.concatenate([part.ids for part in parts]),
            compute_offsets(np.concatenate([part.sizes for part in parts])),
            np.concatenate([part.token_counts for part in parts]),
            np.concatenate([part.ngram_counts for part in parts]),
            np.concatenate(feature_values) if feature_values else None,
        )

    def append_character_ngrams(self, ids: Ints, offsets: Ints, unknown_id: int) -> IndexedTexts:
        """Return the texts with the known ones of `ids[offsets[i] : offsets[i + 1]]` appended to text i."""
        known = (ids != unknown_id).nonzero()[0]
        extra = replace(self, ids=ids.take(known).astype(np.int32), offsets=known.searchsorted(offsets))
        merged = self.concatenate([self, extra]).take(np.arange(2 * len(self)).reshape(2, -1).T.ravel())
        ngram_counts = self.ngram_counts + np.diff(offsets).astype(np.int32)
        return IndexedTexts(merged.ids, merged.offsets[::2].copy(), self.token_counts, ngram_counts)

    def __len__(self) -> int:
        return len(self.token_counts)

    @property
    def sizes(self) -> Ints:
        """The number of occurrences in each text."""
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def rows(self) -> Ints:
        """(occurrences,): the text index of each."""
        return np.arange(len(self), dtype=np.int32).repeat(self.sizes)

    def take(self, rows: Ints | slice) -> IndexedTexts:
        starts = self.offsets[:-1][rows]
        sizes = self.offsets[1:][rows] - starts
        offsets = compute_offsets(sizes)
        if isinstance(rows, slice) and len(starts):  # A view, at no cost.
            occurrences: Ints | slice = slice(starts[0], starts[0] + offsets[-1])
        else:
            occurrences = concatenate_ranges(starts, sizes)
        values = None if self.feature_values is None else self.feature_values[occurrences]
        return IndexedTexts(self.ids[occurrences], offsets, self.token_counts[rows], self.ngram_counts[rows], values)

    def filter_features(self, mask: Bools, new_ids: Ints) -> IndexedTexts:
        """Return the texts restricted to the features in `mask`, renumbered by `new_ids`."""
        remaining = mask.take(self.ids).nonzero()[0]
        ids = new_ids.take(self.ids.take(remaining))
        return replace(self, ids=ids, offsets=remaining.searchsorted(self.offsets), feature_values=None)

    def dot(self, weights: Floats) -> Floats:
        """Return the (texts, columns) sums of weight * x, for (features, columns) `weights`."""
        return compute_sums(weights, self.ids, self.feature_values, self.offsets)

    def expand_gradients(self, text_gradients: Floats) -> tuple[Ints, Floats]:
        """Return the unsummed transpose of `dot`: indices into the flattened weights, and the gradient of each.

        `text_gradients` is (texts, columns). Only its nonzero entries cost time.
        """
        column_count = text_gradients.shape[1]
        nonzero = (text_gradients != 0).ravel().nonzero()[0]
        rows, columns = np.divmod(nonzero, column_count)
        texts = self if np.array_equal(rows, np.arange(len(self))) else self.take(rows)
        flat_indices = texts.ids.astype(np.intp)
        if column_count > 1:
            flat_indices *= column_count
            flat_indices += columns.repeat(texts.sizes)
        values = text_gradients.take(nonzero).repeat(texts.sizes)
        return flat_indices, values if texts.feature_values is None else values * texts.feature_values
