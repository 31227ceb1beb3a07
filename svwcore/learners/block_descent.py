"""An approximate squared-hinge SVM by block coordinate descent on the dual, for all columns at once.

A few dozen texts have few distinct features, so a block is a small dense matrix and a step is two dense products. The
accuracy of predictions converges in a few passes, several times sooner than with conjugate gradients.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Floats, Ints
from svwcore.features.indexed import IndexedTexts

_BLOCK_TEXT_COUNT = 24
_INNER_STEP_COUNT = 4
_BIAS_SQUARE = 0.1  # The squared value of the constant feature. A larger one would slow the inner steps.


class Block(NamedTuple):
    """x for consecutive texts, restricted to their features."""

    rows: slice
    ids: Ints
    cells: Ints  # The flat indices of the nonzero values.
    values: Floats

    def to_dense(self) -> Floats:
        """Return (texts, len(ids))."""
        dense = np.zeros((self.rows.stop - self.rows.start, len(self.ids)), np.float32)
        dense.ravel()[self.cells] = self.values
        return dense

    def scale_features(self, scales: Floats) -> None:
        """Multiply x in place by the (features,) `scales`."""
        self.values[:] *= np.tile(scales.take(self.ids), self.rows.stop - self.rows.start).take(self.cells)


def iter_blocks(texts: IndexedTexts, first_row: int = 0) -> Iterator[Block]:
    scratch = np.empty(texts.ids.max(initial=0) + 1, np.int32)
    for start in range(0, len(texts), _BLOCK_TEXT_COUNT):
        part = texts.take(slice(start, start + _BLOCK_TEXT_COUNT))
        ids, columns = _find_distinct(part.ids.astype(np.intp), scratch)
        dense = np.zeros(len(part) * len(ids), np.float32)
        values = np.float32(1) if part.feature_values is None else part.feature_values
        np.add.at(dense, (len(ids) * np.arange(len(part))).repeat(part.sizes) + columns, values)
        cells = (dense != 0).nonzero()[0]
        rows = slice(first_row + start, first_row + start + len(part))
        yield Block(rows, ids.astype(np.int32), cells.astype(np.int32), dense.take(cells))


def _find_distinct(ids: Ints, scratch: Ints) -> tuple[Ints, Ints]:
    """Like `np.unique` with `return_inverse`, but unsorted and several times faster. `ids` index `scratch`."""
    scratch[ids] = positions = np.arange(len(ids), dtype=scratch.dtype)
    distinct = ids.compress(scratch.take(ids) == positions)  # One position of each id was written last.
    scratch[distinct] = positions[: len(distinct)]
    return distinct, scratch.take(ids)


def assign_rows(matrix: Floats, indices: Ints, rows: Floats) -> None:
    """Set `matrix[indices] = rows`, with each row as one item, which is faster."""
    row_type = f"V{matrix[0].nbytes}"
    matrix.view(row_type)[:, 0][indices] = rows.view(row_type)[:, 0]


def solve_dual(
    blocks: list[Block], targets: Floats, costs: Floats, feature_count: int, pass_count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return the w and bias that minimize sum(cost * max(1 - target * (x . w + bias), 0)^2) + |w|^2 / 2.

    `targets`, which are -1 or 1, and `costs` are (texts, columns). The bias is regularized towards the mean target.
    """
    targets = targets.astype(np.float32, copy=False)
    weights, duals = np.zeros((feature_count, targets.shape[1]), np.float32), np.zeros_like(targets)
    bias = targets.mean(axis=0)
    grams = [(dense := block.to_dense()) @ dense.T + np.float32(_BIAS_SQUARE) for block in blocks]
    curvatures = np.concatenate([np.abs(gram).sum(axis=1) for gram in grams])[:, None]  # Gershgorin's upper bound.
    step_sizes = 1 / (curvatures + 0.5 / np.maximum(costs, 1e-12, dtype=np.float32))
    remainders = [np.diagflat(curvatures[block.rows]) - gram for block, gram in zip(blocks, grams, strict=True)]
    for _ in range(pass_count):
        for index in rng.permutation(len(blocks)).tolist():
            block = blocks[index]
            rows, dense, block_weights = block.rows, block.to_dense(), weights.take(block.ids, axis=0, mode="clip")
            initial = duals[rows]
            residuals = targets[rows] - bias - dense.dot(block_weights) + grams[index].dot(initial)
            change = _solve_block(remainders[index], residuals, step_sizes[rows], initial, targets[rows])
            change -= initial
            initial += change
            block_weights += dense.T @ change
            assign_rows(weights, block.ids, block_weights)
            bias += _BIAS_SQUARE * change.sum(axis=0)
    return weights, bias.astype(float)


def _solve_block(remainder: Floats, residuals: Floats, step_sizes: Floats, duals: Floats, signs: Floats) -> Floats:
    """Minimize d . (gram + slack) d / 2 - residual . d for d with `signs`, by accelerated projected descent.

    `remainder` is diag(curvature) - gram, and `step_sizes` is 1 / (curvature + slack), where slack = 1 / (2 cost).
    """
    previous, signed_step_sizes = duals, signs * step_sizes
    for step in range(_INNER_STEP_COUNT):
        # The first two steps have no momentum.
        extrapolated = duals if step < 2 else duals + (step - 1) / (step + 1) * (duals - previous)
        previous, duals = duals, signs * np.maximum((residuals + remainder.dot(extrapolated)) * signed_step_sizes, 0)
    return duals
