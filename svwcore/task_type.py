"""The three kinds of classification task, and what follows from each."""

from enum import Enum, auto


class TaskType(Enum):
    """How score columns map to labels."""

    BINARY = auto()  # One column; a score >= 0 means `classes[1]`.
    MULTICLASS = auto()  # One column per class; the highest score is the label.
    MULTILABEL = auto()  # One column per class; every class with a score >= 0 is a label.

    @classmethod
    def from_class_count(cls, class_count: int, *, multilabel: bool) -> TaskType:
        if multilabel:
            return cls.MULTILABEL
        return cls.BINARY if class_count == 2 else cls.MULTICLASS

    @classmethod
    def from_column_count(cls, column_count: int, *, multilabel: bool) -> TaskType:
        if multilabel:
            return cls.MULTILABEL
        return cls.BINARY if column_count == 1 else cls.MULTICLASS

    def count_columns(self, class_count: int) -> int:
        """Return the number of weight and score columns for `class_count` classes."""
        return 1 if self is TaskType.BINARY else class_count

    def count_classes(self, column_count: int) -> int:
        """Return the number of classes for `column_count` weight or score columns."""
        return 2 if self is TaskType.BINARY else column_count
