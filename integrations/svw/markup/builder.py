"""The output of a reader: segments of prose, each with its source range."""

import re
from array import array
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

lazy from pyromark.event import Range

from svw.markup.lines import BYTE_ORDER_MARK, LineIndex
from svw.markup.offsets import LineEndIndex, Locator, Span, Utf8Index
from svwcore.errors import LimitError
from svwcore.text.placeholders import PLACEHOLDER

BREAK = "\n\n"
MAX_NESTING = 64
MAX_UNPACKED_CHARACTERS = 1_000_000
MAX_WARNINGS = 100  # In one document.

# Masks preserve a text's length, and so its offsets. They consist of noncharacters, which no markup interprets.
FILLER = "\ufdd0"  # Produces no prose. A run extends the range of a preceding placeholder or marker.
MARKER = "\ufdd1"  # Triggers a deferred action when the reader reaches it, which it never does inside code.
_MASK = re.compile(f"[{PLACEHOLDER}{MARKER}{FILLER}]{FILLER}*")

type Kind = Literal["paragraph", "heading", "item", "cell"]
type Origin = Span | Range  # pyromark's byte ranges are converted on demand: converting all would double the work.
type Reader = Callable[[str, ProseBuilder], None]


class Frame:
    """A text that is being read, with the mapping from its offsets to those of the `parent` frame."""

    def __init__(self, text: str, locate: Locator | None, parent: Frame | None) -> None:
        self.text = text
        self._locate = locate
        self._parent = parent
        self._locators: list[Locator] = [*([locate] if locate else ()), *(parent._locators if parent else ())]
        self._to_code_point = Utf8Index(text).to_code_point

    def resolve_origin(self, origin: Origin) -> Span:
        """Return `origin` as code-point offsets of `text`."""
        if isinstance(origin, tuple):
            return origin
        return self._to_code_point(origin["start"]), self._to_code_point(origin["end"])

    def map_to_source(self, span: Span) -> Span:
        """Map a range of `text` to the outermost frame."""
        for locate in self._locators:
            span = locate(*span)
        return span

    def map_offset(self, offset: int) -> int:
        return self.map_to_source((offset, offset + 1))[0]

    def get_unmasked_frame(self) -> Frame:
        """Return the outermost frame that has the same offsets."""
        return self._parent.get_unmasked_frame() if self._parent and not self._locate else self


class PackedOrigins:
    """A list of origins in 16 bytes each, rather than about 250. It is slower, so only large documents use it."""

    def __init__(self) -> None:
        self._offsets = array("q")  # Pairs. The start of a byte range is stored as its bitwise complement.

    def append(self, origin: Origin) -> None:
        self._offsets.extend(origin if isinstance(origin, tuple) else (~origin["start"], origin["end"]))

    def __getitem__(self, index: int) -> Origin:
        start, end = self._offsets[2 * index : 2 * index + 2]
        return (start, end) if start >= 0 else {"start": ~start, "end": end}

    def __delitem__(self, tail: slice) -> None:
        del self._offsets[2 * tail.start :]


class CommentRecord(NamedTuple):
    segment_index: int
    text: str
    frame: Frame
    span: Span  # In `frame`.
    scope_end: int | None  # In `frame`, if the reader knows where the next construct ends.


class MarkupWarning(NamedTuple):
    """Markup that prevents text from being checked. `start:end` is its range in the source."""

    message: str
    start: int
    end: int


