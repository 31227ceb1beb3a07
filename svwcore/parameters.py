"""The learned parameters of a model, and the scoring formula."""

from dataclasses import dataclass

import numpy as np

from svwcore.arrays import Bools, Floats, Ints
from svwcore.task_type import TaskType
lazy from svwcore.features.indexed import IndexedTexts


@dataclass(frozen=True, eq=False, repr=False)
class Parameters:
    """sigma = (bias + sum of weights * x) / (1 + L) ** power + length_adjustments[number of tokens]

    A binary model has one column; a multiclass or multi-label model has one per class.
    """

    weights: Floats  # (features, columns)
    bias: Floats  # (columns,): alpha.
    length_adjustments: Floats  # (lengths, columns): beta. The last row applies to all longer texts.
    power: float

    @classmethod
    def from_linear(cls, weights: Floats, bias: Floats) -> Parameters:
        return cls(weights, bias, np.zeros((1, len(bias))), power=0.0)

    def compute_scores(self, texts: IndexedTexts) -> Floats:
        return self.compute_sigma(texts.dot(self.weights), texts.token_counts, texts.ngram_counts)

    def compute_sigma(self, sums: Floats, token_counts: Ints, ngram_counts: Ints) -> Floats:
        """Return (texts, columns) scores, given each text's sum of weights * x."""
        return (self.bias + sums) / self.compute_length_terms(ngram_counts) + self.get_length_adjustments(token_counts)

    def compute_length_terms(self, ngram_counts: Ints) -> Floats:
        terms: Floats = (ngram_counts + 1.0) ** self.power
        return terms[:, None]

    def get_length_adjustments(self, token_counts: Ints) -> Floats:
        return self.length_adjustments.take(token_counts, axis=0, mode="clip")


def predict_column_mask(scores: Floats, task_type: TaskType) -> Bools:
    """Return a (texts, columns) mask of the predicted columns."""
    if task_type is not TaskType.MULTICLASS:
        return scores >= 0
    is_best: Bools = scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1])
    return is_best
