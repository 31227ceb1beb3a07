"""Evaluate one model on a stream of labelled texts."""

import heapq
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from svw.arguments import DEFAULT_LABEL
from svw.checking.scoring import reaches_threshold
from svw.datasets import Rows
from svwcore.evaluation import Contingency, Coverage, Metrics, compute_accuracy_by_coverage, compute_calibration_error
from svwcore.model import Model
from svwcore.task_type import TaskType
from svwcore.training.progress import Progress, ProgressReporter

_MAX_NGRAMS = 5


class Misclassification(NamedTuple):
    location: str
    text: str
    label: Any
    predicted: Any
    confidence: float
    ngrams: list[tuple[str, float]]  # The largest contributions towards the incorrect label.

    def to_dict(self) -> dict[str, Any]:
        return {"place" if name == "location" else name: value for name, value in self._asdict().items()}


@dataclass(frozen=True)
class EvaluationResult:
    metrics: Metrics
    coverage: list[Coverage]
    calibration_error: float | None  # None if multi-label, where the confidence is not that of the label set.
    threshold: float
    flagging: Contingency | None  # The checker's decisions at `threshold`, or None unless `can_flag(model)`.
    misclassifications: list[Misclassification]

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.metrics.to_dict(),
            "coverage": [level._asdict() for level in self.coverage],
            "calibration_error": self.calibration_error,
            "flagging": self.flagging and {"threshold": self.threshold, **self.flagging.compute_metrics()._asdict()},
            "mistakes": [error.to_dict() for error in self.misclassifications],
        }


class _Candidate(NamedTuple):
    sort_key: tuple[float, float]  # The confidence, then the absolute score, because confidence saturates.
    row: Rows
    predicted: Any


def can_flag(model: Model) -> bool:
    return model.task_type is TaskType.BINARY and DEFAULT_LABEL in model.classes


def evaluate_model(
    model: Model, batches: Iterable[Rows], max_errors: int = 0, progress: Callable[[Progress], object] | None = None
) -> EvaluationResult:
    """Return the metrics of `model`, with explanations of its `max_errors` most confident misclassifications."""
    pair_counts: Counter[tuple[Any, Any]] = Counter()  # By (true label, predicted label).
    flag_counts: Counter[tuple[bool, bool]] = Counter()  # By (should be flagged, is flagged).
    confidences, outcomes = [], []
    reporter = ProgressReporter(progress)
    top_errors: list[_Candidate] = []
    for rows in batches:
        labels, confidence = model.classify(rows.texts)
        predicted = labels.tolist()
        if model.multilabel:
            predicted = [tuple(sorted(label_set)) for label_set in predicted]
        pair_counts.update(zip(rows.labels, predicted, strict=True))
        is_correct = np.fromiter(map(operator.eq, rows.labels, predicted, strict=True), bool, len(predicted))
        confidences.append(confidence)
        outcomes.append(is_correct)
        if can_flag(model):
            probabilities = np.where(labels == DEFAULT_LABEL, confidence, 1 - confidence)
            is_flagged = reaches_threshold(probabilities, model.threshold)
            flag_counts.update(zip([label == DEFAULT_LABEL for label in rows.labels], is_flagged.tolist(), strict=True))
        if max_errors:
            min_confidence = top_errors[-1].sort_key[0] if len(top_errors) == max_errors else 0
            indices = np.flatnonzero(~is_correct & (confidence >= min_confidence)).tolist()
            scores, _ = model.predict_scores_and_probabilities([rows.texts[index] for index in indices])
            top_errors += [
                _Candidate((float(confidence[index]), magnitude), rows.take([index]), predicted[index])
                for index, magnitude in zip(indices, np.abs(scores).max(axis=1).tolist(), strict=True)
            ]
            top_errors = heapq.nlargest(max_errors, top_errors, key=lambda candidate: candidate.sort_key)
        reporter.report("testing", pair_counts.total())

    confidence, is_correct = np.concatenate(confidences), np.concatenate(outcomes)
    cells = (flag_counts[True, True], flag_counts[False, True], flag_counts[True, False], flag_counts[False, False])
    return EvaluationResult(
        Metrics.from_pairs(pair_counts),
        compute_accuracy_by_coverage(confidence, is_correct),
        None if model.multilabel else compute_calibration_error(confidence, is_correct),
        model.threshold,
        Contingency(*cells) if can_flag(model) else None,
        [_explain_error(model, candidate) for candidate in top_errors],
    )


def _explain_error(model: Model, candidate: _Candidate) -> Misclassification:
    (text,), (expected,), predicted = candidate.row.texts, candidate.row.labels, candidate.predicted
    if model.multilabel:  # Explain the incorrect label with the largest absolute score.
        explanations = [model.explain(text, label=label) for label in sorted(set(expected) ^ set(predicted))]
        largest = max(explanations, key=lambda explanation: abs(explanation.score))
        terms = [(largest, 1 if largest.label in predicted else -1)]
    else:  # Explain the margin of the predicted class over the expected one. A binary model has only one term.
        signs = ((predicted, 1), (expected, -1))
        terms = [(e, sign) for label, sign in signs if (e := model.explain(text, label=label)).positive_label == label]
    values: defaultdict[str, float] = defaultdict(float)
    for explanation, sign in terms:
        for contribution in explanation.contributions:
            # A character n-gram counts towards its word.
            is_word = contribution.token_count == 1
            start, end = explanation.tokens[contribution.first_token] if is_word else contribution[1:3]
            values[text[start:end]] += sign * contribution.value
    ngrams = [item for item in heapq.nlargest(_MAX_NGRAMS, values.items(), key=lambda item: item[1]) if item[1] > 0]
    return Misclassification(candidate.row.format_location(0), text, expected, predicted, candidate.sort_key[0], ngrams)
