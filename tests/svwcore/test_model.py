"""The public contract of a model."""

import copy
import dataclasses
import json
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given, strategies

import svwcore
from svwcore.text import batches
from tests.svwcore.samples import REGISTERS, SPOKEN, WRITTEN, edge_case_texts, train_fixed

TEXTS = REGISTERS[0]
VARIANTS = {
    "logistic": {},
    "paper": {"method": "paper", "ngrams": 3},
    "classes": {"labels": [3, 1, 2] * 4, "lowercase": True},
    "labels": {"labels": [("a",), ("a", "b"), (), ("b",)] * 3},
    "weighted": {"weighting": "tfidf", "stem": True, "stop_words": ["the", "I"]},
}
each_variant = pytest.mark.parametrize("variant", VARIANTS)
any_variant = strategies.sampled_from(list(VARIANTS))


@cache
def train_variant(variant):
    return train_fixed(TEXTS, **{"labels": REGISTERS[1], "min_count": 1, "validation": 0, **VARIANTS[variant]})


def test_binary_label_is_sign_of_score(register_model):
    assert register_model.classes == ("spoken", "written")
    labels, scores = register_model.predict(TEXTS), register_model.decision_function(TEXTS)
    assert isinstance(labels, np.ndarray)
    assert labels.tolist() == REGISTERS[1] == [register_model.classes[score >= 0] for score in scores.tolist()]
    probabilities = register_model.predict_proba(TEXTS)
    assert probabilities.sum(axis=1) == pytest.approx(np.ones(len(TEXTS)))
    assert ((probabilities[:, 1] > 0.5) == (scores > 0)).all()


def test_multiclass_model_has_sorted_classes_and_one_score_each():
    model = train_variant("classes")
    assert model.classes == (1, 2, 3)
    assert model.decision_function(TEXTS).shape == model.predict_proba(TEXTS).shape == (12, 3)
    assert model.predict(TEXTS).tolist() == [3, 1, 2] * 4 == (model.decision_function(TEXTS).argmax(1) + 1).tolist()
    assert model.predict_proba(TEXTS).sum(axis=1) == pytest.approx(np.ones(12))


def test_multilabel_predict_returns_tuples():
    assert train_variant("labels").predict(TEXTS).tolist() == VARIANTS["labels"]["labels"]
    assert train_variant("labels").decision_function(TEXTS).shape == (12, 2)


def test_predict_ignores_threshold(register_model):
    strict = register_model.replace(threshold=1.0)
    assert (strict.threshold, register_model.threshold) == (1.0, 0.5)
    assert strict.predict(TEXTS).tolist() == REGISTERS[1]


def test_predict_returns_none_below_min_confidence(register_model):
    texts = [SPOKEN[0], "Zzz qqq", WRITTEN[0]]
    assert register_model.predict(texts, min_confidence=0.6).tolist() == ["spoken", None, "written"]
    assert None not in register_model.predict(texts, min_confidence=0).tolist()
    assert train_variant("classes").predict([TEXTS[0], ""], min_confidence=0.4).tolist() == [3, None]


@pytest.mark.parametrize("probability", [-0.1, 90, float("nan")])
def test_probability_out_of_range_raises_input_error(register_model, probability):
    with pytest.raises(svwcore.InputError, match="between 0 and 1"):
        register_model.predict(TEXTS, min_confidence=probability)
    with pytest.raises(svwcore.InputError, match="between 0 and 1"):
        register_model.replace(threshold=probability)


@each_variant
def test_predict_is_never_confident_on_empty_or_unknown_text(variant):
    texts = ["", " \n", "\0", "zzz qqq", "Ж" * 500, svwcore.PLACEHOLDER, "zzz " * 300]
    assert train_variant(variant).predict(texts, min_confidence=0.51).tolist() == [None] * len(texts)


@each_variant
def test_empty_input_gives_empty_arrays_of_same_rank(variant):
    model = train_variant(variant)
    for method in (model.predict, model.decision_function, model.predict_proba):
        assert method([]).shape == (0, *method(TEXTS).shape[1:])
    assert model.explain_many([]) == []


