"""Stratified train/test splits."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from svwcore.arrays import Bools, Ints, compute_offsets
from svwcore.errors import InputError
from svwcore.evaluation.metrics import normalize_labels


class Split(NamedTuple):
    train: Ints  # Row indices, ascending.
    test: Ints

    @classmethod
    def from_test_mask(cls, is_test: Bools) -> Split:
        return cls(np.flatnonzero(~is_test), np.flatnonzero(is_test))


def hold_out(
    labels: Iterable[Any],
    test_fraction: float = 1 / 3,
    *,
    repeats: int = 1,
    seed: int = 0,
    groups: Iterable[Hashable] | None = None,
) -> list[Split]:
    """Return `repeats` stratified random splits, each testing on `test_fraction`. A group is never divided."""
    if not 0 < test_fraction < 1:
        raise InputError(f"the test fraction must be in (0, 1), got {test_fraction}")
    if repeats < 1:
        raise InputError(f"repeats must be 1 or more, got {repeats}")
    strata = _Strata(labels, groups, seed, min_size=2, purpose="a hold-out")
    # Rounding the cumulative total lets rare label sets appear in the test set too.
    quotas = np.diff(np.rint(compute_offsets(strata.sizes) * test_fraction))
    if not strata.multilabel:
        quotas = quotas.clip(1, strata.sizes - 1)
    if not 0 < quotas.sum() < strata.sizes.sum():
        raise InputError(f"{strata.sizes.sum():,} texts are too few for a test fraction of {test_fraction:.3g}")
    limits = (compute_offsets(strata.sizes)[:-1] + quotas)[strata.stratum_of_row]
    return [Split.from_test_mask(strata.draw_ranks() < limits) for _ in range(repeats)]


def k_fold(
    labels: Iterable[Any], folds: int = 10, *, seed: int = 0, groups: Iterable[Hashable] | None = None
) -> list[Split]:
    """Return stratified k-fold splits: each text is tested once. Texts of the same group are in the same fold."""
    if folds < 2:
        raise InputError(f"folds must be 2 or more, got {folds}")
    fold_of_row = _Strata(labels, groups, seed, min_size=folds, purpose=f"{folds} folds").draw_ranks() % folds
    return [Split.from_test_mask(fold_of_row == fold) for fold in range(folds)]


class _Strata:
    """Groups of rows, stratified by the label of their first row. Each multi-label set is a separate stratum."""

    def __init__(
        self, labels: Iterable[Any], groups: Iterable[Hashable] | None, seed: int, min_size: int, purpose: str
    ) -> None:
        labels = normalize_labels(labels)
        self._group_of_row = np.arange(len(labels)) if groups is None else _encode_values(groups)
        if len(self._group_of_row) != len(labels):
            raise InputError(f"there are {len(self._group_of_row):,} groups for {len(labels):,} labels")
        if seed < 0:
            raise InputError(f"seed must be 0 or more, got {seed}")
        group_labels = [labels[row] for row in np.unique(self._group_of_row, return_index=True)[1].tolist()]
        unit = "text(s)" if groups is None else "distinct text(s)"
        if len(group_labels) < min_size:
            raise InputError(f"{len(group_labels)} {unit} are too few for {purpose}")
        self.multilabel = isinstance(labels[0], tuple)
        rarest, size = Counter(group_labels).most_common()[-1]
        if size < min_size and not self.multilabel:
            raise InputError(f"the class {rarest!r} has {size} {unit}, too few for {purpose}; each needs {min_size}")
        self._stratum_of_group = _encode_values(group_labels)
        self._rng = np.random.default_rng(seed)
        self.stratum_of_row = self._stratum_of_group[self._group_of_row]
        self.sizes = np.bincount(self._stratum_of_group)

    def draw_ranks(self) -> Ints:
        """Return (rows,): the rank of each row's group, ordered by stratum and randomly within each stratum."""
        order = np.lexsort((self._rng.random(len(self._stratum_of_group)), self._stratum_of_group))
        return order.argsort()[self._group_of_row]


def _encode_values(values: Iterable[Hashable]) -> Ints:
    codes: dict[Hashable, int] = {}
    return np.array([codes.setdefault(value, len(codes)) for value in values], np.intp)
