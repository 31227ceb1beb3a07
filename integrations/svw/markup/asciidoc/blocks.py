"""The block structure of AsciiDoc, read in one pass over the lines."""

import re

from svw.markup.asciidoc.inline import read_inline
from svw.markup.asciidoc.tables import iter_prose_cells
from svw.markup.builder import Kind, ProseBuilder
from svw.markup.directives import is_code_directive, parse_names
from svw.markup.line_table import LineTable
from svw.markup.offsets import Span

_LINE = re.compile(
    r"""(?P<delimiter>--$|(?P<mark>[-.+/=*_])(?P=mark){3,}+$|```(?!`)[^`]*+$|[|,:!]={3,}+$)
      | (?P<comment>//(?!/))
      | (?P<attributes>\[(?:\[|(?P<style>[\w-]*+)).*+(?<=\])$)
      | (?P<condition>(?:ifn?def|ifeval|endif|include)::.*+(?<=\])$)
      | (?P<continuation>\+$)
      | (?P<item>(?:\*{1,5}+|-|\.{1,5}+|\d++\.|[a-zA-Z]\.|[ivxIVX]++\)|<(?:\d++|\.)>)\s++(?:\[[ x*]\]\s++)?)
      | (?P<heading>(?:={1,6}+|\#{1,6}+)\s++)
      | (?P<title>\.(?=\.?[^\s.]))
      | (?P<setting>:!?\w[^:]*+:(?:\s|$))
      | (?P<hidden>\w[\w-]*+::(?!\s).*+(?<=\])$|'{3,}+$|<{3,}+$|---$|\*\*\*$)
      | (?P<admonition>(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\s++)
      | (?P<quote>>\s++)""",
    re.VERBOSE,
)
# A condition that encloses the text of its own line, unless that is a setting or a macro.
_INLINE_CONDITION = re.compile(r"(ifn?def::[^\s\[]++\[)(?!:|\w++::|\]$).*+(?<=\])")
_TERM_END = re.compile(r"(?:::(?<!:::)(?<=.::):{0,2}+|;;(?<!\s;;))(?:\s++|$)")
_UNDERLINE = re.compile(r"([-=~^+])\1++")
_CODE_STYLES = parse_names("asciimath comment ditaa latexmath listing literal pass source stem verse")
_PARAGRAPH_TERMINATORS = ("delimiter", "attributes", "continuation")


