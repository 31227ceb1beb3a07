"""The extent of the construct after a comment, which is what `svw ignore` applies to.

A list, table, admonition or environment contains several blocks of prose, and a code block contains none.
"""

import re
from functools import cached_property

from svw.markup.scanning import Lookahead, starts_line

_LIST_MARKER = r"(?:[-*+]++|[\d#]++[.)]|\(?[a-z][.)])[ \t]"
_TEMPLATE_TAGS = r"\{\{[<%][ ]?(?P<end3>/)?(?P<name3>[\w-]++)"
_ELEMENTS = r"<(?P<end1>/)?(?P<name1>[A-Za-z][\w.-]*+)[^<>]*+>(?<!/>)"
_ENVIRONMENTS = r"\\(?:begin|(?P<end2>end))[ ]?\{(?P<name2>[^{}]*+)\}"
_CONTAINERS = r"(?<!:)(?P<name4>:::++)(?P<end4>[ \t]*+$)?"
_MARKDOWN = {
    "skipped": r"(?:\s++|<!--(?:[^-<]++|-(?!->))*+-->)*+",
    "paired": f"{_ELEMENTS}|{_ENVIRONMENTS}|{_TEMPLATE_TAGS}|{_CONTAINERS}",
    "delimited": r"(?P<delimiter>```++|~~~++|\$\$(?=[ \t]*+$))",
    "indented": r"!!!|\?\?\?|===[+!]*+[ ]",
    "contiguous": r"[>|]|\+-|.*+\n[ \t]*+[-:]++[ ]*+\|",
    "code": r"(?<=\n\n[ ]{4})|(?<=\n\n\t)",
    "list": _LIST_MARKER,
}
# For each format, the patterns that match at the start of each kind of construct. `skipped` may precede it.
_SYNTAX: dict[str, dict[str, str]] = {
    "markdown": _MARKDOWN,
    "notebook": _MARKDOWN,
    "mdx": {kind: pattern for kind, pattern in _MARKDOWN.items() if kind != "code"},
    "html": {"skipped": _MARKDOWN["skipped"], "paired": _ELEMENTS},
    "latex": {"skipped": r"\s*+", "paired": _ENVIRONMENTS},
    "rst": {
        "skipped": r"(?:\s++|\.\.[ ]_.*+)*+",
        "indented": r"\.\.[ ]\S+::|::$",
        "contiguous": r"\+-|=++[ ]++=|>>>",
        "list": _LIST_MARKER,
    },
    "asciidoc": {
        "skipped": r"(?:\s++|\[.*+(?<=\])$|\.(?![\s.]).*+(?=\n(?:\[|[-=*_.|]=*+[-=*_.]*+$)))*+",
        "delimited": r"(?P<delimiter>(?:[-.+=*_]{4,}+|--|\|===++)$|```)",
        "list": rf"{_LIST_MARKER}|\.++[ ]",
    },
}
_LINE = re.compile(r"\n(?P<blank>(?:[ \t]*+\n)*+)(?P<indent>[ \t]*+)(?=\S)")
_MAX_LOOKBEHIND = 2000


class ScopeFinder:
    def __init__(self, text: str, format: str) -> None:
        self._text = text
        self._patterns = {kind: re.compile(pattern, re.MULTILINE) for kind, pattern in _SYNTAX.get(format, {}).items()}
        self._lookahead = Lookahead(text)
        self._skipped_end = 0

    def find_scope_end(self, comment_start: int, comment_end: int) -> int | None:
        """Return the end of the construct after a comment, or None if it is a single block of prose."""
        text, patterns = self._text, self._patterns
        is_in_quote = starts_line(text, comment_start, " \t>") and not starts_line(text, comment_start)
        if not patterns or is_in_quote:
            return None
        if comment_end > self._skipped_end and (skipped := patterns["skipped"].match(text, comment_end)):
            self._skipped_end = skipped.end()  # Cached, because a run of comments shares it.
        start = self._skipped_end
        for kind, pattern in patterns.items():
            if kind != "skipped" and (opener := pattern.match(text, start)):
                return self._find_end(kind, opener, comment_start)
        return None

    def _find_end(self, kind: str, opener: re.Match[str], comment_start: int) -> int | None:
        text, start = self._text, opener.start()
        column = self._get_column(start)
        match kind:
            case "paired":
                return self._pair_ends.get(start)
            case "delimited":
                closer = re.compile(rf"\n[ \t]*+{re.escape(opener[0])}[ \t]*+$", re.MULTILINE).search(text, start)
                return closer.end() if closer else None
            case "contiguous":
                blank_line = self._lookahead.find_next(r"\n[ \t]*+\n", start)
                return blank_line.start() if blank_line else len(text)
            case "code" if self._get_column(comment_start) < column:
                return start
            case "indented":
                return self._find_body_end(start, column)
            case "list":
                is_first_item = not self._follows_item(comment_start, column)
                return self._find_body_end(start, column, opener.re if is_first_item else None)
        return None

    def _get_column(self, offset: int) -> int:
        return offset - self._text.rfind("\n", max(offset - _MAX_LOOKBEHIND, 0), offset) - 1

    def _find_body_end(self, start: int, column: int, sibling: re.Pattern[str] | None = None) -> int:
        """Return the end of the lines that are indented beyond `column`, continue a paragraph or match `sibling`."""
        for line in _LINE.finditer(self._text, start):
            indent = len(line["indent"].expandtabs(4))
            if indent > column or (sibling and indent == column and sibling.match(self._text, line.end())):
                continue
            if line["blank"] or not self._text[line.end()].isalpha():
                return line.start()
        return len(self._text)

    def _follows_item(self, comment_start: int, column: int) -> bool:
        """Return whether the comment is inside a list whose markers are at `column`."""
        for line in reversed(self._text[max(comment_start - _MAX_LOOKBEHIND, 0) : comment_start].split("\n")):
            if line.strip() and (indent := len(line) - len(line.lstrip())) <= column:
                return indent == column and self._patterns["list"].match(line, indent) is not None
        return False

    @cached_property
    def _pair_ends(self) -> dict[int, int]:
        """Map the start of each opening tag to the end of its closing tag."""
        ends: dict[int, int] = {}
        open_starts: dict[str, list[int]] = {}
        for tag in self._patterns["paired"].finditer(self._text):
            groups = {key[:-1]: value for key, value in tag.groupdict().items() if value is not None}
            starts = open_starts.setdefault(groups["name"].lower(), [])
            if "end" not in groups:
                starts.append(tag.start())
            elif starts:
                ends[starts.pop()] = tag.end()
        return ends
