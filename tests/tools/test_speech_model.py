import numpy as np
import pytest

from tools.corpus import Sentences
from tools.corpus_sources import SOURCES
from tools.speech_model.calibration import compute_balanced_weights
from tools.speech_model.groups import SOURCE_GROUPS
from tools.speech_model.training import Trainer

# "yeah" and "thus" indicate the class in every source, and "gonna" occurs in one source.
TEXTS = {
    ("spoken", "podcast"): ["Yeah it is budget.", "Yeah it is budget."],
    ("spoken", "meeting"): ["Yeah it is gonna.", "Yeah it is so."],
    ("spoken", "lecture"): ["Yeah it is budget.", "Yeah it is budget."],
    ("written", "manual"): ["Thus it is so.", "Thus it is so."],
    ("written", "report"): ["Thus it is budget.", "Thus it is so."],
}


def create_sentences(texts_by_source):
    rows = [(text, *key) for key, texts in texts_by_source.items() for text in texts * 20]
    texts, labels, sources = zip(*rows, strict=True)
    sentences = Sentences(list(texts), np.array(labels, object), np.array(sources, object), np.arange(len(rows)))
    return sentences.sample(len(sentences))


def test_every_source_is_in_one_group():
    assert sorted(name for names in SOURCE_GROUPS.values() for name in names) == sorted(SOURCES)


def test_every_corpus_source_is_credited(shared):
    assert {path.name.removesuffix(".jsonl.xz") for path in shared.glob("corpus/*/*.jsonl.xz")} == set(SOURCES)


def test_balanced_weights_are_equal_by_class_then_by_source():
    sentences = create_sentences({**TEXTS, ("written", "report"): ["Thus it is so."] * 7})
    weights = compute_balanced_weights(sentences)
    totals = {name: weights[rows].sum() for name, rows in sentences.group_by_source().items()}
    expected = {"podcast": 1 / 6, "meeting": 1 / 6, "lecture": 1 / 6, "manual": 1 / 4, "report": 1 / 4}
    assert totals == pytest.approx(expected)


def test_training_is_deterministic():
    first, second = (Trainer(create_sentences(TEXTS)).train_model() for _ in range(2))
    assert first.version == second.version
    assert first.predict(["Yeah it is so.", "Thus it is budget."]).tolist() == ["spoken", "written"]


def test_excluded_source_adds_no_feature():
    trainer = Trainer(create_sentences(TEXTS))
    assert "gonna" in trainer.train_model().vocabulary.tokens
    assert "gonna" not in trainer.train_model(["meeting"]).vocabulary.tokens
