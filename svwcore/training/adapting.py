"""Correct a model with a few texts, by a minimum-norm update of its weights."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from svwcore.arrays import Bools, Floats, Ints, sum_by_group
from svwcore.errors import InputError, LimitError
from svwcore.features.index import KeyIndex
from svwcore.features.indexed import IndexedTexts
from svwcore.features.postings import Postings
from svwcore.features.vocabulary import NO_TOKEN, Vocabulary
from svwcore.model import Model
from svwcore.task_type import TaskType
from svwcore.text.batches import iter_validated_blocks
from svwcore.text.tokens import START_KEY
from svwcore.training.labels import read_labels
from svwcore.training.progress import Progress, ProgressReporter
from svwcore.training.shuffle import validate_sample_weight
from svwcore.training.train import train
from svwcore.training.vectorizing import Vectorizer

MAX_TEXTS = 100_000
_STEP_COUNT = 300
_COMMON_RATE = 4e-4  # Occurrences per token at which a feature's scale halves.
_SIZE_DECAY = 0.6  # The factor of the scale for each token after the first.
_SHARED_WORDING_BOOST = 4
_BURSTINESS = 10  # Texts on one topic repeat a word up to about this many times its overall rate.


def adapt(
    model: Model,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    margin: float = 0.5,
    cost: float = 100.0,
    min_count: int = 1,
    ignore: Collection[str] = (),
    sample_weight: Iterable[float] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Model:
    """Return `model` with the minimum-norm weight update that fits these texts, which may all be of one class.

    Only the weights of their n-grams change, and with two classes mostly those of rare wording that they share. The
    bias, length adjustments, confidence histogram and threshold were estimated on far more texts, and are preserved.

    margin: The target margin of each text, in log odds.
    cost: The weight of squared margin violations, relative to the squared norm of the update.
    """
    if not 0 <= margin < math.inf:
        raise InputError(f"margin must be finite and >= 0, got {margin}")
    if not 0 < cost < math.inf:
        raise InputError(f"cost must be finite and > 0, got {cost}")
    texts = list(islice((text for block, _ in iter_validated_blocks(texts) for text in block), MAX_TEXTS + 1))
    if len(texts) > MAX_TEXTS:
        raise LimitError(f"adapting accepts at most {MAX_TEXTS:,} texts; with more, continue training with a method")
    labels, sample_weights = list(labels), validate_sample_weight(sample_weight, len(texts))
    # With 0 epochs, `train` validates the labels and adds the texts' n-grams with weight 0.
    extended = train(texts, labels, init=model, epochs=0, validation=0, min_count=min_count, ignore=ignore)
    initial = replace(model.parameters, weights=extended.parameters.weights)
    indexed = Vectorizer(extended.tokenizer, extended.vocabulary, extended.weighting).index_texts(texts)
    target_mask = read_labels(labels, model.classes, model.task_type).take_rows() > 0.5

    constraints = _MarginConstraints(target_mask, model.task_type is TaskType.MULTICLASS)
    margins = constraints.compute_margins(initial.compute_scores(indexed))
    violations = _compute_required_margins(model, target_mask, margin) - margins
    used_ids, ids = np.unique(indexed.ids, return_inverse=True)
    length_terms = initial.compute_length_terms(indexed.ngram_counts)
    weights = initial.weights.copy()
    advance = ProgressReporter(progress).start_stage("adapting", _STEP_COUNT)
    indexed = replace(indexed, ids=ids)
    token_frequencies = _align_token_frequencies(model, extended.vocabulary)
    scales: Floats = np.ones(len(used_ids))
    if token_frequencies is not None:
        rates = _estimate_rates(extended.vocabulary, token_frequencies, used_ids)
        scales = _compute_update_scales(indexed, rates, extended.vocabulary.sizes[used_ids])
    # Minimizing the norm of update / scales is the unscaled problem on scaled feature values.
    feature_values = scales[ids] * (1 if indexed.feature_values is None else indexed.feature_values)
    scaled = replace(indexed, feature_values=feature_values)
    update = _solve_minimum_norm_update(scaled, length_terms, constraints, violations, cost * sample_weights, advance)
    weights[used_ids] += scales[:, None] * update
    metadata = {
        "svwcore": extended.metadata["svwcore"],
        "method": "adapted",
        "options": {"margin": float(margin), "cost": float(cost), "min_count": int(min_count)},
        "training_texts": len(texts),
        "adapted_from": model.metadata.get("adapted_from", {"version": model.version, **model.metadata}),
    }
    return extended.replace(
        parameters=replace(initial, weights=weights),
        confidence=model.confidence,
        token_frequencies=token_frequencies,
        metadata=metadata,
    )


def _align_token_frequencies(model: Model, vocabulary: Vocabulary) -> Floats | None:
    """Return the token frequencies of `model` for the tokens of `vocabulary`, with 0 for each new one."""
    if model.token_frequencies is None:
        return None
    indices = KeyIndex(model.vocabulary.token_keys).find_ids(vocabulary.token_keys)
    return np.asarray(np.pad(model.token_frequencies, ((0, 1), (0, 0))).take(indices, axis=0))


def _compute_update_scales(texts: IndexedTexts, rates: Floats, sizes: Ints) -> Floats:
    """Return the prior scale of each feature's update, which is largest for wording that sets `texts` apart.

    `rates` is each feature's occurrences per token in other texts, and `sizes` its number of tokens.
    """
    text_counts = np.bincount(Postings.from_texts(texts).ids, minlength=len(rates))
    lifts = text_counts / (1 + _BURSTINESS * rates * texts.token_counts.sum())
    boosts = 1 + _SHARED_WORDING_BOOST * np.maximum(lifts - 1, 0) * text_counts / len(texts)
    # Moving a frequent n-gram would change many other texts, and moving a long one would generalize to none.
    return np.asarray(boosts / (1 + rates / _COMMON_RATE) * _SIZE_DECAY ** (sizes - 1))


def _estimate_rates(vocabulary: Vocabulary, token_frequencies: Floats, ids: Ints) -> Floats:
    """Estimate the occurrences per token of the features `ids` from the frequencies of their tokens."""
    parts = vocabulary.parts[:, ids]
    is_marker = np.isin(vocabulary.token_keys[parts], np.array([NO_TOKEN, START_KEY]))
    frequencies = np.where(is_marker, 1, token_frequencies[parts].mean(axis=-1))
    # The rate lies between that of independent tokens and that of the rarest token. Take the geometric mean.
    return np.asarray(np.sqrt(frequencies.prod(axis=0) * frequencies.min(axis=0)))


@dataclass(frozen=True)
class _MarginConstraints:
    """A margin is the score signed by its target or, if multiclass, the target's score minus each other score."""

    target_mask: Bools  # (texts, columns)
    is_multiclass: bool

    def compute_margins(self, scores: Floats) -> Floats:
        if self.is_multiclass:
            return np.asarray((scores * self.target_mask).sum(axis=1, keepdims=True) - scores)
        return np.where(self.target_mask, scores, -scores)

    def apply_transpose(self, duals: Floats) -> Floats:
        """Apply the transpose of the linear map `compute_margins`."""
        if self.is_multiclass:
            return np.asarray(duals.sum(axis=1, keepdims=True) * self.target_mask - duals)
        return np.where(self.target_mask, duals, -duals)


