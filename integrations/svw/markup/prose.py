"""The result of every reader: a document's prose and the mapping to its source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from svw.markup.builder import BREAK, CommentRecord, Frame, Kind, MarkupWarning, ProseBuilder
from svw.markup.lines import LineIndex
from svw.markup.notation import mask_notation
from svw.markup.offsets import Span, locate_in_segment
from svw.markup.scanning import starts_line
lazy from svw.markup.scopes import ScopeFinder

__all__ = ["Block", "Comment", "MarkupWarning", "Prose"]

_BLOCK = re.compile(r"\S.*+(?:\n[^\S\n]*+\S.*+)*+")
_MAX_BREAK_DISTANCE = 2000


class Block(NamedTuple):
    """A paragraph, heading, list item or table cell. Offsets index `Prose.text`."""

    start: int
    end: int
    kind: Kind
    quoted: bool


class Comment(NamedTuple):
    """A comment that mentions svw. `start:end` is its range in the source."""

    text: str  # Without delimiters and surrounding whitespace.
    start: int
    end: int
    prose_offset: int  # The offset in `Prose.text`.
    is_inline: bool  # Whether it follows prose on its line.
    scope_end: int  # The offset in `Prose.text` at which the next construct ends: a block, list, table, admonition...


class _StepFunction[Value]:
    """Maps an index to the value of the greatest key that does not exceed it. Keys must be ascending."""

    def __init__(self, values: dict[int, Value]) -> None:
        self._indices = list(values)
        self._values = list(values.values())

    def __getitem__(self, index: int) -> Value:
        return self._values[bisect_right(self._indices, index) - 1]


class Prose:
    """`text` is all the prose of `source`, with blank lines between blocks and placeholders for code and math.

    Source offsets, blocks and comments are computed on first use.
    """

    def __init__(self, source: str, format: str, builder: ProseBuilder) -> None:
        self.source = source
        self.format = format
        self.code_directives = builder.code_directives
        self.front_matter = builder.front_matter
        self.warnings: list[MarkupWarning] = builder.warnings
        self._builder = builder
        self._frames, self._styles = _StepFunction(builder.frames), _StepFunction(builder.styles)
        self._cells = _StepFunction(builder.cells) if builder.cells else None
        # The segments take several times the memory of their text, and are cheapest to free while they are in cache.
        segments = builder.segments
        lengths = np.fromiter(chain([-len(BREAK)], map(len, segments)), np.intp, len(segments) + 1)
        self._starts: Sequence[int] = lengths.cumsum().data
        self._unstripped_text = "".join(segments)[len(BREAK) :]
        segments.clear()
        has_cells = ("cell", False) in builder.styles.values()
        self.text = mask_notation(self._unstripped_text.rstrip(), self._is_in_cell if has_cells else None)

    def get_source_range(self, start: int, end: int) -> Span:
        """Return the code-point range in `source` of `text[start:end]`, which must start and end inside blocks."""
        first = self._locate_character(start)
        if end <= start:
            return first[0], first[0]
        return first if end == start + 1 else (first[0], self._locate_character(end - 1)[1])

    @property
    def lines(self) -> LineIndex:
        return self._builder.lines

    @cached_property
    def blocks(self) -> list[Block]:
        """The non-empty blocks, in order."""
        return [self._build_block(match) for match in self._block_matches]

    def get_block_at(self, offset: int) -> Block:
        """Return the block that contains `offset` of `text`, or else the preceding block."""
        # Most documents need few of their blocks, so first try the text between the nearest breaks.
        start = self.text.rfind(BREAK, max(offset - _MAX_BREAK_DISTANCE, 0), offset)
        end = self.text.find(BREAK, offset, offset + _MAX_BREAK_DISTANCE)
        match = _BLOCK.search(self.text, start, end) if min(start, end) >= 0 else None
        if not (match and match.start() <= offset < match.end()):
            match = self._block_matches[bisect_right(self._block_matches, offset, lo=1, key=re.Match.start) - 1]
        return self._build_block(match)

    @cached_property
    def quoted_ranges(self) -> list[Span]:
        """Ascending ranges of `text` that contain exactly the quoted blocks. Much cheaper than `blocks`."""
        styles, get_offset = self._builder.styles, self._get_segment_offset
        steps = pairwise([*styles, len(self._starts) - 1])
        return [(get_offset(first), get_offset(last)) for first, last in steps if styles[first][1]]

    @cached_property
    def comments(self) -> list[Comment]:
        """The comments that mention svw, in order, excluding comment syntax inside code."""
        comments = []
        previous_start, after_prose = 0, False
        get_finder = cache(lambda frame: ScopeFinder(frame.text, self.format))
        for record in self._builder.comments:
            index, text, frame, span, _ = record
            if preceding_text := self._unstripped_text[previous_start : self._starts[index]].rstrip(" \t"):
                after_prose = not preceding_text.endswith("\n")
            offset = self._get_segment_offset(index)
            is_inline = after_prose and not starts_line(frame.text, span[0], " \t>")
            scope_end = offset if is_inline else self._find_scope_end(record, offset, get_finder)
            comments.append(Comment(text, *frame.map_to_source(span), offset, is_inline, scope_end))
            previous_start = self._starts[index]
        return comments

    def get_cell_number(self, offset: int) -> int | None:
        """Return the 1-based number, among all notebook cells, of the cell at `offset`. None in other formats."""
        return self._cells[self._find_segment_index(offset)] if self._cells else None

    @cached_property
    def _block_matches(self) -> list[re.Match[str]]:
        return list(_BLOCK.finditer(self.text))

    def _build_block(self, match: re.Match[str]) -> Block:
        start = match.start()
        return Block(start, start + len(match[0].rstrip()), *self._styles[self._find_segment_index(start)])

    def _find_scope_end(self, record: CommentRecord, offset: int, get_finder: Callable[[Frame], ScopeFinder]) -> int:
        blocks = self.blocks
        first = bisect_right(blocks, offset, key=lambda block: block.end)
        end = record.scope_end or get_finder(record.frame.get_unmasked_frame()).find_scope_end(*record.span)
        if end is None:
            return blocks[first].end if first < len(blocks) else offset
        source_end = record.frame.map_to_source((end - 1, end))[1]
        last = bisect_left(blocks, source_end, first, key=lambda block: self._locate_character(block.start)[0])
        return blocks[last - 1].end if last > first else offset

    def _is_in_cell(self, offset: int) -> bool:
        return self._styles[self._find_segment_index(offset)][0] == "cell"

    def _get_segment_offset(self, segment_index: int) -> int:
        return min(self._starts[segment_index], len(self.text))

    def _find_segment_index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _locate_character(self, offset: int) -> Span:
        index = self._find_segment_index(offset)
        frame, start = self._frames[index], self._starts[index]
        origin = frame.resolve_origin(self._builder.origins[index])
        return frame.map_to_source(locate_in_segment(origin, self._starts[index + 1] - start, offset - start))
