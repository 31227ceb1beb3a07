"""Batch scoring, from which every prediction and explanation is derived."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Array, Bools, Floats, Ints
from svwcore.decision import Contribution
from svwcore.explanation import Explanation
from svwcore.features.products import MIN_WIDE_COLUMNS, compute_sums, compute_wide_sums
from svwcore.fields import ModelFields
from svwcore.task_type import TaskType
from svwcore.text.batches import SEPARATOR, Batch
from svwcore.text.tokens import Tokens
lazy from svwcore.features.postings import count_by_text
lazy from svwcore.text.character_ngrams import CharacterNgrams

# Random letters contain some known character n-grams, so fewer than this fraction of them is no evidence.
_MIN_KNOWN_FRACTION = 1 / 3
type _CharacterIndex = tuple[CharacterNgrams, Ints] | None  # With the feature id of each n-gram.


class ScoredBatch(NamedTuple):
    batch: Batch
    tokens: Tokens
    ids: list[Ints]  # (tokens,) for each size: the feature id of the n-gram that starts at each token.
    characters: _CharacterIndex
    ngram_counts: Ints  # (texts,)
    scores: Floats  # (texts, columns)


def score_batch(model: ModelFields, padded_weights: Floats, batch: Batch) -> ScoredBatch:
    """Score `batch`. `padded_weights` has a final row of zeros for out-of-vocabulary n-grams."""
    tokenizer, index = model.tokenizer, model.vocabulary.index
    tokens = tokenizer.tokenize(batch)
    token_counts = tokens.counts
    ids = list(map(index.find_ids, tokenizer.iter_ngram_keys(tokens.keys)))
    ngram_counts, characters = tokenizer.count_ngrams(token_counts), None
    if character_ngrams := tokenizer.find_character_ngrams(batch, tokens):
        characters = character_ngrams, index.find_ids(character_ngrams.keys)
        ngram_counts = ngram_counts + character_ngrams.counts
    if model.weighting or characters:
        sums = _sum_distinct_features(model, token_counts, ids, characters)
    else:
        sums = _sum_word_ngrams(padded_weights, ids, tokens.offsets)
    scores = model.parameters.compute_sigma(sums, token_counts, ngram_counts)
    return ScoredBatch(batch, tokens, ids, characters, ngram_counts, scores)


def _sum_word_ngrams(weights: Floats, ids: list[Ints], offsets: Ints) -> Floats:
    """Return the (texts, columns) sums of weight * x, where x is a count."""
    if weights.shape[1] >= MIN_WIDE_COLUMNS:
        return compute_wide_sums(weights, np.stack(ids, axis=1).ravel(), None, offsets * len(ids))
    token_sums = weights.take(ids[0], axis=0, mode="wrap").astype(float)
    for ngram_ids in ids[1:]:
        token_sums += weights.take(ngram_ids, axis=0, mode="wrap")
    sums: Floats = np.add.reduceat(token_sums, offsets[:-1])
    return sums


def _sum_distinct_features(
    model: ModelFields, token_counts: Ints, word_ids: list[Ints], characters: _CharacterIndex
) -> Floats:
    """Return the (texts, columns) sums of weight * x, where x is any function of a text's counts."""
    text_indices = np.arange(len(token_counts) + 1, dtype=np.int32)
    id_parts, row_parts = [*word_ids], [text_indices[:-1].repeat(token_counts + 1)] * len(word_ids)
    if characters:
        id_parts.append(characters[1])
        row_parts.append(text_indices[:-1].repeat(characters[0].counts))
    ids = np.concatenate(id_parts)
    known = (ids != len(model.vocabulary)).nonzero()[0]
    ids, rows, counts = count_by_text(ids.take(known), np.concatenate(row_parts).take(known))
    values = model.weighting.compute_values(ids, rows, counts) if model.weighting else counts.astype(float)
    return compute_sums(model.parameters.weights, ids, values, rows.searchsorted(text_indices))


def compute_probabilities(model: ModelFields, scored: ScoredBatch) -> Floats:
    """Return (texts, classes) probabilities, uniform for an unknown text regardless of the bias."""
    probabilities = model.confidence.compute_probabilities(scored.scores, model.task_type)
    probabilities[_find_unknown_texts(scored, len(model.vocabulary))] = (
        0.5 if model.multilabel else 1 / len(model.classes)
    )
    return probabilities


def _find_unknown_texts(scored: ScoredBatch, unknown_id: int) -> Bools:
    is_unknown: Bools = np.minimum.reduceat(reduce(np.minimum, scored.ids), scored.tokens.offsets[:-1]) == unknown_id
    if scored.characters:
        ngrams, ids = scored.characters
        known_counts = np.diff((ids != unknown_id).nonzero()[0].searchsorted(ngrams.offsets))
        is_unknown &= known_counts <= _MIN_KNOWN_FRACTION * ngrams.counts
    return is_unknown


