import re
import unicodedata
from itertools import pairwise, product

import pytest
from hypothesis import given, strategies

import svwcore
from svwcore.text.batches import iter_batches
from svwcore.text.placeholders import find_masked_ranges, mask_code_and_urls
from svwcore.text.tokenizer import Tokenizer
from tests.svwcore.samples import edge_case_texts, train_fixed


def get_spans(text, **settings):
    (batch,) = iter_batches([text])
    starts, ends = (edges[1:] - batch.starts[0] for edges in Tokenizer(**settings).tokenize(batch).find_spans())
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def get_tokens(text, **settings):
    return [text[start:end] for start, end in get_spans(text, **settings)]


def get_keys(*texts, **settings):
    return Tokenizer(**settings).compute_token_keys(texts).tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Well, it (kind of) works!", "Well , it ( kind of ) works !"),
        ("We're rock'n'roll 'quoted' dogs'", "We're rock'n'roll ' quoted ' dogs '"),
        ("snake_case x86 3.14 a~b", "snake_case x86 3 . 14 a ~ b"),
        ("well-known -- wait... what?!", "well - known -- wait ... what ? !"),
        ("Привет, мир! Καλημέρα κόσμε", "Привет , мир ! Καλημέρα κόσμε"),
        ("שָׁלוֹם עולם، مرحبا؟", "שָׁלוֹם עולם ، مرحبا ؟"),
        ("नमस्ते दुनिया। 안녕 세상", "नमस्ते दुनिया । 안녕 세상"),
        ("你好，世界。", "你 好 ， 世 界 。"),
        ("great🎉🎉 €5 a→b 👍🏽", "great 🎉 🎉 € 5 a → b 👍🏽"),
        ("a\0b\tc\r\nd\u2028e\u3000f\x0cg", "a b c d e f g"),
        ("a\ud800b", "a \ud800 b"),
        ("", ""),
    ],
    ids=ascii,
)
def test_tokenizer_splits_words_and_punctuation_of_any_script(text, expected):
    assert get_tokens(text) == expected.split()


@given(strategies.text("abZ9_'.-,~ \n\0", max_size=60))
def test_ascii_tokens_match_reference_regex(text):
    assert get_tokens(text) == re.findall(r"\w+(?:'\w+)*|\.+|-+|[^\s\0]", text)


@given(edge_case_texts, strategies.booleans())
def test_token_spans_ascend_and_cover_every_letter(text, placeholders):
    spans = get_spans(text, placeholders=placeholders)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(start < end for start, end in spans)
    assert not re.search("[A-Za-z0-9é한]", "".join(text[start:end] for start, end in list(pairwise(edges))[::2]))


@given(edge_case_texts)
def test_token_key_is_independent_of_context(text):
    assert get_keys(text, placeholders=False) == get_keys(*get_tokens(text, placeholders=False), placeholders=False)


def test_different_tokens_have_different_keys():
    words = {"".join(letters) for size in range(1, 6) for letters in product("abAéèяю", repeat=size)}
    words |= {"a" * before + letter + "a" * after for before in range(70) for after in range(70) for letter in "bя"}
    words |= {"".join(blocks) for blocks in product(["a" * 8, "b" * 8, "c" * 8], repeat=6)}
    words |= {mark * size for mark in ".-a" for size in range(1, 200)}
    words |= {chr(code) for code in [*range(0x21, 0x7F), *range(0x4E00, 0x9FA0), *range(0xAC00, 0xD7A4)]}
    assert len(set(get_keys(*words))) == len(words)


@pytest.mark.parametrize(
    ("variant", "normalized"),
    [
        ("We’re “done”, ‘now’", "We're \"done\", 'now'"),
        ("no\u00a0way\u202fat\u2009all", "no way at all"),
        ("wait… so—no, well‑known", "wait... so--no, well-known"),
        ("\ufeffco\u00adop\u200berate ❤\ufe0f", "cooperate ❤"),
        ("Ｗｅｌｌ， ｏｋ！", "Well, ok!"),
        *((unicodedata.normalize("NFD", text), text) for text in ["café résumé", "Việt Ångström", "한국어 йод がぎ"]),
    ],
    ids=ascii,
)
def test_typographic_variants_are_the_same_tokens(register_model, variant, normalized):
    assert get_keys(variant) == get_keys(normalized)
    assert register_model.decision_function([variant]) == register_model.decision_function([normalized])


def test_composed_characters_match_their_decompositions():
    old = unicodedata.ucd_3_2_0
    composed = [c for c in map(chr, range(0x80, 0x3100)) if old.category(c)[0] == "L" and old.normalize("NFD", c) != c]
    assert len(composed) > 800
    assert [c for c in composed if get_keys(f"x{c}y") != get_keys(old.normalize("NFD", f"x{c}y"))] == []


def test_tokenizer_preserves_case_unless_lowercase():
    assert not set(get_keys("Well École ΑΒΓ Мир")) & set(get_keys("well école αβγ мир"))
    assert get_keys("Well École ΑΒΓ Мир", lowercase=True) == get_keys("well école αβγ мир", lowercase=True)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Run `um, yeah` or ``a ` b`` now", ["`um, yeah`", "``a ` b``"]),
        ("A `wrapped\nspan` but not `two\n\nparagraphs`", ["`wrapped\nspan`"]),
        ("When $n$ grows, so does $t$.", ["$n$", "$t$"]),
        ("$$\num + uh\n$$", ["$$\num + uh\n$$"]),
        ("It costs $5. Yeah, I guess. It costs $6.", []),
        ("Set $HOME. Yeah, I guess. Then use bin/$NAME.", []),
        ("See https://example.org/a?b=1, or www.example.org.", ["https://example.org/a?b=1", "www.example.org"]),
        ("(At https://example.org/a_(b).) “ftp://é.org/ü”—yes", ["https://example.org/a_(b)", "ftp://é.org/ü"]),
        ("`https://example.org` and/or awww... a // b", ["`https://example.org`"]),
    ],
)
def test_code_math_and_urls_are_one_placeholder_each(text, masked):
    assert [text[start:end] for start, end in find_masked_ranges(text)] == masked
    assert len(mask_code_and_urls(text)) == len(text)
    assert get_keys(text) == get_keys(mask_code_and_urls(text))
    assert set(masked) <= set(get_tokens(text))


def test_placeholder_is_neutral_and_breaks_ngrams(register_model):
    texts = [f"Well, you {inner} know." for inner in ("`um yeah`", "$x$", "https://a.org/gonna", svwcore.PLACEHOLDER)]
    assert len(set(register_model.decision_function(texts))) == 1
    assert "you know" in [contribution.text for contribution in register_model.explain("Well, you know.").contributions]
    assert [contribution.text for contribution in register_model.explain("you `x` know").contributions] == [
        "you",
        "know",
    ]


def test_placeholders_are_never_learned():
    model = train_fixed(["a `x` b", "$y$ c"], [0, 1], min_count=1, validation=0)
    assert sorted(model.vocabulary.get_feature_texts()) == ["<s> a", "a", "b", "c"]


@pytest.mark.parametrize(("sentence_start", "counts"), [(False, [0, 1, 3, 9]), (True, [0, 2, 5, 11])])
def test_ngram_count_includes_every_size(sentence_start, counts):
    model = train_fixed(["a", "b"], [0, 1], ngrams=3, sentence_start=sentence_start, min_count=1, validation=0)
    assert [explanation.ngram_count for explanation in model.explain_many(["", "x", "x y", "x y z w"])] == counts
