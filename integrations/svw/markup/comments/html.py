"""Inline comments, for HTML and for the formats that embed HTML or JSX."""

import re
from collections.abc import Iterator

from svw.markup.comments.proposals import Insertion, Proposals, format_comment
from svw.markup.prose import Prose

_CLOSING_MARKS = re.compile(r"[*_~\]]*+")
_RAW_TEXT_TAG = re.compile(r"<(/?)(?:iframe|noembed|noframes|plaintext|title|xmp)[\s>]", re.IGNORECASE)
_UNMARKED_WORD = re.compile(r"(?<!\S)[^\W_]++[,;]?(?=\s)")
_AUTOLINK = re.compile(r"://|www\.|@")


def propose_insertions(prose: Prose, start: int, end: int, directive: str = "ignore") -> Proposals:
    source_start, source_end = prose.get_source_range(start, end)
    if not _is_raw_text(prose, source_start):
        for offset in _iter_offsets(prose, source_start, source_end):
            yield [Insertion(offset, format_comment(prose, directive))]


def _is_raw_text(prose: Prose, offset: int) -> bool:
    """Return whether `offset` of the source is in an element in which a browser displays comments."""
    tags = list(_RAW_TEXT_TAG.finditer(prose.source, 0, offset))
    return bool(tags) and not tags[-1][1] and prose.format == "html"


def _iter_offsets(prose: Prose, start: int, end: int) -> Iterator[int]:
    """Yield the end of the sentence at `start:end` of the source, then positions inside it."""
    source = prose.source
    marks_end = marks.end() if (marks := _CLOSING_MARKS.match(source, end)) else end
    if source.startswith("{", marks_end):
        return  # Attributes must be adjacent to their element, and a template block may be expanded into a title.
    # An autolink ends at "<" but not at "{", so it would include an MDX comment.
    if prose.format != "mdx" or not _AUTOLINK.search(source[start:end].split()[-1]):
        yield from dict.fromkeys([marks_end, end])
    yield from reversed([word.end() for word in _UNMARKED_WORD.finditer(source, start, end)])