@pytest.mark.parametrize("container", [tuple, iter, np.array, dict.fromkeys, lambda texts: np.array(texts, object)])
def test_predict_accepts_any_iterable_of_str(register_model, container):
    assert register_model.predict(container(TEXTS)).tolist() == REGISTERS[1]


class Table:
    columns = ("text",)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("Hello there", r"pass a list: \['Hello there'\]"),
        (b"Hello", "not one bytes"),
        (None, "iterable of str, not NoneType"),
        (Table(), "not a table"),
        (["a", None], "index 1 is None"),
        (["a"] * 5000 + [float("nan")], "index 5000 is nan"),
        ([b"a"], "index 0 is b'a'"),
    ],
)
def test_invalid_texts_raise_descriptive_type_error(register_model, texts, message):
    with pytest.raises(TypeError, match=message):
        register_model.predict(texts)
    with pytest.raises(TypeError, match=message):
        train_fixed(texts, [0, 1] * 3000)


def test_public_errors_subclass_svw_error():
    errors = [getattr(svwcore, name) for name in svwcore.__all__ if name.endswith("Error")]
    assert len(errors) > 4
    assert all(issubclass(error, svwcore.SvwError) for error in errors)


def test_oversized_text_error_names_index(register_model):
    with pytest.raises(svwcore.LimitError, match="index 1 has 50,000,001 characters; the limit is 50,000,000"):
        register_model.predict(["a", "a" * (batches.MAX_TEXT_CHARACTERS + 1)])


def test_explain_bounds_memory_with_many_classes():
    texts = [f"a b w{index}" for index in range(1000)]
    model = train_fixed(texts, range(1000), method="naive-bayes", min_count=1, validation=0)
    tracemalloc.start()
    explanation = model.explain("a b " * 5000 + "w777")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert explanation.label == 777
    assert explanation.bias + sum(contribution.value for contribution in explanation.contributions) == pytest.approx(
        explanation.score
    )
    assert peak < 80e6  # The terms of all the classes at once would take twice that.


def test_explain_reports_offsets_of_known_ngrams(register_model):
    text = "🎉 Well,  it zzz works"
    explanation = register_model.explain(text)
    spans = [(contribution.text, contribution.start, contribution.end) for contribution in explanation.contributions]
    assert spans == [
        ("🎉", 0, 1),
        ("Well", 2, 6),
        ("Well,", 2, 7),
        (",", 6, 7),
        (",  it", 6, 11),
        ("it", 9, 11),
        ("works", 16, 21),
    ]
    expected_values = [contribution.weight / 13**0.5 for contribution in explanation.contributions]
    assert (explanation.label, explanation.ngram_count, explanation.length_term) == (
        "spoken",
        12,
        pytest.approx(13**0.5),
    )
    assert [contribution.value for contribution in explanation.contributions] == pytest.approx(expected_values)


def test_sentence_start_ngram_is_marked_and_excludes_marker_from_span(register_model):
    contributions = register_model.explain("  Well").contributions
    assert sorted(
        (contribution.text, contribution.start, contribution.sentence_start) for contribution in contributions
    ) == [
        ("Well", 2, False),
        ("Well", 2, True),
    ]


def test_explain_uses_label_argument():
    model = train_variant("classes")
    for column, label in enumerate(model.classes):
        explanation = model.explain(TEXTS[0], label=label)
        assert (explanation.label, explanation.score) == (label, model.decision_function(TEXTS[:1])[0, column])
        assert explanation.confidence == model.predict_proba(TEXTS[:1])[0, column]
    with pytest.raises(svwcore.InputError, match="no class '1'; it has 1, 2, 3"):
        model.explain(TEXTS[0], label="1")
    with pytest.raises(TypeError, match="explain_many"):
        model.explain(TEXTS)


