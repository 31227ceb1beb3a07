import numpy as np
import pytest
from hypothesis import example, given, strategies

import svwcore
from svwcore.confidence import Confidence
from svwcore.task_type import TaskType
from tests.svwcore.samples import make_random_corpus


def fit_histogram(scores, targets, weights=None, bin_width=0.01, multilabel=False):
    scores, targets = (np.array(values, float).reshape(len(values), -1) for values in (scores, targets))
    weights = np.ones(len(scores)) if weights is None else np.array(weights, float)
    return Confidence.fit(scores, targets, weights, multilabel=multilabel, bin_width=bin_width, source="validation")


def get_probabilities(confidence, scores):
    return confidence.compute_probabilities(np.array(scores, float)[:, None], TaskType.BINARY)[:, 1]


def expand_bins(*bins):
    """Return scores and targets for (score, class 1 count, class 0 count) bins."""
    rows = [(score, target) for score, ones, zeros in bins for target in [1] * ones + [0] * zeros]
    return zip(*rows, strict=True)


def test_histogram_interpolates_bin_accuracy_linearly():
    confidence = fit_histogram(*expand_bins((-0.013, 200, 800), (0.012, 700, 300), (0.051, 900, 100)))
    scores = [-9, -0.015, 0, 0.0075, 0.015, 0.035, 0.055, 9]
    assert get_probabilities(confidence, scores) == pytest.approx([0.2, 0.2, 0.5, 0.6, 0.7, 0.8, 0.9, 0.9], abs=1e-3)
    assert confidence.masses == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3])


def test_histogram_pools_decreasing_bins():
    confidence = fit_histogram(*expand_bins((0.015, 900, 100), (0.025, 700, 300), (0.035, 950, 50)))
    assert get_probabilities(confidence, [0.02, 0.035]) == pytest.approx([0.8, 0.95], abs=1e-3)


def test_histogram_may_be_asymmetric():
    confidence = fit_histogram(*expand_bins((-0.105, 40, 60), (0.105, 9900, 100)))
    assert get_probabilities(confidence, [-0.105, 0.105]) == pytest.approx([0.4, 0.99], abs=2e-3)


def test_histogram_smooths_small_bins():
    assert get_probabilities(fit_histogram([-1, 1, 1], [0, 1, 1]), [-5, 5]) == pytest.approx([1 / 4, 5 / 6])


def test_histogram_uses_relative_sample_weights():
    scores, targets = expand_bins((0.105, 500, 500))
    for scale in (1e-6, 1e6):
        confidence = fit_histogram(scores, targets, [scale * (1 + 2 * target) for target in targets])
        assert get_probabilities(confidence, [0.105]) == pytest.approx([0.75], abs=1e-3)


@given(
    strategies.lists(strategies.tuples(strategies.floats(-1e6, 1e6), strategies.booleans()), min_size=1, max_size=30),
    strategies.sampled_from([None, 0.01]),
)
@example([(-0.005, False), (0.005, False)], 0.01)  # The two bins merge into one pool centered at 0.
def test_histogram_is_monotonic_bounded_and_half_at_zero(rows, bin_width):
    confidence = fit_histogram(*zip(*rows, strict=True), bin_width=bin_width)
    assert (np.diff(confidence.margins) > 0).all()
    assert (np.diff(confidence.probabilities) >= 0).all()
    assert 0 < confidence.probabilities[0] <= confidence.probabilities[-1] < 1
    assert get_probabilities(confidence, [0]) == [0.5]


@pytest.mark.parametrize(("method", "classes"), [("paper", 2), ("logistic", 2), ("logistic", 4)])
def test_confidence_matches_accuracy_on_new_texts(method, classes):
    texts, labels = make_random_corpus(2, 20_000, classes)
    validation = texts[2000:11_000], labels[2000:11_000]
    model = svwcore.train(texts[:2000], labels[:2000], method=method, validation=validation, epochs=3)
    predicted, confidences = model.classify(texts[11_000:])
    is_correct = predicted == labels[11_000:]
    for rows in np.array_split(confidences.argsort(), 5):
        accuracy = max(is_correct[rows].mean(), 1 / classes)  # Confidence is never below uniform.
        assert accuracy == pytest.approx(confidences[rows].mean(), abs=0.04)


def test_confidence_source_names_calibration_split(two_class_corpus):
    texts, labels = two_class_corpus
    assert svwcore.train(texts, labels, epochs=1).confidence.source == "validation"
    training_estimate = svwcore.train(texts[:300], labels[:300], min_count=1, validation=0)
    assert training_estimate.confidence.source == "training"

    validation_estimate = svwcore.calibrate(training_estimate, texts[300:], labels[300:])
    assert validation_estimate.confidence.source == "validation"
    assert (validation_estimate.decision_function(texts) == training_estimate.decision_function(texts)).all()
    predicted, confidences = validation_estimate.classify(texts[300:])
    assert confidences.mean() == pytest.approx((predicted == labels[300:]).mean(), abs=0.02)


def test_calibrate_rejects_mismatched_labels(register_model):
    with pytest.raises(svwcore.InputError, match="1 labels for 2 texts"):
        svwcore.calibrate(register_model, ["a", "b"], ["spoken"])
    with pytest.raises(svwcore.InputError, match="'sung' is not one of the classes"):
        svwcore.calibrate(register_model, ["a"], ["sung"])
