"""The input and output types of a learner."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints
from svwcore.features.indexed import IndexedTexts
from svwcore.parameters import Parameters, predict_column_mask
from svwcore.shards import Shards
from svwcore.task_type import TaskType

type Loss = Callable[[Floats, Floats, TaskType], Floats]  # Maps scores and targets to a loss for each text.


@dataclass(frozen=True)
class Examples:
    """Labelled texts, in random order."""

    texts: IndexedTexts
    targets: Floats  # (texts, columns), from 0 to 1. With two classes, the one column is the second class.
    weights: Floats  # (texts,)

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def nbytes(self) -> int:
        arrays = (*vars(self.texts).values(), self.targets, self.weights)
        return sum(array.nbytes for array in arrays if array is not None)

    def take(self, rows: Ints | slice) -> Examples:
        return Examples(self.texts.take(rows), self.targets[rows], self.weights[rows])

    def sum_errors(self, scores: Floats, task_type: TaskType) -> float:
        """Return the zero-one loss of `scores`, weighted and summed over the texts."""
        return float((compute_zero_one_loss(scores, self.targets, task_type) * self.weights).sum())

    def compute_class_weights(self, task_type: TaskType) -> Floats:
        """Return (texts, classes): the sample weight that each text contributes to each class."""
        targets = np.hstack([1 - self.targets, self.targets]) if task_type is TaskType.BINARY else self.targets
        return targets * self.weights[:, None]


@dataclass(frozen=True)
class Problem:
    shards: Shards[Examples]  # Each is a random sample of the training texts.
    feature_count: int
    class_count: int
    task_type: TaskType
    text_count: int
    max_token_count: int
    initial_parameters: Parameters | None  # The parameters of `init`, if it is given.
    rng: np.random.Generator

    @property
    def column_count(self) -> int:
        return self.task_type.count_columns(self.class_count)

    def iter_mini_batches(self, size: int) -> Iterator[Examples]:
        """Yield one epoch of mini-batches, in a new random order."""
        for index in self.rng.permutation(len(self.shards)).tolist():
            shard = self.shards[index]
            for start in self.rng.permutation(np.arange(0, len(shard), size)).tolist():
                yield shard.take(slice(start, start + size))

    def concatenate_shards(self) -> Examples:
        """Return all examples in memory, for full-batch learners."""
        parts = [self.shards[index] for index in range(len(self.shards))]
        return Examples(
            IndexedTexts.concatenate([part.texts for part in parts]),
            np.concatenate([part.targets for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )

    def sum_by_feature(self, column_count: int, expand: Callable[..., tuple[Ints, Floats]], *arguments: Any) -> Floats:
        """Return the (features, columns) sums of the flat indices and values of `expand(shard, *arguments)`."""
        totals = np.zeros(self.feature_count * column_count)
        for flat_indices, values in self.shards.map(expand, *arguments):
            np.add.at(totals, flat_indices, values)
        return totals.reshape(self.feature_count, column_count)

    @cached_property
    def class_counts(self) -> Floats:
        """(features, classes): the sum of x over the texts of each class."""
        return self.sum_by_feature(self.class_count, _expand_class_weights, self.task_type)

    @property
    def negative_counts(self) -> Floats:
        """(features, columns): the sum of x over the texts outside each column's class."""
        if self.task_type is TaskType.MULTILABEL:
            return self.sum_by_feature(1, _expand_sample_weights) - self.class_counts
        counts = self.class_counts
        return counts[:, :1] if self.task_type is TaskType.BINARY else counts.sum(axis=1, keepdims=True) - counts

    @property
    def positive_counts(self) -> Floats:
        """(features, columns): the sum of x over the texts of each column's class."""
        return self.class_counts[:, -self.column_count :]

    def compute_class_sizes(self) -> Floats:
        """Return (2, columns): the total sample weight inside and outside each column's class."""
        return sum(self.shards.map(_sum_class_weights), np.zeros((2, self.column_count)))

    def compute_log_ratios(self, smoothing: float) -> Floats:
        """Return (features, columns): the log ratio of each feature's rate inside and outside a column's class."""
        negative = self.negative_counts + smoothing
        ratios = self.positive_counts + smoothing
        total_ratios = negative.sum(axis=0) / ratios.sum(axis=0)
        ratios /= negative  # In place, as this is the peak of memory with many classes.
        ratios *= total_ratios
        return np.asarray(np.log(ratios, out=ratios), np.float32)


def _sum_class_weights(shard: Examples) -> Floats:
    positive = shard.weights @ shard.targets
    return np.array([positive, shard.weights.sum() - positive])


def _expand_class_weights(shard: Examples, task_type: TaskType) -> tuple[Ints, Floats]:
    return shard.texts.expand_gradients(shard.compute_class_weights(task_type))


def _expand_sample_weights(shard: Examples) -> tuple[Ints, Floats]:
    return shard.texts.expand_gradients(shard.weights[:, None])


class Epoch(NamedTuple):
    parameters: Parameters  # Never mutated after being yielded.
    training_accuracy: float | None = None
    options: Mapping[str, float] = frozendict()  # The values that the learner chose for options left open.


def compute_zero_one_loss(scores: Floats, targets: Floats, task_type: TaskType) -> Floats:
    """Return (texts,): 1 for a misclassified text and 0 otherwise, or the Hamming loss if multi-label."""
    predicted = predict_column_mask(scores, task_type)
    if task_type is TaskType.MULTICLASS:
        return 1 - targets[predicted]
    return np.asarray(np.abs(predicted - targets).mean(axis=1))


@dataclass(frozen=True)
class Learner:
    """A training method. `learn(problem, **options)` yields each epoch, or just one if the method has no epochs.

    Its keyword parameters are the options that `train` accepts for the method.
    """

    learn: Callable[..., Iterator[Epoch]]
    loss: Loss = compute_zero_one_loss  # Selects the best epoch.
    max_epochs_without_improvement: int | None = None  # Early stopping, which an explicit `epochs` disables.
    # If nonzero, and there are many texts, stop at the first epoch that lowers the loss by less than this fraction.
    loss_tolerance: float = 0
    # Whether the epochs after the first are alternatives to it, which must be significantly better to be kept.
    yields_alternatives: bool = False
    bin_width: float | None = None  # Of the confidence histogram; None derives it from the spread of the scores.
    weighting: str = "counts"  # The default.
    fixed_weighting: bool = False  # Whether `weighting` is the only valid one.
    plain_text: bool = False  # Whether sentence-start n-grams and placeholders are off by default.
    supports_init: bool = False  # Whether it can use `problem.initial_parameters`.
    supports_cluster: bool = False  # Whether it needs only `shards.map`, and so can run on a cluster.
