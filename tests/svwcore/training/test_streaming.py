"""The model is independent of how the texts are stored and scheduled."""

import tempfile
import threading

import numpy as np
import pytest

import svwcore
from tests.svwcore.samples import make_random_corpus

pytestmark = pytest.mark.usefixtures("small_shards")


@pytest.fixture(scope="module")
def corpus():
    """Token strings with the same key reveal whether the processing order affects the vocabulary."""
    texts, labels = make_random_corpus(3, 1200, vocabulary_size=200)
    return [text.replace("w1", ["é1", "e\u03011"][row % 2]) for row, text in enumerate(texts)], labels


@pytest.fixture
def temporary_files(monkeypatch):
    opened, original = [], tempfile.TemporaryFile

    def record_file():
        opened.append(original())
        return opened[-1]

    monkeypatch.setattr(tempfile, "TemporaryFile", record_file)
    return opened


@pytest.mark.parametrize("options", [{}, {"method": "paper"}, {"weighting": "tfidf", "max_features": 200}], ids=str)
def test_model_is_independent_of_workers_streaming_and_spilling(corpus, options, temporary_files):
    expected = svwcore.train(*corpus, epochs=2, **options).to_bytes()
    assert not temporary_files
    for resources in ({"workers": 2}, {"workers": 5, "memory": 0}, {"memory": 50_000}):
        assert svwcore.train(*map(iter, corpus), epochs=2, **options, **resources).to_bytes() == expected
    assert [file.closed for file in temporary_files] == [True] * 4


@pytest.mark.parametrize("options", [{}, {"validation": 0.3}, {"sample_weight": [0] * 4 + [1] * 6}], ids=str)
def test_few_long_texts_are_split_into_nonempty_shards(options):
    texts = [f"{'yes' if row % 2 else 'no'} filler{'s' * row} " * 2000 for row in range(10)]
    assert svwcore.train(texts, [0, 1] * 5, **options).predict(["no", "yes"]).tolist() == [0, 1]


def test_seed_changes_model(corpus):
    first, second = (svwcore.train(*corpus, epochs=1, seed=seed) for seed in (0, 1))
    assert (first.decision_function(corpus[0]) != second.decision_function(corpus[0])).any()


def test_accuracy_is_independent_of_class_order():
    texts, labels = map(np.array, make_random_corpus(4, 9000))

    def measure_accuracy(order):
        model = svwcore.train(texts[order].tolist(), labels[order], epochs=1, validation=0)
        return (model.predict(texts[6000:].tolist()) == labels[6000:]).mean()

    assert measure_accuracy(labels[:6000].argsort()) == pytest.approx(measure_accuracy(np.arange(6000)), abs=0.02)


def test_progress_reports_each_stage_and_shard(corpus):
    reports = []
    svwcore.train(*corpus, epochs=2, progress=reports.append)
    last = {report.stage: report for report in reports}
    assert list(last) == ["reading", "counting", "indexing", "validating", "learning"]
    assert last["reading"].done == 1200
    assert last["counting"].done == last["indexing"].done == last["indexing"].total > 2


@pytest.mark.parametrize("stage", ["reading", "counting", "indexing", "learning"])
def test_interrupt_leaks_no_thread_or_file(corpus, temporary_files, stage):
    def interrupt(progress):
        if progress.stage == stage and progress.done:
            raise KeyboardInterrupt

    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        svwcore.train(*map(iter, corpus), workers=2, memory=0, progress=interrupt)
    assert all(file.closed for file in temporary_files)
    assert set(threading.enumerate()) <= threads
