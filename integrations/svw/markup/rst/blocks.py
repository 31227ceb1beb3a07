"""The block structure of reStructuredText, read in one pass over the lines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from svw.markup import directives
from svw.markup.builder import Kind, ProseBuilder
from svw.markup.line_table import LineTable
from svw.markup.offsets import SourceMap
from svw.markup.rst import tables
from svw.markup.rst.inline import read_inline

_ENUMERATOR = r"(?:\d++|[A-Za-z#]|[ivxlcdm]++|[IVXLCDM]++)"
_OPTION = r"(?:--?|/)\w[\w-]*+(?:[ =](?:<[^<>]++>|[A-Za-z][\w-]*+))?"
_MARKER = re.compile(
    rf"""(?P<bullet>[-*+•‣⁃](?:\s++|$))
      | (?P<directive>\.\.\s++(?P<name>\w(?:[\w.+-]|:(?=\w))*+)[ ]?::(?:\s++|$))
      | (?P<footnote>\.\.\s++\[[\w#*.-]++\](?:\s++|$))
      | (?P<replacement>\.\.\s++\|[^|]++\|\s++replace::(?:\s++|$))
      | (?P<definition>(?:\.\.\s++[_|]|__\s))
      | (?P<comment>\.\.(?:\s++|$))
      | (?P<number>(?:{_ENUMERATOR}[.)]|\({_ENUMERATOR}\))(?:\s++|$))
      | (?P<field>:(?![\s:])(?:[^:\\`]++|\\.|:[\w:]++`[^`]++`)++:(?:\s++|$))
      | (?P<option>{_OPTION}(?:,[ ]{_OPTION})*+(?:\s\s++|$))
      | (?P<verse>\|(?:\s++|$))
      | (?P<doctest>>>>(?:\s|$))
      | (?P<grid>\+-[-+]*+(?<=-\+)$)
      | (?P<table>=++(?:[ ]++=++)++$)
      | (?P<rule>(?P<adornment>[!-/:-@\[-`{{-~])(?P=adornment){{2,}}+$)""",
    re.VERBOSE,
)
_UNDERLINE = re.compile(r"([!-/:-@\[-`{-~])\1*+")
_VERSION = re.compile(r"\S*+\s*+(?:\d[\d.]*+$)?")  # `deprecated-removed` has two.
# The bodies of these fields are types or flags.
_CODE_FIELDS = (":type", ":rtype", ":vartype", ":kwtype", ":meta ", ":orphan", ":tocdepth")


@dataclass(slots=True, eq=False)
class Body:
    """The lines with indentation > `outer_indent`. `indent` is their margin, or None until a line determines it."""

    outer_indent: int
    indent: int | None
    quoted: bool


class BlockScanner:
    """Each method that reads a block takes its first line and returns the next line to read."""

    def __init__(self, source: str, builder: ProseBuilder, kind: Kind = "paragraph") -> None:
        self.source = source
        self.builder = builder
        self.lines = LineTable(source)
        self.bodies = [Body(-1, None, builder.quoted)]
        self._default_kind = self._next_kind = kind
        self._marked_line = -1

    def scan_blocks(self) -> None:
        line, texts = 0, self.lines.texts
        while line < self.lines.count:
            if texts[line]:
                self._enter_body(line)
                line = self.read_block(line)
            else:
                line += 1
        self.builder.quoted = self.bodies[0].quoted

    def _enter_body(self, line: int) -> None:
        indent = self.lines.indents[line]
        while indent <= self.bodies[-1].outer_indent:
            self.bodies.pop()
        body = self.bodies[-1]
        if line == self._marked_line:
            pass  # Text after a marker does not determine the margin of the following lines.
        elif body.indent is None or indent < body.indent:
            body.indent = indent
        elif indent > body.indent:
            # By the specification this is a block quote, but an indented list or table is rarely intended as one.
            self.open_body(line, body.indent, indent, quoted=not _MARKER.match(self.lines.texts[line]))
        self.builder.quoted = self.bodies[-1].quoted

    def open_body(self, line: int, outer_indent: int, indent: int | None = None, *, quoted: bool = False) -> None:
        self.builder.check_nesting(len(self.bodies), self.lines.starts[line])
        self.bodies.append(Body(outer_indent, indent, quoted or self.bodies[-1].quoted))

    def open_marked_body(self, line: int, length: int, kind: Kind = "item", *, aligned: bool = False) -> int:
        """Open a body after a marker of `length`. If `aligned`, the text after the marker sets the body's margin."""
        outer_indent = self._get_margin(line)
        self.lines.consume_marker(line, length)
        self.open_body(line, outer_indent, self.lines.indents[line] if aligned and self.lines.texts[line] else None)
        self._marked_line, self._next_kind = line, kind
        return line

    def _get_margin(self, line: int) -> int:
        """Return the indentation that a body must exceed to belong to `line`."""
        body = self.bodies[-1]
        return body.outer_indent if line == self._marked_line and body.indent is None else self.lines.indents[line]

    def read_block(self, line: int) -> int:
        lines = self.lines
        marker = _MARKER.match(lines.texts[line])
        if not marker:
            return self._read_text(line)
        indent = lines.indents[line]
        match marker.lastgroup:
            case "bullet":
                return self.open_marked_body(line, marker.end(), aligned=True)
            case "number" if not self._is_continued(line) or _MARKER.match(lines.texts[line + 1]):
                return self.open_marked_body(line, marker.end(), aligned=True)
            case "field" | "definition" if marker["definition"] or marker[0].startswith(_CODE_FIELDS):
                return lines.skip_indented(line + 1, indent)
            case "field" | "footnote" | "option" | "verse" | "replacement":
                return self.open_marked_body(line, marker.end())
            case "directive":
                return self._read_directive(line, marker)
            case "comment" if marker[0] == lines.texts[line] and not lines.texts[line + 1]:
                return line + 1
            case "comment":
                end = lines.skip_indented(line + 1, indent)
                text = " ".join(lines.texts[line:end])[marker.end() :]
                self.builder.start_block()
                self.builder.add_comment(text, lines.starts[line], lines.get_end(line))
                return end
            case "doctest":
                return lines.find_blank_line(line)
            case "grid":
                end = lines.find_blank_line(line)
                self._read_cells(tables.split_grid_table(lines, line, end))
                return end
            case "table":
                end = tables.find_simple_table_end(lines, line)
                if end > lines.count and any(lines.texts[lines.find_blank_line(line) :]):
                    self.builder.warn_unclosed(lines.starts[line], lines.get_end(line))
                self._read_cells(tables.split_simple_table(lines, line, end))
                return end
            case "rule" if lines.texts[line + 1] and lines.texts[line + 2] == marker[0]:
                self._add_block("heading", line + 1, lines.get_end(line + 1))
                return line + 3
            case "rule":
                return line + 1
        return self._read_text(line)

    def _is_continued(self, line: int) -> bool:
        return bool(self.lines.texts[line + 1]) and self.lines.indents[line + 1] == self.lines.indents[line]

    def is_title(self, line: int) -> bool:
        underline = self.lines.texts[line + 1]
        is_long_enough = len(underline) >= min(len(self.lines.texts[line]), 4)
        return is_long_enough and self._is_continued(line) and _UNDERLINE.fullmatch(underline) is not None

    def _read_text(self, line: int) -> int:
        """Read a title, a definition list term or a paragraph."""
        texts, indents = self.lines.texts, self.lines.indents
        if self.is_title(line):
            self._add_block("heading", line, self.lines.get_end(line))
            return line + 2
        body, indent, end = self.bodies[-1], indents[line], line + 1
        is_hanging = body.outer_indent < indents[end] and (body.indent is None or indents[end] < indent)
        if line == self._marked_line and texts[end] and is_hanging:
            body.indent = indent = indents[end]
        while texts[end] and indents[end] == indent and not self.interrupts_paragraph(end):
            end += 1
        last = texts[end - 1]
        if last.endswith("::"):
            self._add_block(self._next_kind, line, self.lines.get_end(end - 1) - (2 if last[-3:-2] in ("", " ") else 1))
            return self._skip_literal_block(end, self._get_margin(line) if end == line + 1 else indent)
        self._add_block(self._next_kind, line, self.lines.get_end(end - 1))
        if texts[end] and indents[end] > indent:
            self.open_body(end, indent)
        return end

    def interrupts_paragraph(self, line: int) -> bool:
        """Return whether `line` ends a paragraph. docutils requires a blank line, but these are never prose."""
        return self.lines.texts[line].startswith((".. ", ">>> "))

    def _skip_literal_block(self, line: int, indent: int) -> int:
        lines = self.lines
        first = lines.skip_indented(line, len(self.source) * 8)
        if first >= lines.count:
            return first
        if self._marked_line == line - 1 and self.bodies[-1].indent is None:
            # After a marker whose body has no margin yet, the first non-blank line starts the literal block.
            return lines.skip_indented(first, max(lines.indents[first] - 1, indent))
        if lines.indents[first] == indent and lines.texts[first][0] in "!#$%&>|;@":
            return lines.find_blank_line(first)
        return lines.skip_indented(first, indent)

    def _add_block(self, kind: Kind, line: int, end: int) -> None:
        self.builder.start_block(kind)
        self._next_kind = self._default_kind
        read_inline(self.builder, self.lines.starts[line], max(end, self.lines.starts[line]))

    def _read_directive(self, line: int, marker: re.Match[str]) -> int:
        lines, name = self.lines, marker["name"].lower()
        indent = lines.indents[line]
        if directives.is_code_directive(name, self.builder):
            return lines.skip_indented(line + 1, indent)
        argument = lines.texts[line][marker.end() :]
        if argument and name in directives.VERSION_NOTES and (version := _VERSION.match(argument)):
            return self.open_marked_body(line, marker.end() + version.end(), "paragraph")
        if argument and name in directives.ADMONITIONS:
            return self.open_marked_body(line, marker.end(), "paragraph")
        options_line = end = line + 1
        while lines.texts[end] and lines.indents[end] > indent:
            if options_line == end and not lines.texts[end].startswith(":"):
                options_line += 1
            end += 1
        full_argument = " ".join([argument, *lines.texts[line + 1 : options_line]])
        if argument and (name in directives.TITLED or directives.is_sentence(full_argument)):
            lines.consume_marker(line, marker.end())
            kind: Kind = "heading" if name in directives.TITLED else "paragraph"
            self._add_block(kind, line, lines.get_end(options_line - 1))
        elif not argument and not ((first := _MARKER.match(lines.texts[line + 1])) and first["field"]):
            end = line + 1
        if not argument and self._has_program_body(name, end, indent):
            return lines.skip_indented(end, indent)
        if name == "csv-table":
            last = lines.skip_indented(end, indent)
            self._read_cells(tables.split_csv_table(self.source, lines.starts[end], lines.get_end(last - 1)))
            return last
        self.open_body(line, indent, quoted=name in directives.QUOTATIONS)
        return end

    def _has_program_body(self, name: str, line: int, indent: int) -> bool:
        start = self.lines.starts[line]
        end = self.lines.get_end(self.lines.skip_indented(line, indent) - 1)
        return directives.has_program_body(name, self.source, start, end)

    def _read_cells(self, cells: Iterable[tables.Cell]) -> None:
        for cell in cells:
            nonblank_spans = [(start, end) for start, end in cell if self.source[start:end].strip()]
            if len(nonblank_spans) == 1 and not _MARKER.match(text := self.source[slice(*nonblank_spans[0])].strip()):
                start = self.source.index(text, nonblank_spans[0][0])
                self.builder.start_block("cell")
                read_inline(self.builder, start, start + len(text))
            elif nonblank_spans:
                rows = (((self.source[start:end], start, end), ("\n", end, end)) for start, end in cell)
                content = SourceMap(segment for row in rows for segment in row)
                with self.builder.enter_nested_frame(content.text, content.locate_range):
                    BlockScanner(content.text, self.builder, "cell").scan_blocks()
