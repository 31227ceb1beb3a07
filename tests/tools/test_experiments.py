import numpy as np
import pytest

from svwcore.evaluation import Split, measure
from tests.svwcore.oracle import make_topical_corpus
from tools.experiments import datasets, reuters, reviews


def test_extract_subjective_keeps_ambiguous_sentence_between_subjective_ones():
    review, probabilities = datasets.LabelledTexts(["a\nb\nc\n"], ["pos"]), [np.array([0.9, 0.4, 0.9])]
    assert reviews.extract_subjective(review, probabilities, 0).texts == ["a\nc"]
    assert reviews.extract_subjective(review, probabilities, 0.2).texts == ["a\nb\nc"]


def test_nested_accuracy_selects_candidate_without_test_set():
    texts, labels = make_topical_corpus(90)
    options = {"method": "naive-bayes", "min_count": 1, "validation": 0}
    best_on_training = reviews.Candidate(datasets.LabelledTexts(texts[:60] + [""] * 30, labels), options)
    best_on_test = reviews.Candidate(datasets.LabelledTexts([""] * 45 + texts[45:], labels), options)
    split = Split.from_test_mask(np.arange(90) >= 60)
    accuracy = reviews.compute_nested_accuracy([best_on_test, best_on_training], [split])
    assert accuracy == pytest.approx(100 * best_on_training.compute_accuracy([split]))
    assert accuracy < 100 * best_on_test.compute_accuracy([split])


@pytest.mark.slow
def test_reuters_svm_exceeds_published_f1(shared):
    training, test = datasets.load_reuters(shared)
    metrics = measure(test.labels, reuters.train_classifier("svm", training).predict(test.texts))
    assert metrics.micro.f1 >= 0.865
    assert metrics.macro.f1 >= 0.53
