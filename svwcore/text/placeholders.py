"""Mask inline code, math and URLs, which carry no register information, with one placeholder character.

The patterns match folded text, so they need not handle typographic variants.
"""

import re
from collections.abc import Callable
from functools import partial
from string import ascii_letters, digits
from unicodedata import normalize

import numpy as np

from svwcore.text.characters import DELIMITER_FOLDS, PLACEHOLDER, fold_text

__all__ = ["PLACEHOLDER", "find_masked_in_folded", "find_masked_ranges", "has_letters", "mask_code_and_urls"]

# No pattern crosses a blank line, so texts joined by one cannot affect each other.
_SOFT_BREAK = rb"\n(?![ \t\r]*+\n)"
# The first branch is a shortcut for nearly every span: single backticks on one line.
_CODE = rb"(?<!`)(?:`[^`\n]++`(?!`)|(`{1,3}+)(?!`)(?:[^`\n]++|%b|(?!\1(?!`))`++)++\1)" % _SOFT_BREAK
# Pandoc's rule excludes prices and shell variables: no space inside either dollar, and no word after the last.
_MATH = rb"(?<![\\$\w])(?:\$\$(?:[^$\n]++|%b)++\$\$|\$(?!\s)[^$\n]++(?<![\s\\/(-])\$(?!\w))" % _SOFT_BREAK
# Closing punctuation belongs to the sentence, unless it closes a bracket that the address opened.
_ADDRESS = rb"(?:[^%(outside)b(%(closing)b]++|\([^\s()]*+\)|[%(closing)b]++(?=[^%(outside)b(]))++" % {
    b"outside": rb'\s<>"`)' + DELIMITER_FOLDS,
    b"closing": rb".,;:!?'*\]",
}
_AFTER_SCHEME = rb"(?<=[0-9A-Za-z]:)//" + _ADDRESS
_WEB_HOST = rb"(?<!\w)www\." + _ADDRESS
_SCHEME_CHARACTERS = (ascii_letters + digits).encode()
_MAX_SCHEME_LENGTH = 16


def mask_code_and_urls(text: str) -> str:
    """Replace each code span, formula and URL with a placeholder, padded to preserve offsets."""
    segments: list[str] = []
    offset = 0
    for start, end in find_masked_ranges(text):
        segments += text[offset:start], PLACEHOLDER.ljust(end - start)
        offset = end
    segments.append(text[offset:])
    return "".join(segments)


def find_masked_ranges(text: str) -> list[tuple[int, int]]:
    """Return the ranges of code spans, math and URLs, ascending and disjoint."""
    # Most sentences have no opener, and folding one costs far more than this test. Full-width forms are openers too.
    ascii_text = normalize("NFKD", text).encode("ascii", "ignore")
    if not any(opener in ascii_text for opener in (b"`", b"$", b"//", b"www.")):
        return []
    return find_masked_in_folded(fold_text(text, lowercase=False).codes)


def find_masked_in_folded(text: bytearray) -> list[tuple[int, int]]:
    matches = _find_match_spans(_CODE, text, partial(text.find, ord("`")))
    matches += _find_match_spans(_MATH, text, partial(text.find, ord("$")))
    for start, end in _find_match_spans(_AFTER_SCHEME, text, partial(text.find, ord("/"))):
        prefix = text[max(start - _MAX_SCHEME_LENGTH, 0) : start - 1]
        matches.append((start - 1 - len(prefix) + len(prefix.rstrip(_SCHEME_CHARACTERS)), end))
    is_w = np.frombuffer(text, np.uint8) == ord("w")
    starts_ww = (is_w[:-1] & is_w[1:]).tobytes()
    matches += _find_match_spans(_WEB_HOST, text, partial(starts_ww.find, True))
    spans, end = [], 0
    for span in sorted(matches):
        if span[0] >= end:
            spans.append(span)
            end = span[1]
    return spans


def _find_match_spans(pattern: bytes, text: bytearray, find_opener: Callable[[int], int]) -> list[tuple[int, int]]:
    """Return the spans of `re.finditer`, given `find_opener(offset)`: the next possible start of a match, or -1.

    A search for one byte is many times faster than any other. A text with no opener needs no pattern compiled.
    """
    spans = []
    if (position := find_opener(0)) >= 0:
        match_at = re.compile(pattern).match
        while position >= 0:
            if match := match_at(text, position):
                spans.append(match.span())
            position = find_opener(match.end() if match else position + 1)
    return spans


def has_letters(text: str) -> bool:
    """Return whether `text` has a letter outside its code spans and URLs."""
    return any(map(str.isalpha, mask_code_and_urls(text)))
