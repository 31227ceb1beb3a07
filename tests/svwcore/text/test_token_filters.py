import pytest
from hypothesis import given, strategies

import svwcore
from svwcore.text.porter import stem_word
from tests.svwcore.samples import REGISTERS, edge_case_texts
from tools.experiments.datasets import read_rows


def train_model(texts, **options):
    return svwcore.train(texts, range(len(texts)), method="naive-bayes", min_count=1, sentence_start=False, **options)


def test_stem_word_matches_porter_reference_output(shared):
    rows = read_rows(shared, "porter")
    assert len(rows) == 23_531
    assert [row["word"] for row in rows if stem_word(row["word"]) != row["stem"]] == []


def test_stem_word_applies_each_step():
    words = "caresses ponies agreed hopping filing happy relational hopefulness adoption controlling is"
    assert " ".join(map(stem_word, words.split())) == "caress poni agre hop file happi relat hope adopt control is"


def test_stemming_merges_forms_and_preserves_spans():
    model = svwcore.load(train_model(["Walking dogs", "runs"], stem=True, lowercase=True).to_bytes())
    assert sorted(model.vocabulary.get_feature_texts()) == ["dog", "run", "walk", "walk dog"]
    assert [contribution.text for contribution in model.explain("He WALKED dog").contributions] == [
        "WALKED",
        "WALKED dog",
        "dog",
    ]


def test_stop_words_are_removed_before_ngrams():
    model = svwcore.load(train_model(["The end of THE road", "go"], stop_words="english").to_bytes())
    assert sorted(model.vocabulary.get_feature_texts()) == ["end", "end road", "go", "road"]
    assert "end of a road" in [contribution.text for contribution in model.explain("an end of a road").contributions]


def test_multi_token_stop_word_raises_input_error():
    with pytest.raises(svwcore.InputError, match="'of course' is not"):
        train_model(["a", "b"], stop_words=["of course"])


@given(strategies.lists(edge_case_texts, max_size=4), strategies.booleans())
def test_filtered_model_saves_and_explains_any_text(texts, lowercase):
    texts = [*texts, *REGISTERS[0][:2]]
    model = svwcore.load(train_model(texts, stem=True, stop_words="english", lowercase=lowercase).to_bytes())
    for text, explanation, scores in zip(texts, model.explain_many(texts), model.decision_function(texts), strict=True):
        assert all(
            contribution.text == text[contribution.start : contribution.end]
            for contribution in explanation.contributions
        )
        assert explanation.bias + sum(
            contribution.value for contribution in explanation.contributions
        ) == pytest.approx(scores.max(), abs=1e-5)
