"""Table 3 of Wahde et al. (2023): their method against the baselines of section 5.1."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.metrics import f1_score
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.tree import DecisionTreeClassifier

import svwcore
from svwcore.arrays import Array
from tools.corpus import Splits
from tools.experiments.datasets import FIXED_FEATURES
from tools.experiments.samples import SEED, create_corpus_parser, load_splits
from tools.experiments.tables import print_header, print_row
lazy from tools.experiments.networks import run_distilbert, run_embedding_bag


class MethodRunner:
    """Each method trains on the splits, and returns its predicted labels for the test sentences."""

    def __init__(self, splits: Splits) -> None:
        self.splits = splits

    def run_svwcore(self, method: str, ngrams: int) -> Array:
        return train_on_splits(self.splits, method=method, ngrams=ngrams).predict(self.splits.test.texts)

    def run_sklearn(self, estimator: Any) -> Array:
        training, test = self._counts
        estimator.fit(training, (self.splits.train.labels == "written").astype(int))
        return np.where(estimator.predict(test) >= 0.5, "written", "spoken")  # A regression needs the threshold.

    @cached_property
    def _counts(self) -> tuple[Any, Any]:
        vectorizer = CountVectorizer(dtype=float)
        return vectorizer.fit_transform(self.splits.train.texts), vectorizer.transform(self.splits.test.texts)


METHODS: dict[str, Callable[[MethodRunner], Array]] = {
    "paper-unigrams": lambda runner: runner.run_svwcore("paper", 1),
    "paper-bigrams": lambda runner: runner.run_svwcore("paper", 2),
    "logistic-bigrams": lambda runner: runner.run_svwcore("logistic", 2),
    "multinomial-naive-bayes": lambda runner: runner.run_sklearn(MultinomialNB()),
    "bernoulli-naive-bayes": lambda runner: runner.run_sklearn(BernoulliNB()),
    "svm": lambda runner: runner.run_sklearn(SGDClassifier(random_state=SEED)),
    "ridge": lambda runner: runner.run_sklearn(RidgeClassifier()),
    "logistic-regression": lambda runner: runner.run_sklearn(LogisticRegression(solver="saga", random_state=SEED)),
    "linear-regression": lambda runner: runner.run_sklearn(LinearRegression()),
    "decision-tree": lambda runner: runner.run_sklearn(DecisionTreeClassifier(max_depth=35, random_state=SEED)),
    "embedding-bag": lambda runner: run_embedding_bag(runner.splits),
    "distilbert": lambda runner: run_distilbert(runner.splits),
}


def train_on_splits(splits: Splits, **options: Any) -> svwcore.Model:
    validation = (splits.validation.texts, splits.validation.labels)
    options = {**FIXED_FEATURES, "placeholders": options.get("method") != "paper", "drop_identifiers": False, **options}
    return svwcore.train(splits.train.texts, splits.train.labels, validation=validation, **options)


def main() -> None:
    parser = create_corpus_parser(__doc__)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS), metavar="NAME")
    arguments = parser.parse_args()
    runner = MethodRunner(load_splits(arguments))
    print(runner.splits)
    print_header("Method", "Accuracy", "Macro F1")
    for name in arguments.methods:
        expected, predicted = runner.splits.test.labels.astype(str), METHODS[name](runner).astype(str)
        print_row(name, float((expected == predicted).mean()), f1_score(expected, predicted, average="macro"), digits=4)


if __name__ == "__main__":
    main()
