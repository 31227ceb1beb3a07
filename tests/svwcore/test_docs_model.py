"""What the bundled `docs` model promises. Scores may change when it is rebuilt; these decisions may not."""

import pytest

import svwcore
from svwcore.cues import find_cues
from svwcore.loading import get_model_path
from svwcore.render import render_text

MODEL = svwcore.load()


def is_flagged(text):
    return MODEL.predict_proba([text])[0, 0] >= MODEL.threshold


def test_it_is_the_default_small_and_credited():
    assert MODEL.metadata["name"] == "docs"
    assert MODEL.classes == ("spoken", "written")
    assert get_model_path("docs").stat().st_size <= 5_000_000
    assert MODEL.metadata["licence"] == "CC BY-SA 4.0"
    assert all(source["name"] and source["licence"] for source in MODEL.metadata["sources"])
    assert {"golang/website", "memfault/interrupt"} <= {source["origin"] for source in MODEL.metadata["sources"]}


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Yikes!", "Yikes"),
        ("Pretty cool, huh?", "huh?"),
        ("Well, it kind of works.", "Well,"),
        ("The cache is kind of slow.", "kind of"),
        ("Okay, the server is running.", "Okay,"),
        ("Then we copy all that stuff into the image.", "stuff"),
        ("You're gonna need a token for the next step.", "gonna"),
    ],
)
def test_chatty_sentences_are_flagged_with_their_cue(text, cue):
    assert is_flagged(text)
    assert any(cue in matches.text for matches in find_cues(MODEL.explain(text)))


@pytest.mark.parametrize(
    "text",
    [
        "Let's create a file.",
        "You don't need to restart, and it's safe to run the command twice.",
        "Run the tests.",
        "Why isn't my change showing up?",
        "Can I use it offline?",
        "Click OK, and then select Got it.",
        "What's next?",
        "Yes",
        "For example:",
        "This kind of error is reported once.",
        "It accepts anything list-like, as well.",
        "SOCKS proxy support",
        "Default: -1.",
        "Set operators ^^^^^^^^^^^^^",
        "The frequency is in rad/s.",
        "🎉 Add a dark theme",
        "Linux ✅",
        "Zorblax",  # No known n-gram.
        "😅 Fix the release script",
    ],
)
def test_ordinary_documentation_voice_passes(text):
    assert not is_flagged(text)


def test_confidence_grows_with_the_evidence():
    texts = ["The cache is slow.", "The cache is pretty slow.", "Yeah, the cache is kinda slow, I guess."]
    neutral, mild, chatty = MODEL.predict_proba(texts)[:, 0]
    assert neutral < 0.05 < mild < 0.95 < chatty


@pytest.mark.parametrize(
    "text", ["Thanks 😂😂😂", "I forgot to run the tests 😅", "The server restarts 🤯.", "It works 🎉"]
)
def test_trailing_emoji_is_flagged(text):
    assert is_flagged(text)


def test_formal_wording_scores_higher_than_its_casual_paraphrase():
    texts = ["Check out the docs for more info.", "Refer to the documentation for further information."]
    casual, formal = MODEL.decision_function(texts)
    assert casual < formal


def test_reason_does_not_name_one_word_on_both_sides():
    assert render_text(svwcore.load("docs").explain("The first run is slower than later runs.")).count("“The”") == 1
