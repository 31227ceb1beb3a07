import numpy as np
import pytest

import svwcore
from tests.svwcore.samples import make_random_corpus, train_fixed

CLASSES = ("spoken", "written")


def compute_sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


def train_model(texts, labels, **options):
    return train_fixed(texts, labels, **{"min_count": 1, "validation": 0, "epochs": 12, **options})


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_is_more_accurate_than_paper_method(classes):
    texts, labels = make_random_corpus(1, 4000, classes, vocabulary_size=300)

    def measure_accuracy(method):
        model = train_fixed(texts[:2000], labels[:2000], method=method)
        return (model.predict(texts[2000:]) == labels[2000:]).mean()

    assert measure_accuracy("logistic") > measure_accuracy("paper") > np.bincount(labels).max() / len(labels)


def test_initial_weights_are_prior_times_log_ratio():
    model = train_model(["a a b", "b c"], [0, 1], ngrams=1, epochs=0, prior=0.5, smoothing=1.0)
    weights = dict(zip(model.vocabulary.get_feature_texts(), model.parameters.weights[:, 0], strict=True))
    ratios = {"a": (1 / 5) / (3 / 6), "b": (2 / 5) / (2 / 6), "c": (2 / 5) / (1 / 6)}
    assert weights == pytest.approx({word: 0.5 * np.log(ratio) for word, ratio in ratios.items()})


def test_scores_are_log_odds_of_soft_labels():
    model = train_model(["a", "b", "c"] * 200, [0.1, 0.5, 0.8] * 200, classes=CLASSES)
    assert model.classes == CLASSES
    assert compute_sigmoid(model.decision_function(["a", "b", "c"])) == pytest.approx([0.1, 0.5, 0.8], abs=0.02)


def test_multiclass_soft_labels_fit_softmax():
    rows = [(0.7, 0.2, 0.1), (0.1, 0.3, 0.6)]
    odds = np.exp(train_model(["a", "b"] * 300, rows * 300, classes="xyz").decision_function(["a", "b"]))
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(np.array(rows), abs=0.02)


def test_certain_soft_labels_match_hard_labels(two_class_corpus):
    texts, labels = two_class_corpus
    soft, hard = train_model(texts, map(float, labels), classes=(0, 1), epochs=2), train_model(texts, labels, epochs=2)
    assert soft.to_bytes() == hard.to_bytes()


def test_sample_weight_acts_as_copy_count():
    model = train_model(["a", "a", "b", "b"] * 500, [0, 1, 0, 1] * 500, sample_weight=[1, 3, 4, 1] * 500)
    assert compute_sigmoid(model.decision_function(["a", "b"])) == pytest.approx([3 / 4, 1 / 5], abs=0.04)
    assert model.predict_proba(["a", "b"])[:, 1] == pytest.approx([3 / 4, 1 / 5], abs=0.04)


def test_zero_weight_text_is_absent_from_vocabulary():
    assert "secret" not in train_model(["a", "b", "secret"], [0, 1, 1], sample_weight=[1, 1, 0]).vocabulary.tokens


def test_l2_keeps_weights_near_initial_values(two_class_corpus):
    initial, unregularized, regularized = (
        train_model(*two_class_corpus, epochs=epochs, l2=l2).parameters.weights
        for epochs, l2 in [(0, 0), (3, 0), (3, 100)]
    )
    assert np.abs(regularized - initial).mean() < np.abs(unregularized - initial).mean() / 5


def test_init_resumes_training(register_model):
    texts = ["Yeah, I guess.", "The job runs daily."]
    unchanged = train_model(["lol ok", "hereby"], CLASSES, init=register_model, epochs=0)
    assert unchanged.decision_function(texts) == pytest.approx(register_model.decision_function(texts))
    adapted = train_model(["lol ok", "hereby"] * 20, CLASSES * 20, init=register_model, epochs=2)
    assert adapted.predict(["lol ok", "hereby", *texts]).tolist() == [*CLASSES, *CLASSES]


def test_early_stopping_follows_validation_loss(two_class_corpus):
    stopped = train_fixed(*two_class_corpus).metadata
    assert len(stopped["history"]) == stopped["kept_epoch"] + 4
    assert len(train_fixed(*two_class_corpus, epochs=9).metadata["history"]) == 9


@pytest.mark.parametrize("option", [{"power": 1.5}, {"damping": 0}, {"smoothing": 0}, {"learning_rate": -1}])
def test_invalid_option_error_names_parameter(option):
    with pytest.raises(svwcore.InputError, match=next(iter(option))):
        train_model(["a", "b"], [0, 1], **option)