class BlockScanner:
    """Each method that reads a block takes its first line and returns the next line to read."""

    def __init__(self, source: str, builder: ProseBuilder, kind: Kind = "paragraph") -> None:
        self._source = source
        self._builder = builder
        self._kind = kind
        self._lines = LineTable(source)
        self._style = ""  # From the attribute list above the next block.
        self._attributes = ""  # The list that describes the columns of the next table.
        self._in_list = False
        self._expects_definition = False
        self._containers = [("", builder.quoted, 0)]  # The open delimiters, each with its `quoted` state and line.
        self._conditional_lines: set[int] = set()
        if "def::" in source:
            self._unwrap_conditions()

    def _unwrap_conditions(self) -> None:
        lines = self._lines
        for line, text in enumerate(lines.texts):
            if condition := _INLINE_CONDITION.fullmatch(text):
                lines.texts[line] = text[condition.end(1) : -1]
                lines.starts[line] += condition.end(1)
                self._conditional_lines.add(line)

    def scan_blocks(self) -> None:
        line, lines = 0, self._lines
        while line < lines.count:
            line = self._read_block(line) if lines.texts[line] else line + 1
        quote_line = next((line for _, is_quoted, line in self._containers[1:] if is_quoted), None)
        if quote_line is not None:
            self._builder.warn_unclosed(lines.starts[quote_line], lines.get_end(quote_line))
        self._builder.quoted = self._containers[0][1]

    def _match_marker(self, line: int) -> re.Match[str] | None:
        marker = _LINE.match(self._lines.texts[line])
        return marker if marker and (marker["item"] or not self._lines.indents[line]) else None

    def _read_block(self, line: int) -> int:
        lines, marker = self._lines, self._match_marker(line)
        self._builder.quoted = self._containers[-1][1]
        if not marker:
            return self._read_text(line)
        match marker.lastgroup:
            case "delimiter":
                return self._read_delimited_block(line)
            case "comment":
                self._builder.start_block()
                self._add_comment(line)
            case "attributes":
                self._style = (marker["style"] or self._style).lower()
                self._attributes = marker[0] if "cols" in marker[0] else self._attributes
            case "setting":
                while lines.texts[line].endswith(" \\"):
                    line += 1
            case "hidden":
                self._style = ""
            case "title":
                self._add_block("heading", lines.starts[line] + 1, lines.get_end(line))
            case "heading":
                title = lines.texts[line].removesuffix(" " + marker[0].rstrip())
                self._add_block("heading", lines.starts[line] + marker.end(), lines.starts[line] + len(title))
                self._in_list, self._style = False, ""
                if marker[0].rstrip() == "=":
                    return self._skip_byline(line + 1)
            case "item" | "admonition" | "quote" if not self._is_code_style(self._style):
                self._in_list |= bool(marker["item"])
                self._builder.quoted |= bool(marker["quote"])
                lines.consume_marker(line, marker.end())
                return self._read_paragraph(line, "item" if marker["item"] else self._kind)
            case "item" | "admonition" | "quote":
                return self._read_text(line)
            case "continuation":
                self._expects_definition = not lines.indents[line + 1]
        return line + 1

    def _skip_byline(self, line: int) -> int:
        """Skip the author and revision lines after a document's title."""
        for _ in range(2):
            if self._lines.texts[line] and not self._match_marker(line):
                line += 1
        return line

    def _is_code_style(self, style: str) -> bool:
        return style in _CODE_STYLES or is_code_directive(style, self._builder)

    def _read_text(self, line: int) -> int:
        lines = self._lines
        text, next_text = lines.texts[line], lines.texts[line + 1]
        is_attached, self._expects_definition = self._expects_definition, False
        if self._is_code_style(self._style):
            self._style = ""
            return self._find_paragraph_end(line)
        is_underlined = abs(len(text) - len(next_text)) <= 1 and _UNDERLINE.fullmatch(next_text)
        if is_underlined and not is_attached and len(self._containers) == 1:
            self._add_block("heading", lines.starts[line], lines.get_end(line))
            self._in_list = False
            return line + 2
        if term := _TERM_END.search(text):
            self._add_block("item", lines.starts[line], lines.starts[line] + term.start())
            lines.consume_marker(line, term.end())
            self._in_list, self._expects_definition = True, not lines.texts[line]
            return self._read_paragraph(line, "item") if lines.texts[line] else line + 1
        if lines.indents[line] and not is_attached and not self._style:
            return self._find_paragraph_end(line)  # A literal paragraph.
        self._in_list &= is_attached
        self._builder.quoted |= self._style == "quote"
        return self._read_paragraph(line, self._kind)

    def _find_paragraph_end(self, line: int) -> int:
        texts = self._lines.texts
        line += 1
        while texts[line]:
            if (marker := self._match_marker(line)) and marker.lastgroup in _PARAGRAPH_TERMINATORS:
                break
            if self._in_list and (marker["item"] if marker else _TERM_END.search(texts[line])):
                break
            line += 1
        return line

    def _read_paragraph(self, first: int, kind: Kind) -> int:
        """Read a paragraph, which may contain comment and conditional lines."""
        lines, last = self._lines, self._find_paragraph_end(first)
        self._style, self._expects_definition = "", False
        self._builder.start_block(kind)
        footnotes: list[Span] = []
        start = lines.starts[first]
        for line in range(first + 1, last):
            if not self._conditional_lines.isdisjoint((line - 1, line)):  # Omit the condition between the lines.
                read_inline(self._builder, start, max(lines.get_end(line - 1), start), footnotes)
                start = lines.starts[line]
                self._builder.add_text(" ", start, start)
            if lines.texts[line][0] in "/ie>" and (marker := self._match_marker(line)):
                if marker.lastgroup in ("comment", "condition", "quote"):
                    read_inline(self._builder, start, max(lines.starts[line], start), footnotes)
                    start = lines.starts[line] + marker.end() if marker["quote"] else lines.starts[line + 1]
                if marker["comment"]:
                    self._add_comment(line)
        read_inline(self._builder, start, max(lines.get_end(last - 1), start), footnotes)
        for footnote in footnotes:
            self._add_block("paragraph", *footnote)
        return last

    def _add_block(self, kind: Kind, start: int, end: int) -> None:
        self._builder.start_block(kind)
        read_inline(self._builder, start, max(start, end))

    def _add_comment(self, line: int) -> None:
        self._builder.add_comment(self._lines.texts[line][2:], self._lines.starts[line], self._lines.get_end(line))

    def _read_delimited_block(self, line: int) -> int:
        lines, delimiter = self._lines, self._lines.texts[line]
        attributes, self._attributes = self._attributes, ""
        style, self._style, self._expects_definition = self._style, "", False
        open_delimiters = [container[0] for container in self._containers]
        if delimiter in open_delimiters:
            del self._containers[open_delimiters.index(delimiter) :]
            self._in_list = True  # A list may continue after an attached block.
            return line + 1
        if (delimiter == "--" or delimiter[:2] in ("==", "**", "__")) and not self._is_code_style(style):
            self._builder.check_nesting(len(self._containers), lines.starts[line])
            is_quote = delimiter[0] == "_" or style == "quote"
            self._containers.append((delimiter, is_quote or self._builder.quoted, line))
            self._in_list = False
            return line + 1
        closer = "```" if delimiter[0] == "`" else delimiter
        terminators = {closer, *open_delimiters[1:]}  # The end of an enclosing block also ends this one.
        ends = (
            end for end in range(line + 1, lines.count) if lines.texts[end] in terminators and not lines.indents[end]
        )
        end = next(ends, lines.count)
        is_closed = lines.texts[end] == closer
        if not is_closed and any(lines.texts[line + 1 : end]):
            self._builder.warn_unclosed(lines.starts[line], lines.get_end(line))
        if delimiter[0] == "|":
            for cell in iter_prose_cells(self._source, lines.get_end(line), lines.get_end(end - 1), attributes):
                self._read_cell(*cell)
        elif delimiter[0] == "/":
            self._builder.start_block()
            self._builder.add_comment(" ".join(lines.texts[line + 1 : end]), lines.starts[line], lines.get_end(end - 1))
        return end + 1 if is_closed else end

    def _read_cell(self, start: int, end: int) -> None:
        content = self._source[start:end]
        text = content.strip()
        if not text:
            return
        start += len(content) - len(content.lstrip())
        if "\n" not in text and not text.startswith("//"):
            self._add_block("cell", start, start + len(text))
            return
        with self._builder.enter_nested_frame(text, lambda first, last: (start + first, start + last)):
            BlockScanner(text, self._builder, "cell").scan_blocks()
