import csv
from pathlib import Path

import numpy as np
import pytest

import svwcore
from svwcore.learners import LEARNERS
from svwcore.training import adapting
from svwcore.training.adapting import adapt

with (Path(__file__).parents[3] / "examples" / "tickets.csv").open(encoding="utf-8") as stream:
    TEXTS, LABELS = map(list, zip(*list(csv.reader(stream))[1:], strict=True))
LABELS_BY_TASK = {
    "binary": ["login" if label == "login" else "other" for label in LABELS],
    "multiclass": LABELS,
    "multilabel": [(label, "urgent") if "not" in text else (label,) for text, label in zip(TEXTS, LABELS, strict=True)],
}


def train_base_model(labels=LABELS_BY_TASK["binary"], method="naive-bayes"):
    return svwcore.train(TEXTS, labels, method=method, min_count=2)


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("form", LABELS_BY_TASK)
def test_adapt_fits_corrections_and_preserves_other_predictions(form, method):
    labels = LABELS_BY_TASK[form]
    base = svwcore.train(TEXTS, labels, method=method, min_count=1, epochs=3 if method == "logistic" else None)
    texts, expected = ["Reset my password for the invoice portal", "Zorbing gift voucher"], [labels[0], labels[1]]
    model = svwcore.load(adapt(base, texts, expected).to_bytes())
    assert model.predict(texts).tolist() == expected
    assert np.mean(model.predict(TEXTS) == base.predict(TEXTS)) > 0.8


def test_adapt_preserves_scores_of_unrelated_texts():
    base = train_base_model()
    model = adapt(base, ["parcel parcel"], ["login"])
    others = [text for text in TEXTS if "parcel" not in text]
    assert model.decision_function(others) == pytest.approx(base.decision_function(others), abs=1e-6)
    assert model.predict_proba(others) == pytest.approx(base.predict_proba(others), abs=1e-6)


def test_adapt_twice_preserves_original_adapted_from():
    base = train_base_model()
    model = adapt(adapt(base, ["parcel"], ["login"]), ["invoice"], ["login"])
    assert svwcore.load(model.to_bytes()).metadata["adapted_from"] == {"version": base.version, **base.metadata}


def test_adapt_to_correct_text_changes_no_score():
    base = train_base_model()
    top_scoring_text = TEXTS[base.decision_function(TEXTS).argmax()]
    assert adapt(base, [top_scoring_text], ["other"]).decision_function(TEXTS) == pytest.approx(
        base.decision_function(TEXTS)
    )


def test_adapt_makes_minimum_norm_update():
    model = adapt(train_base_model(), ["my password"], ["other"], margin=0, cost=1e6)
    assert model.decision_function(["my password"]) == pytest.approx(0, abs=1e-3)


def test_adapt_clears_checker_threshold():
    base = train_base_model().replace(threshold=0.8)
    assert adapt(base, ["My parcel is late."], ["login"]).predict_proba(["My parcel is late."])[0, 0] >= 0.8


@pytest.mark.parametrize(("weights", "expected"), [([9, 1], "login"), ([1, 9], "other"), ([0, 1], "other")])
def test_adapt_resolves_contradiction_by_sample_weight(weights, expected):
    model = adapt(train_base_model(), ["Zorbing trip"] * 2, ["login", "other"], sample_weight=weights)
    assert model.predict(["Zorbing trip"]).tolist() == [expected]


def test_adapt_to_empty_text_changes_no_score():
    base = train_base_model()
    assert adapt(base, [""], ["login"]).decision_function(TEXTS) == pytest.approx(base.decision_function(TEXTS))


@pytest.mark.parametrize(
    ("texts", "labels", "options", "message"),
    [
        (["a"], ["spam"], {}, "'spam' is not one of the classes"),
        (["a"], [], {}, "more texts than"),
        ([], [], {}, "there are no texts"),
        (["a"], ["login"], {"cost": 0}, "cost must be finite and > 0, got 0"),
        (["a"] * 4, ["login"] * 4, {}, "at most 3 texts"),
    ],
)
def test_adapt_rejects_invalid_input(monkeypatch, texts, labels, options, message):
    monkeypatch.setattr(adapting, "MAX_TEXTS", 3)
    with pytest.raises(svwcore.InputError, match=message):
        adapt(train_base_model(), texts, labels, **options)


def test_adapt_learns_shared_wording_and_leaves_frequent_tokens():
    base = svwcore.load("docs")
    rejected = [
        "You can leverage the cache to reduce latency.",
        "We leverage a queue for this purpose.",
        "Teams should leverage existing tools.",
        "The parser will leverage a lookup table.",
    ]
    model = adapt(base, rejected, ["spoken"] * len(rejected))
    assert model.predict_proba(["The scheduler can leverage idle workers."])[0, 0] >= model.threshold
    neutral = ["You can clear the cache to reduce its size.", "The job runs daily at noon."]
    assert model.predict_proba(neutral) == pytest.approx(base.predict_proba(neutral), abs=0.02)


def test_adapt_preserves_token_frequencies():
    base = train_base_model()
    assert adapt(base, ["Zorbing parcel"], ["login"]).spokenness() == base.spokenness()
