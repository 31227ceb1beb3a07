"""The Unicode bidirectional algorithm (UAX #9) at the level of words, for text that mixes in Hebrew or Arabic."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from unicodedata import bidirectional

_LEFT, _RIGHT, _NUMBER, _NEUTRAL = "L", "R", "EN", "N"
_STRONG_TYPES = {"L": _LEFT, "R": _RIGHT, "AL": _RIGHT}


def is_right_to_left(text: str) -> bool:
    """Return whether most words are right-to-left. The first letter would misjudge a sentence that opens with "API"."""
    if text.isascii():
        return False
    counts = Counter(map(_classify_word, text.split()))
    return counts[_RIGHT] > 0 and counts[_RIGHT] >= counts[_LEFT]


def resolve_levels(words: Sequence[str], base_level: int) -> list[int]:
    """Return each word's embedding level, which is odd if it reads right to left."""
    if all(map(str.isascii, words)):
        return [2 * base_level] * len(words)
    base_type = previous = _RIGHT if base_level else _LEFT
    types = []
    for word_type in map(_classify_word, words):
        previous = word_type if word_type in (_LEFT, _RIGHT) else previous
        types.append(_LEFT if word_type == _NUMBER and previous == _LEFT else word_type)  # Rule W7.
    level_by_type = {_LEFT: 2 * base_level, _RIGHT: 1, _NUMBER: 2}
    sides = [base_type, *(_RIGHT if word_type == _NUMBER else word_type for word_type in types), base_type]
    levels: list[int] = []
    for word_type, run in groupby(types):
        length = len(list(run))
        before, after = sides[len(levels)], sides[len(levels) + length + 1]
        neutral_type = before if before == after else base_type  # Rules N1 and N2.
        levels += [level_by_type[neutral_type if word_type == _NEUTRAL else word_type]] * length
    return levels


def reorder_line(levels: Sequence[int]) -> list[int]:
    """Return the indices of one line's words from left to right (rule L2)."""
    order = list(range(len(levels)))
    for min_level in range(max(levels, default=0), 0, -1):
        runs = [(is_reversed, list(run)) for is_reversed, run in groupby(order, lambda i: levels[i] >= min_level)]  # noqa: B023
        order = [index for is_reversed, run in runs for index in (run[::-1] if is_reversed else run)]
    return order


def _classify_word(word: str) -> str:
    types = list(map(bidirectional, word))
    default = _NUMBER if "EN" in types or "AN" in types else _NEUTRAL
    return next((_STRONG_TYPES[name] for name in types if name in _STRONG_TYPES), default)
