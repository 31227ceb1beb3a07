"""Statistics of each n-gram over the corpus's sources, which separate register from topic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints
from svwcore.features.vocabulary import Vocabulary

_SMOOTHING = 0.2
_PRESENCE_POWER = 0.7  # At 0, an n-gram that few sources contain has low agreement; at 1, absence does not count.
_SUFFIX_LENGTH = 3
_MAX_WORD_VOTE = 20  # A word's count in its suffix's mean is capped, so that rare words determine the mean.
_SUFFIX_SMOOTHING = 100
_BACKOFF_COUNT = 30  # A word with this count gets half of its suffix's mean.


class SourceCounts(NamedTuple):
    """The n-gram counts of one source's training sentences."""

    class_index: int
    ids: Ints
    counts: Floats  # One per id.


def sum_class_counts(sources: Sequence[SourceCounts], weights: Sequence[float], feature_count: int) -> Floats:
    """Return (2, features): each class's counts, with each source's multiplied by its weight."""
    totals = np.zeros((2, feature_count))
    for source, weight in zip(sources, weights, strict=True):
        totals[source.class_index, source.ids] += weight * source.counts
    return totals


def compute_rates(class_counts: Floats) -> Floats:
    """Return (2, features): each n-gram's smoothed fraction of each class's n-grams."""
    totals = class_counts.sum(axis=1, keepdims=True)
    return np.asarray(class_counts / totals + _SMOOTHING / totals.mean())


def compute_agreements(sources: Sequence[SourceCounts], rates: Floats) -> Floats:
    """Return (features,), from 0 to 1: how consistently each n-gram's frequency separates the sources by class.

    A source votes if its rate exceeds the geometric mean of the classes' `rates`. The agreement is the fraction of the
    sources that vote in the class with the higher rate, minus that fraction in the other class.
    """
    midpoints = np.sqrt(rates.prod(axis=0))
    class_sizes = np.bincount([source.class_index for source in sources])
    votes, presence = np.zeros((2, *rates.shape))
    for class_index, ids, counts in sources:
        votes[class_index, ids] += (counts > midpoints[ids] * counts.sum()) / class_sizes[class_index]
        presence[class_index, ids] += 1 / class_sizes[class_index]
    margins = (votes[1] - votes[0]) * np.sign(rates[1] - rates[0])
    return np.asarray((margins / presence.sum(axis=0).clip(min=1e-6) ** _PRESENCE_POWER).clip(0, 1))


def compute_suffix_backoffs(vocabulary: Vocabulary, log_ratios: Floats, counts: Floats) -> Floats:
    """Return (features,): for a rare word, the mean log ratio of the words with its suffix and about its length."""
    ids = np.flatnonzero(vocabulary.sizes == 1)
    shapes = [f"{word[-_SUFFIX_LENGTH:]} {min(len(word) // 3, 3)}" for word in vocabulary.get_feature_texts(ids)]
    shape_indices = np.unique(shapes, return_inverse=True)[1]
    votes = counts[ids].clip(max=_MAX_WORD_VOTE)
    sums, totals = np.bincount(shape_indices, votes * log_ratios[ids]), np.bincount(shape_indices, votes)
    backoffs = np.zeros(len(vocabulary))
    backoffs[ids] = (sums / (totals + _SUFFIX_SMOOTHING))[shape_indices] / (1 + counts[ids] / _BACKOFF_COUNT)
    return backoffs
