"""Scores of texts that a model was not trained on: validation shards, and k-fold cross-validation."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints, Keys
from svwcore.features.indexed import IndexedTexts
from svwcore.learners.problem import Examples
from svwcore.shards import LocalShards, Shards
from svwcore.text.hashing import mix_bits

MAX_HELD_OUT_SCORES = 1 << 19  # Texts times columns, unless the caller sets `validation`.
type ScoreFunction = Callable[[IndexedTexts], Floats]


class Scores(NamedTuple):
    scores: Floats  # (texts, columns)
    targets: Floats  # (texts, columns)
    weights: Floats  # (texts,)

    @classmethod
    def concatenate(cls, parts: Iterable[Scores]) -> Scores:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: slice) -> Scores:
        return Scores(*(array[rows] for array in self))


def score_shards(shards: Shards[Examples], score: ScoreFunction) -> Scores:
    return Scores.concatenate(shards.map(_score_shard, score))


def split_folds(shards: Shards[Examples], fold_count: int) -> Iterator[tuple[Shards[Examples], Shards[Examples]]]:
    """Yield the training and test shards of each stratified fold. Texts with the same features share a fold.

    There are fewer folds if there are fewer distinct texts, and none if there is only one.
    """
    signature_parts, strata_parts = zip(*shards.map(_compute_group_keys), strict=True)
    _, first_rows, groups = np.unique(np.concatenate(signature_parts), return_index=True, return_inverse=True)
    ranks = np.lexsort((first_rows, np.concatenate(strata_parts)[first_rows])).argsort()  # The rows are shuffled.
    folds = np.split(ranks[groups] % fold_count, np.cumsum(list(map(len, signature_parts))))

    def load_rows(index: int, fold: int, in_fold: bool) -> Examples:
        return shards[index].take(np.flatnonzero((folds[index] == fold) == in_fold))

    def create_view(fold: int, in_fold: bool) -> Shards[Examples]:
        return LocalShards.from_loaders(partial(load_rows, index, fold, in_fold) for index in range(len(shards)))

    for fold in range(min(fold_count, len(ranks)) if len(ranks) > 1 else 0):
        yield create_view(fold, in_fold=False), create_view(fold, in_fold=True)


def count_distinct_texts(shard: Examples) -> int:
    return len(np.unique(_compute_group_keys(shard)[0]))


def _compute_group_keys(shard: Examples) -> tuple[Keys, Ints]:
    """Return a hash of each text's features and length, and its stratum."""
    texts = shard.texts
    sums = np.zeros(len(texts.ids) + 1, np.uint64)
    np.cumsum(mix_bits(texts.ids.astype(np.uint64) + np.uint64(1)), out=sums[1:])
    strata = np.column_stack([np.full(len(shard), 0.5), shard.targets]).argmax(axis=1)
    return np.diff(sums[texts.offsets]) + texts.ngram_counts.astype(np.uint64), strata


def _score_shard(shard: Examples, score: ScoreFunction) -> Scores:
    return Scores(np.asarray(score(shard.texts), float), shard.targets, shard.weights)
