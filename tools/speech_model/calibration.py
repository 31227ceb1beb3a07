"""Calibration on sources that the scoring model has not seen, so that stated confidence holds on new kinds of text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

import svwcore
from svwcore.arrays import Floats
from svwcore.confidence import Confidence
from tools.corpus import Sentences


class HeldOutScores(NamedTuple):
    scores: Floats
    targets: Floats
    weights: Floats


def compute_balanced_weights(sentences: Sentences) -> Floats:
    """Return weights that sum to 1, with equal totals for both classes, and for all sources of a class."""
    weights = np.zeros(len(sentences))
    for rows in sentences.group_by_source().values():
        weights[rows] = 1 / len(rows)
    for label in set(sentences.labels):
        mask = sentences.labels == label
        weights[mask] /= 2 * weights[mask].sum()
    return weights


def score_held_out(model: svwcore.Model, sentences: Sentences) -> HeldOutScores:
    targets = (sentences.labels == model.classes[1]).astype(float)
    return HeldOutScores(model.decision_function(sentences.texts), targets, compute_balanced_weights(sentences))


def calibrate_model(model: svwcore.Model, groups: Iterable[HeldOutScores]) -> svwcore.Model:
    scores, targets, weights = map(np.concatenate, zip(*groups, strict=True))
    confidence = Confidence.fit(
        scores[:, None], targets[:, None], weights, multilabel=False, bin_width=None, source="validation"
    )
    return model.replace(confidence=confidence)
