from collections import Counter
from functools import partial

import pytest

import svwcore
from svwcore.evaluation import cross_validate, hold_out, k_fold

LABELS = ["a"] * 30 + ["b"] * 9 + ["c"] * 3


def count_classes(rows):
    return Counter(LABELS[row] for row in rows)


def test_k_fold_tests_each_text_once_and_stratifies():
    splits = k_fold(LABELS, 3)
    assert sorted(row for split in splits for row in split.test) == list(range(42))
    for split in splits:
        assert count_classes(split.test) == {"a": 10, "b": 3, "c": 1}
        assert sorted([*split.train, *split.test]) == list(range(42))


def test_hold_out_repeats_differ_and_follow_seed():
    def get_test_rows(seed):
        return [tuple(split.test) for split in hold_out(LABELS, repeats=3, seed=seed)]

    assert get_test_rows(0) == get_test_rows(0)
    assert len({*get_test_rows(0), *get_test_rows(1)}) == 6
    assert [count_classes(rows) for rows in get_test_rows(0)] == [{"a": 10, "b": 3, "c": 1}] * 3


@pytest.mark.parametrize("fraction", [0.01, 0.99])
def test_hold_out_has_every_class_on_both_sides(fraction):
    (split,) = hold_out(LABELS, fraction)
    assert set(count_classes(split.train)) == set(count_classes(split.test)) == {"a", "b", "c"}


def test_splits_test_unique_label_sets():
    labels = [("a", str(index)) for index in range(12)]
    assert len(hold_out(labels)[0].test) == 4
    assert [len(split.test) for split in k_fold(labels, 4)] == [3] * 4


def test_splits_never_divide_group():
    groups = [row // 3 for row in range(39)]
    for split in k_fold(LABELS[:39], 3, groups=groups) + hold_out(LABELS[:39], groups=groups):
        assert {groups[row] for row in split.train}.isdisjoint(groups[row] for row in split.test)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(k_fold, LABELS, 5), "the class 'c' has 3 text.s., too few for 5 folds"),
        (partial(k_fold, LABELS, 1), "folds must be 2 or more"),
        (partial(hold_out, LABELS, 1), r"must be in \(0, 1\), got 1"),
        (partial(hold_out, []), "too few"),
    ],
)
def test_splits_reject_impossible_arguments(call, message):
    with pytest.raises(svwcore.InputError, match=message):
        call()


def test_cross_validate_separates_training_and_test_texts():
    class LookupClassifier:
        def __init__(self, texts, labels):
            self.known = dict(zip(texts, labels, strict=True))

        def predict(self, texts):
            return [self.known.get(text, "a") for text in texts]

    results = cross_validate(LookupClassifier, [str(row) for row in range(42)], LABELS, k_fold(LABELS, 3))
    assert [result.metrics.accuracy for result in results] == [10 / 14] * 3


def test_cross_validate_accepts_iterators():
    method = partial(svwcore.train, method="naive-bayes", min_count=1)
    results = cross_validate(method, iter(LABELS), iter(LABELS), k_fold(LABELS, 3))
    assert [result.metrics.count for result in results] == [14] * 3