class ProseBuilder:
    """Accumulates prose. Offset arguments index `frame.text`, the input of the calling reader."""

    def __init__(self, source: str, code_directives: Collection[str] = (), front_matter: Collection[str] = ()) -> None:
        self.front_matter = frozenset(front_matter)
        self.code_directives = frozenset(name.lower() for name in code_directives)
        self._source = source
        self.frame = Frame(source, None, None)
        self.quoted = False
        self.segments: list[str] = [BREAK]  # A sentinel, so that `segments[-1]` always exists.
        self.origins: list[Origin] | PackedOrigins = PackedOrigins() if len(source) > MAX_UNPACKED_CHARACTERS else []
        self.origins.append((0, 0))
        # Keyed by segment index: a value applies from that segment on, and a comment precedes it.
        self.frames: dict[int, Frame] = {0: self.frame}
        self.styles: dict[int, tuple[Kind, bool]] = {1: ("paragraph", False)}
        self.cells: dict[int, int] = {}
        self.comments: list[CommentRecord] = []
        self.warnings: list[MarkupWarning] = []
        self._style = self.styles[1]
        self._depth = 0
        self._actions: dict[int, Callable[[int, int], None]] = {}

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self._source)

    @property
    def is_nested(self) -> bool:
        return self._depth > 0

    def add_text(self, text: str, start: int, end: int) -> None:
        """Append `text`, which is a copy of `start:end` or a replacement for that entire range."""
        if (FILLER in text or MARKER in text) and len(text) == end - start:
            self._add_masked_text(text, start)
        elif text:
            self.segments.append(text)
            self.origins.append((start, end))

    def copy_range(self, start: int, end: int) -> None:
        self.add_text(self.frame.text[start:end], start, end)

    def add_placeholder(self, start: int, end: int) -> None:
        """Append the placeholder for code, math or a URL."""
        self.add_text(PLACEHOLDER, start, end)

    def start_block(self, kind: Kind = "paragraph") -> None:
        """End the current block, and with it any sentence, and start a block of `kind`."""
        segments = self.segments
        if segments[-1] is not BREAK:
            segments.append(BREAK)
            self.origins.append((0, 0))
        if kind != self._style[0] or self.quoted is not self._style[1]:  # Faster than building a tuple to compare.
            self.styles[len(segments)] = self._style = kind, self.quoted

    def end_sentence(self) -> None:
        """Start another block of the current kind."""
        self.start_block(self._style[0])

    def unquote_blocks(self) -> None:
        """Clear `quoted`, also for the quoted blocks directly before, and start a block."""
        for index, (kind, is_quoted) in reversed(self.styles.items()):
            if not is_quoted:
                break
            self.styles[index] = kind, False
        self.quoted = False
        self._style = self._style[0], False
        self.start_block()

    def add_comment(self, text: str, start: int, end: int, scope_end: int | None = None) -> None:
        """Record a comment if it mentions svw. `text` excludes the delimiters."""
        if "svw" in text.lower():
            self.comments.append(CommentRecord(len(self.segments), text.strip(), self.frame, (start, end), scope_end))

    def add_warning(self, message: str, start: int, end: int) -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(MarkupWarning(message, *self.frame.map_to_source((start, end))))

    def warn_unclosed(self, start: int, end: int, effect: str = "the text after it is not checked") -> None:
        """Add a warning that the opener at `start:end` has no closer."""
        line, _ = self.lines.get_position(self.frame.map_offset(start))
        opener = self.frame.get_unmasked_frame().text[start:end].partition("\n")[0][:40]
        self.add_warning(f'"{opener}" on line {line} is not closed, so {effect}', start, end)

    def defer_action(self, offset: int, action: Callable[[int, int], None]) -> None:
        """Call `action` with the range of the marker at `offset` when that marker is added."""
        self._actions[self.frame.map_offset(offset)] = action

    def truncate_segments(self, count: int, comment_count: int) -> None:
        """Discard all but the first `count` segments and the first `comment_count` comments."""
        del self.segments[count:], self.comments[comment_count:]
        del self.origins[count:]
        for steps in self.frames, self.styles:
            while next(reversed(steps)) > count:
                steps.popitem()
        self.frames[count] = self.frame
        self._style = self.styles[next(reversed(self.styles))]

    @contextmanager
    def enter_frame(self, text: str, locate: Locator | None = None) -> Iterator[None]:
        """Make `text` the current frame. `locate` maps its ranges to the enclosing frame; None is the identity."""
        outer, quoted = self.frame, self.quoted
        self.frame = self.frames[len(self.segments)] = Frame(text, locate, outer)
        yield
        self.frame = self.frames[len(self.segments)] = outer
        self.quoted = quoted

    @contextmanager
    def enter_nested_frame(self, text: str, locate: Locator) -> Iterator[None]:
        """Call `enter_frame` and enforce `MAX_NESTING`, for a reader that recurses. `text` must not be empty."""
        self._depth += 1
        with self.enter_frame(text, locate):
            self.check_nesting(self._depth, 0)
            yield
        self._depth -= 1

    @contextmanager
    def enter_normalized_frame(self, text: str) -> Iterator[str]:
        r"""Enter and yield `text` as readers require it: no byte order mark or lone surrogate, and \n line ends."""
        if not text.isascii():
            try:
                text.encode()
            except UnicodeEncodeError:
                text = re.sub("[\ud800-\udfff]", "\ufffd", text)
        start, locate = (1 if text.startswith(BYTE_ORDER_MARK) else 0), None
        if start or "\r" in text:
            locate = LineEndIndex(text, start).locate_range
            text = text[start:].replace("\r\n", "\n").replace("\r", "\n")
        with self.enter_frame(text, locate):
            yield text

    def check_nesting(self, depth: int, offset: int) -> None:
        if depth > MAX_NESTING:
            offset = min(offset, len(self.frame.text) - 1)
            line, _ = self.lines.get_position(self.frame.map_offset(offset))
            raise LimitError(f"line {line}: markup is nested deeper than the limit of {MAX_NESTING} levels")

    def _add_masked_text(self, text: str, start: int) -> None:
        cursor = 0
        for mask in _MASK.finditer(text):
            first, last = start + mask.start(), start + mask.end()
            self.add_text(text[cursor : mask.start()], start + cursor, first)
            if mask[0][0] == PLACEHOLDER:
                self.add_placeholder(first, last)
            elif mask[0][0] == MARKER and (action := self._actions.get(self.frame.map_offset(first))):
                action(first, last)
            cursor = mask.end()
        self.add_text(text[cursor:], start + cursor, start + len(text))
