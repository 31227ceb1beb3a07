import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.svm import LinearSVC

import svwcore
from svwcore.evaluation import measure
from svwcore.learners import LEARNERS
from tests.svwcore.oracle import CLASS_COUNTS, ORACLE_OPTIONS, count_ngrams, make_topical_corpus, split_corpus
from tests.svwcore.samples import train_fixed


def train_model(texts, labels, method, **options):
    return train_fixed(texts, labels, method=method, validation=0, **{**ORACLE_OPTIONS, **options})


@pytest.mark.parametrize("classes", CLASS_COUNTS)
@pytest.mark.parametrize(("method", "oracle"), [("naive-bayes", MultinomialNB), ("bernoulli-naive-bayes", BernoulliNB)])
def test_naive_bayes_matches_scikit_learn(method, oracle, classes):
    texts, labels, unseen = split_corpus(classes)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(texts))
    _, matrix, unseen_matrix = count_ngrams(texts, unseen)
    joint = oracle(alpha=0.5).fit(matrix, labels, weights).predict_joint_log_proba(unseen_matrix)
    expected = joint[:, 1] - joint[:, 0] if classes == 2 else joint - joint.mean(axis=1, keepdims=True)
    model = train_model(texts, labels, method, smoothing=0.5, sample_weight=weights)
    assert_allclose(model.decision_function(unseen), expected, atol=1e-4)


def test_multilabel_naive_bayes_is_one_vs_rest():
    texts, labels = make_topical_corpus(80, multilabel=True)
    _, matrix = count_ngrams(texts)
    joint = MultinomialNB().fit(matrix, ["bugs" in label_set for label_set in labels]).predict_joint_log_proba(matrix)
    scores = train_model(texts, labels, "naive-bayes", tune_thresholds=False).decision_function(texts)
    assert_allclose(scores[:, 1], joint[:, 1] - joint[:, 0], atol=1e-4)


def test_naive_bayes_uses_m_estimate():
    model = train_model(["a a b", "b c"], [0, 1], "naive-bayes", ngrams=1, m=1, p=0.5)
    assert model.decision_function(["a"])[0] == pytest.approx(np.log((0.5 / 3) / (2.5 / 4)))


@pytest.mark.parametrize("classes", CLASS_COUNTS)
def test_ridge_on_tfidf_matches_scikit_learn(classes):
    texts, labels, unseen = split_corpus(classes)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(texts))
    _, matrix, unseen_matrix = count_ngrams(texts, unseen)
    tfidf = TfidfTransformer().fit(matrix)
    oracle = RidgeClassifier(alpha=2, solver="cholesky").fit(tfidf.transform(matrix).toarray(), labels, weights)
    expected = oracle.decision_function(tfidf.transform(unseen_matrix))
    for tolerance, max_difference in (1e-7, 1e-5), (1e-4, 2e-3):
        model = train_model(texts, labels, "ridge", alpha=2, tolerance=tolerance, sample_weight=weights)
        assert_allclose(model.decision_function(unseen), expected, atol=max_difference)


def test_least_squares_matches_scikit_learn():
    texts, labels, _ = split_corpus(2)
    names, matrix = count_ngrams(texts)
    words = matrix[:, [" " not in name for name in names]].toarray()
    expected = LinearRegression().fit(words, 2 * labels - 1).predict(words)
    model = train_model(texts, labels, "least-squares", ngrams=1, weighting="counts", tolerance=1e-7)
    assert_allclose(model.decision_function(texts), expected, atol=1e-5)


@pytest.mark.parametrize("classes", CLASS_COUNTS)
def test_svm_matches_scikit_learn(classes):
    texts, labels, _ = split_corpus(classes)
    matrix = TfidfTransformer().fit_transform(count_ngrams(texts)[1])
    # Scaling the intercept up frees it from the penalty.
    oracle = LinearSVC(C=0.5, dual=False, intercept_scaling=100, tol=1e-9).fit(matrix, labels)
    model = train_model(texts, labels, "svm", cost=0.5, weighting="tfidf", tolerance=1e-6)
    assert_allclose(model.decision_function(texts), oracle.decision_function(matrix), atol=1e-3)


def test_nbsvm_interpolates_svm_on_log_ratios():
    texts, labels, _ = split_corpus(2)
    present = count_ngrams(texts)[1].sign().toarray()
    first, second = (present[labels == label].sum(axis=0) + 1 for label in (0, 1))
    scaled = present * np.log(second / second.sum() / (first / first.sum()))
    svm = LinearSVC(dual=False, intercept_scaling=100, tol=1e-9).fit(scaled, labels)
    expected = scaled @ (0.25 * svm.coef_[0] + 0.75 * np.abs(svm.coef_).mean()) + 0.25 * svm.intercept_
    assert_allclose(train_model(texts, labels, "nbsvm", tolerance=1e-6).decision_function(texts), expected, atol=5e-3)


def test_rocchio_scores_cosine_to_each_centroid():
    texts, labels, _ = split_corpus(4)
    matrix = TfidfTransformer().fit_transform(count_ngrams(texts)[1]).toarray()
    expected = cosine_similarity(matrix, [matrix[labels == label].mean(axis=0) for label in range(4)])
    assert_allclose(
        train_model(texts, labels, "rocchio", weighting="tfidf").decision_function(texts), expected, atol=1e-6
    )


def test_rocchio_contrast_zeroes_features_of_other_classes():
    texts, labels = ["a b b b", "a a a c", "d"], [0, 1, 2]
    baseline, contrasted = (
        train_model(texts, labels, "rocchio", weighting="counts", contrast=contrast) for contrast in (0, 1)
    )
    assert contrasted.decision_function(["a"])[0, 0] == 0 < baseline.decision_function(["a"])[0, 0]


def test_perceptron_averages_weights_over_steps():
    model = train_model(["a", "b"], [0, 1], "perceptron", weighting="counts", batch_size=2, epochs=4)
    weights = dict(zip(model.vocabulary.get_feature_texts(), model.parameters.weights[:, 0].tolist(), strict=True))
    assert weights == {"a": -1, "b": pytest.approx(2 / 3)}  # "a" is misclassified, then "b", then neither.


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("method", LEARNERS)
def test_each_learner_fits_and_explains_multiclass_and_multilabel(method, multilabel):
    unseen, truth = make_topical_corpus(100, multilabel, seed=1)
    options = {"epochs": 3} if method in ("logistic", "perceptron") else {}
    model = train_fixed(*make_topical_corpus(200, multilabel), method=method, ngrams=1, **options)
    model = svwcore.load(model.to_bytes())
    assert measure(truth, model.predict(unseen)).micro.f1 > 0.9
    explanation = model.explain(unseen[0], label="bugs")
    total = explanation.bias + sum(part.value for part in explanation.contributions) + explanation.length_adjustment
    assert total == pytest.approx(model.decision_function(unseen)[0, 1], abs=1e-6)


@pytest.mark.parametrize("method", LEARNERS)
def test_each_learner_accepts_empty_texts_and_empty_class(method):
    model = train_model(["", "a b", "c", "a"], [0, 0, 1, 0], method, classes=[0, 1, 2])
    assert np.isfinite(model.decision_function(["", "a", "c"])).all()
    assert model.predict(["a b", "c"]).tolist() == [0, 1]
