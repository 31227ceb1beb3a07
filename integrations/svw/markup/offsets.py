"""Mappings from a derived text to its source. Few ranges are ever requested, so all mappings are lazy."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

type Span = tuple[int, int]
type Segment = tuple[str, int, int]  # Derived text, and its source range.
type Locator = Callable[[int, int], Span]


def locate_in_segment(origin: Span, length: int, offset: int) -> Span:
    """Return the range of the character at `offset` of a segment of `length`: all of `origin`, unless it is a copy."""
    return (origin[0] + offset, origin[0] + offset + 1) if origin[1] - origin[0] == length else origin


class SourceMap:
    """Maps ranges of a text that was joined from `segments`, which are consumed on first use."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._pending_segments = segments

    @cached_property
    def _segments(self) -> list[Segment]:
        return list(self._pending_segments)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(text) for text, _, _ in self._segments), initial=0))

    @cached_property
    def text(self) -> str:
        return "".join([text for text, _, _ in self._segments])

    def locate_range(self, start: int, end: int) -> Span:
        """Return the source range of a non-empty range of `text`."""
        return self._locate_character(start)[0], self._locate_character(end - 1)[1]

    def _locate_character(self, offset: int) -> Span:
        index = bisect_right(self._starts, offset) - 1
        text, start, end = self._segments[index]
        return locate_in_segment((start, end), len(text), offset - self._starts[index])


def iter_replaced_segments(
    pattern: re.Pattern[str], replace: Callable[[str], str], source: str, start: int, end: int
) -> Iterator[Segment]:
    """Yield the segments of `source[start:end]`, with `replace` applied to each match of `pattern`."""
    for match in pattern.finditer(source, start, end):
        yield source[start : match.start()], start, match.start()
        yield replace(match[0]), *match.span()
        start = match.end()
    yield source[start:end], start, end


class LineEndIndex:
    r"""Maps ranges of `source[start:]` with each \r\n replaced by \n to `source`."""

    def __init__(self, source: str, start: int) -> None:
        self._source = source
        self._start = start

    @cached_property
    def _shortened_line_ends(self) -> list[int]:
        return [end.start() - dropped for dropped, end in enumerate(re.finditer("\r\n", self._source), self._start)]

    def locate_range(self, start: int, end: int) -> Span:
        ends = self._shortened_line_ends
        return self._start + start + bisect_left(ends, start), self._start + end + bisect_left(ends, end)


class Utf8Index:
    """Converts UTF-8 byte offsets of `text` to code-point offsets."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _continuation_bytes(self) -> Sequence[int]:
        # For one offset at a time, `bisect` on a memoryview is several times faster than `searchsorted`.
        return np.flatnonzero(np.frombuffer(self._text.encode(), np.int8) < -64).data

    def to_code_point(self, byte_offset: int) -> int:
        return byte_offset if self._text.isascii() else byte_offset - bisect_left(self._continuation_bytes, byte_offset)
