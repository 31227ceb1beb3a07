"""Shorten a long sentence to the parts around its cues, and wrap text by terminal columns."""

from collections.abc import Iterator

from svw.checking.findings import Finding
from svw.checking.ranges import Range, RangeSet
lazy from svwcore.text.display import measure_column_width

MAX_LENGTH = 240  # A longer sentence is cut.
CONTEXT_LENGTH = 60  # Characters on each side of a cue.
MAX_RANGES = 4
ELLIPSIS = "…"


def excerpt_sentence(finding: Finding) -> tuple[str, list[Range]]:
    """Return the sentence, cut if it is long, and the ranges of the cues in it."""
    return _cut_text(finding.text, [(cue.offset, cue.offset + len(cue.text)) for cue in finding.cues])


def excerpt_fix(old_text: str, new_text: str) -> str:
    """Return `new_text`, cut around its first and last difference from `old_text` if it is long."""
    start = _measure_common_prefix(old_text, new_text)
    end = max(start, len(new_text) - _measure_common_prefix(old_text[::-1], new_text[::-1]))
    return _cut_text(new_text, [(start, end)] if end - start <= CONTEXT_LENGTH else [(start, start), (end, end)])[0]


def _measure_common_prefix(first: str, second: str) -> int:
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)


def _cut_text(text: str, ranges: list[Range]) -> tuple[str, list[Range]]:
    """Keep the context of the first `MAX_RANGES` of `ranges`, and return the text with the ranges that remain."""
    if len(text) <= MAX_LENGTH:
        return text, ranges
    excerpt = ""
    shifted_ranges: list[Range] = []
    end = 0
    for start, end in RangeSet(_find_context(text, *item) for item in ranges[:MAX_RANGES] or [(0, CONTEXT_LENGTH)]):
        excerpt += f"{ELLIPSIS} " if start else ""
        shift = len(excerpt) - start
        shifted_ranges += ((first + shift, min(last, end) + shift) for first, last in ranges if start <= first < end)
        excerpt += f"{text[start:end]} "
    return excerpt + ELLIPSIS if end < len(text) else excerpt[:-1], shifted_ranges


def _find_context(text: str, start: int, end: int) -> Range:
    """Extend a range on both sides, to word boundaries where there are any."""
    end = min(end, start + CONTEXT_LENGTH)
    first, last = max(start - CONTEXT_LENGTH, 0), min(end + CONTEXT_LENGTH, len(text))
    if first > 0:
        first = max(first, text.find(" ", first, start) + 1)
    if last < len(text) and (space_offset := text.rfind(" ", end, last)) >= 0:
        last = space_offset
    return first, last


def wrap_text(text: str, width: int) -> Iterator[range]:
    """Yield the offsets of each line. `textwrap` neither returns offsets nor measures wide characters."""
    start = line_width = 0
    if len(text) > width or not text.isascii():
        widths = measure_characters(text)
        for offset, character_width in enumerate(widths):
            line_width += character_width
            if line_width > width:
                space_offset = text.rfind(" ", start + 1, offset + 1)
                yield range(start, offset if space_offset < 0 else space_offset)
                start = offset if space_offset < 0 else space_offset + 1
                line_width = sum(widths[start : offset + 1])
    yield range(start, len(text))


def measure_characters(text: str) -> list[int]:
    """Return the number of terminal columns of each character."""
    if text.isascii():
        return [1] * len(text)
    return [1 if character.isascii() else measure_column_width(character) for character in text]
