"""Fit the model's confidence and threshold to sentences at natural rates."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import svwcore
from svwcore.arrays import Floats
from svwcore.confidence import Confidence
from tools.docs_model.sources import Example

_TARGET_PRECISION = 0.9
_MIN_THRESHOLD = 0.51  # A text with no known n-gram has probability 0.5, and must not reach the threshold.
_MAX_CONFIDENCE = 0.99  # The calibration set is too small to support more.
_KNOT_QUANTILES = (0.05, 0.2)  # The curve has other slopes among the clearly spoken and the clearly written sentences.
_MARGINS = np.linspace(-12, 16, 113)


def calibrate_student(model: svwcore.Model, examples: Sequence[Example]) -> svwcore.Model:
    """Fit the confidence and the threshold to `examples`, and shift the scores so that 0 has confidence 0.5.

    The curve is logistic: `svwcore.calibrate` would pool so few spoken sentences into one or two flat steps.
    """
    scores = model.decision_function(example.text for example in examples)
    targets = np.array([example.probability for example in examples])
    compute_logits = _fit_logistic(scores, 1 - targets)
    zero_score = np.interp(0, compute_logits(_MARGINS), _MARGINS)
    counts = np.bincount(np.abs(scores[:, None] - zero_score - _MARGINS).argmin(axis=1), minlength=len(_MARGINS))
    curve = expit(compute_logits(_MARGINS + zero_score)).clip(1 - _MAX_CONFIDENCE)
    parameters = replace(
        model.parameters,
        weights=model.parameters.weights.astype(np.float16).astype(np.float32),  # Stored in two bytes each.
        length_adjustments=model.parameters.length_adjustments - zero_score,
    )
    order = scores.argsort()
    precisions = (targets[order] > 0).cumsum() / np.arange(1, len(order) + 1)  # A borderline finding is right.
    threshold = expit(-compute_logits(scores[order]))[precisions >= _TARGET_PRECISION][-1]
    confidence = Confidence(_MARGINS, curve, counts / counts.sum(), "validation")
    return model.replace(
        parameters=parameters, confidence=confidence, threshold=max(round(float(threshold), 2), _MIN_THRESHOLD)
    )


def _fit_logistic(scores: Floats, targets: Floats) -> Callable[[Floats], Floats]:
    """Return a piecewise linear function from scores to the logits of the soft `targets`."""
    knots = np.quantile(scores, _KNOT_QUANTILES)

    def build_basis(values: Floats) -> Floats:
        return np.column_stack([values, np.maximum(values[:, None], knots)])

    inputs, labels = build_basis(np.tile(scores, 2)), np.repeat([1, 0], len(scores))
    fitted = LogisticRegression().fit(inputs, labels, sample_weight=np.concatenate([targets, 1 - targets]))
    return lambda values: fitted.decision_function(build_basis(values))
