import pickle

import numpy as np
import pytest
from scipy.sparse import sparray
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils import get_tags

import svwcore
from svwcore.extras.sklearn import NgramClassifier, NgramVectorizer
from tests.svwcore.oracle import make_topical_corpus

TEXTS, LABELS = make_topical_corpus(120)


def test_classifier_model_matches_train():
    classifier = pickle.loads(pickle.dumps(NgramClassifier(method="svm", cost=2).fit(TEXTS, LABELS)))
    model = svwcore.train(TEXTS, LABELS, method="svm", cost=2)
    assert classifier.model_.to_bytes() == model.to_bytes()
    assert classifier.predict(TEXTS).tolist() == model.predict(TEXTS).tolist()
    assert is_classifier(classifier)
    assert repr(clone(classifier)) == "NgramClassifier(cost=2, method='svm')"


@pytest.mark.parametrize("kind", [bool, float, int, str, object])
def test_predict_preserves_label_dtype(kind):
    labels = (np.array(LABELS) == "bugs").astype(kind) if kind is not object else np.array(LABELS, object)
    predicted = NgramClassifier(method="ridge").fit(np.array(TEXTS), labels).predict(TEXTS)
    assert predicted.dtype == labels.dtype
    assert (predicted == labels).mean() > 0.95


@pytest.mark.parametrize("sparse", [False, True])
def test_multilabel_classifier_uses_indicator_matrix(sparse):
    texts, labels = make_topical_corpus(150, multilabel=True)
    table = MultiLabelBinarizer(sparse_output=sparse).fit_transform(labels)
    assert NgramClassifier(method="ridge").fit(texts, table).score(texts, table) > 0.9


def test_cross_validation_scores_labels_and_probabilities():
    classifier = NgramClassifier(method="naive-bayes")
    assert cross_val_score(classifier, TEXTS, LABELS, cv=3).min() > 0.9
    assert cross_val_score(classifier, TEXTS, np.array(LABELS) == "bugs", cv=3, scoring="roc_auc").min() > 0.9
    assert np.allclose(cross_val_predict(classifier, TEXTS, LABELS, cv=3, method="predict_proba").sum(axis=1), 1)


def test_grid_search_accepts_any_option():
    grid = [{"method": ["svm"], "cost": [1, 2], "max_features": [1]}, {"method": ["naive-bayes"], "smoothing": [0.5]}]
    search = GridSearchCV(NgramClassifier(), grid, cv=2, error_score="raise").fit(TEXTS, LABELS)
    assert search.best_estimator_.model_.metadata["options"]["smoothing"] == 0.5


def test_vectorizer_works_in_grid_searched_pipeline():
    pipeline = Pipeline([("words", NgramVectorizer(selection="information-gain")), ("model", LogisticRegression())])
    search = GridSearchCV(pipeline, {"words__max_features": [1, 12]}, cv=2, error_score="raise").fit(TEXTS, LABELS)
    assert search.best_params_ == {"words__max_features": 12}
    assert pickle.loads(pickle.dumps(search)).score(TEXTS, LABELS) > 0.95
    assert "noise" not in " ".join(search.best_estimator_[:-1].get_feature_names_out())


def test_vectorizer_preserves_row_order_across_shards(monkeypatch):
    matrix = NgramVectorizer().fit_transform(TEXTS)
    monkeypatch.setattr("svwcore.training.vectorizing._SHARD_TEXTS", 7)
    vectorizer = NgramVectorizer()
    assert (vectorizer.fit_transform(iter(TEXTS)) != matrix).nnz == (vectorizer.transform(TEXTS) != matrix).nnz == 0
    assert vectorizer.transform([]).shape == (0, matrix.shape[1])


def test_estimator_errors_name_cause():
    with pytest.raises(NotFittedError):
        NgramClassifier().predict(TEXTS)
    with pytest.raises(svwcore.InputError, match="no option 'C'"):
        NgramClassifier(C=1).fit(TEXTS, LABELS)
    with pytest.raises(svwcore.InputError, match="no option 'ngram_range'"):
        NgramVectorizer(ngram_range=(1, 2)).fit(TEXTS)
    with pytest.raises(svwcore.InputError, match="needs labels"):
        NgramVectorizer(selection="information-gain", max_features=3).fit(TEXTS)
    with pytest.raises(svwcore.TextTypeError, match="not a str"):
        make_pipeline(NgramVectorizer(), NgramClassifier()).fit(TEXTS, LABELS)


@pytest.mark.parametrize("option", ["init", "classes"])
def test_classes_are_sorted_as_scorers_assume(option):
    classes = sorted(set(LABELS), reverse=True)
    value = classes if option == "classes" else svwcore.train(TEXTS, LABELS, classes=classes, epochs=1)
    classifier = NgramClassifier(epochs=1, **{option: value}).fit(TEXTS, LABELS)
    assert classifier.classes_.tolist() == sorted(classes)
    assert classifier.predict_proba(TEXTS).tolist() == classifier.model_.predict_proba(TEXTS)[:, ::-1].tolist()
    assert classifier.predict(TEXTS).tolist() == classifier.model_.predict(TEXTS).tolist()


def test_roc_auc_is_independent_of_class_order():
    texts, labels = ["red apple", "red cherry", "blue sky", "blue sea"], ["x", "x", "y", "y"]
    classifier = NgramClassifier(classes=["y", "x"]).fit(texts, labels)
    assert get_scorer("roc_auc")(classifier, texts, labels) == 1


def test_options_are_parameters_and_attributes():
    classifier = clone(NgramClassifier(ngrams=1, cost=2))
    assert (classifier.ngrams, classifier.cost, classifier.seed) == (1, 2, 0)
    assert {"method", "min_count", "learning_rate"} <= NgramClassifier().get_params().keys()
    assert repr(classifier) == "NgramClassifier(cost=2, ngrams=1)"
    assert get_tags(classifier).classifier_tags.multi_label


def test_vectorizer_obeys_sparse_interface():
    with config_context(sparse_interface="sparray"):
        assert isinstance(NgramVectorizer().fit_transform(TEXTS), sparray)
