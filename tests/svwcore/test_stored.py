"""Released model files and their expected results. Never regenerate one: users have files like it."""

import json
from pathlib import Path

import pytest

import svwcore

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize(
    ("version", "name"), [(1, "logistic"), (1, "paper"), (1, "classes"), (1, "labels"), (2, "counts"), (2, "root-idf")]
)
def test_stored_model_gives_stored_results(version, name):
    path = STORED / f"version-{version}" / f"{name}.svw"
    assert svwcore.load(path).to_bytes()[:12] == path.read_bytes()[:12]  # It is saved in the same format version.
    model = svwcore.load(path)
    assert (model.threshold, model.metadata) == (0.75, {"name": name})
    for expected in map(json.loads, path.with_suffix(".jsonl").read_bytes().splitlines()):
        texts = [expected["text"]]
        assert json.dumps(model.predict(texts).tolist()) == json.dumps([expected["label"]])
        assert model.decision_function(texts).ravel().tolist() == pytest.approx(expected["scores"], abs=1e-6)
        assert model.predict_proba(texts)[0].tolist() == pytest.approx(expected["probabilities"], abs=1e-6)
        assert len(model.explain(texts[0]).contributions) == expected["known_ngrams"]
