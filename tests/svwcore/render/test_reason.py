import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svwcore.decision import Contribution, Decision
from svwcore.render import render_svg, render_text
from svwcore.render.breakdown import ScoreBreakdown
from svwcore.render.reason import format_reason
from tests.diagrams import find_by_class, get_key, get_reason, get_words, parse_svg, recompute_score


def build_decision(text, weights, bias=0.0, label="spoken", negative_label="spoken"):
    """`weights` maps a substring of `text`, which may be part of a word, to its weight."""
    tokens = tuple(match.span() for match in re.finditer(r"\w+|\S", text))
    contributions = []
    for phrase, weight in weights.items():
        start, end = re.search(re.escape(phrase), text).span()
        indices = [index for index, (first, last) in enumerate(tokens) if first < end and start < last]
        contributions.append(Contribution(phrase, start, end, weight, weight, indices[0], len(indices), False))
    score, positive_label = bias + sum(weights.values()), "written" if negative_label else label
    fields = text, label, score, 0.5 - score / 5, bias, 0, tuple(contributions), tokens, len(tokens), 1
    return Decision(*fields, positive_label, negative_label)


@pytest.mark.parametrize(
    ("weights", "bias", "expected"),
    [
        ({"Well": -3, "kind of": -2, "works": -0.5}, 0, "Reads as spoken, mainly because of “Well” and “kind of”."),
        ({"it kind": -3, "kind of": -1}, 0, "Reads as spoken, mainly because of “it kind of”."),
        ({"Well,": -3, "works": 2.5}, 0, "Reads as spoken, mainly because of “Well,”, despite “works”."),
        ({"Well": -1, "works": 3}, 0, "Unlikely to be spoken, mainly because of “works”."),
        ({"Well": -1}, 1.5, "Could be spoken, mainly because of “Well”."),
        ({"Well": -1}, -5, "Reads as spoken, mainly by default, helped by “Well”."),
        ({"works": 1}, -5, "Reads as spoken, mainly by default, despite “works”."),
        ({}, 1, "No evidence for spoken: the model knows none of these n-grams."),
    ],
)
def test_reason_names_the_strongest_marks(weights, bias, expected):
    decision = build_decision("Well, it kind of works.", weights, bias)
    assert get_reason(render_svg(decision, width=260)) == expected
    assert expected in render_text(decision)


@given(st.lists(st.integers(-99, -1), min_size=15, max_size=15, unique=True))
def test_reason_includes_the_darkest_word_and_the_tallest_bracket(weights):
    words = list("abcdefgh")
    phrases = [f"{first} {second}" for first, second in pairwise(words)]
    weight_by_text = dict(zip(words + phrases, weights, strict=True))
    named = re.findall("“(.*?)”", format_reason(ScoreBreakdown(build_decision(" ".join(words), weight_by_text))))
    for texts in (words, phrases):
        strongest = min(texts, key=weight_by_text.get)
        assert weight_by_text[strongest] > min(weights) / 4 or any(strongest in phrase for phrase in named)


def test_weak_brackets_are_drawn_only_with_numbers():
    decision = build_decision("kind of works", {"kind of": -5, "of works": 0.1})
    svgs = [render_svg(decision, numbers=numbers) for numbers in (False, True)]
    assert [len(find_by_class(parse_svg(svg), "ngram")) for svg in svgs] == [1, 2]


def test_character_ngrams_are_summed_into_their_word():
    decision = build_decision("gonna go", {"gonna": -1, "onn": -2, "nna": -0.5, "gonna go": 0.25})
    svg = render_svg(decision, numbers=True)
    assert [weight.text for weight in find_by_class(parse_svg(svg), "weight")] == ["+0.25", "−3.50"]
    assert recompute_score(svg) == decision.score
    assert re.search(r"-3\.50 .* gonna \(sum of 3 n-grams\)", render_text(decision))


def test_exempt_words_are_not_shaded_and_still_sum():
    decision = build_decision('Wow, "yeah dude" failed', {"Wow": -5, "yeah": -4, 'dude" failed': 1})
    svg = render_svg(decision, numbers=True, exempt_ranges=[(5, 16)])
    shaded = [
        token.find("text").text for token in find_by_class(parse_svg(svg), "token") if token.find("title") is not None
    ]
    assert (shaded, get_words(svg)[3:5]) == (["Wow"], ["yeah", "dude"])
    assert get_reason(svg) == "Reads as spoken, mainly because of “Wow”."
    assert "quoted, so exempt" in get_key(svg)
    assert recompute_score(svg) == -8
    assert get_reason(render_svg(decision, exempt_ranges=[(0, 16)])).endswith("because of the quoted words.")


def test_key_of_a_multiclass_model_names_only_the_explained_class():
    svg = render_svg(build_decision("password", {"password": 2}, label="login", negative_label=None))
    assert get_key(svg)[:2] == ["against login", "for login"]


def test_key_lists_only_the_marks_in_use():
    assert get_key(render_svg(build_decision("Well", {"Well": -1}))) == ["for spoken", "for written", "weak to strong"]
    assert get_key(render_svg(build_decision("kind of \ufffc", {"kind of": -1}), numbers=True)) == [
        "for spoken (−)",
        "for written (+)",
        "weak to strong",
        "phrase: taller is stronger",
        "no weight",
        "code, link or allowed phrase",
    ]
