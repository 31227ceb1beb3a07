"""A sentence as markup: with its cues marked, as a diff against its fix, or as context."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from svw.checking.findings import Finding
from svw.output.html import escape_prose
from svwcore.render.direction import is_right_to_left
from svwcore.text.display import find_grapheme_boundaries

MAX_SENTENCE_LENGTH = 600  # A longer sentence shows only the context of its marks.
CONTEXT_LENGTH = 120  # Graphemes.
_MAX_DIFF_TOKENS = 400  # `SequenceMatcher` is quadratic, so a longer change is displayed as one replacement.


class _Segment(NamedTuple):
    text: str
    tag: str = ""


def render_sentence(finding: Finding) -> str:
    segments: list[_Segment] = []
    cursor = 0
    for cue in sorted(finding.cues, key=lambda cue: cue.offset):
        start, end = max(cue.offset, cursor), cue.offset + len(cue.text)
        segments += _Segment(finding.text[cursor:start]), _Segment(finding.text[start:end], "mark")
        cursor = end
    segments.append(_Segment(finding.text[cursor:]))
    return f'<p class="sentence"{_get_direction(finding.text)}>{_render_segments(segments)}</p>'


def render_diff(old_text: str, new_text: str) -> str:
    return f'<dd class="diff"{_get_direction(old_text)}>{_render_segments(list(_compare_texts(old_text, new_text)))}'


def render_context(text: str, keep_end: bool) -> str:
    excerpt = _elide_text(text, keep_start=not keep_end, keep_end=keep_end)
    return f'<p class="context"{_get_direction(text)}>{escape_prose(excerpt)}</p>'


def _get_direction(text: str) -> str:
    return ' dir="rtl"' if is_right_to_left(text) else ""


def _compare_texts(old_text: str, new_text: str) -> Iterator[_Segment]:
    old, new = _split_tokens(old_text), _split_tokens(new_text)
    start = _count_common_tokens(old, new)
    suffix_length = _count_common_tokens(old[start:][::-1], new[start:][::-1])
    prefix, suffix = old[:start], old[len(old) - suffix_length :]
    old, new = old[start : len(old) - suffix_length], new[start : len(new) - suffix_length]
    yield _Segment("".join(prefix))
    # Spaces are junk, so that adjacent changed words are one replacement.
    matcher = SequenceMatcher(str.isspace, old, new if len(old) <= _MAX_DIFF_TOKENS else [], autojunk=False)
    old_index = new_index = 0
    for old_start, new_start, length in [*matcher.get_matching_blocks()[:-1], (len(old), len(new), 0)]:
        yield _Segment("".join(old[old_index:old_start]), "del")
        yield _Segment("".join(new[new_index:new_start]), "ins")
        old_index, new_index = old_start + length, new_start + length
        yield _Segment("".join(old[old_start:old_index] if length else suffix))


def _count_common_tokens(first: list[str], second: list[str]) -> int:
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)


def _split_tokens(text: str) -> list[str]:
    """Split `text` into words and single other graphemes."""
    ends = {match.end() for match in re.finditer(r"\w+(?:['’]\w+)*|\W", text)}
    return [text[start:end] for start, end in pairwise([0, *sorted(ends.intersection(find_grapheme_boundaries(text)))])]


def _render_segments(segments: Sequence[_Segment]) -> str:
    is_long = sum(len(segment.text) for segment in segments) > MAX_SENTENCE_LENGTH
    markup = []
    for index, (text, tag) in enumerate(segments):
        keep_start, keep_end = index > 0 or len(segments) == 1, index < len(segments) - 1
        content = escape_prose(_elide_text(text, keep_start, keep_end) if is_long else text)
        markup.append(f"<{tag}>{content}</{tag}>" if tag and content else content)
    return "".join(markup)


def _elide_text(text: str, keep_start: bool, keep_end: bool) -> str:
    """Replace all but the requested ends of a long `text` with an ellipsis."""
    boundaries = find_grapheme_boundaries(text) if len(text) > 2 * CONTEXT_LENGTH else ()
    if len(boundaries) <= 2 * CONTEXT_LENGTH + 1:
        return text
    head, tail = text[: boundaries[CONTEXT_LENGTH]], text[boundaries[-1 - CONTEXT_LENGTH] :]
    head, tail = head.rpartition(" ")[0] or head, tail.partition(" ")[2] or tail
    return f"{f'{head} ' if keep_start else ''}…{f' {tail}' if keep_end else ''}"
