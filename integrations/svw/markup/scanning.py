"""Search primitives that keep the scanners' run time linear."""

import re
from bisect import bisect_left

# A line, table cell or list item that starts with three words, which no formula does. For `Lookahead.find_next`.
PROSE_LINE = r"[\n|][ \t>*+\-\d.]{0,20}+[A-Z][a-z']*+[,!]?(?: [A-Za-z'’]{2,}+,?){2}"
PROSE_PARAGRAPH = r"\n[ \t]*+\n[A-Z][a-z']*+[,!]?(?: [A-Za-z'’]{2,}+,?){2}"  # The same, unindented after a blank line.
_FINAL_STOP = r"\.(?<!\\right\.)(?<!\.\.)(?:[\s}]|\\[,;\\]|\\(?:end|label|tag)\{[^{}]*+\}|\\nonumber)*+\Z"
_NEXT_SENTENCE = r"[ \t]*+(?:\{#[^{}\n]*+\}[ \t]*+)?\n[ \t>]*+[A-Z][a-z]*+\b"


class Lookahead:
    """Caches forward searches in one text, so that any number of unclosed openers cost one search."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._searches: dict[str, tuple[int, re.Match[str] | None]] = {}
        self._indexes: dict[str, dict[str, list[re.Match[str]]]] = {}

    def find_next(self, pattern: str, start: int) -> re.Match[str] | None:
        """Return the first match of the multi-line `pattern` at or after `start`."""
        search_start, match = self._searches.get(pattern, (len(self._text) + 1, None))
        if start < search_start or (match and match.start() < start):
            match = re.compile("(?m)" + pattern).search(self._text, start)
            self._searches[pattern] = start, match
        return match

    def find_in_paragraph(self, pattern: str, start: int) -> re.Match[str] | None:
        """Return the result of `find_next`, or None if a blank line precedes it."""
        match = self.find_next(pattern, start)
        blank_line = self.find_next(r"\n[ \t]*+\n", start)
        return None if match and blank_line and blank_line.start() < match.start() else match

    def find_named(self, pattern: str, name: str, start: int) -> re.Match[str] | None:
        """Return the next match of `pattern` whose group `name` is `name`.

        One index serves all names, because a text can contain any number of them.
        """
        if pattern not in self._indexes:
            self._indexes[pattern] = {}
            for match in re.finditer(pattern, self._text):
                self._indexes[pattern].setdefault(match["name"], []).append(match)
        matches = self._indexes[pattern].get(name, [])
        index = bisect_left(matches, start, key=re.Match.start)
        return matches[index] if index < len(matches) else None

    def find_environment_end(self, name: str, start: int) -> re.Match[str] | None:
        r"""Return the next `\end{name}`."""
        return self.find_named(r"\\end ?\{(?P<name>[^{}]*+)\}", name, start)


def ends_sentence(text: str, start: int, closer: re.Match[str]) -> bool:
    """Return whether the formula from `start` to `closer` ends with a full stop, or is displayed before a capital."""
    if re.compile(_FINAL_STOP).search(text, max(start, closer.start() - 100), closer.start()):
        return True
    is_displayed = closer[0] not in ("$", r"\)") and starts_line(text, start)
    return is_displayed and re.compile(_NEXT_SENTENCE).match(text, closer.end()) is not None


def starts_line(text: str, offset: int, margin: str = " \t") -> bool:
    """Return whether only characters of `margin` precede `offset` on its line."""
    while offset and text[offset - 1] in margin:
        offset -= 1
    return not offset or text[offset - 1] == "\n"


def ends_line(text: str, offset: int) -> bool:
    """Return whether only spaces and tabs follow `offset` on its line."""
    while offset < len(text) and text[offset] in " \t":
        offset += 1
    return offset == len(text) or text[offset] in "\r\n"
