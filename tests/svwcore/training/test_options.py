from inspect import signature
from pathlib import Path

import pytest

import svwcore
from svwcore.learners import LEARNERS
from tests.svwcore.samples import REGISTERS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "naive_bayes"}, "Did you mean 'naive-bayes'"),
        ({"ngram": 1}, "no option 'ngram'.*Did you mean 'ngrams'"),
        ({"method": "svm", "epochs": 3}, "no option 'epochs'; its options are: cost"),
        ({"method": "svm", "cost": 0}, "cost must be > 0"),
        ({"method": "svm", "cost": float("nan")}, "cost must be a number"),
        ({"method": "svm", "iterations": 0}, "iterations must be > 0"),
        ({"method": "naive-bayes", "p": 1}, r"p must be in \(0, 1\), got 1"),
        ({"method": "perceptron", "epochs": 0}, "epochs must be > 0"),
        ({"method": "bernoulli-naive-bayes", "weighting": "tfidf"}, "must be 'presence'"),
        ({"weighting": "tf-idf"}, "Did you mean 'tfidf'"),
        ({"stop_words": "the"}, "a collection of str"),
        ({"lowercase": "no"}, "lowercase must be True or False"),
        ({"selection": "information-gain"}, "needs max_features"),
        ({"min_documents": 100}, "no n-gram occurs in 100 texts"),
        ({"init": "docs"}, "init must be a Model"),
    ],
)
def test_train_names_invalid_option(options, message):
    with pytest.raises(svwcore.InputError, match=message):
        svwcore.train(*REGISTERS, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "svm"}, "these can: paper, logistic"),
        ({"ngrams": 3}, "ngrams must be 2"),
        ({"weighting": "ltc"}, "weighting must be 'counts'"),
    ],
)
def test_train_rejects_options_that_conflict_with_init(register_model, options, message):
    with pytest.raises(svwcore.InputError, match=message):
        svwcore.train(*REGISTERS, init=register_model, **options)


def test_manual_documents_every_option():
    docs = Path(__file__).parents[3] / "docs"
    for page, functions in (
        ("training-from-python.md", [svwcore.train]),
        ("learning-methods.md", [learner.learn for learner in LEARNERS.values()]),
    ):
        parameters = [parameter for function in functions for parameter in signature(function).parameters.values()]
        names = {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}
        manual = (docs / page).read_text(encoding="utf-8")
        assert {name for name in names if f"`{name}`" not in manual} == set()


def test_unsupported_option_is_not_suggested_for_itself():
    with pytest.raises(svwcore.InputError, match=r"has no option 'epochs'; its options are: [^?]*$"):
        svwcore.train([], [], method="svm", epochs=3)
