"""Reader for an HTML page, or for the HTML fragments in Markdown."""

import re
from html import unescape
from html.parser import HTMLParser

from svw.markup.builder import ProseBuilder
from svw.markup.elements import ElementHandler
from svw.markup.offsets import iter_replaced_segments
from svw.markup.scanning import Lookahead

_ENTITY = re.compile(r"&(?:#[0-9]{1,8}+(?![0-9]);?|#[xX][0-9a-fA-F]{1,8}+;?|[A-Za-z][A-Za-z0-9]{1,31}+;)")
# The parser converts every reference that it sees, and raises on a number with thousands of digits.
_LONG_NUMBER = re.compile(r"&#(?=[0-9]{9})")

_OPENER = re.compile(r"<!--|<[^\s<>]*+>?")


class HtmlReader(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "title", "textarea", "xmp")  # type: ignore[misc]
    RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self, builder: ProseBuilder, elements: ElementHandler) -> None:
        super().__init__()
        self._builder = builder
        self._elements = elements
        self._html = ""
        self._lookahead = Lookahead("")
        self._base_offset = self._cursor = self._tag_start = 0

    def read_fragment(self, html: str, offset: int) -> None:
        """Read the fragment `html`, which starts at `offset` in the current frame."""
        self.reset()
        # A blank line is insignificant in HTML, but would end a block of prose.
        self._html = html.replace("\n", " ")
        self._lookahead = Lookahead(self._html)
        self._base_offset, self._cursor = offset, 0
        # The extra tag flushes the last text. `close` would too, but is quadratic after an unclosed tag or comment,
        # which hides the rest of the fragment in a browser as well.
        self.feed(_LONG_NUMBER.sub("& ", self._html) + "<")
        opener = _OPENER.match(self._html, self._tag_start if self.cdata_elem else self._cursor)
        # Markdown also ends a fragment at a blank line, and a later fragment may contain the closer.
        is_last_fragment = offset + len(html) >= len(self._builder.frame.text)
        if opener and is_last_fragment and self._html[opener.end() :].strip():
            start, end = offset + opener.start(), offset + opener.end()
            if self.cdata_elem == "plaintext":  # No end tag closes it, and a browser displays the tags after it.
                self._builder.warn_unclosed(start, end, "the markup after it is checked as text")
            else:
                self._builder.warn_unclosed(start, end)

    def set_cdata_mode(self, elem: str, *, escapable: bool = False) -> None:
        """Ignore an unclosed element of text, such as `title`, which would consume the rest of the text."""
        if elem not in ("title", "textarea", "xmp") or self._lookahead.find_next(f"</(?i:{elem})", self._cursor):
            super().set_cdata_mode(elem, escapable=escapable)

    def updatepos(self, i: int, j: int) -> int:
        """Record the offset after each token, which is faster than the base class's line and column tracking."""
        self._cursor = j
        return j

    def parse_html_declaration(self, i: int) -> int:
        """End a declaration at the next `>`, as a browser does, even after `<![CDATA[`."""
        return self.parse_bogus_comment(i)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag_start = self._cursor
        start = self._base_offset + self._cursor
        self._elements.open_element(tag, start, start + len(self.get_starttag_text() or ""))

    def handle_endtag(self, tag: str) -> None:
        end = self._html.find(">", self._cursor) + 1
        self._elements.close_element(tag, self._base_offset + self._cursor, self._base_offset + end)

    def handle_comment(self, data: str) -> None:
        if self._html.startswith("<!--", self._cursor):
            end = self._html.find(">", self._cursor + len(data) + 4) + 1 or len(self._html)
            self._builder.add_comment(data, self._base_offset + self._cursor, self._base_offset + end)

    def handle_data(self, data: str) -> None:
        html, start = self._html, self._cursor
        end = start + len(data)
        if not self.cdata_elem and not html.startswith("<", start):
            end = html.find("<", start)
        text = html[start:] if end < 0 else html[start:end]
        if "&" not in text:
            self._builder.add_text(text, self._base_offset + start, self._base_offset + start + len(text))
            return
        for segment, first, last in iter_replaced_segments(_ENTITY, _decode_entity, html, start, start + len(text)):
            self._builder.add_text(segment, self._base_offset + first, self._base_offset + last)


def _decode_entity(entity: str) -> str:
    return unescape(entity).replace("\n", " ")
