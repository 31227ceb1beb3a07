"""Docstrings: reStructuredText, with the parameter syntax of the Google, NumPy and Epytext styles and with fences."""

import re

from svw.markup.builder import ProseBuilder
from svw.markup.directives import CALLOUTS, parse_names
from svw.markup.rst.blocks import BlockScanner

_ENTRY_SECTIONS = parse_names("""
    args arguments attributes keyword_args keyword_arguments kwargs methods other_parameters parameters params raises
    receives return returns see_also warns yield yields
""")
_CODE_SECTIONS = parse_names("example examples usage")
_GOOGLE_ENTRY = re.compile(
    r"[*\\]*+[\w.`]++(?:, [\w*]++)*+"  # The names; an optional type follows.
    r"(?:\[[^:]*+| \| [^:]*+| ?\((?:[^()]++|\([^()]*+\))*+\))? ?:(?:\s++|$)"
)
_EPYTEXT_FIELD = re.compile(r"@(\w++)[^:]*+:\s*+")
_ADMONITION = re.compile(r'(?:(?:!!!|\?\?\?\+?)[\w -]++|===\+? (?="))(?:"(?P<title>.*)")?')  # Or tab, of MkDocs.
_SIGNATURE = re.compile(r"[\w.]++\(.*\)(?: *+-+> .*+)?")


class DocstringScanner(BlockScanner):
    def __init__(self, source: str, builder: ProseBuilder, column: int) -> None:
        """`column` is the indentation of the line on which the docstring starts."""
        super().__init__(source, builder)
        lines = self.lines
        # The first line follows the quotes, so it is at the margin regardless of its column.
        body_indents = [indent for indent, text in zip(lines.indents[1:], lines.texts[1:], strict=True) if text]
        if 2 * sum(indent >= column for indent in body_indents) >= len(body_indents):
            # A few unindented lines must not turn all the others into a block quote.
            lines.indents = [max(indent, column) for indent in lines.indents]
            body_indents = [max(indent, column) for indent in body_indents]
        lines.indents[0] = min(body_indents, default=0)
        if 0 < lines.indents[lines.count - 1] < lines.indents[0]:  # The closing quotes also determine the margin.
            lines.indents[0] = lines.indents[lines.count - 1]
        self._numpy_margin: int | None = None
        self._google_body: object = None

    def read_block(self, line: int) -> int:
        lines = self.lines
        text, indent = lines.texts[line], lines.indents[line]
        section = text.removesuffix(":").lower().replace(" ", "_") if len(text) < 20 else ""
        if text.startswith("```"):
            ends = (end + 1 for end in range(line + 1, lines.count) if lines.texts[end].startswith("```"))
            if (end := next(ends, None)) is None and any(lines.texts[line + 1 :]):
                self.builder.warn_unclosed(lines.starts[line], lines.starts[line] + 3)
            return end or lines.count
        if admonition := _ADMONITION.fullmatch(text):
            if admonition["title"]:
                self.builder.start_block("heading")
                self.builder.copy_range(*(lines.starts[line] + offset for offset in admonition.span("title")))
            self.open_body(line, indent)
            return line + 1
        if text.endswith(":") and section in CALLOUTS - _CODE_SECTIONS and not lines.texts[line + 1]:
            self.open_body(line, indent)
            return line + 1
        if self.is_title(line):
            self._numpy_margin = indent if section in _ENTRY_SECTIONS else None
            return line + 2 if section in _ENTRY_SECTIONS else super().read_block(line)
        if text.endswith(":") and section in _CODE_SECTIONS:
            return lines.skip_indented(line + 1, indent)
        if text.endswith(":") and section in _ENTRY_SECTIONS:
            self.open_body(line, indent)
            self._google_body = self.bodies[-1]
            return line + 1
        if indent == self._numpy_margin and self._is_numpy_entry(line):
            self.open_body(line, indent)
            return line + 1
        if self.bodies[-1] is self._google_body and (entry := _GOOGLE_ENTRY.match(text)):
            return self.open_marked_body(line, entry.end())
        if field := _EPYTEXT_FIELD.match(text):
            is_type = field[1].endswith("type")
            return lines.skip_indented(line + 1, indent) if is_type else self.open_marked_body(line, field.end())
        return line + 1 if line < 2 and _SIGNATURE.fullmatch(text) else super().read_block(line)

    def interrupts_paragraph(self, line: int) -> bool:
        text = self.lines.texts[line]
        if text.startswith((":param", ":return", ":raise", ":type", ":rtype", "@param", "@return", "```", "- ", "* ")):
            return True
        if self.bodies[-1] is self._google_body and _GOOGLE_ENTRY.match(text):
            return True
        is_section = text.endswith(":") and text[:-1].lower() in _ENTRY_SECTIONS | _CODE_SECTIONS and text[0].isupper()
        return is_section or super().interrupts_paragraph(line)

    def _is_numpy_entry(self, line: int) -> bool:
        """Return whether `line` is `name : type` or a bare type, rather than a paragraph after the last entry."""
        lines = self.lines
        text = lines.texts[line]
        is_described = bool(lines.texts[line + 1]) and lines.indents[line + 1] > lines.indents[line]
        return not text.startswith("..") and (is_described or " : " in text or " " not in text.replace(", ", ""))
