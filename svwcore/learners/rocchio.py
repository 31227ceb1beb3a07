"""Rocchio's method: predict the class whose centroid has the highest cosine similarity to the text."""

from collections.abc import Iterator

import numpy as np

from svwcore.arrays import Floats
from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters
from svwcore.task_type import TaskType


def learn(problem: Problem, *, contrast: float = 0.0) -> Iterator[Epoch]:
    """`contrast` is Rocchio's gamma: the fraction of the negative centroid to subtract, clipped at zero."""
    positive, negative = _normalize_columns(problem.positive_counts), _normalize_columns(problem.negative_counts)
    weights = _normalize_columns(np.maximum(positive - contrast * negative, 0))
    if problem.task_type is not TaskType.MULTICLASS:
        weights -= _normalize_columns(np.maximum(negative - contrast * positive, 0))
    yield Epoch(Parameters.from_linear(weights, np.zeros(problem.column_count)))


def _normalize_columns(vectors: Floats) -> Floats:
    norms = np.linalg.norm(vectors, axis=0)
    return np.asarray(vectors / np.where(norms > 0, norms, 1))


ROCCHIO = Learner(learn, weighting="ltc", supports_cluster=True)
