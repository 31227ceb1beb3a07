from math import isnan, log2

import pytest

import svwcore
from svwcore.extras.tagging import tag
from svwcore.orientation import SemanticOrientation

CORPUS = [*["Excellent low fees"] * 4, *["poor slow service"] * 4, "poor low fees"]


def parse_tags(text):
    return [tuple(pair.split("/")) for pair in text.split()]


def test_orientation_is_the_difference_of_two_mutual_informations():
    phrase, unknown, too_long, empty = SemanticOrientation(CORPUS).compute_orientations(
        ["LOW fees", "x", "a low fees", ""]
    )
    assert phrase == pytest.approx(log2((4.01 / 8) / (1.01 / 10)))  # 8 tokens are near a positive word, 10 a negative.
    assert all(map(isnan, (unknown, too_long, empty)))


def test_hits_are_limited_to_window_and_text():
    orientation = SemanticOrientation(["z a b good c d y", "x", "bad e"], window=2, least_hits=1)
    known = [
        word
        for word, value in zip("abcdxyz", orientation.compute_orientations(list("abcdxyz")), strict=True)
        if value > 0
    ]
    assert known == list("abcd")


@pytest.mark.parametrize(
    ("tags", "is_match"),
    [
        ("JJ NNS NN", True),
        ("RB JJ .", True),
        ("RBR JJ NN", False),
        ("JJ JJ", True),
        ("NN JJ VB", True),
        ("NN JJ NNS", False),
        ("RB VBN NN", True),
        ("JJ NNP", False),
        ("NN NN", False),
    ],
)
def test_phrases_match_turney_patterns(tags, is_match):
    phrases = SemanticOrientation(CORPUS).phrases(list(zip(["low", "fees", "x"], tags.split(), strict=False)))
    assert ("low fees" in [phrase.text for phrase in phrases]) == is_match


def test_rare_phrase_backs_off_to_adjective_or_is_skipped():
    review = parse_tags("very/RB slow/JJ ./.")
    assert SemanticOrientation(CORPUS).score(review) < 0
    assert SemanticOrientation(CORPUS, back_off=False).score(review) is None


def test_score_is_mean_phrase_orientation():
    orientation = SemanticOrientation(CORPUS)
    review = tag("Low fees, but slow service.")
    assert [phrase.text for phrase in orientation.phrases(review)] == ["Low fees", "slow service"]
    assert orientation.score(review) == pytest.approx(
        orientation.compute_orientations(["low fees", "slow service"]).mean()
    )
    assert orientation.score(tag("")) is None


def test_invalid_input_raises_input_error():
    with pytest.raises(svwcore.InputError, match="negative words"):
        SemanticOrientation(["good food"])
    with pytest.raises(svwcore.InputError, match="must be one token"):
        SemanticOrientation(CORPUS, negative=["not good"])
    with pytest.raises(svwcore.InputError, match="pairs, not a str"):
        SemanticOrientation(CORPUS).score("low fees")
