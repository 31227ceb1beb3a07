"""Encode the caller's labels, in any supported form, as target rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from svwcore.arrays import Floats, Ints
from svwcore.decision import Label
from svwcore.errors import InputError, LimitError
from svwcore.storage import MAX_CLASSES
from svwcore.task_type import TaskType

LABEL_COLLECTIONS = (tuple, list, set, frozenset, np.ndarray)
_FLOATS = (float, np.floating)


@dataclass(frozen=True)
class Targets:
    classes: tuple[Label, ...]
    task_type: TaskType
    table: Floats  # (distinct labels, columns)
    codes: Ints  # (texts,): each text's row of the table.
    soft: bool = False

    def take_rows(self, rows: Ints | slice = slice(None)) -> Floats:
        return self.table[self.codes[rows]]


class LabelReader:
    """Read labels block by block, storing one integer code for each.

    `classes` and `task_type` are inferred if they are None. Otherwise the labels must match them.
    """

    def __init__(self, classes: Sequence[Label] | None = None, task_type: TaskType | None = None) -> None:
        self._classes = None if classes is None else tuple(_coerce_label(name, "classes has") for name in classes)
        self._task_type = task_type
        self._multilabel = task_type is TaskType.MULTILABEL
        self._soft = False
        self._codes_by_label: defaultdict[Any, int] = defaultdict(count().__next__)
        self._blocks: list[Any] = []
        self.count = 0

    def add(self, labels: list[Any]) -> None:
        if not self.count:
            self._detect_form(labels[0])
        self._blocks.append(self._parse_soft_labels(labels) if self._soft else self._encode_labels(labels))
        self.count += len(labels)

    def finish(self) -> Targets:
        if self._soft:
            assert self._classes is not None
            _validate_classes(self._classes, min_count=2)
            return self._build_targets(self._classes, np.concatenate(self._blocks), np.arange(self.count))

        if self._multilabel:
            reject_indicator_matrix(self._codes_by_label)
        label_sets = [labels if self._multilabel else [labels] for labels in self._codes_by_label]
        observed = {_coerce_label(label, "a label is") for labels in label_sets for label in labels}
        if self._classes is not None and (unknown := observed.difference(self._classes)):
            raise InputError(f"the label {min(unknown, key=str)!r} is not one of the classes {self._classes!r:.200}")
        classes = tuple(observed) if self._classes is None else self._classes
        _validate_classes(classes, min_count=1 if self._multilabel else 2)
        classes = tuple(sorted(classes)) if self._classes is None else classes
        indices = {label: index for index, label in enumerate(classes)}
        codes = np.concatenate(self._blocks)
        if not self._multilabel:
            class_indices = np.array([indices[label] for label in self._codes_by_label], np.int32)
            return self._build_targets(classes, _create_identity_view(len(classes)), class_indices[codes])
        table = np.zeros((len(label_sets), len(classes)), np.float32)
        for row, labels in enumerate(label_sets):
            table[row, [indices[label] for label in labels]] = 1
        return self._build_targets(classes, table, codes)

    def _build_targets(self, classes: tuple[Label, ...], table: Floats, codes: Ints) -> Targets:
        task_type = TaskType.from_class_count(len(classes), multilabel=self._multilabel)
        return Targets(classes, task_type, table[:, -task_type.count_columns(len(classes)) :], codes, self._soft)

    def _detect_form(self, first_label: Any) -> None:
        is_collection = isinstance(first_label, LABEL_COLLECTIONS)
        first_value = next(iter(first_label), None) if is_collection else first_label
        self._soft = self._classes is not None and isinstance(first_value, _FLOATS)
        if is_collection and not self._soft:
            if self._task_type in (TaskType.BINARY, TaskType.MULTICLASS):
                raise InputError(f"the model expects one label for each text, got {first_label!r:.40} at index 0")
            self._multilabel = True

    def _encode_labels(self, labels: list[Any]) -> Ints:
        if self._multilabel:
            for index, label in enumerate(labels, self.count):
                if not isinstance(label, LABEL_COLLECTIONS):
                    raise InputError(f"the label at index {index} is {label!r:.40}, but a tuple of labels was expected")
            labels = [tuple(label) for label in labels]
        known_count = len(self._codes_by_label)
        try:
            codes = np.fromiter(map(self._codes_by_label.__getitem__, labels), np.int32, len(labels))
        except TypeError:
            raise InputError("each label must be a str or an int, or each a tuple of them") from None
        if len(self._codes_by_label) > known_count:
            new_codes, first_indices = np.unique(codes, return_index=True)
            for first_index in first_indices[new_codes >= known_count].tolist():
                for label in labels[first_index] if self._multilabel else [labels[first_index]]:
                    _coerce_label(label, f"the label at index {self.count + first_index} is")
        return codes

    def _parse_soft_labels(self, labels: list[Any]) -> Floats:
        assert self._classes is not None
        try:
            table = np.array(labels, np.float32).reshape(len(labels), -1)
        except TypeError, ValueError:
            raise InputError("soft labels must all be numbers, or all rows of as many numbers as classes") from None
        if table.shape[1] == 1 and len(self._classes) == 2:
            table = np.hstack([1 - table, table])
        if table.shape[1] != len(self._classes):
            raise InputError(f"soft labels have {table.shape[1]} columns, but there are {len(self._classes)} classes")
        valid = ((table >= 0) & (table <= 1)).all(axis=1)
        if not self._multilabel:
            valid &= abs(table.sum(axis=1) - 1) < 1e-2
        if not valid.all():
            index = int(valid.argmin())
            raise InputError(f"the soft label at index {self.count + index} is {labels[index]}, not a probability")
        return table


def read_labels(
    labels: Iterable[Any], classes: Sequence[Label] | None = None, task_type: TaskType | None = None
) -> Targets:
    """Encode labels that fit in memory."""
    values = list(labels)
    if not values:
        raise InputError("there are no labels")
    reader = LabelReader(classes, task_type)
    reader.add(values)
    return reader.finish()


def reject_indicator_matrix(rows: Collection[tuple[Any, ...]]) -> None:
    """Reject a scikit-learn indicator matrix, which would be misread as texts with the labels 0 and 1."""
    widths = set(map(len, rows))
    is_matrix = len(widths) == 1 and min(widths) > 1
    if is_matrix and set().union(*rows) <= {0, 1} and set(rows) != {(0, 1)}:
        raise InputError(
            "the labels look like a matrix of 0 and 1; give each text the labels that it has, such as (0, 2) for the"
            " row [1, 0, 1]"
        )


def _create_identity_view(size: int) -> Floats:
    """Return an identity matrix whose rows overlap in memory. A dense one for 10,000 classes takes 400 MB."""
    values = np.zeros(2 * size - 1, np.float32)
    values[size - 1] = 1
    return np.lib.stride_tricks.sliding_window_view(values, size)[::-1]


def _coerce_label(label: Any, context: str) -> Label:
    if isinstance(label, str):
        return str(label)
    if isinstance(label, int | np.integer | np.bool_) and abs(int(label)) < 2**63:
        return int(label)
    hint = "; for soft labels, name the classes with classes=" if isinstance(label, _FLOATS) and label == label else ""
    raise InputError(f"{context} {label!r:.40}, not a str or an int{hint}")


def _validate_classes(classes: tuple[Label, ...], min_count: int) -> None:
    if len({type(label) for label in classes}) > 1:
        raise InputError("labels must be all str or all int, not both")
    if len(set(classes)) < len(classes):
        raise InputError(f"classes contains a duplicate: {classes!r:.200}")
    if len(classes) < min_count:
        cause = f"every text has the label {classes[0]!r}" if classes else "no text has a label"
        raise InputError(f"training needs at least two classes, but {cause}")
    if len(classes) > MAX_CLASSES:
        raise LimitError(f"there are {len(classes):,} classes; the limit is {MAX_CLASSES:,}")
