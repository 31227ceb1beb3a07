"""The effect of HTML elements on prose, in HTML, Markdown and JSX."""

from collections import Counter
from typing import NamedTuple

from svw.markup.builder import Frame, Kind, ProseBuilder
from svw.markup.directives import invert_name_groups, parse_names

INLINE_CODE = parse_names("code kbd math samp svg tt var")
BLOCK_CODE = parse_names("codeblock pre script style textarea")
_PARAGRAPHS = """
    address article aside blockquote body button caption center details dialog div dl fieldset figcaption
    figure footer form head header hr legend main menu nav ol option p section select table tr ul"""
BLOCKS: dict[str, Kind] = invert_name_groups(
    {"paragraph": _PARAGRAPHS, "heading": "h1 h2 h3 h4 h5 h6 summary title", "item": "dd dt li", "cell": "td th"}
)


_CHILDLESS = parse_names("head hr p")  # These contain no blocks, so their end tags close none.


class _OpenElement(NamedTuple):
    name: str
    segment_count: int
    comment_count: int
    frame: Frame
    start: int
    quoted: bool  # The state outside the element.
    max_end: int | None


class ElementHandler:
    """Handles start and end tags by lower-case name. An end tag also closes the elements that are open inside it.

    Code is added as prose and discarded at its end tag, so an unclosed start tag hides nothing.
    """

    def __init__(self, builder: ProseBuilder) -> None:
        self._builder = builder
        self._code_names = INLINE_CODE | BLOCK_CODE
        self._stack: list[_OpenElement] = []
        self._open_counts: Counter[str] = Counter()
        self._line_break_index = -1  # Of the segment of the last `br`.

    def open_element(self, name: str, start: int, end: int, max_end: int | None = None) -> None:
        """Handle a start tag. An end tag after the offset `max_end` does not make the content code."""
        builder = self._builder
        if name in BLOCKS:
            if name not in _CHILDLESS:
                self._push_element(name, start)
            builder.quoted |= name == "blockquote"
            builder.start_block(BLOCKS[name])
        elif name in self._code_names or (name == "sup" and builder.segments[-1].endswith(tuple('.!?"”)'))):
            self._push_element(name, start, max_end)  # A superscript after punctuation is a footnote mark.
        elif name == "br":
            if self._follows_line_break():
                builder.end_sentence()
            else:
                self._line_break_index = len(builder.segments)
                builder.add_text(" ", start, end)
        elif name == "q":
            builder.add_text("“", start, end)
        elif name == "img":
            builder.add_placeholder(start, end)

    def close_element(self, name: str, start: int, end: int) -> None:
        builder = self._builder
        element = self._pop_element(name)
        if name in BLOCKS:
            builder.start_block()
        elif name == "q":
            builder.add_text("”", start, end)
        elif element and (element.max_end is None or element.frame is not builder.frame or start <= element.max_end):
            builder.truncate_segments(element.segment_count, element.comment_count)
            if name in BLOCK_CODE:
                builder.start_block()
            else:
                builder.add_placeholder(element.start if element.frame is builder.frame else start, end)

    def close_document(self) -> None:
        """Warn about an unclosed `blockquote`, which makes the rest of the text a quotation."""
        element = next((element for element in self._stack if element.name == "blockquote"), None)
        if element and element.frame is self._builder.frame:
            self._builder.warn_unclosed(element.start, element.start + len("<blockquote>"))

    def _follows_line_break(self) -> bool:
        segments, index = self._builder.segments, self._line_break_index
        return index >= 0 and 0 < len(segments) - index <= 3 and "".join(segments[index:]).isspace()

    def _push_element(self, name: str, start: int, max_end: int | None = None) -> None:
        builder = self._builder
        counts = len(builder.segments), len(builder.comments)
        self._stack.append(_OpenElement(name, *counts, builder.frame, start, builder.quoted, max_end))
        self._open_counts[name] += 1

    def _pop_element(self, name: str) -> _OpenElement | None:
        while self._open_counts.get(name):
            element = self._stack.pop()
            self._open_counts[element.name] -= 1
            if element.name == "blockquote":
                self._builder.quoted = element.quoted
            if element.name == name:
                return element
        return None
