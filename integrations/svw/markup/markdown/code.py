"""Locates Markdown fences and code spans for the passes that run before the parser."""

import re
from bisect import bisect_right
from functools import cached_property

from svw.markup.builder import ProseBuilder
from svw.markup.markdown.patterns import CODE
from svw.markup.offsets import Span
from svw.markup.scanning import Lookahead, starts_line

_FENCE_LINE = re.compile(r"\n(?P<margin>[ \t]*+)(?P<marks>`{3,}+|~{3,}+)(?P<info>.*+)")
_NONBLANK_LINE = re.compile(r"\n(?P<margin>[ \t]*+)(?=\S)(?P<marks>`{3,}+|~{3,}+|)(?P<info>.*+)")
_QUOTED_LINE = re.compile(r"\n(?P<margin>[ \t>]*+)(?P<marks>`{3,}+|~{3,}+|)(?P<info>.*+)")
_LIST_ITEM = re.compile(r"([ \t]*+)(?:[-*+]|\d++[.)])[ \t]")
_OPENING_MARKS = re.compile(r"[ \t]*+(`{3,}+|~{3,}+)")
_TRAILING_SPACE = re.compile(r"\s*+\Z")
_MAX_LOOKBEHIND = 2000


def find_fence_end(opener: re.Match[str]) -> int | None:
    """Return the end of the fence, at any indentation, that a match of `CODE` opens, or None if it opens none.

    The end of the enclosing block quote or list item also ends a fence.
    """
    text, start = opener.string, opener.start()
    if opener.lastgroup == "more" or not starts_line(text, start, " \t>-*+.)0123456789"):
        return None
    margin = text[text.rfind("\n", 0, start) + 1 : start]
    quote_depth = margin.count(">")
    item_indent = _find_item_indent(text, start, len(margin)) if margin and not quote_depth else None
    pattern = _QUOTED_LINE if quote_depth else _FENCE_LINE if item_indent is None else _NONBLANK_LINE
    is_in_example = False  # Whether a more indented fence is open, which this one only displays.
    for line in pattern.finditer(text, opener.end()):
        if line["margin"].count(">") < quote_depth:
            return line.start()
        if line["marks"].startswith(opener[0]) and line["margin"].count(">") == quote_depth:
            is_indented = len(line["margin"]) >= len(margin) + 4
            if not line["info"].strip() and not (is_indented and is_in_example):
                return line.end()
            is_in_example = is_indented and not is_in_example
        if item_indent is not None and len(line["margin"]) <= item_indent:
            return line.start()
    return len(text)


def _find_item_indent(text: str, start: int, column: int) -> int | None:
    """Return the indentation of the list marker whose item contains `start`, which is at `column`."""
    for line in reversed(text[max(start - _MAX_LOOKBEHIND, 0) : start].split("\n")):
        if line.strip() and len(line) - len(line.lstrip()) < column:
            item = _LIST_ITEM.match(line)
            return item.end(1) if item else None
    return None


def warn_if_unclosed(builder: ProseBuilder, start: int, end: int) -> None:
    """Add a warning if the code block at `start:end` is a fence that only the end of the text closes."""
    text = builder.frame.text
    opener = _OPENING_MARKS.match(text, start)
    if not opener or not _TRAILING_SPACE.match(text, end):
        return
    last_line = text[start:end].rstrip().partition("\n")[2].rpartition("\n")[2].lstrip(" \t>")
    if last_line and not (last_line.startswith(opener[1]) and not last_line.strip(opener[1][0])):
        builder.warn_unclosed(*opener.span(1))


class CodeIndex:
    """The ranges of code in `text`, computed on first use."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lookahead = Lookahead(text)

    def overlaps_boundary(self, start: int, end: int) -> bool:
        """Return whether the range starts or ends in code. False if it cannot cross a code boundary."""
        boundary = self._lookahead.find_next("[`\n]", start)
        return bool(boundary and boundary.start() < end) and (start in self or end - 1 in self)

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._ranges, (offset, len(self._text)))
        return index > 0 and offset < self._ranges[index - 1][1]

    @cached_property
    def _ranges(self) -> list[Span]:
        pattern = re.compile(CODE, re.MULTILINE | re.VERBOSE)
        ranges = []
        position = 0
        while match := pattern.search(self._text, position):
            position = find_fence_end(match) or match.end()
            ranges.append((match.start(), position))
        return ranges
