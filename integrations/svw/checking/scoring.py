"""The score stage: each sentence's score and its probability of the flagged class."""

from collections.abc import Iterable, Sequence

from svw.checking.document import Document
from svwcore.arrays import Bools, Floats
from svwcore.decision import Label
from svwcore.model import Model


def reaches_threshold(probabilities: Floats, threshold: float) -> Bools:
    """Return a mask of the texts to flag. It excludes 0.5, the probability of a text with no known n-gram."""
    mask: Bools = (probabilities >= threshold) & (probabilities != 0.5)
    return mask


class Scorer:
    def __init__(self, model: Model, label: Label) -> None:
        self._model, self._class_index = model, model.class_number(label)

    def score_texts(self, texts: Iterable[str]) -> tuple[Floats, Floats]:
        """Return the scores and the probabilities, each of shape (texts,)."""
        scores, probabilities = self._model.predict_scores_and_probabilities(texts)
        score_column = min(self._class_index, scores.shape[1] - 1)  # A binary model has one column.
        return scores[:, score_column], probabilities[:, self._class_index]

    def score_documents(self, documents: Sequence[Document]) -> None:
        """Score the sentences of all `documents` in one batch."""
        scores, probabilities = self.score_texts(
            document.prose.text[start:end] for document in documents for start, end in document.sentence_ranges
        )
        rows = slice(0)
        for document in documents:
            rows = slice(rows.stop, rows.stop + len(document.sentence_ranges))
            document.scores, document.probabilities = scores[rows], probabilities[rows]
