"""Linear support vector machines with the squared hinge loss, one class against the rest."""

from collections.abc import Iterator

import numpy as np

from svwcore.arrays import Floats
from svwcore.learners.conjugate_gradient import minimize_squared_loss
from svwcore.learners.problem import Epoch, Learner, Problem
from svwcore.parameters import Parameters
from svwcore.validators import validate_fraction, validate_positive


def learn(problem: Problem, *, cost: float = 1.0, tolerance: float = 1e-3, iterations: int = 1000) -> Iterator[Epoch]:
    """`cost` is the SVM's C: a larger value means less regularization."""
    scales = np.ones((problem.feature_count, problem.column_count), np.float32)
    yield Epoch(Parameters.from_linear(*_solve_svm(problem, scales, cost, tolerance, iterations)))


def learn_nbsvm(
    problem: Problem,
    *,
    cost: float = 1.0,
    interpolation: float = 0.25,
    smoothing: float = 1.0,
    tolerance: float = 1e-3,
    iterations: int = 1000,
) -> Iterator[Epoch]:
    """NBSVM (Wang and Manning 2012): an SVM on x times the naive Bayes log ratios, interpolated with naive Bayes.

    `interpolation` is the SVM's fraction of each weight.
    """
    validate_fraction("interpolation", interpolation)
    validate_positive(smoothing=smoothing)
    ratios = problem.compute_log_ratios(smoothing)
    weights, bias = _solve_svm(problem, ratios, cost, tolerance, iterations)
    weights = interpolation * weights + (1 - interpolation) * np.abs(weights).mean(axis=0)
    yield Epoch(Parameters.from_linear(weights * ratios, interpolation * bias))


def _solve_svm(
    problem: Problem, scales: Floats, cost: float, tolerance: float, iterations: int
) -> tuple[Floats, Floats]:
    validate_positive(cost=cost)
    examples = problem.concatenate_shards()
    signed_targets = 2 * examples.targets - 1  # A soft label's sign is its class, and its magnitude a weight.
    return minimize_squared_loss(
        examples.texts,
        np.sign(signed_targets),
        np.abs(signed_targets) * examples.weights[:, None],
        scales,
        penalty=1 / (2 * cost),
        hinge=True,
        tolerance=tolerance,
        iterations=iterations,
    )


SVM = Learner(learn, weighting="ltc")
NBSVM = Learner(learn_nbsvm, weighting="presence")
