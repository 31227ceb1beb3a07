"""MDX: Markdown with imports, JSX and JavaScript expressions, and without indented code."""

import re
from functools import partial

from svw.markup.builder import ProseBuilder
from svw.markup.elements import BLOCK_CODE, BLOCKS, INLINE_CODE, ElementHandler
from svw.markup.front_matter import read_front_matter
from svw.markup.markdown import rewrite_containers_if_present
from svw.markup.markdown import scan_document as scan_markdown
from svw.markup.markdown.code import find_fence_end, warn_if_unclosed
from svw.markup.markdown.events import EventReader
from svw.markup.markdown.patterns import CODE
from svw.markup.masker import Masker
from svw.markup.scanning import PROSE_PARAGRAPH, starts_line
from svw.markup.templates import TemplateMasker

_MODULE = (
    r"""(?:import(?=[ ](?:[{*"']|\w++(?:,[ ]?[{*]|[ ]from\s++["'])|type[ ]\{))"""
    r"|export(?=[ ](?:[{*]|(?:const|let|var|function|default|class|async)\b)))"
)
# A line that continues a paragraph is prose, but one that follows a heading, a tag or a fence is not.
_PARAGRAPH_LINE = re.compile(r"[^\S\n]*+[^\s#<`].*+(?<![>;])\n")
_SYNTAX = re.compile(
    rf"""{CODE}
      | \\[{{<](?P<escape>)
      | \$\$(?P<math>)
      | \$(?=\S)[^$`\n]*+(?<=[^\s/])\$(?!\w)(?P<inline_math>)
      | \n{_MODULE}(?P<module>)
      | \{{(?P<expression>)
      | <!--(?P<comment>)
      | </?(?:[A-Za-z][\w.-]*+(?=[\s/>])|(?=>))(?P<tag>)""",
    re.MULTILINE | re.VERBOSE,
)
# In JSX text, a quote after a letter is an apostrophe, and `/*` after a word is part of a path.
_SCRIPT_TOKEN = re.compile(
    r"""[{}] | \n(?=[ \t]*+\n) | /\*(?<![\w>.*/]/\*) | //(?<!://).*+ | \\.
      | "(?:[^"\\\n]++|\\.)*+"? | '(?<!\w')(?:[^'\\\n]++|\\.)*+'? | `(?<![\w"]>`)(?:[^`\\]++|\\[\s\S])*+`""",
    re.VERBOSE,
)
_PROSE_PARAGRAPH = re.compile(PROSE_PARAGRAPH)
# A value ends before a blank line, so that an unclosed quote hides no later paragraph.
_ATTRIBUTES = re.compile(r"""(?:[\s\w:.=/@-]++|(["'])(?:(?!\1).|\n(?![ \t]*+\n))*+\1)*+""")
_SCRIPT_COMMENT = re.compile(r"\{\s*+/\*(.*)\*/\s*+\}", re.DOTALL)
_DEPTH_CHANGES = {"{": 1, "}": -1}
_CODE_OR_QUOTE_ELEMENTS = BLOCK_CODE | INLINE_CODE | {"blockquote"}


def scan_document(source: str, builder: ProseBuilder) -> None:
    masker = _JsxMasker(read_front_matter(source, builder), builder)
    text = masker.mask_jsx()
    with builder.enter_frame(rewrite_containers_if_present(text, builder)):
        EventReader(builder, scan_markdown, indented_code=False).read_events()
        masker.close_document()


