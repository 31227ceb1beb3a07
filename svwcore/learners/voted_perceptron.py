"""The voted perceptron (Freund and Schapire 1999). Its vote is not linear in x, so it produces no `Model`.

Each weight vector votes with its survival time. It equals the previous vector plus one misclassified text, so only
those support texts are stored, and the cumulative sums of their dot products are the scores of all voters.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints, concatenate_ranges, sum_by_group
from svwcore.errors import LimitError
from svwcore.features.indexed import IndexedTexts
from svwcore.features.matrix import SparseMatrix
from svwcore.features.postings import Postings
from svwcore.learners.problem import Examples

MAX_TEXTS = 100_000  # Prediction time is proportional to the number of updates in training.
CONSTANT = 0.1  # Added to every dot product, which gives the voters a bias.
_BLOCK_PRODUCTS = 1 << 16


class _Voters(NamedTuple):
    """The weight vectors of one column, in order of creation."""

    support_indices: Ints  # The column of `support_texts` that created each.
    signs: Floats
    vote_fractions: Floats


@dataclass(frozen=True, eq=False, repr=False)
class VotedPerceptron:
    support_texts: SparseMatrix  # (features, texts)
    voters: list[_Voters]

    @classmethod
    def learn(cls, examples: Examples, feature_count: int, seed: int, epochs: int = 5) -> VotedPerceptron:
        """Train one perceptron for each column, online, with the same random order in every epoch."""
        if len(examples) > MAX_TEXTS:
            raise LimitError(f"there are {len(examples):,} texts; the voted perceptron's limit is {MAX_TEXTS:,}")
        order = np.tile(np.random.default_rng(seed).permutation(len(examples)), epochs)
        signs = np.where(examples.targets >= 0.5, 1.0, -1.0)
        steps, columns = _find_updates(SparseMatrix.from_texts(examples.texts, feature_count).transposed, signs, order)
        rows, support_indices = np.unique(order[steps], return_inverse=True)
        voters = []
        for column in range(signs.shape[1]):
            in_column = columns == column
            survival_times = np.diff(steps[in_column], append=len(order))
            update_signs = signs[order[steps[in_column]], column]
            voters.append(_Voters(support_indices[in_column], update_signs, survival_times / len(order)))
        return cls(SparseMatrix.from_texts(examples.texts.take(rows), feature_count), voters)

    def compute_scores(self, texts: IndexedTexts) -> Floats:
        """Return (texts, columns): the weighted mean vote, in [-1, 1]."""
        votes = np.zeros((len(texts), len(self.voters)))
        size = max(_BLOCK_PRODUCTS // self.support_texts.shape[1], 1)
        for block in (slice(start, start + size) for start in range(0, len(texts), size)):
            products = self._compute_dot_products(texts.take(block)) + CONSTANT
            for column, voters in enumerate(self.voters):
                margins = (products.take(voters.support_indices, axis=1) * voters.signs).cumsum(axis=1)
                votes[block, column] = np.sign(margins) @ voters.vote_fractions
        return votes

    def _compute_dot_products(self, texts: IndexedTexts) -> Floats:
        """Return (texts, support texts)."""
        postings, support = Postings.from_texts(texts), self.support_texts
        starts = support.offsets[postings.ids]
        sizes = support.offsets[postings.ids + 1] - starts
        indices = concatenate_ranges(starts, sizes)
        flat_indices = (postings.rows * support.shape[1]).repeat(sizes) + support.columns.take(indices)
        terms = postings.sum_values(texts.feature_values).repeat(sizes) * support.values.take(indices)
        return sum_by_group(flat_indices, terms, len(texts) * support.shape[1]).reshape(len(texts), -1)


def _find_updates(by_text: SparseMatrix, signs: Floats, order: Ints) -> tuple[Ints, Ints]:
    """Return the step and the column of each update."""
    weights, bias = np.zeros((by_text.shape[1], signs.shape[1]), np.float32), np.zeros(signs.shape[1])
    offsets, updates = by_text.offsets.tolist(), []
    for step, row in enumerate(order.tolist()):
        span = slice(offsets[row], offsets[row + 1])
        ids, x = by_text.columns[span], by_text.values[span]
        for column in (signs[row] * (x @ weights.take(ids, axis=0) + bias) <= 0).nonzero()[0].tolist():
            weights[ids, column] += signs[row, column] * x
            bias[column] += signs[row, column] * CONSTANT
            updates.append((step, column))
    steps, columns = np.array(updates).T
    return steps, columns
