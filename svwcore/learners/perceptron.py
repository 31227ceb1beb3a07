"""The averaged perceptron: the mean of the weight vectors of all steps (Freund and Schapire 1999)."""

from collections.abc import Iterator

import numpy as np

from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters, predict_column_mask
from svwcore.validators import validate_positive

_MIN_STEPS = 128  # Per epoch, given that many texts.
_MAX_BATCH_SIZE = 512
_BIAS_RATE = 0.1  # Every text updates the bias, so at the full rate it would oscillate between batches.


def learn(problem: Problem, *, epochs: int = 10, batch_size: int | None = None) -> Iterator[Epoch]:
    """The texts of a batch are scored with the same weights. A `batch_size` of 1 is the textbook rule, and slow."""
    validate_positive(batch_size=batch_size, epochs=epochs)
    batch_size = batch_size or min(max(problem.text_count // _MIN_STEPS, 1), _MAX_BATCH_SIZE)
    weights, bias = np.zeros((problem.feature_count, problem.column_count), np.float32), np.zeros(problem.column_count)
    current = Parameters.from_linear(weights, bias)
    # The sum of each update times its step index, which gives the mean without a dense pass at each step.
    weight_offsets, bias_offsets = np.zeros(weights.size), np.zeros_like(bias)
    step_count = 0
    for _ in range(epochs):
        error_weight = total_weight = 0.0
        for batch in problem.iter_mini_batches(batch_size):
            scores = current.compute_scores(batch.texts)
            corrections = (batch.targets - predict_column_mask(scores, problem.task_type)) * batch.weights[:, None]
            flat_indices, updates = batch.texts.expand_gradients(corrections)
            np.add.at(weights.reshape(-1), flat_indices, updates.astype(np.float32))
            np.add.at(weight_offsets, flat_indices, step_count * updates)
            bias_update = _BIAS_RATE * corrections.sum(axis=0)
            bias += bias_update
            bias_offsets += step_count * bias_update
            step_count += 1
            error_weight += batch.sum_errors(scores, problem.task_type)
            total_weight += float(batch.weights.sum())
        mean_weights = weights - weight_offsets.reshape(weights.shape) / step_count
        yield Epoch(
            Parameters.from_linear(mean_weights, bias - bias_offsets / step_count), 1 - error_weight / total_weight
        )
        if not error_weight:  # The weights will never change again.
            break


PERCEPTRON = Learner(learn, max_epochs_without_improvement=2, weighting="ltc")
