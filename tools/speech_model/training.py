"""The `speech` model's learner: logistic regression that favours the n-grams on which the sources agree."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import svwcore
from svwcore.arrays import Bools, Floats, Ints
from svwcore.confidence import Confidence
from svwcore.features.vocabulary import Vocabulary
from svwcore.learners import logistic
from svwcore.learners.problem import Epoch, Examples, Problem
from svwcore.parameters import Parameters
from svwcore.shards import LocalShards
from svwcore.task_type import TaskType
from svwcore.training.selection import select_top_k
from svwcore.training.vectorizing import vectorize
from tools.corpus import Sentences
from tools.speech_model import statistics

CLASSES = ("spoken", "written")
MAX_FEATURE_COUNT = 325_000  # More would double the index's hash table, which slows prediction.
MAX_TOKEN_COUNT = 65_000  # The model file then stores a token index in two bytes.
# A source's total weight is its size to this power. Lower values trade in-domain for out-of-domain accuracy.
SOURCE_SIZE_POWER = 0.8
LEARNER_OPTIONS: frozendict[str, Any] = frozendict(
    epochs=2, learning_rate=1.0, damping=0.02, focus=0.0, l2=0.0, lengths=40
)
_AGREEMENT_POWER = 0.5
_MIN_AGREEMENT = 0.02
_PRIOR = 0.3  # The initial weights, as a fraction of the log ratios.
_SUFFIX_PRIOR = 1.5
_LENGTH_POWER = 0.5
_MIN_COUNT = 3
_SHARD_SIZE = 1 << 16
# Cleaning removes these, except in a few rare forms, which would get large weights.
_TRANSCRIPTION_MARKS = ('"', "(", ")", "[", "]", "`", "§", "..", "...", "--", "---")
_PUNCTUATION = re.compile(r"[,.;:?!](?!\w)")
_NOISE_FRACTION = 0.02
_UNCALIBRATED = Confidence(np.zeros(1), np.full(1, 0.5), np.ones(1), "training")


def remove_punctuation(text: str) -> str:
    return _PUNCTUATION.sub("", text)


def add_transcription_noise(texts: list[str]) -> list[str]:
    """Drop the final period, or all punctuation, of random texts, so that its absence does not predict the class."""
    texts = texts.copy()
    period_mask, punctuation_mask = np.random.default_rng(0).random((2, len(texts))) < _NOISE_FRACTION
    for index in np.flatnonzero(period_mask).tolist():
        texts[index] = texts[index].removesuffix(".")
    for index in np.flatnonzero(punctuation_mask).tolist():
        texts[index] = remove_punctuation(texts[index])
    return texts


def select_features(vocabulary: Vocabulary, importances: Floats) -> Bools:
    """Return the mask of the most important features that consist of the most important tokens."""
    token_importances = sum(np.bincount(row, importances, len(vocabulary.token_keys)) for row in vocabulary.parts)
    is_candidate = select_top_k(np.asarray(token_importances), MAX_TOKEN_COUNT)[vocabulary.parts].all(axis=0)
    is_candidate &= importances > 0
    mask: Bools = is_candidate & select_top_k(importances * is_candidate, MAX_FEATURE_COUNT)
    return mask


class Trainer:
    """Index the sentences once, and train on any subset of their sources."""

    def __init__(self, sentences: Sentences, source_sizes: Mapping[str, int] | None = None) -> None:
        """`sentences` must be in random order. If they are a sample, `source_sizes` has the sizes before sampling."""
        vectorizer, examples = vectorize(
            add_transcription_noise(sentences.texts),
            ngrams=2,
            character_ngrams=0,
            lowercase=True,
            sentence_start=True,
            placeholders=True,
            ignore=_TRANSCRIPTION_MARKS,
            min_count=_MIN_COUNT,
            weighting="counts",
        )
        self._tokenizer, self._vocabulary, self._texts = vectorizer.tokenizer, vectorizer.vocabulary, examples.texts
        self._targets = (sentences.labels == CLASSES[1]).astype(np.float32)
        self._rows = sentences.group_by_source()
        self._sizes = source_sizes or Counter(sentences.sources)
        self._counts = {source: self._count_ngrams(rows) for source, rows in self._rows.items()}

    def train_model(self, excluded_sources: Collection[str] = ()) -> svwcore.Model:
        """Return an uncalibrated model, in which `excluded_sources` affect neither the weights nor the vocabulary."""
        names = [name for name in self._rows if name not in excluded_sources]
        sources, feature_count = [self._counts[name] for name in names], len(self._vocabulary)
        source_weights = self._compute_sentence_weights(names)
        class_counts = statistics.sum_class_counts(sources, [1] * len(sources), feature_count)
        is_frequent = class_counts.sum(axis=0) >= _MIN_COUNT
        weighted_counts = statistics.sum_class_counts(sources, source_weights.tolist(), feature_count) * is_frequent
        rates = statistics.compute_rates(weighted_counts)
        log_ratios = np.log(rates[1] / rates[0])
        backoffs = statistics.compute_suffix_backoffs(self._vocabulary, log_ratios, weighted_counts.sum(axis=0))

        # Scaling a feature's x scales its initial weight and its learning rate. The scale then moves to the weight.
        scales = is_frequent * (statistics.compute_agreements(sources, rates) + _MIN_AGREEMENT) ** _AGREEMENT_POWER
        initial_weights = _PRIOR * log_ratios + _SUFFIX_PRIOR * backoffs / np.where(is_frequent, scales, 1)
        row_weights = np.zeros(len(self._targets))
        for name, weight in zip(names, source_weights, strict=True):
            row_weights[self._rows[name]] = weight
        epochs = self._fit_epochs(row_weights, scales.astype(np.float32), initial_weights)
        parameters = epochs[-1].parameters
        weights = parameters.weights * scales[:, None]

        mask = select_features(self._vocabulary, weights[:, 0] ** 2 * weighted_counts.sum(axis=0))
        vocabulary = self._vocabulary.select_features(mask)
        rounded_weights = weights[mask].astype(np.float16).astype(np.float32)  # Stored in two bytes each.
        token_counts = np.vstack([class_counts.T[mask], [0, 0]])[vocabulary.index.find_ids(vocabulary.token_keys)]
        token_totals = np.bincount(self._targets.astype(int), self._texts.token_counts * (row_weights > 0))
        return svwcore.Model(
            CLASSES,
            self._tokenizer,
            vocabulary,
            replace(parameters, weights=rounded_weights),
            _UNCALIBRATED,
            token_frequencies=(token_counts / token_totals).astype(np.float32),
            metadata={
                "svwcore": svwcore.__version__,
                "method": "logistic",
                "options": LEARNER_OPTIONS,
                "training_texts": int(np.count_nonzero(row_weights)),
                "history": [{"training_accuracy": epoch.training_accuracy} for epoch in epochs],
            },
        )

    def _count_ngrams(self, rows: Ints) -> statistics.SourceCounts:
        counts = np.bincount(self._texts.take(rows).ids)
        ids = counts.nonzero()[0]
        return statistics.SourceCounts(int(self._targets[rows[0]]), ids, counts[ids].astype(float))

    def _compute_sentence_weights(self, names: list[str]) -> Floats:
        """Return the weight of one sentence of each source. The mean is 1, and both classes have the same total."""
        sizes = np.array([len(self._rows[name]) for name in names])
        class_indices = np.array([self._counts[name].class_index for name in names])
        totals = np.array([self._sizes[name] for name in names]) ** SOURCE_SIZE_POWER
        return np.asarray(totals / np.bincount(class_indices, totals)[class_indices] * sizes.sum() / 2 / sizes)

    def _fit_epochs(self, row_weights: Floats, scales: Floats, initial_weights: Floats) -> list[Epoch]:
        def create_shard(rows: Ints) -> Examples:
            texts = self._texts.take(rows)
            scaled_texts = replace(texts, feature_values=scales.take(texts.ids))
            return Examples(scaled_texts, self._targets[rows, None], row_weights[rows])

        rows = row_weights.nonzero()[0]
        shards = [create_shard(rows[start : start + _SHARD_SIZE]) for start in range(0, len(rows), _SHARD_SIZE)]
        problem = Problem(
            LocalShards.from_loaders(partial(shards.__getitem__, index) for index in range(len(shards))),
            feature_count=len(scales),
            class_count=len(CLASSES),
            task_type=TaskType.BINARY,
            text_count=len(rows),
            max_token_count=int(self._texts.token_counts.max()),
            initial_parameters=Parameters(initial_weights[:, None], np.zeros(1), np.zeros((1, 1)), _LENGTH_POWER),
            rng=np.random.default_rng(0),
        )
        return list(logistic.learn(problem, **LEARNER_OPTIONS))
