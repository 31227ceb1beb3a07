"""Converts between code point offsets and LSP positions. No other module depends on the position encoding."""

from bisect import bisect_right
from functools import cached_property

from lsprotocol import types

from svw.checking.findings import Span
from svw.markup import LineIndex

# For each position encoding: its codec, and the size of a code unit in bytes.
_CODE_UNITS: dict[str, tuple[str, int]] = {
    types.PositionEncodingKind.Utf8: ("utf-8", 1),
    types.PositionEncodingKind.Utf16: ("utf-16-le", 2),
    types.PositionEncodingKind.Utf32: ("utf-32-le", 4),
}


class Positions:
    """The positions of one text. The conversion in pygls splits lines at U+2028, and rescans the text each time."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec, self._unit_size = _CODE_UNITS[encoding]
        self._cursor = (0, 0, 0)  # Line, offset, code units. Resuming here keeps a long line linear in time.

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self._text)

    def to_range(self, start: int, end: int) -> types.Range:
        return self.convert_span(Span.from_offsets(start, end, self._lines))

    def convert_span(self, span: Span) -> types.Range:
        """Unlike `to_range`, this needs no index of the lines, which would be built again after each edit."""
        start = self._to_position(span.start, span.line - 1, span.column - 1)
        return types.Range(start, self._to_position(span.end, span.end_line - 1, span.end_column - 1))

    def to_offset(self, position: types.Position) -> int:
        """Clamp `position` to the end of its line, and round it down to the start of a character."""
        start, end = self._get_line_range(position.line)
        character_ends = range(start + 1, end + 1)
        return start + bisect_right(character_ends, position.character, key=lambda stop: self._count_units(start, stop))

    def _to_position(self, offset: int, line: int, column: int) -> types.Position:
        cursor_line, start, unit_count = self._cursor
        if line != cursor_line or offset < start:
            start, unit_count = offset - column if line else 0, 0
        unit_count += self._count_units(start, offset)
        self._cursor = line, offset, unit_count
        return types.Position(line, unit_count)

    def _get_line_range(self, line: int) -> tuple[int, int]:
        start, end = self._lines.get_line_range(line + 1)
        return (start if line else 0), end  # An editor that sends a byte order mark also counts it.

    def _count_units(self, start: int, end: int) -> int:
        return len(self._text[start:end].encode(self._codec, "surrogatepass")) // self._unit_size
