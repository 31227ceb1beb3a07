"""The terms of one score: the data that an `Explanation` holds and that `render` draws."""

from dataclasses import dataclass
from typing import NamedTuple

type Label = str | int


class Contribution(NamedTuple):
    """One occurrence of a known n-gram. A character n-gram has the span of its characters, and its word's token."""

    text: str  # `Decision.text[start:end]`.
    start: int
    end: int
    weight: float
    value: float  # Its term in the score: weight * x / length_term.
    first_token: int  # An index into `Decision.tokens`.
    token_count: int
    sentence_start: bool  # Whether the n-gram counts only at the start of a text.


@dataclass(frozen=True)
class Decision:
    """The exact computation of a score: bias + sum of contribution values + length_adjustment."""

    text: str
    label: Label
    score: float
    confidence: float  # The probability of `label`.
    bias: float  # Already divided by `length_term`, like the values.
    length_adjustment: float
    contributions: tuple[Contribution, ...]  # Sorted by offset, with word n-grams first, then by length.
    tokens: tuple[tuple[int, int], ...]  # (start, end) of each token, in the vocabulary or not.
    ngram_count: int  # L.
    length_term: float  # (1 + L) ** p.
    positive_label: Label  # The class that positive values favor.
    negative_label: Label | None  # The class that negative values favor; None unless the model is binary.
