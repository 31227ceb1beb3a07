"""Recalibrate a model's confidence."""

from collections.abc import Iterable
from typing import Any

from svwcore.confidence import Confidence
from svwcore.errors import InputError
from svwcore.model import Model
from svwcore.training.labels import read_labels
from svwcore.training.shuffle import validate_sample_weight


def calibrate(
    model: Model, texts: Iterable[str], labels: Iterable[Any], *, sample_weight: Iterable[float] | None = None
) -> Model:
    """Return `model` with its confidence calibrated on these texts, which it must not have been trained on."""
    scores = model.decision_function(texts)
    labels = list(labels)
    if not labels or len(labels) != len(scores):
        raise InputError(f"there are {len(labels):,} labels for {len(scores):,} texts")
    confidence = Confidence.fit(
        scores.reshape(len(labels), -1),
        read_labels(labels, model.classes, model.task_type).take_rows(),
        validate_sample_weight(sample_weight, len(labels)),
        multilabel=model.multilabel,
        bin_width=None,
        source="validation",
    )
    return model.replace(confidence=confidence)
