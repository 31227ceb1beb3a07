"""`train()` with no options, compared with a word and character SVM in scikit-learn and with fastText."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC
lazy import fasttext

import svwcore
from svwcore.evaluation import measure
from tools import corpus
from tools.benchmarks.measurement import measure_process
from tools.benchmarks.peers import FastText, tokenize_texts
from tools.experiments.datasets import LabelledTexts, read_rows
from tools.experiments.tables import print_header, print_row

SINGLE_LABEL_SETS = ("banking77", "trec", "sst2", "wisesight", "nusax_languages")
FEW_TEXTS_PER_CLASS = 5
DRAW_COUNT = 10  # Of few texts, whose results vary widely from draw to draw.
CORPUS_SAMPLE_SIZE = 200_000
_MAX_ROUND_COUNT, _TIME_BUDGET_SECONDS = 5, 2.0
# The settings of fastText's tutorial. At its defaults it barely learns from so few texts.
_TRAIN_FASTTEXT = """
import sys, fasttext
options = dict(lr=1.0, epoch=25, wordNgrams=2, bucket=200_000, dim=50, thread=1, verbose=0)
fasttext.train_supervised(sys.argv[1], **options).save_model(sys.argv[2])
"""


class Result(NamedTuple):
    classifier: Any
    predicted: Any
    training_seconds: float
    prediction_seconds: float


class SklearnSvm:
    def __init__(self, texts: list[str], labels: list[Any]) -> None:
        words = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]")
        characters = TfidfVectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb")
        self._binarizer = MultiLabelBinarizer() if isinstance(labels[0], tuple) else None
        svm = LinearSVC(C=0.5, random_state=0)
        self._pipeline = make_pipeline(
            make_union(words, characters), OneVsRestClassifier(svm) if self._binarizer else svm
        )
        self._pipeline.fit(texts, self._binarizer.fit_transform(labels) if self._binarizer else labels)

    def predict(self, texts: list[str]) -> Any:
        predicted = self._pipeline.predict(texts)
        return self._binarizer.inverse_transform(predicted) if self._binarizer else predicted


def run_benchmark(data_directory: Path) -> None:
    data_sets = {name: load_splits(data_directory, name) for name in SINGLE_LABEL_SETS}
    training, test = data_sets["banking77"]
    with TemporaryDirectory() as directory:
        few = {f"banking77, {FEW_TEXTS_PER_CLASS} texts a class": (next(draw_few_texts(training)), test)}
        print_accuracy(data_sets | few, Path(directory))
        print_few_text_confidence(data_sets)
        print_multilabel(*load_splits(data_directory, "goemotions"))
        print_corpus_sample(data_directory, Path(directory))


def load_splits(data_directory: Path, name: str) -> tuple[LabelledTexts, LabelledTexts]:
    splits = {split: LabelledTexts([], []) for split in ("train", "test")}
    for row in read_rows(data_directory, f"classification/{name}"):
        splits[row["split"]].texts.append(row["text"])
        splits[row["split"]].labels.append(tuple(row["label"]) if isinstance(row["label"], list) else row["label"])
    return splits["train"], splits["test"]


def draw_few_texts(training: LabelledTexts) -> Iterator[LabelledTexts]:
    for seed in range(DRAW_COUNT):
        sample, counts = LabelledTexts([], []), Counter[Any]()
        for row in np.random.default_rng(seed).permutation(len(training.texts)).tolist():
            counts[training.labels[row]] += 1
            if counts[training.labels[row]] <= FEW_TEXTS_PER_CLASS:
                sample.texts.append(training.texts[row])
                sample.labels.append(training.labels[row])
        yield sample


def print_accuracy(data_sets: dict[str, tuple[LabelledTexts, LabelledTexts]], directory: Path) -> None:
    accuracy_names = "`train()`", "scikit-learn", "fastText", "Mean confidence"
    print_header("Accuracy, %", *accuracy_names, "Training time, over scikit-learn's", "Prediction, times as fast")
    rows = []
    for name, (training, test) in data_sets.items():
        result, peer = (_measure_classifier(train, training, test) for train in (svwcore.train, SklearnSvm))
        predictions = result.predicted, peer.predicted, _predict_with_fasttext(training, test.texts, directory)
        fractions = [measure(test.labels, predicted).accuracy for predicted in predictions]
        fractions.append(float(result.classifier.classify(test.texts)[1].mean()))
        rows.append([100 * fraction for fraction in fractions])
        print_row(name, *rows[-1], *_compute_time_ratios(result, peer), digits=1)
    print_row("mean", *map(fmean, zip(*rows, strict=True)), "", "", digits=1)


def print_few_text_confidence(data_sets: dict[str, tuple[LabelledTexts, LabelledTexts]]) -> None:
    title = f"{FEW_TEXTS_PER_CLASS} texts a class, {DRAW_COUNT} draws"
    print_header(title, "Accuracy, %", "Mean confidence", "Largest difference in a draw")
    for name, (training, test) in data_sets.items():
        outputs = (svwcore.train(*sample).classify(test.texts) for sample in draw_few_texts(training))
        rows = 100 * np.array([(measure(test.labels, labels).accuracy, values.mean()) for labels, values in outputs])
        print_row(name, *rows.mean(axis=0).tolist(), float(np.abs(np.diff(rows)).max()), digits=1)


def print_multilabel(training: LabelledTexts, test: LabelledTexts) -> None:
    print_header("goemotions", "Micro F1, %", "Macro F1, %", "Training, CPU s", "Prediction, CPU s")
    for name, train in ("`train()`", svwcore.train), ("scikit-learn", SklearnSvm):
        result = _measure_classifier(train, training, test)
        metrics = measure(test.labels, result.predicted)
        print_row(name, 100 * metrics.micro.f1, 100 * metrics.macro.f1, *result[2:], digits=2)


def print_corpus_sample(data_directory: Path, directory: Path) -> None:
    training, _, test = corpus.load_corpus(data_directory)
    training = training.sample(CORPUS_SAMPLE_SIZE)
    peer = FastText(training, directory)
    start_time = time.process_time()
    model = svwcore.train(training.texts, training.labels)
    seconds = time.process_time() - start_time
    error, peer_error = (100 * float((each.predict(test.texts) != test.labels).mean()) for each in (model, peer))
    print_header(f"{CORPUS_SAMPLE_SIZE:,} sentences of the corpus", "Error, %", "Over fastText's", "Training, CPU s")
    print_row("`train()`", error, error / peer_error, seconds, digits=2)
    print_row("fastText", peer_error, 1.0, peer.training_seconds, digits=2)


def _measure_classifier(train: Callable[..., Any], training: LabelledTexts, test: LabelledTexts) -> Result:
    classifier, training_seconds = _time_fastest_call(lambda: train(*training))
    predicted, prediction_seconds = _time_fastest_call(lambda: classifier.predict(test.texts))
    return Result(classifier, predicted, training_seconds, prediction_seconds)


def _time_fastest_call[T](function: Callable[[], T]) -> tuple[T, float]:
    seconds: list[float] = []
    while len(seconds) < _MAX_ROUND_COUNT and sum(seconds) < _TIME_BUDGET_SECONDS:
        start_time = time.process_time()
        result = function()
        seconds.append(time.process_time() - start_time)
    return result, min(seconds)


def _compute_time_ratios(result: Result, peer: Result) -> tuple[float, float]:
    return result.training_seconds / peer.training_seconds, peer.prediction_seconds / result.prediction_seconds


def _predict_with_fasttext(training: LabelledTexts, texts: list[str], directory: Path) -> list[str]:
    input_path, model_path = directory / "small.txt", directory / "small.bin"
    lines = [
        f"__label__{label} {text.lower()}\n"
        for label, text in zip(training.labels, tokenize_texts(training.texts), strict=True)
    ]
    input_path.write_text("".join(lines[row] for row in np.random.default_rng(0).permutation(len(lines))), "utf-8")
    measure_process([sys.executable, "-c", _TRAIN_FASTTEXT, input_path, model_path])
    labels, _ = fasttext.load_model(str(model_path)).predict([text.lower() for text in tokenize_texts(texts)])
    return [label.removeprefix("__label__") for (label,) in labels]
