"""How `train` reads, splits and validates its texts and labels."""

import inspect

import numpy as np
import pytest
from hypothesis import given, settings, strategies

import svwcore
from svwcore import storage
from tests.svwcore.samples import REGISTERS, edge_case_texts, train_fixed


def test_train_options_are_keyword_only():
    parameters = inspect.signature(svwcore.train).parameters.values()
    assert [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD] == ["texts", "labels"]


@pytest.mark.parametrize(
    "method",
    [
        *("paper", "logistic", "naive-bayes", "bernoulli-naive-bayes"),
        *("svm", "ridge", "least-squares", "rocchio", "perceptron"),
    ],
)
def test_each_method_yields_exact_explanations(method):
    model = svwcore.load(train_fixed(*REGISTERS, method=method, min_count=1, validation=0).to_bytes())
    assert (model.predict(REGISTERS[0]) == REGISTERS[1]).mean() > 0.5
    for explanation in model.explain_many(REGISTERS[0]):
        total = explanation.bias + sum(part.value for part in explanation.contributions) + explanation.length_adjustment
        assert total == pytest.approx(explanation.score)


def test_validation_holds_out_fraction_of_each_class():
    texts = [f"w{index}" for index in range(67)]
    model = train_fixed(texts, ["common"] * 60 + ["rare"] * 6 + ["single"], ngrams=1, min_count=1)
    learned = np.isin(texts, model.vocabulary.get_feature_texts())
    assert (learned[:60].sum(), learned[60:66].sum(), learned[66]) == (50, 5, True)
    assert model.metadata["training_texts"] == 56


def test_train_without_validation_uses_last_epoch(two_class_corpus):
    metadata = train_fixed(*two_class_corpus, validation=0, epochs=4).metadata
    assert (metadata["kept_epoch"], metadata["training_texts"]) == (3, 1500)


def test_vocabulary_omits_rare_and_cross_text_ngrams():
    model = train_fixed(["a b", "c a b", "a b c", "c", "d d"], [0, 1, 0, 1, 0], validation=0)
    assert sorted(model.vocabulary.get_feature_texts()) == ["a", "a b", "b", "c"]


def test_ignored_tokens_separate_their_neighbours():
    model = train_fixed(["a -- b", "c"], [0, 1], ignore=["--"], sentence_start=False, min_count=1, validation=0)
    assert sorted(model.vocabulary.get_feature_texts()) == ["a", "b", "c"]


@settings(max_examples=30)
@given(strategies.lists(edge_case_texts, min_size=1, max_size=4), strategies.sampled_from(["paper", "logistic"]))
def test_token_strings_round_trip_for_arbitrary_texts(texts, method):
    model = train_fixed(["a", *texts], [0] + [1] * len(texts), method=method, min_count=1, validation=0, epochs=1)
    vocabulary = svwcore.load(model.to_bytes()).vocabulary
    pairs = zip(vocabulary.tokens, vocabulary.token_keys, strict=True)
    keys_by_token = {token: key for token, key in pairs if token not in ("", "<s>")}
    assert model.tokenizer.compute_token_keys(keys_by_token).tolist() == list(keys_by_token.values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": [], "labels": []}, "no texts"),
        ({"labels": [0, 1]}, "more texts than the 2 labels"),
        ({"labels": [0, 1] * 9}, "more labels than the 6 texts"),
        ({"labels": "abcdef"}, "one label for each text"),
        ({"labels": dict(enumerate("ababab"))}, "got one dict"),
        ({"labels": ["x"] * 6}, "at least two classes"),
        ({"labels": [0, 1, 0, None, 0, 1]}, "index 3 is None"),
        ({"labels": [0, 1, 0, 1, float("nan"), 1]}, "index 4 is nan"),
        ({"labels": [0, "1"] * 3}, "all str or all int"),
        ({"labels": [0.2, 0.9] * 3}, "classes="),
        ({"labels": [0.2, 1.9] * 3, "classes": "ab"}, "index 1 .* not a probability"),
        ({"min_count": 9}, "lower min_count"),
        ({"texts": [""] * 6}, "no n-gram"),
        ({"ngrams": 9}, "from 1 to 8"),
        ({"sample_weight": [1] * 5}, "5 sample weights for 6 texts"),
        ({"sample_weight": [1, 1, -1, 1, 1, 1]}, "index 2 is -1"),
        ({"sample_weight": [0] * 6}, "every sample weight is 0"),
        ({"validation": 1}, r"validation must be in \[0, 1\)"),
        ({"validation": (["a"], [2])}, "validation: the label 2 is not one of the classes"),
        ({"validation": ([], [])}, "validation: there are no texts"),
        ({"validation": 0.7, "sample_weight": [1, 0, 0, 0, 0, 0], "seed": 1}, "no n-gram"),
    ],
)
def test_train_rejects_invalid_input(arguments, message):
    with pytest.raises(svwcore.InputError, match=message):
        train_fixed(**{"texts": ["a", "b"] * 3, "labels": [0, 1] * 3, **arguments})


def test_train_rejects_too_many_classes():
    count = storage.MAX_CLASSES + 1
    with pytest.raises(svwcore.LimitError, match="10,001 classes; the limit is 10,000"):
        train_fixed(["a"] * count, range(count))
