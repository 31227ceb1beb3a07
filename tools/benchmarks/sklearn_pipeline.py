"""Training and prediction from raw text, compared with the same pipeline in scikit-learn.

scikit-learn keeps its default tokenizer, which leaves out punctuation and single letters, and so has less to count.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import svwcore
from svwcore.evaluation import measure
from svwcore.learners import Method
from tools.experiments.datasets import NGRAMS_ONLY, LabelledTexts, load_reuters, read_rows, to_single_label
from tools.experiments.tables import print_header, print_row

# Each method's weighting, and the equivalent scikit-learn estimator.
PEERS: dict[Method, tuple[str, Callable[[], Any]]] = {
    "naive-bayes": ("counts", MultinomialNB),
    "bernoulli-naive-bayes": ("presence", BernoulliNB),
    "svm": ("tfidf", LinearSVC),
    "ridge": ("tfidf", RidgeClassifier),
    "perceptron": ("tfidf", Perceptron),
    "logistic": ("counts", partial(LogisticRegression, max_iter=1000)),
}
_VECTORIZERS = {"counts": CountVectorizer, "presence": partial(CountVectorizer, binary=True), "tfidf": TfidfVectorizer}
# scikit-learn uses no validation set, drops no rare n-gram and tunes no threshold.
_OPTIONS: dict[str, Any] = dict(
    NGRAMS_ONLY, validation=0, min_count=1, tune_thresholds=False, lowercase=True, drop_identifiers=False
)
_MAX_ROUND_COUNT, _TIME_BUDGET_SECONDS = 3, 0.6


class SklearnPipeline:
    def __init__(self, method: Method, ngrams: int, texts: list[str], labels: list[Any]) -> None:
        weighting, estimator = PEERS[method]
        self._binarizer = MultiLabelBinarizer() if isinstance(labels[0], tuple) else None
        classifier = OneVsRestClassifier(estimator()) if self._binarizer else estimator()
        self._pipeline = make_pipeline(_VECTORIZERS[weighting](ngram_range=(1, ngrams)), classifier)
        self._pipeline.fit(texts, self._binarizer.fit_transform(labels) if self._binarizer else labels)

    def predict(self, texts: list[str]) -> Any:
        predicted = self._pipeline.predict(texts)
        return self._binarizer.inverse_transform(predicted) if self._binarizer else predicted


def run_benchmark(data_directory: Path) -> None:
    for name, ngrams in ("subjectivity", 2), ("polarity", 2), ("polarity", 1):
        rows = read_rows(data_directory, name)
        training = to_single_label([row for index, row in enumerate(rows) if index % 3])
        print_comparison(name.capitalize(), ngrams, training, to_single_label(rows[::3]))
    print_comparison("Reuters", 1, *load_reuters(data_directory))


def print_comparison(name: str, ngrams: int, training: LabelledTexts, test: LabelledTexts) -> None:
    title = f"{name}, {'bigrams' if ngrams == 2 else 'unigrams'}"
    print_header(title, "Training, CPU s", "Times as fast", "Prediction, CPU s", "Times as fast", "Micro F1", "Peer F1")
    for method, (weighting, _) in PEERS.items():
        train = partial(svwcore.train, method=method, ngrams=ngrams, weighting=weighting, **_OPTIONS)
        *svwcore_seconds, svwcore_f1 = _measure_pipeline(train, training, test)
        *sklearn_seconds, sklearn_f1 = _measure_pipeline(partial(SklearnPipeline, method, ngrams), training, test)
        cells: list[object] = []
        for seconds, peer_seconds in zip(svwcore_seconds, sklearn_seconds, strict=True):
            cells += [seconds, f"{peer_seconds / seconds:.1f}"]
        print_row(method, *cells, svwcore_f1, sklearn_f1)


def _measure_pipeline(train: Callable[..., Any], training: LabelledTexts, test: LabelledTexts) -> tuple[float, ...]:
    """Return the minimum CPU seconds to train and to predict, and the micro F1."""
    training_seconds: list[float] = []
    prediction_seconds: list[float] = []
    # `cross_validate` measures wall time, which background load distorts.
    while len(training_seconds) < _MAX_ROUND_COUNT and sum(training_seconds) < _TIME_BUDGET_SECONDS:
        start_time = time.process_time()
        classifier = train(*training)
        training_end_time = time.process_time()
        predicted = classifier.predict(test.texts)
        prediction_seconds.append(time.process_time() - training_end_time)
        training_seconds.append(training_end_time - start_time)
    return min(training_seconds), min(prediction_seconds), measure(test.labels, predicted).micro.f1
