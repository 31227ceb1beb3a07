"""Assign each text a label and a confidence: by its score, by its sentences, by a threshold, or by its neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from svw.filtering.predictions import Predictions
from svw.filtering.segments import can_have_segments, split_documents
from svwcore.arrays import Array, Bools, Floats, Ints
from svwcore.model import Model
from svwcore.scoring import predict_class_indices
lazy from svwcore.passages import PassageStream

MIN_DOCUMENT_CHARACTERS = 300  # From this length, sentences give fewer errors than the whole text on validation data.
_MAX_BATCH_CELLS = 1 << 19  # Texts times classes.
# All that is retained of a text's probabilities, so that memory does not grow with the number of classes. The two
# candidates are the best unflagged class and the best flagged one.
_CANDIDATES = np.dtype(
    [("indices", np.intp, 2), ("probabilities", float, 2), ("flagged_total", float), ("fraction", float)]
)


class _ScoredTexts(NamedTuple):
    class_indices: Ints  # (texts,)
    probabilities: Floats  # (texts, classes)
    fractions: Floats  # (texts,)


@dataclass(frozen=True)
class Labeller:
    model: Model
    flagged_indices: tuple[int, ...] = ()  # The classes that `threshold` and context apply to.
    threshold: float | None = None
    min_document_length: int | None = None  # A text of this many characters is labelled from its sentences.
    has_fractions: bool = False
    fraction_index: int | None = None  # The class whose sentences are counted; by default, the document's own.

    def label_texts(self, texts: list[str]) -> Predictions:
        if self.model.multilabel:
            return self._label_multilabel(texts)
        if self.threshold is not None:
            candidates = self.find_candidates(texts)
            return self.select_candidates(candidates, candidates["probabilities"][:, 1] >= self.threshold)
        parts = [
            (indices, probabilities[np.arange(len(indices)), indices], fractions)
            for indices, probabilities, fractions in map(self._score_texts, self._split_batches(texts))
        ]
        return self._create_predictions(*map(np.concatenate, zip(*parts, strict=True)))

    def find_candidates(self, texts: list[str]) -> Array:
        is_flagged = np.isin(np.arange(len(self.model.classes)), self.flagged_indices)
        parts = []
        for _, probabilities, fractions in map(self._score_texts, self._split_batches(texts)):
            parts.append(part := np.empty(len(probabilities), _CANDIDATES))
            for column, mask in enumerate([~is_flagged, is_flagged]):
                part["indices"][:, column] = np.where(mask, probabilities, -1).argmax(axis=1)
            part["probabilities"] = np.take_along_axis(probabilities, part["indices"], axis=1)
            part["flagged_total"], part["fraction"] = (probabilities @ is_flagged).clip(max=1), fractions
        return np.concatenate(parts)

    def select_candidates(self, candidates: Array, is_flagged: Bools) -> Predictions:
        """Predict the best flagged class where `is_flagged`, and the best other class elsewhere."""
        selection = np.arange(len(candidates)), is_flagged.astype(np.intp)
        return self._create_predictions(
            candidates["indices"][selection], candidates["probabilities"][selection], candidates["fraction"]
        )

    def _create_predictions(self, class_indices: Ints, confidences: Floats, fractions: Floats) -> Predictions:
        return Predictions(self.model.classes, class_indices, confidences, fractions if self.has_fractions else None)

    def _label_multilabel(self, texts: list[str]) -> Predictions:
        labels, confidences = map(
            np.concatenate, zip(*map(self.model.classify, self._split_batches(texts)), strict=True)
        )
        indices = {label: index for index, label in enumerate(dict.fromkeys(labels))}
        return Predictions(list(indices), np.fromiter(map(indices.__getitem__, labels), np.intp), confidences)

    def _split_batches(self, texts: list[str]) -> Iterator[list[str]]:
        """Yield at least one batch, so that the results of no texts are arrays too."""
        size = _MAX_BATCH_CELLS // len(self.model.classes)
        return (texts[start : start + size] for start in range(0, len(texts) or 1, size))

    def _score_texts(self, texts: list[str]) -> _ScoredTexts:
        """Score a document by the mean over its sentences: the model's confidence is calibrated only for those."""
        sentence_lists = self._split_documents(texts)
        if sentence_lists:
            texts = texts.copy()
            for index in sentence_lists:
                texts[index] = ""
        class_indices, probabilities = self._classify_texts(texts)
        fractions = np.zeros(len(texts))
        if sentence_lists:
            rows = list(sentence_lists)
            means, class_fractions = self._average_sentences(list(sentence_lists.values()))
            # Near 0.5, the calibrated probability can disagree with the score, which is what labels a sentence.
            is_unanimous = class_fractions.max(axis=1) == 1
            labels = np.where(is_unanimous, class_fractions.argmax(axis=1), means.argmax(axis=1))
            class_indices[rows], probabilities[rows] = labels, means
            counted = labels if self.fraction_index is None else self.fraction_index
            fractions[rows] = class_fractions[np.arange(len(rows)), counted]
        return _ScoredTexts(class_indices, probabilities, fractions)

    def _classify_texts(self, texts: list[str]) -> tuple[Ints, Floats]:
        scores, probabilities = self.model.predict_scores_and_probabilities(texts)
        return predict_class_indices(scores, multilabel=False), probabilities

    def _split_documents(self, texts: list[str]) -> dict[int, list[str]]:
        if self.min_document_length is None:
            return {}
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        indices = np.flatnonzero(lengths >= self.min_document_length).tolist()
        if not self.has_fractions:
            indices = [index for index in indices if can_have_segments(texts[index])]
        sentence_lists = split_documents([texts[index] for index in indices]) if indices else []
        min_count = 1 if self.has_fractions else 2
        pairs = zip(indices, sentence_lists, strict=True)
        return {index: sentences for index, sentences in pairs if len(sentences) >= min_count}

    def _average_sentences(self, sentence_lists: list[list[str]]) -> tuple[Floats, Floats]:
        """Return the (documents, classes) mean probabilities, and fractions of the sentences in each class."""
        counts = np.fromiter(map(len, sentence_lists), np.intp)
        document_indices = np.arange(len(counts)).repeat(counts)
        sums, votes = np.zeros((2, len(counts), len(self.model.classes)))
        for batch in self._split_batches(list(chain.from_iterable(sentence_lists))):
            rows, document_indices = np.split(document_indices, [len(batch)])
            class_indices, probabilities = self._classify_texts(batch)
            np.add.at(sums, rows, probabilities)
            np.add.at(votes, (rows, class_indices), 1)
        return sums / counts[:, None], votes / counts[:, None]


class ContextLabeller:
    """Smooth labels over neighbouring texts. A prediction is returned only once no later text can change it."""

    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller
        self._passages = PassageStream()
        self._pending: Array = np.empty(0, _CANDIDATES)

    def feed(self, texts: list[str]) -> Predictions:
        candidates = self._labeller.find_candidates(texts)
        self._pending = np.concatenate([self._pending, candidates])
        return self._pop_predictions(self._passages.feed(candidates["flagged_total"]))

    def finish(self) -> Predictions:
        return self._pop_predictions(self._passages.finish())

    def _pop_predictions(self, is_flagged: Bools) -> Predictions:
        candidates, self._pending = np.split(self._pending, [len(is_flagged)])
        return self._labeller.select_candidates(candidates, is_flagged)
