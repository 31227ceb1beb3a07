"""Converts pyromark's events to prose. `EventReader.read_events` dominates the run time on a large tree."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyromark
lazy from pyromark.event import Range

from svw.markup.builder import BREAK, FILLER, MARKER, Kind, Origin, ProseBuilder, Reader
from svw.markup.offsets import Segment, SourceMap
from svw.markup.scanning import Lookahead
from svwcore.text.placeholders import PLACEHOLDER
lazy from svw.markup.elements import INLINE_CODE, ElementHandler
lazy from svw.markup.html_reader import HtmlReader
lazy from svw.markup.markdown.code import warn_if_unclosed
lazy from svw.markup.markdown.myst import read_directive, read_role

# Math and front matter are disabled: pyromark reports false positives for both.
_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
)
_TAG_NAME = re.compile(r"<(/?)([A-Za-z][\w-]*+)")
# One tag whose element has no raw text.
_LONE_TAG = re.compile(
    r"""</?(?!(?i:script|style|title|textarea|plaintext))[A-Za-z](?:[^<>"']++|"[^"]*+")*+>(?=\s*+\Z)"""
)
# The end of these needs no action: they are inline, or the next event starts or ends a block.
_IGNORED_ENDS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Paragraph", "Item", "TableCell", "TableRow"})
_KINDS: dict[str, Kind] = {"Item": "item", "TableCell": "cell"}


class EventReader:
    """Reads `builder.frame.text`, and passes the body of a directive to `scan_nested`.

    MDX sets `indented_code=False`, because indentation is insignificant there.
    """

    def __init__(self, builder: ProseBuilder, scan_nested: Reader, *, indented_code: bool = True) -> None:
        self._scan_nested = scan_nested
        self._builder = builder
        self._frame = builder.frame
        self._indented_code = indented_code
        self._events: Iterator[tuple[Any, Range]] = _PARSER.events_with_range(builder.frame.text)
        self._quoted_stack: list[bool] = []
        self._last_fence: tuple[Range, int] | None = None  # Its range, and the segment count before it.
        self._has_elements = False
        self._lookahead = Lookahead(builder.frame.text)

    def read_events(self, kind: Kind = "paragraph") -> None:
        """Read the text. `kind` applies to a paragraph at its start."""
        builder = self._builder
        segments, origins = builder.segments, builder.origins
        builder.start_block(kind)
        is_masked = FILLER in self._frame.text or MARKER in self._frame.text
        # An event is a one-key dict or a string, and `in` works on both. Branches are ordered by frequency.
        for event, origin in self._events:
            if "Text" in event:
                if is_masked and (FILLER in event["Text"] or MARKER in event["Text"]):
                    builder.add_text(event["Text"], *self._frame.resolve_origin(origin))
                else:
                    segments.append(event["Text"])
                    origins.append(origin)
            elif "End" in event:
                tag = event["End"]
                if type(tag) is str:
                    if tag in _IGNORED_ENDS:
                        continue
                elif "BlockQuote" in tag:
                    builder.quoted = self._quoted_stack.pop()
                builder.start_block()
            elif type(event) is str:
                if event == "Rule":
                    builder.start_block()
                else:  # A line break.
                    segments.append(" ")
                    origins.append(origin)
            elif "Start" in event:
                tag = event["Start"]
                if tag == "Paragraph":
                    if segments[-1] is not BREAK:
                        builder.start_block()
                elif type(tag) is not str:
                    if "Link" not in tag and "List" not in tag:  # The first item of a list starts a block.
                        self._handle_start_tag(tag, origin)
                elif tag in _KINDS:
                    builder.start_block(_KINDS[tag])
                elif tag == "HtmlBlock":
                    self._read_html_block(origin)
            elif "Code" in event:
                if segments[-1][-1:] == "}":
                    read_role(builder, *self._frame.resolve_origin(origin))
                else:
                    segments.append(PLACEHOLDER)
                    origins.append(origin)
            elif "InlineHtml" in event:
                self._read_inline_html(event["InlineHtml"], origin, is_in_paragraph=True)
        builder.start_block()
        if not builder.is_nested:
            self._warn_unclosed_blocks()

    def _warn_unclosed_blocks(self) -> None:
        if self._last_fence and self._last_fence[1] == len(self._builder.segments):
            warn_if_unclosed(self._builder, *self._frame.resolve_origin(self._last_fence[0]))
        if self._has_elements:
            self._elements.close_document()

    def _handle_start_tag(self, tag: dict[str, Any], origin: Range) -> None:
        builder = self._builder
        if "Image" in tag:
            self._skip_image()
            builder.segments.append(PLACEHOLDER)
            builder.origins.append(origin)
            return
        if "CodeBlock" in tag:
            builder.start_block()
            self._read_code_block(tag["CodeBlock"], origin)
            return
        if "BlockQuote" in tag:
            self._quoted_stack.append(builder.quoted)
            builder.quoted = True
        builder.start_block("heading" if "Heading" in tag else "paragraph")

    def _skip_image(self) -> None:
        depth = 1
        for event, _ in self._events:
            depth += 1 if "Start" in event else -1 if "End" in event else 0
            if not depth:
                return

    def _read_code_block(self, style: str | dict[str, str], origin: Range) -> None:
        if isinstance(style, dict):
            self._last_fence = origin, len(self._builder.segments)
            if style["Fenced"][:1] == "{":
                start, _ = self._frame.resolve_origin(origin)
                read_directive(self._builder, start, SourceMap(self._consume_lines()), self._scan_nested)
                return
        elif not self._indented_code:
            body = SourceMap(self._consume_lines())
            with self._builder.enter_nested_frame(body.text, body.locate_range):
                EventReader(self._builder, self._scan_nested, indented_code=False).read_events()
            return
        self._skip_block()

    def _skip_block(self) -> None:
        for event, _ in self._events:
            if "End" in event:
                return

    def _consume_lines(self) -> list[Segment]:
        """Consume the rest of a code or HTML block and return its lines, without container margins."""
        lines = []
        for event, origin in self._events:
            if "End" in event:
                break
            (text,) = event.values()
            lines.append((text, *self._frame.resolve_origin(origin)))
        return lines

    def _read_html_block(self, origin: Range) -> None:
        builder = self._builder
        if builder.segments[-1] is not BREAK:
            builder.start_block()
        start, end = self._frame.resolve_origin(origin)
        if start and self._frame.text[start - 1] != "\n":
            self._read_html(self._consume_html_block(start), start)
        else:  # A block that starts a line is not in a container.
            self._skip_block()
            if tag := _LONE_TAG.match(self._frame.text, start, end):
                self._read_inline_html(tag[0], tag.span())
            else:
                self._read_html(self._frame.text[start:end], start)
        builder.start_block()

    def _consume_html_block(self, end: int) -> str:
        """Consume an HTML block and return its text from offset `end` on, with spaces for container margins."""
        parts: list[str] = []
        for _, first, last in self._consume_lines():
            parts += " " * (first - end), self._frame.text[max(first, end) : last]
            end = max(last, end)
        return "".join(parts)

    def _read_inline_html(self, html: str, origin: Origin, *, is_in_paragraph: bool = False) -> None:
        """Handle exactly one tag or comment. A single tag does not need the HTML parser."""
        start, end = self._frame.resolve_origin(origin)
        tag = _TAG_NAME.match(html)
        if not tag:
            self._read_html(html.ljust(end - start)[: end - start], start)
            return
        if not tag[1]:
            name, blank_line = tag[2].lower(), None
            if is_in_paragraph and name in INLINE_CODE:
                blank_line = self._lookahead.find_next(r"\n[ \t]*+\n", end)
            self._elements.open_element(name, start, end, blank_line.start() if blank_line else None)
        if tag[1] or html.endswith("/>"):
            self._elements.close_element(tag[2].lower(), start, end)

    def _read_html(self, html: str, start: int) -> None:
        # Avoid importing the HTML parser for the many pages whose only HTML is comments.
        comment, closer, rest = html.partition("-->")
        is_valid_comment = comment.startswith("<!--") and comment[4:6].strip("-")[:1] != ">"
        if is_valid_comment and closer and not rest.strip():
            self._builder.add_comment(comment[4:], start, start + len(comment) + len(closer))
        else:
            self._html_reader.read_fragment(html, start)

    @cached_property
    def _elements(self) -> ElementHandler:
        self._has_elements = True
        return ElementHandler(self._builder)

    @cached_property
    def _html_reader(self) -> HtmlReader:
        return HtmlReader(self._builder, self._elements)
