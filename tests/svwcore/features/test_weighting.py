import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import xlogy
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from svwcore.extras.sklearn import NgramVectorizer
from tests.svwcore.oracle import ORACLE_OPTIONS, count_ngrams, split_corpus
from tests.svwcore.samples import train_fixed


def compute_idf(training_counts):
    return np.log(len(training_counts) / (training_counts > 0).sum(axis=0))


def compute_entropy_weights(training_counts):
    fractions = training_counts / training_counts.sum(axis=0)
    return 1 + xlogy(fractions, fractions).sum(axis=0) / np.log(len(training_counts))


FORMULAS = {
    "counts": lambda x, training_counts: x,
    "presence": lambda x, training_counts: x > 0,
    "tfidf": lambda x, training_counts: TfidfTransformer().fit(training_counts).transform(x).toarray(),
    "tfc": lambda x, training_counts: normalize(x * compute_idf(training_counts)),
    "ltc": lambda x, training_counts: normalize(np.log1p(x) * compute_idf(training_counts)),
    "entropy": lambda x, training_counts: np.log1p(x) * compute_entropy_weights(training_counts),
}


@pytest.mark.parametrize("scheme", FORMULAS)
def test_vectorizer_and_model_match_weighting_formula(scheme):
    texts, labels, unseen = split_corpus(2)
    unseen = [*unseen, "", "unknown words"]
    names, training_counts, x = count_ngrams(texts, unseen)
    vectorizer = NgramVectorizer(weighting=scheme, **ORACLE_OPTIONS)
    fitted = vectorizer.fit_transform(texts).toarray()
    columns = [names.index(name) for name in vectorizer.get_feature_names_out()]
    assert sorted(columns) == list(range(len(names)))
    training_counts, x = training_counts.toarray()[:, columns], x.toarray()[:, columns]
    assert_allclose(fitted, FORMULAS[scheme](training_counts, training_counts), atol=1e-6)
    expected = FORMULAS[scheme](x, training_counts)
    assert_allclose(vectorizer.transform(unseen).toarray(), expected, atol=1e-6)

    model = train_fixed(texts, labels, method="ridge", weighting=scheme, validation=0, **ORACLE_OPTIONS)
    scores = expected @ model.parameters.weights[:, 0] + model.parameters.bias
    assert_allclose(model.decision_function(unseen), scores, atol=1e-5)
