"""A score in the paper's terms, for every renderer: (bias + weights) / normalisation + adjustment."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from svwcore.decision import Decision
from svwcore.text.display import find_grapheme_boundaries
from svwcore.text.escaping import sanitize_line

START = -1  # The word index of the start marker.
PLACEHOLDER_NAME = "‹…›"
# Directional isolates are dropped, since the renderers order the words themselves.
_DISPLAY_FORMS = {0xFFFC: PLACEHOLDER_NAME, **dict.fromkeys(range(0x2066, 0x206A), "")}
_MAX_DECIMALS = 8

type Range = tuple[int, int]


class Ngram(NamedTuple):
    """The contributions that cover the same words, such as a word and its character n-grams."""

    first: int  # An index into `ScoreBreakdown.words`, or `START`.
    last: int
    weight: float  # Multiplied by the term weighting, if the model has one.
    contribution_count: int


class Term(NamedTuple):
    """One formatted operation of the score formula."""

    name: str
    detail: str
    operator: str
    number: str
    sign: int = 0  # The sign of the class that the term belongs to, if it does.


class ScoreBreakdown:
    """`exempt_ranges` is as for `render_svg`."""

    def __init__(self, decision: Decision, exempt_ranges: Iterable[Range] = ()) -> None:
        self.decision = decision
        self.spans, word_by_token = _join_split_graphemes(decision)
        self.words = [_format_text(decision.text[start:end]) for start, end in self.spans]
        self.exempt_words = _find_words_in_ranges(self.spans, exempt_ranges)
        self.ngrams: list[Ngram] = []
        self.exempt_ngrams: list[Ngram] = []
        for ngram in _sum_contributions(decision, word_by_token):
            is_counted = self.exempt_words.isdisjoint(range(ngram.first, ngram.last + 1))
            (self.ngrams if is_counted else self.exempt_ngrams).append(ngram)
        self.exempt_weight = sum(ngram.weight for ngram in self.exempt_ngrams)
        self.max_weight = max((abs(ngram.weight) for ngram in self.ngrams), default=0.0)
        # Three significant digits for the largest weight, at any scale.
        self.decimals = min(max(2, 2 - math.floor(math.log10(self.max_weight or 1))), _MAX_DECIMALS)
        self.label = sanitize_line(str(decision.label))
        self.sign = 1 if decision.label == decision.positive_label else -1
        self.positive, negative = sanitize_line(str(decision.positive_label)), decision.negative_label
        self.negative = f"not {self.positive}" if negative is None else sanitize_line(str(negative))

    def get_word_weights(self) -> dict[int, float]:
        return {ngram.first: ngram.weight for ngram in self.ngrams if ngram.first == ngram.last}

    def format_phrase(self, first: int, last: int) -> str:
        """Return the words from `first` to `last`, spaced as in the text."""
        first = max(first, 0)
        return "".join(
            f" {self.words[index]}" if index > first and self.has_space_before(index) else self.words[index]
            for index in range(first, last + 1)
        )

    def has_space_before(self, index: int) -> bool:
        return index > 0 and self.spans[index - 1][1] < self.spans[index][0]

    def format_ngram(self, ngram: Ngram) -> str:
        """Return `ngram` in the format of `Vocabulary.get_feature_texts`."""
        text = " ".join("<s>" if index == START else self.words[index] for index in range(ngram.first, ngram.last + 1))
        return text if ngram.contribution_count == 1 else f"{text} (sum of {ngram.contribution_count:,} n-grams)"

    def format_signed(self, number: float, extra_decimals: int = 0) -> str:
        return f"{number:+z.{self.decimals + extra_decimals}f}"

    def build_terms(self) -> list[Term]:
        """Return the terms that give the score when evaluated left to right, without operator precedence."""
        decision = self.decision
        power = math.log(decision.length_term, 1 + decision.ngram_count) if decision.ngram_count else 0
        negative_sum = sum(ngram.weight for ngram in self.ngrams if ngram.weight < 0)
        positive_sum = sum(ngram.weight for ngram in self.ngrams if ngram.weight > 0)
        exempt_sum = self.format_signed(self.exempt_weight)
        extra_decimals = 1 if decision.length_term >= 10 else 0  # A large divisor leaves few significant digits.
        adjustment = self.format_signed(decision.length_adjustment, extra_decimals)
        return [
            Term("bias", "", "", self.format_signed(decision.bias * decision.length_term).lstrip("+")),
            Term(self.negative, "weights", "-", self.format_signed(negative_sum)[1:], -1),
            Term(self.positive, "weights", "+", self.format_signed(positive_sum)[1:], 1),
            *([Term("quoted", "weights", exempt_sum[0], exempt_sum[1:])] if self.exempt_ngrams else []),
            Term("normalisation", f"(1 + {decision.ngram_count})^{power:.3g}", "÷", f"{decision.length_term:.5g}"),
            Term("length", "adjustment", adjustment[0], adjustment[1:]),
            Term("score", "", "=", self.format_signed(decision.score, extra_decimals).lstrip("+")),
        ]


def format_confidence(probability: float) -> str:
    """Format `probability` as a percentage that never rounds to 0% or 100%."""
    return ">99.9%" if probability > 0.999 else "<0.1%" if probability < 0.001 else f"{probability:.1%}"


def _format_text(text: str) -> str:
    return sanitize_line(text if text.isascii() else text.translate(_DISPLAY_FORMS))


def _join_split_graphemes(decision: Decision) -> tuple[list[Range], list[int]]:
    """Return the span of each word, and each token's word. A flag or a family emoji is one word of several tokens."""
    if decision.text.isascii():
        return list(decision.tokens), list(range(len(decision.tokens)))
    boundaries = set(find_grapheme_boundaries(decision.text))
    spans: list[Range] = []
    word_by_token = []
    for start, end in decision.tokens:
        continues_word = spans and boundaries.isdisjoint(range(spans[-1][1], start + 1))
        spans.append((spans.pop()[0] if continues_word else start, end))
        word_by_token.append(len(spans) - 1)
    return spans, word_by_token


def _find_words_in_ranges(spans: list[Range], ranges: Iterable[Range]) -> set[int]:
    """Return the indices of the `spans` that start in one of `ranges`."""
    indices: set[int] = set()
    for start, end in ranges:
        indices.update(range(bisect_right(spans, (start,)), bisect_right(spans, (end,))))
    return indices


def _sum_contributions(decision: Decision, word_by_token: list[int]) -> Iterable[Ngram]:
    ngrams: dict[Range, Ngram] = {}
    for _, _, _, _, value, first_token, token_count, is_anchored in decision.contributions:
        last_token = first_token + token_count - 1
        first = START if is_anchored else word_by_token[first_token]
        last = word_by_token[last_token] if last_token >= 0 else START
        weight, count = ngrams[first, last][2:] if (first, last) in ngrams else (0, 0)
        ngrams[first, last] = Ngram(first, last, weight + value * decision.length_term, count + 1)
    return ngrams.values()
