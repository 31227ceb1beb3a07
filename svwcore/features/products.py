"""The sum of weight * x for each text, shared by training and prediction."""

from itertools import pairwise

import numpy as np

from svwcore.arrays import Floats, Ints, sum_runs

# The minimum column count at which `compute_wide_sums` is faster than gathering all terms at once.
MIN_WIDE_COLUMNS = 16
_MAX_TERMS = 1 << 18  # The maximum that is gathered at once from one text.


def compute_sums(weights: Floats, ids: Ints, feature_values: Floats | None, offsets: Ints) -> Floats:
    """Return (texts, columns), where text i has the features `ids[offsets[i] : offsets[i + 1]]`."""
    if weights.shape[1] >= MIN_WIDE_COLUMNS:
        return compute_wide_sums(weights, ids, feature_values, offsets)
    terms = weights.take(ids, axis=0, mode="clip")
    return sum_runs(terms if feature_values is None else terms * feature_values[:, None], offsets)


def compute_wide_sums(weights: Floats, ids: Ints, feature_values: Floats | None, offsets: Ints) -> Floats:
    """Return (texts, columns), text by text, so that weights stay in cache and memory is independent of columns."""
    factors = np.ones(len(ids)) if feature_values is None else feature_values.astype(float, copy=False)
    sums = np.zeros((len(offsets) - 1, weights.shape[1]))
    step = max(_MAX_TERMS // weights.shape[1], 1)
    for total, (start, end) in zip(sums, pairwise(offsets.tolist()), strict=True):
        if end - start <= step:  # Nearly every text, for which the loop below would be significant overhead.
            factors[start:end].dot(weights.take(ids[start:end], 0, None, "clip").astype(float), total)
            continue
        for chunk_start in range(start, end, step):
            chunk = slice(chunk_start, min(chunk_start + step, end))
            total += factors[chunk].dot(weights.take(ids[chunk], axis=0))
    return sums
