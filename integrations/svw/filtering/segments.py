"""Split texts into sentences of bounded length."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate, pairwise

from svwcore.text.batches import SEPARATOR
from svwcore.text.sentences import split_sentences

MAX_SENTENCE_CHARACTERS = 1000  # A longer one is taken for unpunctuated text, such as captions.
_FRAGMENT = re.compile(r"\S.{0,199}(?<!\s)(?!\S)|\S{1,200}")  # Whole words of one line, if they fit.
_SENTENCE_MARKS = ".!?\n…。！？"


def split_segments(text: str) -> list[str]:
    """Return the sentences of `text`, each one over the limit as fragments of at most 200 characters."""
    return _slice_segments(text, split_sentences(text))


def split_documents(texts: list[str]) -> list[list[str]]:
    """Return `split_segments` of each text, from one pass: a call of the splitter costs as much as a paragraph."""
    joined = SEPARATOR.join(texts)
    spans = split_sentences(joined)
    text_starts = accumulate((len(text) + len(SEPARATOR) for text in texts), initial=0)
    span_offsets = [bisect_left(spans, (start, 0)) for start in text_starts]
    return [_slice_segments(joined, spans[first:stop]) for first, stop in pairwise(span_offsets)]


def can_have_segments(text: str) -> bool:
    """Return False if `text` is certainly one segment, which is much faster than splitting it."""
    return len(text) > MAX_SENTENCE_CHARACTERS or any(map(text.rstrip()[:-1].__contains__, _SENTENCE_MARKS))


def _slice_segments(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    segments = []
    for start, end in spans:
        if end - start <= MAX_SENTENCE_CHARACTERS:
            segments.append(text[start:end])
        else:
            segments += _FRAGMENT.findall(text, start, end)
    return segments
