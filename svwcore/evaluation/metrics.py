"""Accuracy, precision, recall, F-measure, fallout and the confusion matrix. 0 / 0 is defined as 0."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from svwcore.arrays import Ints
from svwcore.decision import Label
from svwcore.errors import InputError
from svwcore.training.labels import LABEL_COLLECTIONS, reject_indicator_matrix


class ClassMetrics(NamedTuple):
    precision: float
    recall: float
    f1: float
    fallout: float  # The false positive rate.
    accuracy: float  # One-vs-rest.
    error: float


class Contingency(NamedTuple):
    """The one-vs-rest contingency table of a class."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def support(self) -> int:
        return self.true_positives + self.false_negatives

    def compute_f_measure(self, beta: float = 1.0) -> float:
        """Return the F-measure that weights recall `beta` times as much as precision."""
        numerator = (1 + beta**2) * self.true_positives
        return _divide_or_zero(numerator, numerator + beta**2 * self.false_negatives + self.false_positives)

    def compute_metrics(self) -> ClassMetrics:
        return ClassMetrics(
            precision=_divide_or_zero(self.true_positives, self.true_positives + self.false_positives),
            recall=_divide_or_zero(self.true_positives, self.support),
            f1=self.compute_f_measure(),
            fallout=_divide_or_zero(self.false_positives, self.false_positives + self.true_negatives),
            accuracy=_divide_or_zero(self.true_positives + self.true_negatives, sum(self)),
            error=_divide_or_zero(self.false_positives + self.false_negatives, sum(self)),
        )


@dataclass(frozen=True, eq=False)
class Metrics:
    count: int
    correct: int  # A multi-label text is correct only if all its labels are.
    tables: Mapping[Label, Contingency]
    confusion: Ints | None  # (true classes, predicted classes). None if multi-label.

    @classmethod
    def from_pairs(cls, pairs: Mapping[tuple[Any, Any], int], classes: Sequence[Label] | None = None) -> Metrics:
        """Build metrics from the count of each (true, predicted) pair, which a stream can tally in constant memory."""
        if not pairs:
            raise InputError("there are no labels to measure")
        is_tuple_values = {isinstance(labels, tuple) for pair in pairs for labels in pair}
        if len(is_tuple_values) > 1:
            raise InputError("true and predicted labels must all be single labels, or all be tuples of them")
        multilabel = is_tuple_values.pop()
        if multilabel:
            reject_indicator_matrix({labels for pair in pairs for labels in pair})
        outcomes = [
            (set(truth), set(predicted), pair_count) if multilabel else ({truth}, {predicted}, pair_count)
            for (truth, predicted), pair_count in pairs.items()
        ]
        classes = _resolve_classes({label for truth, predicted, _ in outcomes for label in truth | predicted}, classes)
        cells = {label: [0, 0, 0] for label in classes}
        for truth, predicted, pair_count in outcomes:
            for cell, labels in enumerate([truth & predicted, predicted - truth, truth - predicted]):
                for label in labels:
                    cells[label][cell] += pair_count
        count = sum(pairs.values())
        return cls(
            count=count,
            correct=sum(pair_count for truth, predicted, pair_count in outcomes if truth == predicted),
            tables={label: Contingency._make([*row, count - sum(row)]) for label, row in cells.items()},
            confusion=None if multilabel else _build_confusion_matrix(pairs, classes),
        )

    @property
    def classes(self) -> tuple[Label, ...]:
        return tuple(self.tables)

    @property
    def accuracy(self) -> float:
        return self.correct / self.count

    @property
    def error(self) -> float:
        return (self.count - self.correct) / self.count

    @property
    def per_class(self) -> dict[Label, ClassMetrics]:
        return {label: table.compute_metrics() for label, table in self.tables.items()}

    @property
    def macro(self) -> ClassMetrics:
        """The unweighted mean over classes."""
        return ClassMetrics._make(map(fmean, zip(*self.per_class.values(), strict=True)))

    @property
    def micro(self) -> ClassMetrics:
        """The metrics of the pooled contingency tables."""
        return Contingency._make(map(sum, zip(*self.tables.values(), strict=True))).compute_metrics()

    def to_dict(self) -> dict[str, Any]:
        return {
            "count": self.count,
            "accuracy": self.accuracy,
            "error": self.error,
            "classes": [
                {"label": label, "support": table.support, **table.compute_metrics()._asdict(), **table._asdict()}
                for label, table in self.tables.items()
            ],
            "macro": self.macro._asdict(),
            "micro": self.micro._asdict(),
            "confusion": None if self.confusion is None else self.confusion.tolist(),
        }


def measure(truth: Iterable[Any], predicted: Iterable[Any], classes: Sequence[Label] | None = None) -> Metrics:
    """Compute metrics for labels or tuples of labels. `classes` defaults to all true and predicted labels, sorted."""
    truth, predicted = normalize_labels(truth), normalize_labels(predicted)
    if len(truth) != len(predicted):
        raise InputError(f"there are {len(truth):,} true labels and {len(predicted):,} predicted ones")
    return Metrics.from_pairs(Counter(zip(truth, predicted, strict=True)), classes)


def normalize_labels(labels: Iterable[Any]) -> list[Any]:
    """Return hashable labels of built-in types, from any iterable or array."""
    values: list[Any] = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
    if set(map(type, values)) <= {str, int, tuple}:
        return values
    return list(map(_normalize_label, values))


def _normalize_label(label: Any) -> Any:
    if isinstance(label, LABEL_COLLECTIONS):
        return tuple(map(_normalize_label, label))
    return label.item() if isinstance(label, np.generic) else label


def _resolve_classes(observed: set[Any], classes: Sequence[Label] | None) -> list[Label]:
    all_labels = observed.union(() if classes is None else classes)
    if not all_labels:
        raise InputError("there are no labels to measure")
    if not any(all(isinstance(label, label_type) for label in all_labels) for label_type in (str, int | np.integer)):
        raise InputError(f"labels must be all str or all int, got {sorted(all_labels, key=repr)!r:.200}")
    if classes is None:
        return sorted(observed)
    if unknown_labels := observed.difference(classes):
        raise InputError(f"the label {min(unknown_labels)!r} is not one of the classes {classes!r:.200}")
    return normalize_labels(classes)


def _build_confusion_matrix(pairs: Mapping[tuple[Any, Any], int], classes: Sequence[Label]) -> Ints:
    indices = {label: index for index, label in enumerate(classes)}
    matrix = np.zeros((len(classes), len(classes)), np.int64)
    for (truth, predicted), pair_count in pairs.items():
        matrix[indices[truth], indices[predicted]] = pair_count
    return matrix


def _divide_or_zero(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