def _compute_required_margins(model: Model, target_mask: Bools, margin: float) -> Floats:
    """Return (texts, columns). A binary text must clear both the decision boundary and the checker's threshold."""
    confidence = model.confidence
    probabilities = confidence.probabilities.clip(1e-3, 1 - 1e-3)
    slope = 0.0  # Of log odds against scores, which makes `margin` independent of the method's score scale.
    if len(probabilities) > 1:
        log_odds = np.log(probabilities / (1 - probabilities))
        slope = np.polyfit(confidence.margins, log_odds, 1, w=probabilities * (1 - probabilities))[0]
    score_margin = margin / slope if slope > 1e-6 else margin
    if model.task_type is TaskType.MULTILABEL:
        return np.full(target_mask.shape, score_margin)
    if model.task_type is TaskType.MULTICLASS:
        return np.where(target_mask, 0, score_margin)
    threshold_score = np.interp(1 - model.threshold, confidence.probabilities, confidence.margins)
    offset = 0.0 if model.threshold == 0.5 else threshold_score
    return np.asarray(score_margin + np.maximum(np.where(target_mask, offset, -offset), 0))


def _solve_minimum_norm_update(
    texts: IndexedTexts,
    length_terms: Floats,
    constraints: _MarginConstraints,
    violations: Floats,
    costs: Floats,
    advance: Callable[[], None],
) -> Floats:
    """Minimize |update|² + cost * (remaining margin violation)², by accelerated projected ascent on the dual."""
    feature_count, column_count = int(texts.ids.max(initial=-1)) + 1, violations.shape[1]
    if not feature_count:
        return np.zeros((0, column_count))

    def compute_update(gradients: Floats) -> Floats:
        size = feature_count * gradients.shape[1]
        return sum_by_group(*texts.expand_gradients(gradients / length_terms), size).reshape(feature_count, -1)

    def compute_scores(gradients: Floats) -> Floats:
        return texts.dot(compute_update(gradients)) / length_terms

    # Dividing by each text's squared norm makes `cost` independent of the weighting and the length term.
    squared_norms: Floats | Ints = texts.sizes
    if texts.feature_values is not None:
        squared_norms = replace(texts, feature_values=texts.feature_values**2).dot(np.ones((feature_count, 1)))
    slack = (squared_norms.reshape(-1, 1) / length_terms**2 + 1e-12) / np.maximum(costs, 1e-12)[:, None]
    # x is nonnegative, so the row sums of the Gram matrix bound its curvature.
    curvatures = compute_scores(np.ones_like(length_terms)) * (column_count if constraints.is_multiclass else 1) + slack
    duals = extrapolated_duals = np.zeros(violations.shape)
    for step in range(_STEP_COUNT):
        margins = constraints.compute_margins(compute_scores(constraints.apply_transpose(extrapolated_duals)))
        gradient = violations - margins - slack * extrapolated_duals
        previous_duals, duals = duals, np.maximum(extrapolated_duals + gradient / curvatures, 0)
        extrapolated_duals = duals + step / (step + 3) * (duals - previous_duals)
        advance()
    return compute_update(constraints.apply_transpose(duals))
