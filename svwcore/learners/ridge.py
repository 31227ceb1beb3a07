"""Linear regression onto -1 and +1, with a penalty on the weights (ridge) or without (least squares)."""

from collections.abc import Iterator

import numpy as np

from svwcore.learners.conjugate_gradient import minimize_squared_loss
from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters


def learn(problem: Problem, *, alpha: float = 1.0, tolerance: float = 1e-4, iterations: int = 1000) -> Iterator[Epoch]:
    """`alpha` is the penalty, as in scikit-learn's `RidgeClassifier`."""
    examples = problem.concatenate_shards()
    targets, sample_weights = 2 * examples.targets - 1, examples.weights[:, None].repeat(problem.column_count, axis=1)
    scales = np.ones((problem.feature_count, problem.column_count), np.float32)
    weights, bias = minimize_squared_loss(
        examples.texts,
        targets,
        sample_weights,
        scales,
        penalty=alpha,
        hinge=False,
        tolerance=tolerance,
        iterations=iterations,
    )
    yield Epoch(Parameters.from_linear(weights, bias))


def learn_least_squares(problem: Problem, *, tolerance: float = 1e-4, iterations: int = 1000) -> Iterator[Epoch]:
    return learn(problem, alpha=0, tolerance=tolerance, iterations=iterations)


RIDGE = Learner(learn, weighting="tfidf")
LEAST_SQUARES = Learner(learn_least_squares, weighting="tfidf")
