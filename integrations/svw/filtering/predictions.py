"""The results for a block of texts, and their conversion to strings in bulk."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from svwcore.arrays import Array, Floats, Ints
from svwcore.decision import Label

type Result = Label | tuple[Label, ...] | None  # A tuple if the model is multi-label; None for an abstention.

_STEP_COUNT = 10_000


class Predictions(NamedTuple):
    results: Sequence[Result]  # The distinct labels.
    result_indices: Ints  # (texts,), into `results`.
    confidences: Floats  # (texts,)
    fractions: Floats | None = None  # (texts,): for documents, the fraction of the sentences that are in one class.

    def map_results[T](self, convert: Callable[[Result], T]) -> list[T]:
        """Return `convert(label)` for each text, with one call for each distinct label."""
        values = np.fromiter(map(convert, self.results), object, len(self.results))
        expanded: list[T] = values.take(self.result_indices).tolist()
        return expanded

    def match_classes(self, classes: Collection[Label]) -> list[bool]:
        return self.map_results(lambda result: any(label in classes for label in _list_labels(result)))

    def abstain_below(self, min_confidence: float) -> Predictions:
        indices = np.where(self.confidences < min_confidence, np.intp(len(self.results)), self.result_indices)
        return self._replace(results=[*self.results, None], result_indices=indices)

    def count_results(self) -> dict[Result, int]:
        counts = np.bincount(self.result_indices, minlength=len(self.results)).tolist()
        return {result: count for result, count in zip(self.results, counts, strict=True) if count}

    def slice_texts(self, selection: slice) -> Predictions:
        fractions = None if self.fractions is None else self.fractions[selection]
        return Predictions(self.results, self.result_indices[selection], self.confidences[selection], fractions)

    def get_numbers(self) -> list[Floats]:
        return [self.confidences] if self.fractions is None else [self.confidences, self.fractions]


def format_result(result: Result) -> str:
    """Return the labels on one line, with commas between them."""
    return " ".join(",".join(map(str, _list_labels(result))).split())


def format_numbers(numbers: Floats, prefix: str = "", suffix: str = "") -> list[bytes]:
    """Look each number from 0 to 1 up in a table: formatting it would cost more than classifying its line."""
    steps = np.rint(numbers * _STEP_COUNT).astype(np.intp)
    strings: list[bytes] = _build_number_table(prefix, suffix).take(steps).tolist()
    return strings


def join_columns(columns: Sequence[list[bytes]]) -> bytes:
    """Concatenate the first string of each column, then the second, and so on."""
    parts = [b""] * sum(map(len, columns))
    for index, column in enumerate(columns):
        parts[index :: len(columns)] = column
    return b"".join(parts)


def encode_strings(strings: Iterable[str]) -> list[bytes]:
    """Encode before joining: one non-ASCII character would widen a whole block, which triples the time."""
    return list(map(str.encode, strings))


def _list_labels(result: Result) -> tuple[Label, ...]:
    if result is None:
        return ()
    return result if isinstance(result, tuple) else (result,)


@cache
def _build_number_table(prefix: str, suffix: str) -> Array:
    starts = [f"{prefix}0.{number:02}".encode() for number in range(100)]
    ends = [f"{number:02}{suffix}".encode() for number in range(100)]
    strings = [start + end for start in starts for end in ends]  # Several times faster than formatting each.
    return np.array([*strings, f"{prefix}1.0000{suffix}".encode()], object)
