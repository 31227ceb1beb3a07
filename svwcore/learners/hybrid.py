"""The weighted mean of a linear SVM and naive Bayes. Their errors differ, so it is usually better than either."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np

from svwcore.arrays import Floats
from svwcore.learners.block_descent import Block, assign_rows, iter_blocks, solve_dual
from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType
from svwcore.validators import validate_fraction, validate_positive

_INTERPOLATIONS = (0.65, 0.9, 0.4)  # The default, then the alternatives.
_MULTILABEL_INTERPOLATION = 0.9  # Errors cannot be compared before each label has its threshold.
_PRIOR_TEXT_COUNT = 2.0  # Shrinks a rare feature's class distribution towards that of all features.
_MIN_DIVERGENCE = 0.01
_SMOOTHING = 0.5
_SAMPLE_BLOCK_COUNT = 8
_MAX_SLOW_CONVERGENCE_TEXTS = 20_000


def learn(
    problem: Problem,
    *,
    cost: float | None = None,
    interpolation: float | None = None,
    focus: float = 0.25,
    iterations: int | None = None,
) -> Iterator[Epoch]:
    """Yield the model for `interpolation`, or one for each candidate value if it is None.

    cost: The SVM's C, for texts with a mean squared norm of 1.
    interpolation: The SVM's fraction of each score. The rest is naive Bayes's, scaled to the same deviation.
    focus: The SVM scales each feature by the divergence of its class distribution to this power.
    iterations: The SVM's passes over the texts: 6, or 3 if there are many, where each pass has more steps.
    """
    validate_positive(cost=cost, iterations=iterations)
    if interpolation is not None:
        validate_fraction("interpolation", interpolation)
    cost = _choose_cost(problem.text_count) if cost is None else cost
    iterations = iterations or (6 if problem.text_count <= _MAX_SLOW_CONVERGENCE_TEXTS else 3)
    blocks, targets, sample_weights = _split_blocks(problem)
    sample = deepcopy(blocks[:_SAMPLE_BLOCK_COUNT])
    counts = _count_texts(blocks, targets, sample_weights, problem)
    priors = counts.sum(axis=0) + 1
    priors /= priors.sum(axis=0)

    scales = (_compute_divergences(counts, priors) + _MIN_DIVERGENCE) ** np.float32(focus)
    for block in blocks:
        block.scale_features(scales)
    mean_square = max(sum(float(block.values @ block.values) for block in blocks) / len(targets), 1e-9)
    for block in blocks:
        block.values[:] /= mean_square**0.5
    targets = 2 * targets - 1  # A soft label's sign is its class, and its magnitude a weight.
    costs = np.multiply(np.abs(targets), cost * sample_weights[:, None], dtype=np.float32)
    svm_weights, svm_bias = solve_dual(
        blocks, np.sign(targets, out=targets), costs, len(scales), iterations, problem.rng
    )
    svm_weights *= scales[:, None] / mean_square**0.5

    log_rates = np.log(counts / (priors * len(priors)) + np.float32(_SMOOTHING))
    if problem.task_type is TaskType.MULTICLASS:
        bayes_weights = log_rates[:, :, 0] - log_rates.mean(axis=1)
    else:
        bayes_weights = log_rates[:, 1] - log_rates[:, 0]
    svm_deviation, bayes_deviation = (
        _compute_deviation(sample, weights, problem.task_type) for weights in (svm_weights, bayes_weights)
    )
    bayes_weights *= svm_deviation / np.maximum(bayes_deviation, 1e-9)

    difference = np.subtract(svm_weights, bayes_weights, out=svm_weights)
    del counts, log_rates, blocks, targets, costs  # Cross-validation keeps each fold's generator alive.
    fractions = (_MULTILABEL_INTERPOLATION,) if problem.task_type is TaskType.MULTILABEL else _INTERPOLATIONS
    for fraction in fractions if interpolation is None else (interpolation,):
        weights = np.float32(fraction) * difference
        weights += bayes_weights
        yield Epoch(
            Parameters.from_linear(weights, fraction * svm_bias), options={"cost": cost, "interpolation": fraction}
        )


def _choose_cost(text_count: int) -> float:
    """The loss is a sum over texts, so more texts need a lower cost for the same regularization."""
    return round(min(2 * (4000 / text_count) ** (1 / 3), 4.0), 2)


def _split_blocks(problem: Problem) -> tuple[list[Block], Floats, Floats]:
    """Return the blocks, targets and sample weights of all texts, with only one shard in memory at a time."""
    blocks: list[Block] = []
    targets, sample_weights, text_count = [], [], 0
    for shard in map(problem.shards.__getitem__, range(len(problem.shards))):
        blocks += iter_blocks(shard.texts, first_row=text_count)
        text_count += len(shard)
        targets.append(shard.targets)
        sample_weights.append(shard.weights)
    return blocks, np.concatenate(targets), np.concatenate(sample_weights)


def _count_texts(blocks: list[Block], targets: Floats, sample_weights: Floats, problem: Problem) -> Floats:
    """Return (features, classes, tasks): the weight of the texts with each feature. Each label is a binary task."""
    is_multiclass = problem.task_type is TaskType.MULTICLASS
    memberships = targets[:, :, None] if is_multiclass else np.stack([1 - targets, targets], axis=1)
    fractions = np.multiply(memberships, sample_weights[:, None, None], dtype=np.float32)
    counts = np.zeros((problem.feature_count, fractions[0].size), np.float32)
    for block in blocks:
        presence = block._replace(values=np.sign(block.values)).to_dense()
        block_counts = presence.T @ fractions[block.rows].reshape(len(presence), -1)
        assign_rows(counts, block.ids, counts.take(block.ids, axis=0) + block_counts)
    return counts.reshape(-1, *fractions.shape[1:])


def _compute_divergences(counts: Floats, priors: Floats) -> Floats:
    """Return (features,): the Kullback-Leibler divergence of each one's classes from `priors`, summed over tasks."""
    fractions = counts + _PRIOR_TEXT_COUNT * priors
    fractions /= fractions.sum(axis=1, keepdims=True)
    return np.asarray(np.maximum((fractions * np.log(fractions / priors)).sum(axis=(1, 2)), 0))


def _compute_deviation(blocks: list[Block], weights: Floats, task_type: TaskType) -> Floats:
    """Return the root mean square of each column or, if multiclass, of all scores relative to their text's mean."""
    scores = np.concatenate([block.to_dense() @ weights.take(block.ids, axis=0) for block in blocks])
    if task_type is TaskType.MULTICLASS:
        return np.asarray((scores - scores.mean(axis=1, keepdims=True)).std())
    return np.asarray(np.sqrt((scores**2).mean(axis=0)))


HYBRID = Learner(learn, yields_alternatives=True, weighting="root-idf")
