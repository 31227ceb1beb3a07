"""Accuracy and speed compared with the paper's rule and fastText, on the same sentences of the corpus."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import svwcore
from svwcore.arrays import Array
from tools import corpus
from tools.benchmarks import accuracy, prediction
from tools.benchmarks.peers import FastText, copy_contiguously
from tools.corpus import Sentences
from tools.experiments.datasets import read_json_lines
from tools.experiments.tables import print_header, print_row

_TRAINING_OPTIONS: dict[str, dict[str, Any]] = {"`train()`": {}, "paper's rule": {"method": "paper"}}
SAMPLE_SIZE = 300_000
# Word bigrams with the options that `train` chooses for a larger corpus.
_BIGRAM_OPTIONS = {"method": "logistic", "min_count": 3, "validation": 1 / 6, "drop_identifiers": False}


def run_benchmark(data_directory: Path) -> None:
    training, _, test = corpus.load_corpus(data_directory)
    training, test = training.sample(len(training)), test.sample(len(test))
    training = replace(training, texts=copy_contiguously(training.texts))
    print(f"{len(training):,} training and {len(test):,} test sentences.")
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        print_sample_training(training.sample(SAMPLE_SIZE), test, directory)
        fasttext = FastText(training, directory)
        print_header("Training from raw text", "CPU s", "Times as fast as fastText")
        print_row("fastText", fasttext.training_seconds, 1.0, digits=1)
        models = {}
        for name, options in _TRAINING_OPTIONS.items():
            models[name], seconds = _time_training(training.texts, training.labels, options)
            print_row(name, seconds, fasttext.training_seconds / seconds, digits=1)
        models["bundled `speech`"] = svwcore.load("speech")

        accuracy.print_errors(models, fasttext, test)
        accuracy.print_confidence(models, test)
        prediction.print_throughput(fasttext, "test sentences of the corpus", test.texts, ["speech"])
        documentation = [row["text"] for row in read_json_lines(data_directory / "tone" / "pool.jsonl.xz")]
        prediction.print_throughput(fasttext, "raw documentation sentences", documentation, ["speech", "docs"])
        prediction.print_single_calls(fasttext, test.texts)
        prediction.print_filter(fasttext, training, test.texts, directory)


def print_sample_training(training: Sentences, test: Sentences, directory: Path) -> None:
    fasttext, texts = FastText(training, directory), copy_contiguously(training.texts)

    def print_result(name: str, classifier: FastText | svwcore.Model, seconds: float) -> None:
        error = 100 * float((classifier.predict(test.texts) != test.labels).mean())
        print_row(name, seconds, f"{fasttext.training_seconds / seconds:.1f}", error, digits=2)

    print_header(f"Training on {len(training):,} sentences", "CPU s", "Times as fast as fastText", "Error %")
    print_result("fastText", fasttext, fasttext.training_seconds)
    for name, options in ("word bigrams", _BIGRAM_OPTIONS), ("`train()`", {}):
        print_result(name, *_time_training(texts, training.labels, options))


def _time_training(texts: list[str], labels: Array, options: dict[str, Any]) -> tuple[svwcore.Model, float]:
    start_time = time.process_time()
    model = svwcore.train(texts, labels, **options)
    return model, time.process_time() - start_time
