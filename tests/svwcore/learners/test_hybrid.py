import numpy as np
import pytest

import svwcore
from svwcore.learners import block_descent
from svwcore.learners.block_descent import iter_blocks, solve_dual
from svwcore.training.labels import read_labels
from svwcore.training.vectorizing import vectorize
from tests.svwcore.oracle import make_topical_corpus, split_corpus


@pytest.mark.parametrize("class_count", [2, 4])
def test_block_descent_converges_to_zero_gradient(class_count):
    texts, labels, _ = split_corpus(class_count)
    vectorizer, examples = vectorize(texts[:100], read_labels(labels[:100].tolist()))
    rng, feature_count = np.random.default_rng(0), len(vectorizer.vocabulary)
    targets, costs = 2 * examples.targets - 1, rng.random(examples.targets.shape)
    weights, bias = solve_dual(list(iter_blocks(examples.texts)), targets, costs, feature_count, 60, rng)

    duals = 2 * costs * targets * np.maximum(1 - targets * (examples.texts.dot(weights) + bias), 0)
    expected = np.bincount(*examples.texts.expand_gradients(duals), weights.size).reshape(weights.shape)
    assert weights == pytest.approx(expected, abs=1e-3)
    assert bias == pytest.approx(targets.mean(axis=0) + block_descent._BIAS_SQUARE * duals.sum(axis=0), abs=1e-3)


@pytest.mark.parametrize("weighting", ["counts", "root-idf"])
def test_blocks_may_have_no_features(weighting):
    texts, labels = ["red red", "blue"] + [""] * 100, [0, 1] * 51
    model = svwcore.train(texts, labels, method="hybrid", weighting=weighting, validation=0)
    assert model.predict(["red", "blue"]).tolist() == [0, 1]


def test_interpolation_gives_weighted_mean_of_scores():
    texts, labels = make_topical_corpus(60)
    bayes, mean, svm = (
        svwcore.train(texts, labels, method="hybrid", interpolation=fraction, validation=0).decision_function(texts)
        for fraction in (0, 0.25, 1)
    )
    assert mean == pytest.approx(0.75 * bayes + 0.25 * svm, abs=1e-5)
    assert bayes.argmax(axis=1).tolist() == svm.argmax(axis=1).tolist()
    assert not np.allclose(bayes, svm)


@pytest.mark.parametrize(("weights", "expected"), [([9, 1], "x"), ([1, 9], "y")])
def test_sample_weights_decide_a_conflict(weights, expected):
    model = svwcore.train(["red", "red", "one", "two"], list("xyxy"), sample_weight=[*weights, 1, 1])
    assert model.predict(["red"]).tolist() == [expected]
