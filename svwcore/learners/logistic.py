"""Logistic regression by mini-batch Adagrad, initialized from naive Bayes. Multiclass tasks use a softmax."""

from collections.abc import Iterator

import numpy as np

from svwcore.arrays import Floats, Ints, sum_by_group
from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType
from svwcore.validators import validate_fraction, validate_positive

_MAX_BATCH_SIZE = 2048
_MAX_BATCH_SCORES = 1 << 18  # Texts times columns.
_MIN_STEPS = 64  # Per epoch, given that many texts.
# Most errors are soon below this. Sampling them leaves the gradient unbiased and saves most of the work.
_SMALL_ERROR = 0.03
_LENGTH_DAMPING = 10.0  # Keeps the intercept of a rare length near the shared intercept.


def learn(
    problem: Problem,
    *,
    epochs: int | None = None,
    learning_rate: float = 0.6,
    damping: float = 0.02,
    prior: float = 0.6,
    smoothing: float = 0.2,
    power: float = 0.5,
    l2: float = 0.0,
    focus: float = 0.5,
    lengths: int = 40,
) -> Iterator[Epoch]:
    """Yield the parameters after each epoch.

    damping: Adagrad's initial accumulator. A larger value reduces the updates of rare features.
    prior, smoothing: The initial weights are `prior` times the naive Bayes log ratios, with additive `smoothing`.
    l2: Per epoch, adds l2 / 2 times the squared distance from the initial weights to the summed loss.
    focus: Scales each feature by its log ratio to this power, favouring informative ones (Wang and Manning 2012).
    lengths: The maximum token count that has a separate intercept, in addition to the shared one.
    """
    validate_fraction("power", power)
    validate_positive(damping=damping, smoothing=smoothing)
    log_ratios = problem.compute_log_ratios(smoothing)
    zeros = np.zeros((1, problem.column_count))
    intercept = _compute_label_log_odds(problem) if problem.task_type is TaskType.MULTILABEL else zeros
    initial = problem.initial_parameters or Parameters(prior * log_ratios, zeros[0], intercept, power)
    adjustments = initial.get_length_adjustments(np.arange(max(lengths + 1, len(initial.length_adjustments))))
    current = Parameters(initial.weights.astype(np.float32), initial.bias.copy(), adjustments, initial.power)
    scales = (0.1 + np.abs(log_ratios.ravel())) ** np.float32(focus)
    weights = _Adagrad(current.weights.reshape(-1), learning_rate * scales, damping / scales**2)
    penalty = (initial.weights.ravel(), l2 / scales**2) if l2 else None
    del log_ratios, initial, scales  # Each is as large as the weights.
    intercepts = _Intercepts(adjustments, learning_rate, by_length=lengths > 0)
    batch_size = min(
        max(problem.text_count // _MIN_STEPS, 1), _MAX_BATCH_SIZE, _MAX_BATCH_SCORES // problem.column_count
    )

    for _ in range(_choose_epoch_count(problem.text_count) if epochs is None else epochs):
        error_weight = total_weight = 0.0
        for batch in problem.iter_mini_batches(batch_size):
            scores = current.compute_scores(batch.texts)
            errors = (_compute_probabilities(scores, problem.task_type) - batch.targets) * batch.weights[:, None]
            length_terms = current.compute_length_terms(batch.texts.ngram_counts)
            text_gradients = (_sample_errors(errors, problem.rng) / length_terms).astype(np.float32)
            weights.apply_gradients(*batch.texts.expand_gradients(text_gradients))
            intercepts.apply_gradients(batch.texts.token_counts, errors)
            error_weight += batch.sum_errors(scores, problem.task_type)
            total_weight += float(batch.weights.sum())
        if penalty:
            weights.apply_l2_penalty(*penalty)
        snapshot = Parameters(current.weights.copy(), current.bias, current.length_adjustments.copy(), current.power)
        yield Epoch(snapshot, 1 - error_weight / total_weight)
    if epochs == 0:
        yield Epoch(current)


def _compute_label_log_odds(problem: Problem) -> Floats:
    """Return (1, labels). Starting from 0, the weights of common n-grams would learn each label's rarity instead."""
    positive, negative = problem.compute_class_sizes() + 1
    return np.asarray(np.log(positive / negative)[None])


def _choose_epoch_count(text_count: int) -> int:
    """Return 1 for a large corpus, and more for a small one, where epochs are necessary and cheap."""
    return min(max(4_000_000 // text_count, 1), 20)


class _Adagrad:
    """Sparse Adagrad: the cost of a step is proportional to the number of weights that it updates."""

    def __init__(self, weights: Floats, rates: Floats, initial_accumulators: Floats) -> None:
        self._weights = weights
        self._rates = rates.astype(np.float32, copy=False)
        self._accumulators = initial_accumulators.astype(np.float32, copy=False)
        self._gradient = np.zeros(len(weights), np.float32)

    def apply_gradients(self, indices: Ints, gradients: Floats) -> None:
        np.add.at(self._gradient, indices, gradients.astype(np.float32, copy=False))
        gradient = self._gradient.take(indices)  # A repeated index gets identical values, so it is updated once.
        self._gradient[indices] = 0
        self._accumulators[indices] = accumulators = self._accumulators.take(indices) + gradient * gradient
        steps = self._rates.take(indices) * gradient / np.sqrt(accumulators)
        self._weights[indices] = self._weights.take(indices) - steps

    def apply_l2_penalty(self, initial_weights: Floats, strengths: Floats) -> None:
        """Apply the exact proximal step of a quadratic penalty, which cannot overshoot."""
        shrinkage = strengths * self._rates / np.sqrt(self._accumulators)
        self._weights[:] = (self._weights + shrinkage * initial_weights) / (1 + shrinkage)


class _Intercepts:
    """Adagrad on the length adjustments: one step shared by all lengths, and a damped step for each length."""

    def __init__(self, adjustments: Floats, learning_rate: float, by_length: bool) -> None:
        self._adjustments = adjustments
        self._rate = learning_rate / 4
        self._shared_accumulators = np.ones(adjustments.shape[1])
        self._accumulators = np.full(adjustments.shape, _LENGTH_DAMPING) if by_length else None

    def apply_gradients(self, token_counts: Ints, errors: Floats) -> None:
        gradient = errors.sum(axis=0)
        self._shared_accumulators += gradient**2
        self._adjustments -= self._rate * gradient / np.sqrt(self._shared_accumulators)
        if self._accumulators is not None:
            shape = self._adjustments.shape
            indices = np.minimum(token_counts, shape[0] - 1)[:, None] * shape[1] + np.arange(shape[1])
            gradient = sum_by_group(indices.ravel(), errors.ravel(), self._adjustments.size).reshape(shape)
            self._accumulators += gradient**2
            self._adjustments -= self._rate * gradient / np.sqrt(self._accumulators)


def _sample_errors(errors: Floats, rng: np.random.Generator) -> Floats:
    magnitudes = np.abs(errors)
    is_sampled = magnitudes > _SMALL_ERROR * rng.random(errors.shape)
    return np.where(is_sampled, np.copysign(np.maximum(magnitudes, _SMALL_ERROR), errors), 0)


def _compute_probabilities(scores: Floats, task_type: TaskType) -> Floats:
    if task_type is not TaskType.MULTICLASS:
        return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))
    return np.exp(_compute_log_softmax(scores))


def _compute_log_softmax(scores: Floats) -> Floats:
    shifted: Floats = scores - scores.max(axis=1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return shifted


def compute_log_loss(scores: Floats, targets: Floats, task_type: TaskType) -> Floats:
    if task_type is TaskType.MULTICLASS:
        return np.asarray((-targets * _compute_log_softmax(scores)).sum(axis=1))
    return np.asarray((np.logaddexp(0, scores) - targets * scores).sum(axis=1))


LOGISTIC = Learner(
    learn, loss=compute_log_loss, max_epochs_without_improvement=3, loss_tolerance=0.01, supports_init=True
)
