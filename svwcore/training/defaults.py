"""The options that `train` chooses from the size and shape of the data."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from svwcore.arrays import Bools, compute_offsets, sum_by_group
from svwcore.features.indexed import IndexedTexts
from svwcore.features.weighting import SCHEMES
from svwcore.learners import LEARNERS
from svwcore.learners.problem import Examples
from svwcore.task_type import TaskType
from svwcore.text.batches import iter_batches
from svwcore.text.tokenizer import Tokenizer
from svwcore.training.dataset import Dataset
from svwcore.training.fitting import Fitter
from svwcore.training.held_out import MAX_HELD_OUT_SCORES
from svwcore.training.progress import ProgressReporter
from svwcore.training.shuffle import ShuffledCorpus, TextShard

_MAX_SMALL_CHARACTERS, _MAX_MEDIUM_CHARACTERS = 10_000_000, 40_000_000
_MAX_MEDIUM_TEXTS = 300_000
_MIN_LOGISTIC_TEXTS = 20_000  # With fewer, it is not worth comparing with the hybrid.
_MAX_HYBRID_BINARY_TEXTS = 100_000  # With more, and two classes, it is no more accurate than logistic regression.
_MAX_HYBRID_SCORES = 5_000_000  # Its solver holds several numbers for each text and column.
_CROSS_VALIDATION_OPTIONS: dict[str, dict[str, Any]] = {"logistic": {"epochs": 3}, "hybrid": {"iterations": 3}}
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 2000, 1000
_UNSPACED = re.compile(r"[^\s\x00-\x7f]{20,}")


def choose_options(corpus: ShuffledCorpus, method: str | None, weighting: str | None) -> dict[str, Any]:
    """Return the default of each option that depends on the data, given the caller's `method` and `weighting`.

    A `method` of None is left to `choose_method`, and a `validation` of None means cross-validation.
    """
    size, column_count = corpus.character_count, corpus.targets.table.shape[1]
    is_large = size > _MAX_MEDIUM_CHARACTERS or len(corpus) > _MAX_MEDIUM_TEXTS
    is_small = size <= _MAX_SMALL_CHARACTERS and not is_large
    sample = corpus.take_sample(min(_SAMPLE_TEXTS, MAX_HELD_OUT_SCORES // 2 // column_count))
    sample = replace(sample, texts=[text[:_SAMPLE_CHARACTERS] for text in sample.texts])

    if method is None and (is_large or len(corpus) * column_count > _MAX_HYBRID_SCORES):
        method = "logistic"
    elif method is None and (is_small or len(corpus) < _MIN_LOGISTIC_TEXTS):
        method = "hybrid"
    elif method is None and corpus.targets.task_type is TaskType.BINARY and len(corpus) > _MAX_HYBRID_BINARY_TEXTS:
        method = "logistic"
    # Character n-grams swamp the words unless x is normalized. With enough texts, words alone are as accurate.
    scheme = SCHEMES.get(weighting or LEARNERS[method or "hybrid"].weighting)
    has_characters = (is_small and scheme is not None and scheme.unit_length) or _is_unspaced(sample.texts)
    options: dict[str, Any] = {"method": method} | ({"character_ngrams": 4} if has_characters else {})
    if is_large:
        max_fraction = 1 if column_count == 1 else MAX_HELD_OUT_SCORES / column_count / len(corpus)
        return options | {"validation": min(1 / 6, max_fraction)}

    cost = size * column_count  # Rare n-grams help, but each has a weight for each column.
    return options | {
        "lowercase": not _depends_on_case(sample, corpus.targets.task_type),
        "placeholders": False,
        "min_count": 1 if is_small and cost <= 100_000_000 else 2 if cost <= 1_000_000_000 else 3,
        "drop_identifiers": True,
        "validation": None,
    }


def choose_method(data: Dataset, weighting: str | None, reporter: ProgressReporter) -> str:
    """Return the method that is best on one fold of the unweighted `data`."""

    def measure_method(method: str) -> float:
        learner = LEARNERS[method]
        if not (folds := data.split_folds(max_fold_count=1)):
            return 0
        fitter = Fitter(
            learner, _CROSS_VALIDATION_OPTIONS[method], tune_thresholds=True, cross_validate=False, reporter=reporter
        )
        result = fitter.fit(folds[0].apply_weighting(weighting or learner.weighting, None))
        accuracy = result.history[result.best_epoch]["validation_accuracy"] or 0
        return result.validation["micro_f1"] if result.validation else accuracy

    return max(_CROSS_VALIDATION_OPTIONS, key=measure_method)


def _is_unspaced(texts: list[str]) -> bool:
    """Return whether over a tenth of the characters are in strings too long to be words, as in Thai."""
    return sum(len(run) for text in texts for run in _UNSPACED.findall(text)) > sum(map(len, texts)) / 10


def _depends_on_case(sample: TextShard, task_type: TaskType) -> bool:
    """Return whether keeping letter case removes a quarter of the errors. Folding is more robust, so it wins ties."""
    if len(sample.texts) < 2 or all(text == text.lower() for text in sample.texts):
        return False
    folded, cased = (_find_errors(sample, task_type, lowercase) for lowercase in (True, False))
    gain = int(folded.sum() - cased.sum())
    return bool(gain > max(folded.sum() / 4, 2.5 * np.count_nonzero(folded != cased) ** 0.5))  # McNemar's test.


def _find_errors(sample: TextShard, task_type: TaskType, lowercase: bool) -> Bools:
    """Return the errors of unigram naive Bayes on each half of `sample`, when it is trained on the other half."""
    tokenizer = Tokenizer(lowercase=lowercase, placeholders=False)
    batches = list(map(tokenizer.tokenize, iter_batches(sample.texts)))
    keys, ids = np.unique(np.concatenate([tokens.keys for tokens in batches]), return_inverse=True)
    sizes = np.concatenate([tokens.counts + 1 for tokens in batches])  # With the start marker.
    examples, errors = (
        Examples(IndexedTexts(ids, compute_offsets(sizes), sizes, sizes), sample.targets, sample.weights),
        [],
    )
    halves = examples.take(slice(len(examples) // 2)), examples.take(slice(len(examples) // 2, None))
    for training, test in (halves, halves[::-1]):
        class_weights = training.compute_class_weights(task_type)
        shape = len(keys), class_weights.shape[1]
        counts = sum_by_group(*training.texts.expand_gradients(class_weights), np.prod(shape)).reshape(shape) + 0.1
        predicted = test.texts.dot(np.log(counts / counts.sum(axis=0))).argmax(axis=1)
        errors.append(test.compute_class_weights(task_type)[np.arange(len(test)), predicted] <= test.weights / 2)
    return np.concatenate(errors)