class _JsxMasker(Masker):
    def mask_jsx(self) -> str:
        self._elements = ElementHandler(self.builder)
        self._has_quote = "<blockquote" in self.text  # The end tag of its parent then closes it.
        self._templates = TemplateMasker(self)
        self._remaining_failed_searches = 8  # Each costs a search to the end of a file that MDX would reject anyway.
        if re.match(_MODULE, self.text):
            self.blank_range(0, self._find_script_end(0, module=True) or 0)
        return self.apply_pattern(_SYNTAX, self._mask_syntax)

    def close_document(self) -> None:
        self._elements.close_document()

    def _mask_syntax(self, match: re.Match[str]) -> None:
        start = match.start()
        match match.lastgroup:
            case "backticks" | "tildes" if end := find_fence_end(match):
                # The parser would miss a fence that is indented under a tag.
                self.blank_range(start, end)
                warn_if_unclosed(self.builder, start, end)
            case "math":
                self._templates.mask_template(match)
            case "module" if self._continues_paragraph(start + 1):
                pass
            case "module" if end := self._find_script_end(start + 1, module=True):
                self.blank_range(start, end)
            case "expression" if end := self._find_script_end(start):
                self._mask_expression(start, end)
            case "comment" if closer := self._find_comment_closer(start):
                self.mask_comment(start, closer.end(), self.text[match.end() : closer.start()])
            case "tag" if end := self._find_tag_end(match.end()):
                self._mask_tag(match[0], start, end)

    def _find_comment_closer(self, start: int) -> re.Match[str] | None:
        """Return the closer of an HTML comment. As in Markdown, one that opens in a paragraph ends in it."""
        find = self.lookahead.find_next if starts_line(self.text, start) else self.lookahead.find_in_paragraph
        return find("-->", start)

    def _continues_paragraph(self, line_start: int) -> bool:
        previous_start = self.text.rfind("\n", 0, line_start - 1) + 1
        return _PARAGRAPH_LINE.match(self.text, previous_start) is not None

    def _mask_expression(self, start: int, end: int) -> None:
        if comment := _SCRIPT_COMMENT.fullmatch(self.text, start, end):
            self.mask_comment(start, end, comment[1])
        elif self.text[start + 1 : end - 1] in ("' '", '" "'):
            self.write_mask(start, " " * (end - start))
        elif self.occupies_lines(start, end) or self.text.startswith("{#", start):
            self.drop_range(start, end)
        else:
            self.write_placeholder(start, end)

    def _mask_tag(self, opening: str, start: int, end: int) -> None:
        name = opening.lstrip("</").lower()
        is_self_closing, is_inline = self.text.endswith("/>", start, end), not self.occupies_lines(start, end)
        encloses_code_or_quote = name in _CODE_OR_QUOTE_ELEMENTS and not is_self_closing
        if (
            encloses_code_or_quote
            or (is_inline and name == "br")
            or (name in BLOCKS and (is_inline or self._has_quote))
        ):
            action = self._elements.close_element if opening.startswith("</") else self._elements.open_element
            self.defer_action(start, end, partial(action, name))
        elif is_self_closing and is_inline:
            self.write_placeholder(start, end)
        else:
            self.drop_range(start, end)

    def _find_tag_end(self, position: int) -> int | None:
        while attributes := _ATTRIBUTES.match(self.text, position):
            position = attributes.end()
            if self.text.startswith(">", position):
                return position + 1
            if not self.text.startswith("{", position) or not (end := self._find_script_end(position)):
                break
            position = end
        return None

    def _find_script_end(self, start: int, *, module: bool = False) -> int | None:
        """Return the end of the braces at `start` or, if `module`, the first blank line outside all braces."""
        if not self._remaining_failed_searches:
            return None
        depth, position = 0, start
        while token := _SCRIPT_TOKEN.search(self.text, position):
            position = token.end()
            if token[0] == "/*" and (closer := self.lookahead.find_next(r"\*/", position)):
                position = closer.end()
            depth += _DEPTH_CHANGES.get(token[0], 0)
            if depth <= 0 and token[0] == ("\n" if module else "}"):
                return token.end()
            if token[0] == "\n" and _PROSE_PARAGRAPH.match(self.text, token.start()):
                depth = 1  # The script is unclosed.
                break
        if module and depth <= 0:
            return len(self.text)
        self._remaining_failed_searches -= 1
        return None
