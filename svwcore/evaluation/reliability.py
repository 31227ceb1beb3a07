"""Calibration metrics, from the confidences of `Model.classify` and the correctness of each prediction."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svwcore.arrays import Bools, Floats
from svwcore.errors import InputError

CONFIDENCE_LEVELS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Coverage(NamedTuple):
    """The result of `predict(texts, min_confidence=...)`."""

    min_confidence: float
    answered: int
    coverage: float
    accuracy: float | None  # None if `answered` is 0.


def compute_accuracy_by_coverage(
    confidences: ArrayLike, correct: ArrayLike, levels: Iterable[float] = CONFIDENCE_LEVELS
) -> list[Coverage]:
    confidences, correct = _validate_predictions(confidences, correct)
    curve = []
    for level in levels:
        selected = correct[confidences >= level]
        accuracy = float(selected.mean()) if len(selected) else None
        curve.append(Coverage(level, len(selected), len(selected) / len(correct), accuracy))
    return curve


def compute_calibration_error(confidences: ArrayLike, correct: ArrayLike, bins: int = 10) -> float:
    """Return the expected calibration error: the mean over texts of |confidence - accuracy| in equal-width bins."""
    confidences, correct = _validate_predictions(confidences, correct)
    bin_indices = np.linspace(0, 1, bins + 1)[1:-1].searchsorted(confidences)
    return float(np.abs(np.bincount(bin_indices, confidences - correct)).sum() / len(correct))


def _validate_predictions(confidences: ArrayLike, correct: ArrayLike) -> tuple[Floats, Bools]:
    confidences, correct = np.asarray(confidences, float), np.asarray(correct, bool)
    if confidences.ndim != 1 or confidences.shape != correct.shape or not len(correct):
        shapes = f"shapes {confidences.shape} and {correct.shape}"
        raise InputError(f"confidences and correct must be 1-D, of equal nonzero length, got {shapes}")
    return confidences, correct