def predict_class_indices(scores: Floats, multilabel: bool) -> Ints:
    """Return the index of each text's highest-scoring class."""
    if TaskType.from_column_count(scores.shape[1], multilabel=multilabel) is TaskType.BINARY:
        return (scores[:, 0] >= 0).view(np.int8)
    best: Ints = scores.argmax(axis=1)
    return best


def build_explanations(model: ModelFields, scored: ScoredBatch, class_index: int | None) -> Iterator[Explanation]:
    """Yield the explanation of each text's score for `class_index`, or for its predicted class if that is None."""
    batch, rows = scored.batch, np.arange(len(scored.scores))
    predicted = predict_class_indices(scored.scores, model.multilabel)
    class_indices = predicted if class_index is None else np.full(len(rows), class_index)
    is_binary = model.task_type is TaskType.BINARY
    columns = np.zeros_like(rows) if is_binary else class_indices
    length_terms = model.parameters.compute_length_terms(scored.ngram_counts)[:, 0]
    offsets = scored.tokens.offsets
    token_spans = scored.tokens.find_spans()
    starts, ends = (edges - batch.starts.repeat(np.diff(offsets)) for edges in token_spans)

    text_indices, ids, ngram_starts, ngram_ends, *token_fields = _locate_ngrams(
        scored, *token_spans, len(model.vocabulary)
    )
    terms = weights = model.parameters.weights[ids, columns[text_indices]]
    if model.weighting:
        terms = weights * model.weighting.compute_feature_values(ids, text_indices)
    origins = batch.starts[text_indices]
    values = terms / length_terms[text_indices]
    field_arrays = ngram_starts - origins, ngram_ends - origins, weights, values, *token_fields
    occurrences = list(zip(*(array.tolist() for array in field_arrays), strict=True))  # `Contribution` without `text`.

    spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    occurrence_offsets = text_indices.searchsorted(np.arange(len(offsets))).tolist()
    text_ends = [*(batch.starts[1:] - len(SEPARATOR)).tolist(), batch.joined.rindex(SEPARATOR)]
    confidences = compute_probabilities(model, scored)[rows, class_indices].tolist()
    adjustments = model.parameters.get_length_adjustments(scored.tokens.counts)[rows, columns].tolist()
    for row, column in enumerate(columns.tolist()):
        text = batch.joined[batch.starts[row] : text_ends[row]]
        text_occurrences = occurrences[occurrence_offsets[row] : occurrence_offsets[row + 1]]
        yield Explanation(
            text=text,
            label=model.classes[class_indices[row]],
            score=float(scored.scores[row, column]),
            confidence=confidences[row],
            bias=float(model.parameters.bias[column] / length_terms[row]),
            length_adjustment=adjustments[row],
            contributions=tuple([Contribution(text[fields[0] : fields[1]], *fields) for fields in text_occurrences]),
            tokens=tuple(spans[offsets[row] + 1 : offsets[row + 1]]),
            ngram_count=int(scored.ngram_counts[row]),
            length_term=float(length_terms[row]),
            positive_label=model.classes[1 if is_binary else column],
            negative_label=model.classes[0] if is_binary else None,
        )


def _locate_ngrams(scored: ScoredBatch, token_starts: Ints, token_ends: Ints, unknown_id: int) -> list[Array]:
    """Return the text index, feature id, span in the batch and token fields of each known n-gram, in text order."""
    offsets, grid = scored.tokens.offsets, np.array(scored.ids)
    positions, extra_tokens = (grid != unknown_id).T.nonzero()
    rows = offsets.searchsorted(positions, "right") - 1
    is_anchored = positions == offsets[rows]  # The span of an n-gram that starts at a marker begins at the next token.
    lasts = positions + extra_tokens
    firsts = np.minimum(positions + is_anchored, lasts)
    word_fields: list[Array] = [rows, grid[extra_tokens, positions], token_starts[firsts], token_ends[lasts]]
    word_fields += firsts - offsets[rows] - 1, lasts - firsts + 1, is_anchored
    if not scored.characters:
        return word_fields

    ngrams, ids = scored.characters
    known = (ids != unknown_id).nonzero()[0]
    rows, (starts, ends) = ngrams.offsets.searchsorted(known, "right") - 1, ngrams.find_spans(known)
    first_tokens = token_starts.searchsorted(starts, "right") - offsets[rows] - 2
    character_fields = rows, ids[known], starts, ends, first_tokens, np.ones_like(rows), np.zeros(len(rows), bool)
    fields = [np.concatenate(pair) for pair in zip(word_fields, character_fields, strict=True)]
    order = fields[2].argsort(kind="stable")
    return [field[order] for field in fields]
