"""Per-label thresholds of a multi-label model, chosen to maximize F1 on held-out texts."""

from dataclasses import replace

import numpy as np

from svwcore.arrays import Bools, Floats
from svwcore.learners.problem import Problem
from svwcore.parameters import Parameters
from svwcore.training.held_out import Scores

_MIN_POSITIVES = 5  # Labels with fewer positives would overfit, so they have one common threshold.
# Otherwise a poorly learned label maximizes F1 by being predicted for nearly every text.
_MIN_PRECISION = 0.25
MIN_TEXTS = 25  # With fewer, cross-validation is uninformative.


def tune_thresholds(scores: Floats, targets: Floats, weights: Floats) -> Floats:
    """Return (labels,) thresholds for (texts, labels) `scores` and `targets`."""
    rare = targets.sum(axis=0) < _MIN_POSITIVES
    thresholds = np.zeros(len(rare))
    pooled = scores[:, rare].ravel(), targets[:, rare].ravel(), weights.repeat(rare.sum())
    thresholds[rare] = _find_best_f1_threshold(*pooled)
    for label in (~rare).nonzero()[0]:
        thresholds[label] = _find_best_f1_threshold(scores[:, label], targets[:, label], weights)
    return thresholds


def compute_min_thresholds(parameters: Parameters, problem: Problem) -> Floats:
    """Return the thresholds at which a text with no known n-gram gets no label, except perhaps the commonest."""
    # The length term shrinks the bias of a longer text towards 0.
    max_bias = np.maximum(parameters.bias, 0) if parameters.power else parameters.bias
    thresholds: Floats = max_bias + parameters.length_adjustments.max(axis=0) + 1e-6
    thresholds[problem.compute_class_sizes()[0].argmax()] = -np.inf
    return thresholds


def tune_bounded_thresholds(scores: Scores, min_thresholds: Floats) -> Floats:
    """Tune thresholds and raise them to `min_thresholds`, unless that costs a tenth of the F1.

    It does for a learner whose intercept is far above the scores of ordinary texts, such as the paper's rule.
    """
    tuned = tune_thresholds(*scores)
    raised = np.maximum(tuned, min_thresholds)
    tuned_f1, raised_f1 = (_compute_f1(scores, scores.scores >= each)["micro_f1"] for each in (tuned, raised))
    return raised if raised_f1 >= 0.9 * tuned_f1 else tuned


def estimate_f1(scores: Scores, min_thresholds: Floats | None) -> dict[str, float]:
    """Return the micro and macro F1. Given `min_thresholds`, each half of the texts is tuned on the other half."""
    predicted = scores.scores >= 0
    if min_thresholds is not None and len(predicted) > 1:
        halves = slice(0, None, 2), slice(1, None, 2)
        for tuning, test in (halves, halves[::-1]):
            predicted[test] = scores.scores[test] >= tune_bounded_thresholds(scores.take(tuning), min_thresholds)
    return _compute_f1(scores, predicted)


def _compute_f1(scores: Scores, predicted: Bools) -> dict[str, float]:
    numerators = 2 * scores.weights @ (predicted * scores.targets)
    denominators = scores.weights @ (predicted + scores.targets)
    return {
        "micro_f1": float(numerators.sum() / max(denominators.sum(), 1e-30)),
        "macro_f1": float((numerators / np.maximum(denominators, 1e-30)).mean()),
    }


def subtract_thresholds(parameters: Parameters, thresholds: Floats) -> Parameters:
    """Return parameters whose scores are reduced by `thresholds`, so that the decision boundary remains 0."""
    if parameters.power:  # The bias would be divided by the length term.
        return replace(parameters, length_adjustments=parameters.length_adjustments - thresholds)
    return replace(parameters, bias=parameters.bias - thresholds)


def _find_best_f1_threshold(scores: Floats, targets: Floats, weights: Floats) -> float:
    order = np.argsort(-scores)
    scores, true_positives, predicted = scores[order], (targets * weights)[order].cumsum(), weights[order].cumsum()
    candidates = (scores[:-1] > scores[1:]).nonzero()[0]
    if not len(candidates) or true_positives[-1] in (0, predicted[-1]):
        return 0.0
    candidates = candidates[true_positives[candidates] >= _MIN_PRECISION * predicted[candidates]]
    if not len(candidates):
        return float(scores[0] + scores.std() / 1000)
    best = candidates[(true_positives[candidates] / (predicted[candidates] + true_positives[-1])).argmax()]
    return float(scores[best] + scores[best + 1]) / 2
