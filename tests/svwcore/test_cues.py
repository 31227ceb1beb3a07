import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import svwcore
from svwcore.cues import find_cues
from svwcore.decision import Contribution
from svwcore.explanation import Explanation


def make_explanation(text, values, label="spoken"):
    """Return an explanation in which each occurrence of an n-gram adds `values[ngram]` toward "spoken"."""
    tokens = tuple(match.span() for match in re.finditer(r"\w+(?:'\w+)?|\.+|\S", text))
    contributions = []
    for first, (start, _) in enumerate(tokens):
        for count, (_, end) in enumerate(tokens[first : first + 3], 1):
            if value := values.get(text[start:end]):
                contributions.append(Contribution(text[start:end], start, end, -value, -value, first, count, False))
    return Explanation(text, label, 0, 0.9, 0, 0, tuple(contributions), tokens, 0, 1, "written", "spoken")


def find_phrases(text, values, **options):
    return [cue.text for cue in find_cues(make_explanation(text, values), **options)]


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("It kind of works.", {"kind": 1, "kind of": 2, "It kind": 1}, ["kind of"]),
        ("Okay, the build works.", {"Okay": 2, "Okay,": 2, "Okay, the": 1}, ["Okay,"]),
        ("See, I said so.", {"See, I": 2}, ["See,"]),
        ("Move the stuff.", {"the": 5, ".": 5, "the stuff": 1, "stuff.": 1}, ["stuff"]),
        ("It has a whole bunch of flags.", {"a whole bunch": 2, "bunch of": 2}, ["a whole bunch of"]),
        ("It is, to be honest, slow.", {"to be honest": 2}, ["to be honest"]),
        ("It is slow, I guess.", {"I guess": 2}, ["I guess"]),
        ("It is nicer, isn't it?", {"isn't it?": 2}, ["isn't it?"]),
        ("Oh hey look.", {"Oh": 2, "hey": 1}, ["Oh hey"]),
        ("Well, basically it works.", {"Well,": 2, "basically": 1}, ["Well,", "basically"]),
        ("A super-dumb cache - honestly", {"dumb": 2, "honestly": 1}, ["super-dumb", "honestly"]),
        ("A well-behaved but gnarly fix.", {"gnarly": 2, "well": 1, "well-": -1}, ["gnarly"]),
        ("Awesome!", {"Awesome": 2, "!": 1}, ["Awesome!"]),
        ("It works... at last :)", {"...": 2, ":)": 1}, ["...", ":)"]),
        ("🎉 It works", {"🎉": 3}, []),
        ("It works 😅", {"😅": 3}, ["😅"]),
        ("Run `stuff` now.", {"stuff": 3}, []),
        ("It is the same.", {"It is": 1, "the": 1, ".": 1}, []),
        ("", {}, []),
    ],
)
def test_find_cues_returns_actionable_phrases(text, values, expected):
    assert find_phrases(text, values) == expected


def test_find_cues_sorts_by_value_and_omits_low_values():
    text, values = "Well, this stuff is kinda slow, really.", {"Well,": 2, "stuff": 3, "kinda": 4, "really": 0.5}
    assert find_phrases(text, values) == ["kinda", "stuff", "Well,"]
    assert find_phrases(text, values, limit=1) == ["kinda"]


def test_low_value_ngram_extends_but_does_not_start_phrase():
    assert find_phrases("So what the heck, try again.", {"heck": 5, "what the heck": 1, "try": 1}) == ["what the heck"]


def test_cue_value_sums_all_contained_ngrams():
    (cue,) = find_cues(make_explanation("It kind of works.", {"kind of": 3, "kind": 1, "of": -0.5, "works": -9}))
    assert (cue.start, cue.end, cue.value) == (3, 10, 3.5)


def test_find_cues_uses_explained_label():
    explanation = make_explanation("Hence, stuff fails.", {"Hence": -2, "stuff": 1}, label="written")
    assert [cue.text for cue in find_cues(explanation)] == ["Hence"]


def test_find_cues_limits_phrase_length():
    cues = find_phrases("really " * 40, {"really really": 1})
    assert cues and all(len(cue.split()) <= 5 for cue in cues)


FRAGMENTS = [
    "Okay",
    ",",
    "kind of",
    "stuff",
    "the",
    "!",
    "...",
    "`x`",
    "I guess",
    "İ",
    "e\u0301",
    "😅",
    "’",
    "\n",
    "?",
    "-",
]
MODEL = svwcore.load("docs")


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=12), st.sampled_from(["", " "]))
def test_cues_index_the_text_and_never_overlap(fragments, separator):
    text = separator.join(fragments)
    cues = sorted(find_cues(MODEL.explain(text, label="spoken")), key=lambda cue: cue.start)
    assert all(cue.text == text[cue.start : cue.end] and cue.text.strip() and cue.value > 0 for cue in cues)
    assert all(cues[index].end <= cue.start for index, cue in enumerate(cues[1:]))
