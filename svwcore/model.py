"""The classifier that every learner produces."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import compress, pairwise
from typing import Any, cast, overload

import numpy as np

from svwcore import scoring, storage
from svwcore.arrays import Array, Floats, Labels
from svwcore.decision import Label
from svwcore.errors import InputError, TextTypeError
from svwcore.explanation import Explanation
from svwcore.fields import ModelFields
from svwcore.task_type import TaskType
from svwcore.text.batches import BATCH_CHARACTERS, iter_batches
lazy from svwcore.atomic import write_atomically

_MAX_BATCH_SCORES = 1 << 18  # Texts times classes.


class Model(ModelFields):
    """An exactly explainable n-gram classifier. Immutable, picklable and thread-safe."""

    @overload
    def predict(self, texts: Iterable[str], *, min_confidence: None = None) -> Labels[Label]: ...

    @overload
    def predict(self, texts: Iterable[str], *, min_confidence: float) -> Labels[Label | None]: ...

    def predict(self, texts: Iterable[str], *, min_confidence: float | None = None) -> Array:
        """Return each text's label (a tuple if multi-label), or None if its confidence is below `min_confidence`."""
        if min_confidence is None:
            batches = [self._decode_labels(scored.scores) for scored in self._score_batches(texts)]
            return _concatenate(batches, self._class_array[:0])
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be between 0 and 1, got {min_confidence}")
        labels, confidences = self.classify(texts)
        return np.where(confidences < min_confidence, np.array(None), labels)

    def classify(self, texts: Iterable[str]) -> tuple[Labels[Label], Floats]:
        """Return each text's label and confidence. If multi-label, the confidence is the minimum over all labels."""
        pairs = list(map(self._classify_batch, self._score_batches(texts)))
        labels = _concatenate([pair[0] for pair in pairs], self._class_array[:0])
        return cast("Labels[Label]", labels), _concatenate([pair[1] for pair in pairs], np.zeros(0))

    def decision_function(self, texts: Iterable[str]) -> Floats:
        """Return sigma: (texts,) for two classes, where >= 0 means `classes[1]`; otherwise (texts, classes)."""
        batches = [scored.scores for scored in self._score_batches(texts)]
        scores = _concatenate(batches, np.zeros((0, len(self.parameters.bias))))
        return scores[:, 0] if self.task_type is TaskType.BINARY else scores

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return (texts, classes) probabilities from the confidence histogram."""
        return self.predict_scores_and_probabilities(texts)[1]

    def predict_scores_and_probabilities(self, texts: Iterable[str]) -> tuple[Floats, Floats]:
        """Return (texts, columns) scores and (texts, classes) probabilities, in one pass over `texts`."""
        pairs = [(scored.scores, scoring.compute_probabilities(self, scored)) for scored in self._score_batches(texts)]
        scores = _concatenate([pair[0] for pair in pairs], np.zeros((0, len(self.parameters.bias))))
        return scores, _concatenate([pair[1] for pair in pairs], np.zeros((0, len(self.classes))))

    def explain(self, text: str, *, label: Label | None = None) -> Explanation:
        """Return every term of the score of `label`, which defaults to the highest-scoring class."""
        if not isinstance(text, str):
            raise TextTypeError(f"text must be a str, got {type(text).__name__}; for a batch, use explain_many")
        return self.explain_many([text], label=label)[0]

    def explain_many(self, texts: Iterable[str], *, label: Label | None = None) -> list[Explanation]:
        index = None if label is None else self.class_number(label)
        batches = self._score_batches(texts)
        return [explanation for scored in batches for explanation in scoring.build_explanations(self, scored, index)]

    def class_number(self, label: Label) -> int:
        if label not in self.classes:
            raise InputError(f"the model has no class {label!r}; it has {', '.join(map(repr, self.classes))}")
        return self.classes.index(label)

    def spokenness(self) -> dict[str, float]:
        """Return log10 of each token's frequency in `classes[0]` over that in `classes[1]`, if both are > 0 (eq. 1)."""
        if self.token_frequencies is None:
            raise InputError("spokenness needs a model that was trained on two classes")
        in_both = self.token_frequencies.min(axis=1) > 0
        first, second = self.token_frequencies[in_both].astype(float).T
        return dict(zip(compress(self.vocabulary.tokens, in_both), np.log10(first / second).tolist(), strict=True))

    def replace(self, **changes: Any) -> Model:
        """Return a copy with the fields in `changes` replaced, such as `threshold` or `metadata`."""
        return replace(self, **changes)

    @cached_property
    def version(self) -> str:
        """The checksum of the model's file, which changes whenever the model does."""
        return _read_version(self.to_bytes())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model atomically: on failure, an existing file at `path` is unchanged."""
        write_atomically(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        return storage.encode_model(self)

    @classmethod
    def from_bytes(cls, content: bytes) -> Model:
        model = storage.decode_model(content, cls)
        vars(model)["version"] = _read_version(content)  # Fills the cache, so that `version` need not encode.
        return model

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<svwcore.Model {self.classes!r:.200}, {len(self.vocabulary):,} features>"

    def _score_batches(self, texts: Iterable[str]) -> Iterator[scoring.ScoredBatch]:
        # Character n-grams take several times the memory of word n-grams.
        max_characters = BATCH_CHARACTERS // 2 if self.tokenizer.character_ngrams else BATCH_CHARACTERS
        batches = iter_batches(texts, _MAX_BATCH_SCORES // len(self.classes), max_characters)
        return (scoring.score_batch(self, self._padded_weights, batch) for batch in batches)

    def _classify_batch(self, scored: scoring.ScoredBatch) -> tuple[Array, Floats]:
        scores, probabilities = scored.scores, scoring.compute_probabilities(self, scored)
        if self.multilabel:
            return self._decode_labels(scores), np.maximum(probabilities, 1 - probabilities).min(axis=1)
        class_indices = scoring.predict_class_indices(scores, multilabel=False)
        return self._class_array.take(class_indices), probabilities[np.arange(len(scores)), class_indices]

    def _decode_labels(self, scores: Floats) -> Array:
        if self.multilabel:
            rows, columns = (scores >= 0).nonzero()
            labels = tuple(self._class_array.take(columns).tolist())
            ranges = pairwise(rows.searchsorted(np.arange(len(scores) + 1)).tolist())
            return np.fromiter((labels[first:stop] for first, stop in ranges), object, len(scores))
        return self._class_array.take(scoring.predict_class_indices(scores, multilabel=False))

    @cached_property
    def _class_array(self) -> Array:
        return np.array(self.classes, object if isinstance(self.classes[0], str) else None)

    @cached_property
    def _padded_weights(self) -> Floats:
        weights = self.parameters.weights
        if self.weighting or self.tokenizer.character_ngrams:  # These look up only known n-grams.
            return weights
        return np.concatenate([weights, np.zeros_like(weights[:1])])


def _concatenate(arrays: list[Array], empty: Array) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate([empty, *arrays])


def _read_version(content: bytes) -> str:
    return f"{storage.read_header(content)[1]:08x}"
