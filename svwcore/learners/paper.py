"""The learning rule of Wahde, Della Vedova, Virgolin and Suvanto (2023). Equation numbers are the paper's.

With more than two classes, each column sets one class against the rest.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints, sum_by_group
from svwcore.learners.problem import Epoch, Examples, Learner, Problem
from svwcore.parameters import Parameters, predict_column_mask
from svwcore.task_type import TaskType


def learn(
    problem: Problem, *, epochs: int = 25, eta: float = 2.0, kappa: float = 0.975, nu: float = 0.10
) -> Iterator[Epoch]:
    """Yield the initial parameters, then those after each epoch."""
    occurrences = problem.positive_counts + problem.negative_counts
    length_count = problem.max_token_count + 1
    texts_by_length = sum(problem.shards.map(_count_lengths, length_count), np.zeros(length_count))
    total_weight = float(texts_by_length.sum())
    parameters = _initialize_parameters(problem, occurrences)
    for _ in range(epochs):
        feature_errors, length_errors, accuracy = _sum_errors(problem, parameters, total_weight)
        yield Epoch(parameters, accuracy)
        weights = parameters.weights - eta * _divide_or_zero(feature_errors, occurrences)  # Eq. 7 and 8.
        bias = parameters.bias - eta * length_errors.sum(axis=0) / total_weight  # Eq. 9 and 10.
        mean_length_errors = _divide_or_zero(length_errors, texts_by_length[:, None])  # Eq. 11.
        length_adjustments = parameters.length_adjustments - nu * mean_length_errors  # Eq. 12.
        parameters = Parameters(weights.astype(np.float32), bias, length_adjustments, power=1.0)
        eta *= kappa  # Eq. 13.
    yield Epoch(parameters, _sum_errors(problem, parameters, total_weight)[2])


def _initialize_parameters(problem: Problem, occurrences: Floats) -> Parameters:
    lengths = np.arange(problem.max_token_count + 1)
    if initial := problem.initial_parameters:
        return Parameters(initial.weights, initial.bias, initial.get_length_adjustments(lengths), power=1.0)
    weights = _divide_or_zero(problem.positive_counts - problem.negative_counts, occurrences)  # Eq. 5.
    length_adjustments = np.zeros((len(lengths), problem.column_count))
    return Parameters(weights.astype(np.float32), np.zeros(problem.column_count), length_adjustments, power=1.0)


class _ShardErrors(NamedTuple):
    flat_indices: Ints
    feature_errors: Floats
    token_counts: Ints  # Of the misclassified texts.
    text_errors: Floats
    error_weight: float


def _sum_errors(problem: Problem, parameters: Parameters, total_weight: float) -> tuple[Floats, Floats, float]:
    """Return the sums of signed errors by feature and by length, and the accuracy."""
    by_feature = np.zeros(parameters.weights.size)
    by_length = np.zeros_like(parameters.length_adjustments)
    error_weight = 0.0
    for errors in problem.shards.map(_find_errors, parameters, problem.task_type):
        np.add.at(by_feature, errors.flat_indices, errors.feature_errors)
        np.add.at(by_length, errors.token_counts, errors.text_errors)
        error_weight += errors.error_weight
    return by_feature.reshape(parameters.weights.shape), by_length, 1 - error_weight / total_weight


def _find_errors(shard: Examples, parameters: Parameters, task_type: TaskType) -> _ShardErrors:
    scores = parameters.compute_scores(shard.texts)
    errors = (predict_column_mask(scores, task_type) - shard.targets) * shard.weights[:, None]
    is_error = errors.any(axis=1)  # Correctly classified texts contribute 0, and are the majority.
    by_length = shard.texts.token_counts[is_error], errors[is_error]
    return _ShardErrors(*shard.texts.expand_gradients(errors), *by_length, shard.sum_errors(scores, task_type))


def _count_lengths(shard: Examples, length_count: int) -> Floats:
    return sum_by_group(shard.texts.token_counts, shard.weights, length_count)


def _divide_or_zero(totals: Floats, counts: Floats) -> Floats:
    return np.asarray(np.divide(totals, counts, out=np.zeros(totals.shape), where=counts > 0))


PAPER = Learner(learn, bin_width=0.01, plain_text=True, supports_init=True, supports_cluster=True)
