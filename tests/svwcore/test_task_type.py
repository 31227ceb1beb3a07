import pytest

import svwcore
from svwcore.task_type import TaskType


@pytest.mark.parametrize(
    ("class_count", "multilabel", "column_count", "expected"),
    [
        (2, False, 1, TaskType.BINARY),
        (3, False, 3, TaskType.MULTICLASS),
        (1, True, 1, TaskType.MULTILABEL),
        (2, True, 2, TaskType.MULTILABEL),
    ],
)
def test_task_type_converts_between_class_and_column_counts(class_count, multilabel, column_count, expected):
    assert TaskType.from_class_count(class_count, multilabel=multilabel) is expected
    assert TaskType.from_column_count(column_count, multilabel=multilabel) is expected
    assert expected.count_columns(class_count) == column_count
    assert expected.count_classes(column_count) == class_count


def test_default_model_is_binary():
    assert svwcore.load().task_type is TaskType.BINARY
