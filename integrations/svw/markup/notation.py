"""Punctuation that does not have its usual meaning, in any format.

Each such character becomes a placeholder, so offsets are preserved.
"""

import re
from collections.abc import Callable, Iterator

from svw.markup.offsets import Span
from svwcore.text.placeholders import PLACEHOLDER

# Few documents need these patterns, so each is compiled on first use.
_OPERAND = rf"(?:{PLACEHOLDER}|\d)"
_BEFORE_RANGE = rf"{_OPERAND},?\s?\Z"
_AFTER_RANGE = rf",?\s?{_OPERAND}"
_BEFORE_TRUNCATION = r"\b(?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[A-Za-z\d]{6,}+\Z"  # A hash or a key.
_MAX_LOOKBEHIND = 70
_EMOJI_NAME = r":(?<=\n\n:)[a-z\d_+-]++:(?=\n\n|\Z)"
# The core reads the text between a pair of these delimiters as math or code, which is wrong if it is running text.
_DOLLAR_PAIR = r"\$(?=([^\s$][^$\n\\]*+)(?<=\S)\$(?!\w))"
_BACKTICK_PAIR = r"`(?<!\S`)(?=(\w(?:[^`\n]++|\n(?!\n))*+)`)"
_THREE_WORDS = r"[A-Za-z]{2}[.,!?]? [A-Za-z'’]{2,}+[.,!?]? [A-Za-z]{2}"
_SENTENCE_BOUNDARY = r"[a-z]{2}[.!?]\s++[A-Z][a-z]"


def mask_notation(text: str, is_cell: Callable[[int], bool] | None) -> str:
    """Return `text` with notation masked. `is_cell` returns whether an offset is in a cell; None if there are none."""
    spans = [span for ellipsis in ("...", "…") for span in _iter_spans(text, ellipsis) if _is_omission(text, *span)]
    if is_cell:
        spans += [match.span() for match in re.finditer(_EMOJI_NAME, text) if is_cell(match.start())]
    if "$" in text:
        spans += [match.span() for match in re.finditer(_DOLLAR_PAIR, text) if re.search(_THREE_WORDS, match[1])]
    if "`" in text:
        spans += [
            match.span() for match in re.finditer(_BACKTICK_PAIR, text) if re.search(_SENTENCE_BOUNDARY, match[1])
        ]
    if not spans:
        return text
    parts: list[str] = []
    cursor = 0
    for start, end in sorted(spans):
        parts += text[cursor:start], PLACEHOLDER * (end - start)
        cursor = end
    return "".join([*parts, text[cursor:]])


def _iter_spans(text: str, literal: str) -> Iterator[Span]:
    """Yield the occurrences of `literal`. `str.find` is three times as fast as a pattern."""
    end = 0
    while (start := text.find(literal, end)) >= 0:
        end = start + len(literal)
        yield start, end


def _is_omission(text: str, start: int, end: int) -> bool:
    """Return whether the ellipsis at `start:end` abbreviates a series or an identifier, rather than marking a pause."""
    before = text[max(start - _MAX_LOOKBEHIND, 0) : start]
    is_series = re.match(_AFTER_RANGE, text[end : end + 3]) and re.search(_BEFORE_RANGE, before[-3:])
    return bool(is_series or (before[-1:].isalnum() and re.search(_BEFORE_TRUNCATION, before)))
