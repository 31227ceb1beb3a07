from pathlib import Path

import pytest

import svwcore
from svwcore.loading import get_model_path
from tools.corpus_sources import SOURCES

SPOKEN = [
    "Yeah, so we drove down there, and, you know, nobody was home.",
    "I mean, I don't really know what she wanted.",
    "Um, it's been hurting for, like, three days now.",
    "And then you just sort of fold it over, right?",
]
WRITTEN = [
    "The treaty was ratified by eleven states in 1921.",
    "Samples were incubated overnight and analysed by mass spectrometry.",
    "The President signed the act, which established a federal agency.",
    "Regional employment declined slightly during the second quarter.",
]
CASES = [(text, "spoken") for text in SPOKEN] + [(text, "written") for text in WRITTEN]


@pytest.fixture(scope="module")
def model():
    return svwcore.load("speech")


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_label_does_not_depend_on_punctuation(model, text, expected):
    unpunctuated = text.translate(str.maketrans("", "", ",.?"))
    assert model.predict([text, unpunctuated]).tolist() == [expected, expected]


@pytest.mark.parametrize("convert_case", [str.upper, str.lower, str.title])
def test_score_does_not_depend_on_letter_case(model, convert_case):
    texts = SPOKEN + WRITTEN
    assert model.decision_function(map(convert_case, texts)).tolist() == model.decision_function(texts).tolist()


@pytest.mark.parametrize("text", SPOKEN + WRITTEN)
def test_explanation_sums_to_score(model, text):
    explanation = model.explain(text)
    total = explanation.bias + sum(item.value for item in explanation.contributions) + explanation.length_adjustment
    assert total == pytest.approx(model.decision_function([text])[0])


def test_no_feature_contains_transcription_marks(model):
    assert {'"', "(", ")", "[", "]", "...", "--"}.isdisjoint(model.vocabulary.tokens)


def test_file_size_is_within_limit():
    assert get_model_path("speech").stat().st_size <= 5_000_000


def test_metadata_and_model_card_credit_every_source(model):
    assert [dict(credit) for credit in model.metadata["sources"]] == [
        SOURCES[name]._asdict() for name in sorted(SOURCES)
    ]
    card = (Path(__file__).parents[2] / "docs/model-speech.md").read_text(encoding="utf-8")
    assert model.version in card
    assert [name for name in SOURCES if f"`{name}`" not in card] == []
