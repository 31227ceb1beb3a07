"""Train the n-gram model: logistic regression by Adagrad, with parameters shared between similar n-grams."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.special import expit

import svwcore
from svwcore.arrays import Floats
from svwcore.features.indexed import IndexedTexts
from svwcore.parameters import Parameters
from svwcore.text.batches import iter_batches
from svwcore.training.selection import select_top_k
from tools.docs_model.sharing import build_group_matrices
from tools.docs_model.training_set import TrainingExample

_MAX_FEATURES, _MAX_LENGTH, _POWER = 200_000, 40, 0.35
_EPOCH_COUNT, _PRUNING_EPOCH, _BATCH_COUNT = 14, 9, 40
_LEARNING_RATE, _GROUP_LEARNING_RATE, _DAMPING = 2.5, 1.0, 45.0
_INTERCEPT_LEARNING_RATE, _INTERCEPT_DAMPING = 0.3, 10.0
_SMOOTHING = 2.0
# A few jokes would give these weight, and reference pages are full of them.
_NEUTRAL_SIGNS = ("^", "*", "__", "™", "®", "¡")


def train_student(examples: Iterable[TrainingExample], seed: int) -> svwcore.Model:
    texts, probabilities, weights = zip(*examples, strict=True)
    targets, sample_weights = 1 - np.array(probabilities, np.float32), np.array(weights, np.float32)
    model = _build_untrained_model(texts, targets)
    counts, indexed = _count_features(model, texts)
    frequencies = counts.sum(axis=0)
    feature_count = len(frequencies)
    sharing = hstack(
        [eye_array(feature_count, dtype=np.float32), *build_group_matrices(model.vocabulary, frequencies)], "csr"
    )

    # As in the library's logistic learner, informative parameters get larger steps (Wang and Manning 2012).
    written, spoken = ((sample_weights * fractions) @ counts @ sharing for fractions in (targets, 1 - targets))
    scales = 0.1 + np.abs(np.log((spoken + _SMOOTHING) / (written * spoken.sum() / written.sum() + _SMOOTHING)))
    rates = np.where(np.arange(len(scales)) < feature_count, _LEARNING_RATE, _GROUP_LEARNING_RATE)
    shared = _Adagrad(rates * scales, _DAMPING / scales**2)
    intercepts = _Adagrad(_INTERCEPT_LEARNING_RATE, np.full(_MAX_LENGTH + 2, _INTERCEPT_DAMPING))  # The last is common.

    length_terms = (indexed.ngram_counts + 1).astype(np.float32) ** _POWER
    lengths = np.minimum(indexed.token_counts, _MAX_LENGTH)
    batches = np.array_split(np.random.default_rng(seed).permutation(len(texts)), _BATCH_COUNT)
    is_selected = np.ones(feature_count, bool)
    for epoch in range(_EPOCH_COUNT):
        if epoch == _PRUNING_EPOCH:  # The remaining epochs compensate for the removed features.
            is_selected = select_top_k((sharing @ shared.values) ** 2 * frequencies, _MAX_FEATURES)
        for rows in batches:
            batch = counts[rows]
            scores = batch @ (sharing @ shared.values * is_selected) / length_terms[rows]
            scores += intercepts.values[lengths[rows]] + intercepts.values[-1]
            errors = (expit(scores) - targets[rows]) * sample_weights[rows]
            shared.apply_gradient((errors / length_terms[rows]) @ batch * is_selected @ sharing)
            intercepts.apply_gradient(np.append(np.bincount(lengths[rows], errors, _MAX_LENGTH + 1), errors.sum()))

    adjustments = intercepts.values[:-1, None] + intercepts.values[-1]
    parameters = Parameters((sharing @ shared.values)[is_selected, None], np.zeros(1), adjustments, _POWER)
    vocabulary = model.vocabulary.select_features(is_selected)
    token_indices = model.vocabulary.token_keys.searchsorted(vocabulary.token_keys)
    token_frequencies = np.asarray(model.token_frequencies)[token_indices]
    metadata = {key: model.metadata[key] for key in ("svwcore", "method", "training_texts")}
    return model.replace(
        vocabulary=vocabulary, parameters=parameters, token_frequencies=token_frequencies, metadata=metadata
    )


def _build_untrained_model(texts: Sequence[str], targets: Floats) -> svwcore.Model:
    numbers = sorted(set(re.findall(r"\b[0-9]+\b", "\n".join(texts))))
    return svwcore.train(
        texts,
        targets.tolist(),
        classes=("spoken", "written"),
        method="logistic",
        epochs=0,
        validation=0,
        ngrams=3,
        lowercase=False,  # Case distinguishes the names "LAME" and "Yup" from the slang.
        ignore=[*_NEUTRAL_SIGNS, *numbers],
        min_count=3,
    )


def _count_features(model: svwcore.Model, texts: Sequence[str]) -> tuple[csr_array, IndexedTexts]:
    """Return the (texts, features) counts, and the texts with their lengths."""
    tokenizer, index, parts = model.tokenizer, model.vocabulary.index, []
    for tokens in map(tokenizer.tokenize, iter_batches(texts)):
        grid = np.array([*map(index.find_ids, tokenizer.iter_ngram_keys(tokens.keys))])
        parts.append(
            IndexedTexts.from_grid(grid, index.unknown_id, tokens.offsets, tokenizer.count_ngrams(tokens.counts))
        )
    indexed = IndexedTexts.concatenate(parts)
    arrays = np.ones(len(indexed.ids), np.float32), indexed.ids, indexed.offsets.astype(np.int32)
    return csr_array(arrays, (len(indexed), index.unknown_id)), indexed


class _Adagrad:
    def __init__(self, rates: Floats | float, initial_accumulators: Floats) -> None:
        self.values = np.zeros(len(initial_accumulators), np.float32)
        self._rates, self._accumulators = np.float32(rates), initial_accumulators.astype(np.float32)

    def apply_gradient(self, gradient: Floats) -> None:
        self._accumulators += gradient**2
        self.values -= self._rates * gradient / np.sqrt(self._accumulators)
