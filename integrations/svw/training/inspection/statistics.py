"""Statistics of a model, in JSON types."""

from dataclasses import asdict
from typing import Any

import numpy as np

from svw.checking.explaining import explain_text
from svwcore.arrays import Floats, Ints
from svwcore.decision import Label
from svwcore.errors import InputError
from svwcore.features.vocabulary import START_MARK
from svwcore.model import Model
from svwcore.task_type import TaskType

type Statistics = dict[str, Any]


def summarize_model(model: Model, file_size: int) -> Statistics:
    is_character_ngram = model.vocabulary.is_character_ngram
    sizes = np.bincount(model.vocabulary.sizes[~is_character_ngram])
    return {
        "version": model.version,
        "bytes": file_size,
        "classes": list(model.classes),
        "multilabel": model.multilabel,
        "features": len(model.vocabulary),
        "features_by_size": {str(size): count for size, count in enumerate(sizes.tolist()) if count},
        "character_features": int(is_character_ngram.sum()),
        "tokenizer": asdict(model.tokenizer),
        "weighting": model.weighting and model.weighting.name,
        "power": model.parameters.power,
        "threshold": model.threshold,
        "confidence_source": model.confidence.source,
        "metadata": model.metadata,
    }


def get_top_ngrams(model: Model, label: Label, count: int) -> list[tuple[str, float]]:
    """Return the `count` n-grams that favour `label` most, with their signed weights as explanations show them."""
    class_index, is_binary = model.class_number(label), model.task_type is TaskType.BINARY
    weights = model.parameters.weights[:, 0 if is_binary else class_index]
    ids = _get_top_indices(-weights if is_binary and class_index == 0 else weights, count)
    return list(zip(model.vocabulary.get_feature_texts(ids), weights[ids].tolist(), strict=True))


def get_spokenness_extremes(model: Model, count: int) -> list[list[tuple[str, float]]]:
    """Return the most over-represented tokens in each of the two classes (Wahde et al. 2023, table 2)."""
    table = list(model.spokenness().items())
    values = np.array([value for _, value in table])
    return [[table[row] for row in _get_top_indices(sign * values, count).tolist()] for sign in (1, -1)]


def compute_phrase_weights(model: Model, phrase: str, labels: list[Label]) -> list[Statistics]:
    """Return the weight of `phrase` as one n-gram, and the sum over its n-grams, for each weight column.

    `phrase` is scored as if in mid-sentence, unless it starts with `START_MARK`.
    """
    text = phrase.strip().removeprefix(START_MARK)
    has_start_mark = text != phrase.strip()
    if not text.strip():
        raise InputError("--phrase must contain at least one word or punctuation mark")
    index = model.vocabulary.index  # Without this test, a character n-gram could pass for an unknown word.
    is_known = (index.find_ids(model.tokenizer.compute_token_keys([text])) != index.unknown_id).all()
    rows = []
    for label in model.classes[1:] if model.task_type is TaskType.BINARY else labels:
        explanation = explain_text(model, text, str(label))
        parts = [part for part in explanation.contributions if has_start_mark or not part.sentence_start]
        full_length = (part for part in parts if is_known and part.token_count == len(explanation.tokens))
        total = sum(part.weight for part in parts)
        weight = next((part.weight for part in full_length if part.sentence_start == has_start_mark), None)
        rows.append({"phrase": phrase, "positive_label": label, "weight": weight, "total": total if parts else None})
    return rows


def _get_top_indices(values: Floats, count: int) -> Ints:
    """Return the indices of the `count` largest positive `values`, in descending order of value."""
    indices = np.flatnonzero(values > 0)
    if count < len(indices):
        indices = indices[np.argpartition(-values[indices], count)[:count]]
    return indices[np.lexsort((indices, -values[indices]))]
