"""Length-preserving replacement of the syntax that a parser would misinterpret."""

import re
from collections.abc import Callable
from functools import partial

from svw.markup.builder import FILLER, MARKER, ProseBuilder
from svw.markup.scanning import Lookahead, ends_line, starts_line
from svwcore.text.placeholders import PLACEHOLDER


class Masker:
    """Rewrites `text` from left to right without changing any offset."""

    def __init__(self, text: str, builder: ProseBuilder) -> None:
        self.text = text
        self.builder = builder
        self.lookahead = Lookahead(text)
        self.cursor = 0
        self._parts: list[str] = []

    def write_mask(self, start: int, replacement: str) -> None:
        self._parts += self.text[self.cursor : start], replacement
        self.cursor = start + len(replacement)

    def blank_range(self, start: int, end: int) -> None:
        """Replace the range with blank lines, which end a paragraph."""
        self.write_mask(start, "\n".join([" " * len(line) for line in self.text[start:end].split("\n")]))

    def write_placeholder(self, start: int, end: int) -> None:
        self.write_mask(start, PLACEHOLDER.ljust(end - start, FILLER))

    def drop_range(self, start: int, end: int) -> None:
        """Replace the range with blank lines if it occupies entire lines, and otherwise with `FILLER`."""
        # A blank line between two rows would end their table.
        if self.occupies_lines(start, end) and not self.text.startswith("\n|", end):
            self.blank_range(start, end)
        else:
            self.write_mask(start, FILLER * (end - start))

    def defer_action(self, start: int, end: int, action: Callable[[int, int], None]) -> None:
        """Replace the range with a marker, at which the reader calls `action` with that range."""
        self.builder.defer_action(start, action)
        self.write_mask(start, MARKER.ljust(end - start, FILLER))

    def mask_comment(self, start: int, end: int, text: str) -> None:
        if "svw" in text.lower():
            self.defer_action(start, end, partial(self.builder.add_comment, text))
        else:
            self.drop_range(start, end)

    def occupies_lines(self, start: int, end: int) -> bool:
        return starts_line(self.text, start) and ends_line(self.text, end)

    def apply_pattern(self, pattern: re.Pattern[str], mask: Callable[[re.Match[str]], object]) -> str:
        """Call `mask` for each match of `pattern` outside earlier masks, and return the rewritten text."""
        position = self.cursor
        while match := pattern.search(self.text, position):
            mask(match)
            position = max(match.end(), self.cursor)
        return self.get_text()

    def get_text(self) -> str:
        return "".join(self._parts) + self.text[self.cursor :]