@each_variant
def test_to_dict_is_json_serializable(variant):
    explanation = train_variant(variant).explain(TEXTS[0])
    record = explanation.to_dict()
    assert json.loads(json.dumps(record, allow_nan=False)) == record
    assert {"label", "score", "confidence", "bias", "length_adjustment"} <= record.keys()
    assert {"text", "start", "end", "weight", "value"} <= record["contributions"][0].keys()


@each_variant
@given(text=edge_case_texts)
def test_explanation_sums_to_score_and_offsets_match_text(variant, text):
    model = train_variant(variant)
    explanation = model.explain(text)
    total = (
        explanation.bias
        + sum(contribution.value for contribution in explanation.contributions)
        + explanation.length_adjustment
    )
    assert total == pytest.approx(explanation.score, abs=1e-9)
    assert explanation.score == pytest.approx(model.decision_function([text]).max(), abs=1e-9)
    assert explanation.confidence == pytest.approx(
        model.predict_proba([text])[0, model.class_number(explanation.label)]
    )
    assert explanation.text == text
    for contribution in explanation.contributions:
        assert text[contribution.start : contribution.end] == contribution.text != ""
        tokens = explanation.tokens[contribution.first_token : contribution.first_token + contribution.token_count]
        assert (tokens[0][0], tokens[-1][1]) == (contribution.start, contribution.end)


@each_variant
@given(texts=strategies.lists(edge_case_texts, min_size=1, max_size=5))
def test_batch_scores_equal_single_text_scores(variant, texts):
    model = train_variant(variant)
    assert model.decision_function(texts).tolist() == [model.decision_function([text])[0].tolist() for text in texts]
    assert model.explain_many(texts) == [model.explain(text) for text in texts]


def test_scores_are_independent_of_batch_boundaries(register_model):
    texts = [*TEXTS, "", "Well, " * (batches.BATCH_CHARACTERS // 4)]
    order = np.random.default_rng(0).permutation([*range(13)] * 700 + [13] * 3)
    expected = np.concatenate([register_model.decision_function([text]) for text in texts])
    assert (register_model.decision_function(texts[index] for index in order) == expected[order]).all()


@given(any_variant, strategies.lists(edge_case_texts, max_size=5))
def test_model_round_trips_through_bytes(variant, texts):
    model = train_variant(variant)
    loaded = svwcore.load(model.to_bytes())
    assert loaded.explain_many(texts) == model.explain_many(texts)
    assert (loaded.to_bytes(), loaded.version, loaded.metadata) == (model.to_bytes(), model.version, model.metadata)


@each_variant
def test_model_round_trips_through_pickle_and_deepcopy(variant):
    model = train_variant(variant)
    for clone in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert clone.explain_many(TEXTS) == model.explain_many(TEXTS)


@each_variant
@pytest.mark.parametrize("reloaded", [False, True])
def test_model_is_immutable(variant, reloaded):
    model = svwcore.load(train_variant(variant).to_bytes()) if reloaded else train_variant(variant)
    components = filter(None, [model, model.parameters, model.confidence, model.vocabulary, model.weighting])
    for component in components:
        for field in dataclasses.fields(component):
            with pytest.raises(dataclasses.FrozenInstanceError):
                setattr(component, field.name, None)
            value = getattr(component, field.name)
            assert not isinstance(value, np.ndarray) or not value.flags.writeable
    with pytest.raises(TypeError, match="does not support item assignment"):
        model.metadata["options"]["seed"] = 1
    assert isinstance(model.metadata["history"], tuple)


def test_model_is_thread_safe_on_first_use(register_model):
    model = svwcore.load(register_model.to_bytes())
    unseen_letters = [chr(code) + " Well" for code in range(0x1200, 0x1400)]
    jobs = [TEXTS * repeats + unseen_letters for repeats in range(16)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(model.explain_many, jobs))
    assert results == [register_model.explain_many(job) for job in jobs]


def test_spokenness_requires_binary_model():
    with pytest.raises(svwcore.InputError, match="two classes"):
        train_variant("classes").spokenness()
