"""Indexed training and validation texts, and the feature transformations that apply to both."""

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from svwcore.arrays import Bools, Floats, Ints
from svwcore.features.vocabulary import Vocabulary
from svwcore.features.weighting import SCHEMES, Weighting
from svwcore.learners.problem import Examples, Problem
from svwcore.model import Model
from svwcore.shards import Shards
from svwcore.task_type import TaskType
from svwcore.training.held_out import MAX_HELD_OUT_SCORES, split_folds
from svwcore.training.selection import compute_term_statistics

_FOLD_COUNT = 5
_MIN_HELD_OUT_TEXTS, _MAX_FOLD_TEXTS = 2000, 20_000
_CHARACTER_SCALE = 0.5  # A word has many character n-grams, which would otherwise dominate its own feature.


@dataclass(frozen=True)
class Dataset:
    """A transformation consumes the shards of its input, so only its result remains usable."""

    problem: Problem
    validation: Shards[Examples] | None
    vocabulary: Vocabulary
    weighting: Weighting | None = None

    def split_folds(self, max_fold_count: int = _FOLD_COUNT) -> list[Dataset]:
        """Return as many cross-validation folds as it takes to hold out enough texts. This data set remains usable."""
        problem = self.problem
        max_count = min(_MAX_FOLD_TEXTS, MAX_HELD_OUT_SCORES // problem.column_count)
        min_count = max_count // 2
        # A threshold for each label takes more texts to estimate than one confidence curve.
        if problem.task_type is not TaskType.MULTILABEL:
            min_count = min(min_count, _MIN_HELD_OUT_TEXTS)
        fold_count = max(_FOLD_COUNT, math.ceil(problem.text_count / max_count))
        used_count = min(math.ceil(min_count * fold_count / problem.text_count), max_fold_count)
        folds = islice(split_folds(problem.shards, fold_count), used_count)
        return [self._create_fold(training, test) for training, test in folds]

    def _create_fold(self, training: Shards[Examples], test: Shards[Examples]) -> Dataset:
        """Remove the features that only `test` has, which a model of `training` alone would not contain."""
        is_known, text_count = np.zeros(self.problem.feature_count, bool), 0
        if initial := self.problem.initial_parameters:
            is_known |= initial.weights.any(axis=1)
        for ids, count in training.map(lambda shard: (shard.texts.ids, len(shard))):
            is_known[ids] = True
            text_count += count
        test = test.transform(_filter_shard, is_known, np.arange(len(is_known), dtype=np.int32))
        test = test.transform(_weight_shard, self.weighting) if self.weighting else test
        return replace(self, problem=replace(self.problem, shards=training, text_count=text_count), validation=test)

    def filter_features(self, mask: Bools) -> Dataset:
        """Return the same texts with only the features in `mask`."""
        if mask.all():
            return self
        arguments = (mask, mask.cumsum(dtype=np.int32) - 1)
        initial = self.problem.initial_parameters
        problem = replace(
            self.problem,
            shards=self.problem.shards.transform(_filter_shard, *arguments),
            feature_count=int(mask.sum()),
            initial_parameters=initial and replace(initial, weights=initial.weights[mask]),
        )
        validation = self.validation and self.validation.transform(_filter_shard, *arguments)
        filtered = Dataset(problem, validation, self.vocabulary.select_features(mask))
        return filtered._apply_scales(self.weighting.name, self.weighting.scales[mask]) if self.weighting else filtered

    def apply_weighting(self, scheme: str, init: Model | None) -> Dataset:
        if scheme == "counts":
            return self
        scales = np.ones(self.problem.feature_count, np.float32)
        if init and init.weighting:  # Its weights assume its scales. A new feature was rare in its texts.
            scales[:] = init.weighting.scales.max()
            scales[self.vocabulary.index.find_ids(init.vocabulary.index.keys)] = init.weighting.scales
        elif scale := SCHEMES[scheme].scale:
            scales[:] = scale(compute_term_statistics(self.problem))
            scales[self.vocabulary.is_character_ngram] *= _CHARACTER_SCALE
        return self._apply_scales(scheme, scales)

    def _apply_scales(self, scheme: str, scales: Floats) -> Dataset:
        weighting = Weighting(scheme, scales)
        problem = replace(self.problem, shards=self.problem.shards.transform(_weight_shard, weighting))
        validation = self.validation and self.validation.transform(_weight_shard, weighting)
        return Dataset(problem, validation, self.vocabulary, weighting)

    def compute_token_frequencies(self) -> Floats | None:
        """Return (tokens, 2): each token's relative frequency in each class, or None unless the task is binary."""
        problem, vocabulary = self.problem, self.vocabulary
        if problem.task_type is not TaskType.BINARY:
            return None
        counts = problem.sum_by_feature(2, _count_by_class) if self.weighting else problem.class_counts
        totals = sum(problem.shards.map(_count_tokens_by_class), np.zeros(2))
        counts = counts * ~vocabulary.is_character_ngram[:, None]
        counts = np.vstack([counts, [0, 0]])[vocabulary.index.find_ids(vocabulary.token_keys)]
        return np.asarray(counts / np.maximum(totals, 1e-9), np.float32)


def _filter_shard(shard: Examples, mask: Bools, new_ids: Ints) -> tuple[Examples, None]:
    return replace(shard, texts=shard.texts.filter_features(mask, new_ids)), None


def _weight_shard(shard: Examples, weighting: Weighting) -> tuple[Examples, None]:
    return replace(shard, texts=weighting.weight_texts(shard.texts)), None


def _count_by_class(shard: Examples) -> tuple[Ints, Floats]:
    return replace(shard.texts, feature_values=None).expand_gradients(shard.compute_class_weights(TaskType.BINARY))


def _count_tokens_by_class(shard: Examples) -> Floats:
    return np.asarray((shard.compute_class_weights(TaskType.BINARY) * shard.texts.token_counts[:, None]).sum(axis=0))
