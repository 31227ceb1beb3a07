import numpy as np
import pytest

import svwcore
from svwcore.extras.sklearn import to_csr_matrix
from svwcore.learners import voted_perceptron
from svwcore.learners.voted_perceptron import VotedPerceptron
from svwcore.training.labels import read_labels
from svwcore.training.vectorizing import vectorize
from tests.svwcore.oracle import split_corpus


def compute_reference_votes(rows, signs, order, unseen):
    weights, bias, votes = np.zeros(rows.shape[1]), 0, np.zeros(len(unseen))
    for row in order:
        if signs[row] * (rows[row] @ weights + bias) <= 0:
            weights, bias = weights + signs[row] * rows[row], bias + signs[row] * voted_perceptron.CONSTANT
        votes += np.sign(unseen @ weights + bias)
    return votes / len(order)


def test_votes_match_reference_implementation():
    texts, labels, unseen = split_corpus(3)
    vectorizer, examples = vectorize(texts, read_labels(labels))
    feature_count, indexed = len(vectorizer.vocabulary), vectorizer.index_texts(unseen)
    votes = VotedPerceptron.learn(examples, feature_count, seed=0, epochs=2).compute_scores(indexed)
    rows, unseen_rows = (to_csr_matrix(part, feature_count).toarray() for part in (examples.texts, indexed))
    order = np.tile(np.random.default_rng(0).permutation(len(texts)), 2)
    for label in range(3):
        expected = compute_reference_votes(rows, np.where(labels == label, 1, -1), order, unseen_rows)
        assert np.abs(votes[:, label] - expected).mean() < 1e-3  # A score of 0 may round either way.


def test_learn_rejects_too_many_texts(monkeypatch):
    monkeypatch.setattr(voted_perceptron, "MAX_TEXTS", 3)
    _, examples = vectorize(["a"] * 4)
    with pytest.raises(svwcore.LimitError, match="limit is 3"):
        VotedPerceptron.learn(examples, 2, seed=0)
