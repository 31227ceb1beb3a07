import numpy as np
import pytest
from pytest import approx

from svwcore import InputError
from svwcore.evaluation import Contingency, Metrics, compute_accuracy_by_coverage, compute_calibration_error, measure


def assert_equal_to_scikit_learn(metrics, truth, predicted):
    oracle = pytest.importorskip("sklearn.metrics")
    assert metrics.accuracy == approx(oracle.accuracy_score(truth, predicted))
    assert metrics.error == approx(oracle.zero_one_loss(truth, predicted))
    for average in ("macro", "micro"):
        expected = oracle.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)
        assert getattr(metrics, average)[:3] == approx(expected[:3])
    expected = np.array(oracle.precision_recall_fscore_support(truth, predicted, average=None, zero_division=0)).T
    tables = metrics.tables.values()
    assert np.array([(*table.compute_metrics()[:3], table.support) for table in tables]) == approx(expected)
    f2 = oracle.fbeta_score(truth, predicted, beta=2, average=None, zero_division=0)
    assert [table.compute_f_measure(2) for table in tables] == approx(f2)
    cells = oracle.multilabel_confusion_matrix(truth, predicted).tolist()
    assert list(tables) == [(tp, fp, fn, tn) for (tn, fp), (fn, tp) in cells]


@pytest.mark.parametrize("classes", [2, 3, 30])
def test_single_label_metrics_match_scikit_learn(classes):
    truth, predicted = np.random.default_rng(classes).integers(classes, size=(2, 60))
    metrics = measure(truth, predicted)
    assert_equal_to_scikit_learn(metrics, truth, predicted)
    assert (
        metrics.confusion.tolist() == pytest.importorskip("sklearn.metrics").confusion_matrix(truth, predicted).tolist()
    )


def test_multilabel_metrics_match_scikit_learn():
    truth, predicted = np.random.default_rng(0).random((2, 80, 4)) < 0.3
    metrics = measure(*([np.flatnonzero(row).tolist() for row in rows] for rows in (truth, predicted)))
    assert_equal_to_scikit_learn(metrics, truth, predicted)
    assert metrics.confusion is None


def test_macro_and_micro_precision_match_worked_example():
    tables = {1: Contingency(10, 10, 10, 970), 2: Contingency(90, 10, 10, 890)}
    metrics = Metrics(1000, 960, tables, None)
    assert (round(metrics.macro.precision, 2), round(metrics.micro.precision, 2)) == (0.70, 0.83)
    assert tables[1].compute_metrics() == approx((0.5, 0.5, 0.5, 10 / 980, 0.98, 0.02))
    assert metrics.micro.fallout == 20 / 1880


def test_explicit_classes_set_order_and_may_be_absent():
    metrics = measure("aab", "abb", classes=["c", "b", "a"])
    assert metrics.confusion.tolist() == [[0, 0, 0], [0, 1, 0], [0, 1, 1]]
    assert metrics.macro.recall == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "no labels"),
        ((["a"], ["a", "b"]), "1 true labels and 2 predicted"),
        ((["1"], [1]), "all str or all int"),
        ((["a"], [None]), "all str or all int"),
        ((["a"], [("a",)]), "all be tuples"),
        ((["a"], ["b"], ["a"]), "'b' is not one of the classes"),
    ],
)
def test_measure_rejects_incomparable_labels(arguments, message):
    with pytest.raises(InputError, match=message):
        measure(*arguments)


def test_accuracy_by_coverage_filters_by_confidence():
    curve = compute_accuracy_by_coverage([0.5, 0.7, 0.9, 0.9], [False, True, True, False], [0, 0.7, 0.95])
    assert curve == [(0, 4, 1.0, 0.5), (0.7, 3, 0.75, 2 / 3), (0.95, 0, 0.0, None)]


def test_calibration_error_matches_reliability_curve():
    calibration = pytest.importorskip("sklearn.calibration")
    rng = np.random.default_rng(0)
    confidences = np.append(rng.random(500), 1)
    correct = rng.random(501) < confidences**2
    accuracies, means = calibration.calibration_curve(correct, confidences, n_bins=10, strategy="uniform")
    expected = np.average(abs(accuracies - means), weights=np.histogram(confidences, 10, (0, 1))[0])
    assert compute_calibration_error(confidences, correct) == approx(expected)


@pytest.mark.parametrize("width", [2, 3])
def test_measure_rejects_indicator_matrix(width):
    matrix = np.eye(width, dtype=int)
    with pytest.raises(InputError, match="look like a matrix of 0 and 1"):
        measure(matrix, matrix[::-1])


def test_measure_accepts_any_label_collection():
    assert measure([np.array([0, 1]), frozenset([1])], [[1, 0], {1}]).accuracy == 1
