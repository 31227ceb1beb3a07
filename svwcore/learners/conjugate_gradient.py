"""Minimize the squared or squared hinge loss by nonlinear conjugate gradients, for all columns at once."""

from functools import partial

import numpy as np

from svwcore.arrays import Floats, sum_by_group
from svwcore.errors import InputError
from svwcore.features.indexed import IndexedTexts
from svwcore.features.matrix import SparseMatrix
from svwcore.validators import validate_positive

# A full diagonal preconditioner slows text problems down; this fraction of it helps (Hsia, Chiang and Lin 2018).
_DIAGONAL_FRACTION = 0.02
_BIAS_FRACTION = 0.1
_LINE_SEARCH_STEPS = 3


def minimize_squared_loss(
    texts: IndexedTexts,
    targets: Floats,
    sample_weights: Floats,
    scales: Floats,
    *,
    penalty: float,
    hinge: bool,
    tolerance: float,
    iterations: int,
) -> tuple[Floats, Floats]:
    """Return the w and bias that minimize sum(sample_weight * (target - (x * scale) . w - bias)^2) + penalty * |w|^2.

    `targets` and `sample_weights` are (texts, columns), and `scales` is (features, columns). With `hinge`, a score
    beyond its target has no loss. A column converges when its gradient norm falls to `tolerance` times the initial one.
    """
    validate_positive(iterations=iterations)
    if tolerance >= 1:
        raise InputError(f"tolerance must be < 1, got {tolerance}")
    by_feature = _append_constant_feature(SparseMatrix.from_texts(texts, len(scales)))
    targets, sample_weights = targets.astype(np.float32), sample_weights.astype(np.float32)
    scales = np.vstack([scales, np.ones_like(scales[:1])], dtype=np.float32)
    penalties = np.append(np.full(len(scales) - 1, penalty), 0).astype(np.float32)[:, None]
    # Centring x decouples the bias from frequent features, which saves up to 90% of the iterations.
    means, step_sizes = _compute_preconditioner(by_feature, sample_weights.mean(axis=1), scales)
    scaled_means = means[:, None] * scales

    solution = np.zeros_like(scales)
    weights, direction, last_descent = np.zeros((3, *scales.shape), np.float32)
    weights[-1] = _dot_columns(sample_weights, targets) / np.maximum(sample_weights.sum(axis=0), 1e-30)
    errors = targets - weights[-1]
    active, last_norm = np.arange(targets.shape[1]), np.ones(targets.shape[1], np.float32)
    for iteration in range(iterations):
        feature_errors = by_feature @ (_mask_weights(sample_weights, targets, errors, hinge) * errors)
        descent = scales * (feature_errors - means[:, None] * feature_errors[-1]) - penalties * weights
        scaled = descent * step_sizes
        norm = _dot_columns(scaled, descent)
        if not iteration:
            stop_norm = tolerance**2 * norm
        direction *= np.maximum(norm - _dot_columns(scaled, last_descent), 0) / last_norm  # Polak and Ribière's rule.
        direction += scaled
        last_descent, last_norm = descent, norm

        is_active = norm > stop_norm
        if not is_active.all():
            solution[:, active] = weights
            drop_converged = partial(np.compress, is_active, axis=-1)
            active, weights, scales, step_sizes = map(drop_converged, (active, weights, scales, step_sizes))
            direction, last_descent = map(drop_converged, (direction, last_descent))
            last_norm, stop_norm = map(drop_converged, (last_norm, stop_norm))
            targets, sample_weights, errors = map(drop_converged, (targets, sample_weights, errors))
            if not len(active):
                break

        # Newton's method along the direction. Without a hinge, its first step is exact.
        scaled_direction = scales * direction
        change = by_feature.transposed @ scaled_direction - means @ scaled_direction
        penalised = penalties * direction
        slope, curvature = _dot_columns(penalised, weights), _dot_columns(penalised, direction)
        distance = np.zeros_like(slope)
        for _ in range(_LINE_SEARCH_STEPS if hinge else 1):
            weighted_change = _mask_weights(sample_weights, targets, errors, hinge) * change
            numerator = _dot_columns(weighted_change, errors) - slope - distance * curvature
            step = numerator / (_dot_columns(weighted_change, change) + curvature + 1e-30)
            errors -= step * change
            distance += step
        weights += distance * direction
    solution[:, active] = weights
    return solution[:-1], solution[-1].astype(float) - _dot_columns(scaled_means, solution)


def _compute_preconditioner(by_feature: SparseMatrix, sample_weights: Floats, scales: Floats) -> tuple[Floats, Floats]:
    """Return each feature's mean x, or 0 for the constant one, and the (features, columns) preconditioner."""
    weighted = by_feature.values * sample_weights.take(by_feature.columns)
    totals = sum_by_group(by_feature.rows, weighted)
    squares = sum_by_group(by_feature.rows, weighted * by_feature.values)
    means = np.append(totals[:-1] / max(totals[-1], 1e-30), 0)
    diagonal = np.append(_DIAGONAL_FRACTION * (squares - means * totals)[:-1], _BIAS_FRACTION * totals[-1])
    return means.astype(np.float32), 1 / (1 + np.maximum(diagonal, 0).astype(np.float32)[:, None] * scales**2)


def _append_constant_feature(matrix: SparseMatrix) -> SparseMatrix:
    """Return `matrix` with a last row of ones, whose weight is the bias."""
    feature_count, text_count = matrix.shape
    return SparseMatrix(
        np.append(matrix.rows, np.full(text_count, feature_count)),
        np.append(matrix.columns, np.arange(text_count, dtype=np.int32)),
        np.append(matrix.values, np.ones(text_count, np.float32)),
        (feature_count + 1, text_count),
    )


def _mask_weights(sample_weights: Floats, targets: Floats, errors: Floats, hinge: bool) -> Floats:
    return sample_weights * (errors * targets > 0) if hinge else sample_weights


def _dot_columns(first: Floats, second: Floats) -> Floats:
    """Return the dot product of each pair of columns."""
    return np.asarray(np.einsum("ij,ij->j", first, second))
