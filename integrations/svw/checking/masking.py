"""Convert a range of prose to display text, or mask the parts that are not evidence of the author's tone."""

import re
from collections.abc import Iterable
from contextlib import suppress
lazy import json

from svw.checking.ranges import Range, RangeSet
from svw.markup import Prose
from svwcore.text.placeholders import PLACEHOLDER, has_letters, mask_code_and_urls

MAX_QUOTATION_LENGTH = 2000
# Inch marks and apostrophes open no quotation, and an apostrophe inside a word closes none. The character class comes
# first because the search then skips to the next mark much faster.
_QUOTATION = r"""(?x) ["“«'‘] (?<!\w.) (?:
    (?<=") (?!\s) [^"]++ (?<!\s) "  |  (?<=“) [^“”]++ ”  |  (?<=«) [^«»]++ »
  | (?<=['‘]) (?![\s\d]) (?:[^'‘’]++|(?<=\w)['’](?=\w))++ (?<!\s) ['’]
) (?!\w)"""


def get_display_text(prose: Prose, start: int, end: int) -> str:
    """Return `prose.text[start:end]` on one line, with each placeholder replaced by its source text."""

    def expand_placeholder(match: re.Match[str]) -> str:
        original = prose.source[slice(*prose.get_source_range(start + match.start(), start + match.end()))]
        if prose.format == "notebook":
            with suppress(ValueError):  # The range may span more than one JSON string.
                original = "".join(json.loads(f'["{original}"]', strict=False))
        return re.sub(r"[\r\n][\s>]*", " ", original)

    text = prose.text[start:end]
    if PLACEHOLDER in text:
        text = re.sub(PLACEHOLDER, expand_placeholder, text)
    # The only printable whitespace is the space.
    return text if text.isprintable() and "  " not in text else re.sub(r"\s+", " ", text)


def mask_ranges(text: str, start: int, end: int, ranges: Iterable[Range]) -> str:
    """Return `text[start:end]` with a placeholder for each of `ranges`, padded to preserve offsets."""
    segments: list[str] = []
    cursor = start
    for mask_start, mask_end in RangeSet(ranges):
        mask_start, mask_end = max(mask_start, start), min(mask_end, end)
        if mask_start < mask_end:
            segments += text[cursor:mask_start], PLACEHOLDER.ljust(mask_end - mask_start)
            cursor = mask_end
    return "".join([*segments, text[cursor:end]])


def find_quotations(text: str, start: int, end: int) -> list[Range]:
    """Return the quoted ranges in the paragraph of `text[start:end]`. A quotation may span multiple sentences."""
    min_offset = max(start - MAX_QUOTATION_LENGTH, 0)
    offset = max(text.rfind("\n\n", min_offset, start), min_offset)
    paragraph = text[offset:end] + text[end : end + MAX_QUOTATION_LENGTH].partition("\n\n")[0]
    if not any(mark in paragraph for mark in "\"'“‘«"):
        return []
    matches = re.finditer(_QUOTATION, mask_code_and_urls(paragraph))
    return [(offset + match.start(), offset + match.end()) for match in matches]


def find_exempt_quotations(sentence: str) -> list[Range]:
    """Return the quotations that the checker exempts in `sentence`, unless it has no other words."""
    quotations = find_quotations(sentence, 0, len(sentence))
    return quotations if has_letters(mask_ranges(sentence, 0, len(sentence), quotations)) else []
