"""Naive Bayes. Each probability is the m-estimate (count + m * p) / (total + m), with prior p and pseudo-count m."""

from collections.abc import Callable, Iterator

import numpy as np

from svwcore.arrays import Floats
from svwcore.errors import InputError
from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType
from svwcore.validators import validate_positive

_MIN_CLASS_WEIGHT = 1e-9  # Keeps the prior of a class with no texts finite.


def learn_multinomial(
    problem: Problem, *, smoothing: float = 1.0, m: float | None = None, p: float | None = None
) -> Iterator[Epoch]:
    """By default p is 1 / features and m is `smoothing` * features, which adds `smoothing` to every count."""
    m, p = _resolve_m_estimate(problem.feature_count, smoothing, m, p)

    def compute_log_likelihoods(counts: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        return np.log((counts + m * p) / (counts.sum(axis=0) + m)), np.log(sizes)

    yield Epoch(_compute_parameters(problem, compute_log_likelihoods))


def learn_bernoulli(
    problem: Problem, *, smoothing: float = 1.0, m: float | None = None, p: float | None = None
) -> Iterator[Epoch]:
    """Absent features are evidence too. By default p is 1/2 and m is 2 * `smoothing`."""
    m, p = _resolve_m_estimate(2, smoothing, m, p)

    def compute_log_likelihoods(counts: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        present = np.log((counts + m * p) / (sizes + m))
        absent = np.log((np.maximum(sizes - counts, 0) + m * (1 - p)) / (sizes + m))
        return present - absent, np.log(sizes) + absent.sum(axis=0)

    yield Epoch(_compute_parameters(problem, compute_log_likelihoods))


def _resolve_m_estimate(outcome_count: int, smoothing: float, m: float | None, p: float | None) -> tuple[float, float]:
    validate_positive(smoothing=smoothing, m=m)
    if p is not None and not 0 < p < 1:
        raise InputError(f"p must be in (0, 1), got {p}")
    return smoothing * outcome_count if m is None else m, 1 / outcome_count if p is None else p


def _compute_parameters(
    problem: Problem, compute_log_likelihoods: Callable[[Floats, Floats], tuple[Floats, Floats]]
) -> Parameters:
    positive_sizes, negative_sizes = np.maximum(problem.compute_class_sizes(), _MIN_CLASS_WEIGHT)
    weights, bias = compute_log_likelihoods(problem.positive_counts, positive_sizes)
    if problem.task_type is TaskType.MULTICLASS:
        # A term common to all classes changes no prediction, and would dominate explanations.
        return Parameters.from_linear(weights - weights.mean(axis=1, keepdims=True), bias - bias.mean())
    negative_weights, negative_bias = compute_log_likelihoods(np.maximum(problem.negative_counts, 0), negative_sizes)
    return Parameters.from_linear(weights - negative_weights, bias - negative_bias)


NAIVE_BAYES = Learner(learn_multinomial, supports_cluster=True)
BERNOULLI_NAIVE_BAYES = Learner(learn_bernoulli, weighting="presence", fixed_weighting=True, supports_cluster=True)
