import re
from functools import cache
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import svwcore
from svwcore.render import layout, render_svg
from svwcore.render.breakdown import ScoreBreakdown
from tests.diagrams import (
    FAMILY,
    FLAG,
    MALICIOUS_TEXT,
    find_by_class,
    get_key,
    get_reason,
    get_words,
    parse_number,
    parse_svg,
    recompute_score,
)

SENTENCE = "Well, you know, the results are kind of reproducible."
TEXTS = [SENTENCE, "The results are shown in the table.", "The invoice is in the post."] * 4


@cache
def train_model(method, labels="aba", **options):
    options["character_ngrams"] = 0
    return svwcore.train(TEXTS, list(labels * 4), method=method, ngrams=3, min_count=1, validation=0, **options)


@pytest.fixture(scope="module")
def speech():
    return svwcore.load("speech")


def iter_bracket_heights(svg):
    """Yield each bracket's weight and signed height."""
    for ngram in find_by_class(parse_svg(svg), "ngram"):
        base, top = re.match(r"M\S+ (\S+)V(\S+)H", ngram.find("path").get("d")).groups()
        yield parse_number(ngram.find("title").text.rpartition(": ")[2]), float(base) - float(top)


@pytest.mark.parametrize("width", [260, 760])
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("paper", {}),
        ("logistic", {}),
        ("naive-bayes", {}),
        ("svm", {"weighting": "tfidf"}),
        ("logistic", {"labels": "abc"}),
    ],
)
def test_displayed_numbers_sum_to_score(method, options, width):
    explanation = train_model(method, **options).explain(f"{SENTENCE} The table, the table!")
    svg = render_svg(explanation, numbers=True, width=width)
    assert explanation.score == recompute_score(svg)
    assert len(find_by_class(parse_svg(svg), "weight")) == len(explanation.contributions)


@given(st.lists(st.sampled_from([*SENTENCE.split(), "`x`", "\n"]) | st.text(st.characters(), max_size=5), max_size=30))
def test_svg_is_well_formed_and_sums_for_any_text(speech, fragments):
    explanation = speech.explain(" ".join(fragments))
    assert explanation.score == recompute_score(render_svg(explanation, numbers=True, width=300))


def test_numbers_are_hidden_by_default(speech):
    root = parse_svg(render_svg(speech.explain(SENTENCE)))
    assert not find_by_class(root, "weight") + find_by_class(root, "term")
    assert "".join(find_by_class(root, "verdict")[0].itertext()).startswith("spoken ")


def test_bracket_side_and_height_follow_weight():
    brackets = list(
        iter_bracket_heights(render_svg(train_model("paper").explain(f"{SENTENCE} {TEXTS[1]}"), width=4000))
    )
    assert {weight > 0 for weight, _ in brackets if weight} == {True, False}
    pixels = max(abs(height) for _, height in brackets) / max(abs(weight) for weight, _ in brackets)
    assert [height for _, height in brackets] == pytest.approx([pixels * weight for weight, _ in brackets], abs=0.5)


def test_brackets_do_not_overlap():
    breakdown = ScoreBreakdown(train_model("logistic").explain(f"{SENTENCE} {TEXTS[1]}"))
    rows = layout.lay_out_rows(breakdown, 0, 500, breakdown.max_weight, show_weights=True)
    pairs = [pair for row in rows for side in (row.above, row.below) for pair in combinations(side, 2)]
    crossing = [
        (bracket, other) for bracket, other in pairs if bracket.left <= other.right and other.left <= bracket.right
    ]
    assert crossing
    assert all(bracket.far <= other.near or other.far <= bracket.near for bracket, other in crossing)


def test_bracket_height_follows_scale_argument():
    explanation = train_model("logistic").explain(SENTENCE)
    near, far = (
        [height for _, height in iter_bracket_heights(render_svg(explanation, scale=scale))] for scale in (50, 100)
    )
    assert any(near)
    assert near == pytest.approx([2 * height for height in far], abs=0.2)


def test_long_sentences_wrap_within_the_width(speech):
    svg = render_svg(speech.explain(f"{SENTENCE} {'W' * 200} {SENTENCE}"), numbers=True, width=300)
    boxes = [token.find("rect") for token in find_by_class(parse_svg(svg), "token")]
    assert len({box.get("y") for box in boxes}) > 3
    assert max(float(box.get("x")) + float(box.get("width")) for box in boxes) <= 300
    assert get_words(svg)[:2] == ["Well", ","]


def test_tokens_beyond_limit_are_summed(speech):
    explanation = speech.explain("I guess " * layout.MAX_WORDS)
    svg = render_svg(explanation, numbers=True)
    assert len(get_words(svg)) == layout.MAX_WORDS
    assert f"and {layout.MAX_WORDS} more" in svg
    assert explanation.score == recompute_score(svg)


def test_markup_in_text_and_labels_is_escaped(speech):
    explanation = speech.replace(classes=('"><script>', "</svg>'&")).explain(f"Well, I guess {MALICIOUS_TEXT}")
    root = parse_svg(render_svg(explanation, numbers=True))
    assert {element.tag for element in root.iter()} == {
        "svg",
        "desc",
        "style",
        "rect",
        "g",
        "title",
        "text",
        "tspan",
        "path",
    }
    assert root.get("aria-label").endswith(MALICIOUS_TEXT)
    assert get_key(render_svg(explanation))[:2] == ['for "><script>', "for </svg>'&"]


def test_svg_reports_absence_of_known_ngrams():
    assert "knows none" in get_reason(render_svg(train_model("paper").explain("zzz")))


def test_repr_svg_matches_render_svg(speech):
    explanation = speech.explain(SENTENCE)
    assert explanation._repr_svg_() == render_svg(explanation)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("אני אוהב API חדש.", ". חדש API אוהב אני"),
        ("API אני אוהב", "אוהב אני API"),
        ("אני אוהב את the API 2", "the API 2 את אוהב אני"),
        ("He said \u2067حسنا 2 جدا\u2069, and left", "He said جدا 2 حسنا , and left"),
    ],
)
def test_words_are_in_visual_order(speech, text, expected):
    words = find_by_class(parse_svg(render_svg(speech.explain(text))), "word")
    assert [word.text for word in sorted(words, key=lambda word: float(word.get("x")))] == expected.split()


def test_emoji_sequences_are_one_word(speech):
    explanation = speech.explain(f"Go {FLAG}{FLAG} {FAMILY}!")
    svg = render_svg(explanation, numbers=True)
    assert get_words(svg) == ["Go", FLAG, FLAG, FAMILY, "!"]
    assert explanation.score == recompute_score(svg)
