"""Train and test a method on each of a sequence of splits."""

from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import Any, NamedTuple, Protocol

from svwcore.errors import InputError
from svwcore.evaluation.metrics import Metrics, measure, normalize_labels
from svwcore.evaluation.splits import Split


class Classifier(Protocol):
    """A `Model`, a scikit-learn pipeline, or anything else that labels texts."""

    def predict(self, texts: list[str], /) -> Iterable[Any]: ...


class SplitResult[Trained: Classifier](NamedTuple):
    classifier: Trained
    metrics: Metrics
    training_seconds: float
    prediction_seconds: float


def cross_validate[Trained: Classifier](
    train: Callable[[list[str], list[Any]], Trained],
    texts: Iterable[str],
    labels: Iterable[Any],
    splits: Iterable[Split],
) -> Iterator[SplitResult[Trained]]:
    """Yield one result for each split. `train` is `svwcore.train`, or a `functools.partial` of it."""
    texts, labels = list(texts), normalize_labels(labels)  # A pandas column would be indexed by its own row names.
    if len(labels) != len(texts):
        raise InputError(f"there are {len(labels):,} labels for {len(texts):,} texts")
    for split in splits:
        train_rows, test_rows = split.train.tolist(), split.test.tolist()
        training_set = [texts[row] for row in train_rows], [labels[row] for row in train_rows]
        test_texts = [texts[row] for row in test_rows]
        start_time = perf_counter()
        classifier = train(*training_set)
        trained_time = perf_counter()
        predicted = classifier.predict(test_texts)
        end_time = perf_counter()
        metrics = measure([labels[row] for row in test_rows], predicted)
        yield SplitResult(classifier, metrics, trained_time - start_time, end_time - trained_time)
