import re
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import svwcore
from svwcore.cues import find_cues
from svwcore.text.batches import iter_batches
from svwcore.text.tokenizer import Tokenizer
from svwcore.training.adapting import adapt
from tests.svwcore.samples import REGISTERS, edge_case_texts

OPTIONS = {"character_ngrams": 4, "min_count": 1, "validation": 0, "lowercase": True, "placeholders": True}


def list_ngrams(text, **settings):
    tokenizer, (batch,) = Tokenizer(**{"character_ngrams": 4, **settings}), iter_batches([text])
    ngrams = tokenizer.find_character_ngrams(batch, tokenizer.tokenize(batch))
    return [string.strip() for string in ngrams.get_strings(batch, np.arange(len(ngrams.keys)))], ngrams.keys.tolist()


@pytest.fixture(scope="module", params=["counts", "root-idf", "ltc"])
def model(request):
    return svwcore.train(*REGISTERS, method="svm", weighting=request.param, **OPTIONS)


def test_ngrams_lie_inside_words_and_show_their_boundaries():
    strings, _ = list_ngrams("a card, `code`!", character_ngrams=3)
    assert strings == ["a*", "*a", "c*", "ca*", "*ca*", "*car*", "*ar*", "*ard*", "*rd*", "*rd", "*d"]


def test_equal_strings_and_only_those_have_equal_keys():
    strings, keys = list_ngrams("banana bandana nab a an Ana ανά ana's")
    assert len(set(strings)) == len(set(keys)) == len(set(zip(strings, keys, strict=True))) < len(keys)


def test_keys_ignore_unicode_normalization_and_folded_case():
    expected = list_ngrams("résumé 한국어", lowercase=True)[1]
    assert list_ngrams(unicodedata.normalize("NFD", "RÉSU\u00adMÉ 한국어"), lowercase=True)[1] == expected


def test_stop_words_have_no_ngrams():
    assert list_ngrams("the cat", stop_words=("the",)) == list_ngrams("cat")


def test_ignored_word_contributes_nothing():
    model = svwcore.train(*REGISTERS, method="svm", ignore=["guess"], **OPTIONS)
    assert not model.explain("guess").contributions


def test_vocabulary_matches_a_direct_enumeration():
    texts = ["red apple pie", "a green pear"]
    model = svwcore.train(texts, [0, 1], method="svm", ngrams=1, **OPTIONS)
    words = " ".join(texts).split()
    padded = [f"<{word}>" for word in words]
    ngrams = {
        word[start : start + size] for word in padded for size in (2, 3, 4) for start in range(len(word) - size + 1)
    }
    patterns = {re.sub(r"\*<|>\*", "", f"*{ngram}*") for ngram in ngrams - set(padded)}
    assert Counter(model.vocabulary.get_feature_texts()) == Counter({*words, *patterns})


@given(text=edge_case_texts)
def test_explanation_is_exact_and_spans_lie_in_their_tokens(model, text):
    explanation = model.explain_many(["Yeah, so", text, "job"])[1]
    assert explanation.score == pytest.approx(model.decision_function([text])[0], abs=1e-12)
    total = explanation.bias + sum(term.value for term in explanation.contributions) + explanation.length_adjustment
    assert total == pytest.approx(explanation.score, abs=1e-9)
    for term in explanation.contributions:
        first, last = explanation.tokens[term.first_token], explanation.tokens[term.first_token + term.token_count - 1]
        assert first[0] <= term.start < term.end <= last[1]


@pytest.mark.parametrize("method", ["logistic", "svm"])
def test_training_and_prediction_give_the_same_features(method):
    model = svwcore.train(*REGISTERS, method=method, **OPTIONS)
    calibrated = svwcore.calibrate(model, *REGISTERS)
    assert calibrated.confidence.margins == pytest.approx(model.confidence.margins, abs=1e-4)


def test_misspelt_word_is_explained_by_its_parts_and_is_one_cue(model):
    explanation = model.explain("mayybe")
    assert {"may", "ybe"} <= {term.text for term in explanation.contributions}
    assert explanation.label == "spoken"
    assert [cue.text for cue in find_cues(explanation)] == ["mayybe"]


def test_random_letters_get_no_confidence(model):
    assert model.predict_proba(["xqzj wvkq inq"]).tolist() == [[0.5, 0.5]]


def test_spokenness_lists_only_tokens(model):
    assert model.spokenness() and not any("*" in token for token in model.spokenness())


def test_adapting_keeps_character_ngrams(model):
    adapted = svwcore.load(adapt(model, ["Yeah, whatever."], ["written"]).to_bytes())
    assert adapted.tokenizer == model.tokenizer
    assert adapted.predict(["Yeah, whatever."]).tolist() == ["written"]


@pytest.mark.parametrize("size", [1, 9])
def test_invalid_size_is_rejected(size):
    with pytest.raises(svwcore.InputError, match=f"character_ngrams must be 0, or .* got {size}"):
        svwcore.train(*REGISTERS, character_ngrams=size)
