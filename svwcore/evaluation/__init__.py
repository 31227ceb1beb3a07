"""Classifier evaluation: label metrics, confidence calibration, and train/test splits."""

from svwcore.evaluation.cross_validation import Classifier, SplitResult, cross_validate
from svwcore.evaluation.metrics import ClassMetrics, Contingency, Metrics, measure
from svwcore.evaluation.reliability import Coverage, compute_accuracy_by_coverage, compute_calibration_error
from svwcore.evaluation.splits import Split, hold_out, k_fold

__all__ = [
    "ClassMetrics",
    "Classifier",
    "Contingency",
    "Coverage",
    "Metrics",
    "Split",
    "SplitResult",
    "compute_accuracy_by_coverage",
    "compute_calibration_error",
    "cross_validate",
    "hold_out",
    "k_fold",
    "measure",
]
