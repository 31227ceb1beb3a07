"""Measure and truncate displayed text. The unit is the grapheme cluster, so a flag or an accent is never split."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from unicodedata import category, east_asian_width, iter_graphemes

# Helvetica and Arial, in ems. An SVG cannot query the viewer's font metrics.
_GROUP_WIDTHS = {"ijl'’‘|": 0.23, " !,./:;I[]\\ft": 0.28, '()-r`{}"*“”': 0.35, "w": 0.72, "mM%": 0.85, "W@…—": 1.0}
_WIDTHS = {character: width for group, width in _GROUP_WIDTHS.items() for character in group}
_EMOJI_SELECTOR = "\ufe0f"
_REGIONAL_INDICATORS = range(0x1F1E6, 0x1F200)


def measure_column_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    return len(text) if text.isascii() else sum(map(_measure_grapheme_columns, _split_graphemes(text)))


def estimate_em_width(text: str) -> float:
    """Return the approximate width of `text` in a sans-serif font."""
    return sum(map(_estimate_grapheme_width, _split_graphemes(text)))


def truncate_to_width(text: str, max_ems: float) -> str:
    """Return `text`, or if it exceeds `max_ems`, the longest prefix that fits with an ellipsis."""
    if text.isascii() and len(text) <= max_ems:
        return text
    total_width, length, prefix_length = 0.0, 0, 0
    for grapheme in _split_graphemes(text):
        total_width += _estimate_grapheme_width(grapheme)
        length += len(grapheme)
        if total_width > max_ems:
            return f"{text[:prefix_length]}…"
        if total_width + _WIDTHS["…"] <= max_ems:
            prefix_length = length
    return text


def find_grapheme_boundaries(text: str) -> range | list[int]:
    """Return the offsets at which `text` may be cut, ascending, from 0 to its length."""
    return range(len(text) + 1) if text.isascii() else [0, *accumulate(map(len, _split_graphemes(text)))]


def _split_graphemes(text: str) -> Iterable[str]:
    return text if text.isascii() else map(str, iter_graphemes(text))


@lru_cache(4096)
def _measure_grapheme_columns(grapheme: str) -> int:
    spacing = [character for character in grapheme if category(character) not in ("Mn", "Me", "Cf")]
    if not spacing:
        return 0
    is_emoji = _EMOJI_SELECTOR in grapheme or ord(spacing[0]) in _REGIONAL_INDICATORS
    return 2 if is_emoji or east_asian_width(spacing[0]) in "WF" else len(spacing)


@lru_cache(4096)
def _estimate_grapheme_width(grapheme: str) -> float:
    default_width = 0.72 if grapheme.isupper() else 0.56 if grapheme.isascii() else 0.62
    return _WIDTHS.get(grapheme, default_width * measure_column_width(grapheme))
