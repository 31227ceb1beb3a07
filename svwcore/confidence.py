"""Score calibration with the paper's confidence histogram (section 5.3).

The paper bins |sigma|. This keeps the sign, because the two sides differ for imbalanced classes. Isotonic regression
merges empty and noisy bins, and leaves a monotonic histogram unchanged.
"""

from dataclasses import dataclass

import numpy as np

from svwcore.arrays import Floats, freeze_array, sum_by_group
from svwcore.parameters import predict_column_mask
from svwcore.task_type import TaskType

_MAX_BIN_COUNT = 4000
_SIGMOID_POINT_COUNT = 65


@dataclass(frozen=True, eq=False, repr=False)
class Confidence:
    margins: Floats  # Bin centers, ascending.
    probabilities: Floats  # The frequency with which a class with that margin was correct.
    masses: Floats  # The fraction of the calibration margins in each bin.
    source: str  # Calibration split: "validation", or "training" if validation=0, which overestimates confidence.

    def __post_init__(self) -> None:
        for array in (self.margins, self.probabilities, self.masses):
            freeze_array(array)

    @classmethod
    def fit(
        cls, scores: Floats, targets: Floats, weights: Floats, *, multilabel: bool, bin_width: float | None, source: str
    ) -> Confidence:
        """Fit to (texts, columns) `scores` and `targets`. `bin_width` defaults to 1/25 of the margins' deviation."""
        task_type = TaskType.from_column_count(scores.shape[1], multilabel=multilabel)
        margins = _compute_margins(scores, task_type).ravel()
        weights = (weights / weights.mean()).repeat(scores.shape[1])
        width = max(bin_width or float(margins.std()) / 25, float(np.abs(margins).max()) / _MAX_BIN_COUNT) or 1.0
        bins = np.floor(margins / width).astype(np.intp)
        first_bin = bins.min()
        totals, positives = (sum_by_group(bins - first_bin, values) for values in (weights, weights * targets.ravel()))
        used = totals.nonzero()[0]
        centers, totals, positives = _fit_isotonic((used + first_bin + 0.5) * width, totals[used], positives[used])

        probabilities = (positives + 0.5) / (totals + 1)  # Smoothing, so that a small bin never gives 0 or 1.
        zero_bin = int(centers.searchsorted(0))
        if task_type is not TaskType.MULTICLASS:  # Labels follow the sign of sigma, so the curve is 0.5 at 0.
            if 0 not in centers:
                centers, totals, probabilities = np.insert([centers, totals, probabilities], zero_bin, 0, axis=1)
            probabilities[zero_bin] = 0.5
        zero_bin = min(zero_bin, len(centers) - 1)
        probabilities[zero_bin:] = np.maximum.accumulate(probabilities[zero_bin:])
        probabilities[zero_bin::-1] = np.minimum.accumulate(probabilities[zero_bin::-1])
        return cls(centers, probabilities, totals / totals.sum(), source)

    @classmethod
    def fit_sigmoid(cls, scores: Floats, targets: Floats, weights: Floats) -> Confidence:
        """Fit the sigmoid whose mean confidence equals the accuracy: for too few single-label texts to fill bins."""
        task_type = TaskType.from_column_count(scores.shape[1], multilabel=False)
        weights, uniform_probability = weights / weights.mean(), 1 / task_type.count_classes(scores.shape[1])
        is_predicted = predict_column_mask(scores, task_type)
        hits = targets[is_predicted] if task_type is TaskType.MULTICLASS else np.abs(~is_predicted - targets)[:, 0]
        prior_count = (
            4 + 24 * uniform_probability
        )  # Pseudo-texts at chance accuracy. With few classes, luck explains more hits.
        accuracy = (weights @ hits + prior_count * uniform_probability) / (len(weights) + prior_count)
        margins = _compute_margins(scores, task_type)
        extent = 2 * float(np.abs(margins).max()) or 1.0
        low, high = -8.0, 12.0  # The log of the log odds at `extent`.
        for _ in range(14):
            middle = (low + high) / 2
            values = _compute_sigmoid(margins * (np.exp(middle) / extent))
            confidences = _normalize_probabilities(values, task_type).max(axis=1)
            low, high = (middle, high) if weights @ confidences < accuracy * len(weights) else (low, middle)
        slope = np.exp(low) / extent
        centers = np.linspace(-1, 1, _SIGMOID_POINT_COUNT) * min(extent, 12 / slope)
        masses = np.histogram(margins, [-np.inf, *(centers[1:] + centers[:-1]) / 2, np.inf])[0] / margins.size
        max_probability = 1 - 0.5 / (len(weights) + 1)  # As in the histogram, few texts cannot show certainty.
        probabilities = _compute_sigmoid(centers * slope).clip(
            uniform_probability * (1 - max_probability), max_probability
        )
        return cls(centers, probabilities, masses, "validation")

    def compute_probabilities(self, scores: Floats, task_type: TaskType) -> Floats:
        """Return (texts, classes) probabilities for (texts, columns) `scores`."""
        values = np.interp(_compute_margins(scores, task_type), self.margins, self.probabilities)
        return _normalize_probabilities(values, task_type)


def _normalize_probabilities(probabilities: Floats, task_type: TaskType) -> Floats:
    """Return (texts, classes) probabilities from the curve's (texts, columns) values."""
    if task_type is TaskType.BINARY:
        return np.concatenate([1 - probabilities, probabilities], axis=1)
    if task_type is TaskType.MULTICLASS:
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    return probabilities


def _compute_sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def _compute_margins(scores: Floats, task_type: TaskType) -> Floats:
    """Return each class's distance from the decision boundary: its score, less the best other score if multiclass."""
    if task_type is not TaskType.MULTICLASS:
        return scores
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T[:, :, None]
    best_other: Floats = np.where(scores == best, second, best)
    return scores - best_other


def _fit_isotonic(centers: Floats, totals: Floats, positives: Floats) -> tuple[Floats, Floats, Floats]:
    """Pool adjacent violators, given each bin's total and positive weight. A pool's center is its bins' mean."""
    pools: list[tuple[float, float, float]] = []
    for moment, total, positive in zip((centers * totals).tolist(), totals.tolist(), positives.tolist(), strict=True):
        while pools and pools[-1][2] * total >= positive * pools[-1][1]:
            last_moment, last_total, last_positive = pools.pop()
            moment, total, positive = moment + last_moment, total + last_total, positive + last_positive
        pools.append((moment, total, positive))
    moments, totals, positives = np.array(pools).T
    return moments / totals, totals, positives
