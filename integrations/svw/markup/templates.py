"""Template tags (Hugo, Liquid, Jinja, ERB, mdBook, kramdown) and the math and LaTeX that pages embed."""

import re
from collections.abc import Callable

from svw.markup.directives import is_code_directive
from svw.markup.masker import Masker
from svw.markup.scanning import PROSE_LINE, ends_sentence, starts_line
lazy from svw.markup.latex import commands as latex

OPENERS = (
    r"\{\{[<%]?|\{%|\{#(?=[\s-])|\{/\*|\{::(?:comment|nomarkdown)\}|<%|\$\$|\\\\?[(\[]"
    r"|\\(?:begin|end)\{[A-Za-z]{1,20}\*?\}"
)

# From each opener to the pattern of its closer.
_TAG_CLOSERS = {"{{<": r">\}\}", "{{%": r"%\}\}", "{{": r"\}\}\}?", "{%": r"%\}", "<%": "%>"}
_COMMENT_CLOSERS = {
    "{#": r"#\}",
    "{/*": r"\*/\}",
    "{::comment}": r"\{:/(?:comment)?\}",
    "{::nomarkdown}": r"\{:/(?:nomarkdown)?\}",
}
_GO_COMMENT = re.compile(r"[\s-]*+/\*(.*)\*/[\s-]*+", re.DOTALL)
# These tags insert words or a URL into the sentence; the others are control flow or wrappers.
_VALUE_TAGS = frozenset(
    ["data", "glossary_tooltip", "include", "link", "meta", "octicon", "param", "post_url", "ref", "relref", "var"]
)
# In Docsy, the tabs of a `tabpane` contain code unless one of the two tags has this attribute.
_TEXT_ATTRIBUTE = re.compile(r"""\b(?:text=["']?true|code=["']?false)""")
_LANGUAGE_ATTRIBUTE = re.compile(r"\b(?:code)?lang=")
# Distinguishes math from literal brackets, which some tools also escape.
_MATH_SIGN = r"\\[A-Za-z]|[=^]|_\{"
_WORD = r"[A-Za-z]{3}"
# The start of an opening tag, or an entire closing tag.
_BLOCK_TAG_NAME = (
    r"\{(?:%-?|\{[<%])\s*+(?P<closing>end|/\s*+)?(?P<name>[\w:-]++)(?(closing)\s*+(?:[>%]\}\}|-?%\})|(?=\s))"
)
_STRING_OR_COMMENT = r"""(?<!\w)["'`]|#|/\*"""
_BLOCK_TAG = r"</?(?i:li|p|t[dh]|div|h\d|d[dt])[\s>]"


class TemplateMasker:
    """Masks the construct at a match of `OPENERS`. `in_code` returns whether a range starts or ends in code."""

    def __init__(self, masker: Masker, in_code: Callable[[int, int], bool] = lambda start, end: False) -> None:
        self._masker = masker
        self._in_code = in_code
        self._tabpane_arguments: str | None = None

    def mask_template(self, opener: re.Match[str]) -> None:
        if opener[0] in _TAG_CLOSERS:
            self._mask_tag(opener)
        elif opener[0] in _COMMENT_CLOSERS:
            self._mask_comment(opener)
        elif opener[0].endswith("}"):
            self._mask_environment(opener)
        else:
            self._mask_math(opener)

    def _occurs_before(self, pattern: str, start: int, closer: re.Match[str]) -> bool:
        match = self._masker.lookahead.find_next(pattern, start)
        return match is not None and match.start() < closer.start()

    def _encloses_prose(self, opener: re.Match[str], closer: re.Match[str], unless: str | None = None) -> bool:
        """Return whether a block of prose starts between the delimiters, and before any match of `unless`."""
        lookahead, start = self._masker.lookahead, opener.end()
        boundary = lookahead.find_next("[\n|<]", start)  # Avoids the slower searches for most tags.
        if not boundary or boundary.start() >= closer.start():
            return False
        exception = lookahead.find_next(unless, start) if unless else None
        limit = exception if exception and exception.start() < closer.start() else closer
        return any(self._occurs_before(pattern, start, limit) for pattern in (PROSE_LINE, _BLOCK_TAG))

    def _find_closer(self, opener: re.Match[str], pattern: str, *, spans_paragraphs: bool) -> re.Match[str] | None:
        """Return the closer of `opener`. One that is beyond a blank line and another opener belongs to the latter."""
        lookahead = self._masker.lookahead
        closer = lookahead.find_in_paragraph(pattern, opener.end())
        if not closer and spans_paragraphs:
            closer = lookahead.find_next(pattern, opener.end())
            if closer and self._occurs_before(re.escape(opener[0]), opener.end(), closer):
                return None
        return None if not closer or self._in_code(opener.start(), closer.end()) else closer

    def _mask_comment(self, opener: re.Match[str]) -> None:
        if closer := self._find_closer(opener, _COMMENT_CLOSERS[opener[0]], spans_paragraphs=True):
            content = self._masker.text[opener.end() : closer.start()]
            self._masker.mask_comment(opener.start(), closer.end(), content.strip("-# "))

    def _mask_tag(self, opener: re.Match[str]) -> None:
        masker, start = self._masker, opener.start()
        is_shortcode = opener[0] in ("{{<", "{{%")
        closer = self._find_closer(opener, _TAG_CLOSERS[opener[0]], spans_paragraphs=is_shortcode)
        if not closer or (
            is_shortcode and self._occurs_before(rf"^[ \t]*+{re.escape(opener[0])}", opener.end(), closer)
        ):
            return
        if self._encloses_prose(opener, closer, unless=_STRING_OR_COMMENT):
            return
        end, content = closer.end(), masker.text[opener.end() : closer.start()]
        name = "".join(content.lstrip("-").split(maxsplit=1)[:1]).lower()
        if name in ("tabpane", "/tabpane"):
            self._tabpane_arguments = content if name == "tabpane" else None
        if opener[0] in ("{%", "<%") and content.lstrip("- ").startswith("#"):
            masker.mask_comment(start, end, content.strip("-# "))
        elif comment := _GO_COMMENT.fullmatch(content):
            masker.mask_comment(start, end, comment[1])
        elif self._has_hidden_body(opener[0], name, content) and (block_end := self._find_block_end(name, start, end)):
            if name == "comment":
                masker.mask_comment(start, block_end.end(), masker.text[end : block_end.start()])
            else:
                self._mask_value(start, block_end.end())
        elif opener[0] == "{{" or name in _VALUE_TAGS or content.startswith("="):
            self._mask_value(start, end)
        else:
            masker.drop_range(start, end)

    def _has_hidden_body(self, opener: str, name: str, content: str) -> bool:
        if opener == "{{<" and name == "tab":
            pane = self._tabpane_arguments
            is_code = pane is not None or _LANGUAGE_ATTRIBUTE.search(content) is not None
            return is_code and not _TEXT_ATTRIBUTE.search(content) and not _TEXT_ATTRIBUTE.search((pane or "")[:200])
        # Liquid's `raw` only disables templating, and the other two have no body.
        if opener in ("{{", "<%") or name in ("raw", "include", "image"):
            return False
        return name == "comment" or is_code_directive(name, self._masker.builder)

    def _find_block_end(self, name: str, start: int, end: int) -> re.Match[str] | None:
        """Return the tag that closes the block `name`, whose opening tag is at `start:end`."""
        closer = self._masker.lookahead.find_named(_BLOCK_TAG_NAME, name, end)
        if not closer or not closer["closing"] or self._leaves_indented_block(start, closer):
            return None
        return None if self._in_code(start, closer.end()) else closer

    def _leaves_indented_block(self, start: int, closer: re.Match[str]) -> bool:
        """Return whether the tag at `start` is indented, as in a code sample, and a paragraph precedes `closer`."""
        text = self._masker.text
        is_indented = text.endswith(("    ", "\t"), 0, start) and starts_line(text, start)
        return is_indented and self._occurs_before(r"\n\n[A-Z][a-z',]*+ ", start, closer)

    def _mask_environment(self, opener: re.Match[str]) -> None:
        """Mask a LaTeX environment that contains no prose, or else only its delimiter."""
        masker, start = self._masker, opener.start()
        full_name = opener[0][opener[0].index("{") + 1 : -1]
        name = full_name.rstrip("*").lower()
        is_code = latex.is_code_environment(name) or name in latex.TABLE_ENVIRONMENTS
        has_hidden_body = opener[0].startswith(r"\begin") and (is_code or name in latex.MATH_ENVIRONMENTS)
        closer = masker.lookahead.find_environment_end(full_name, opener.end()) if has_hidden_body else None
        if not closer:
            masker.drop_range(*opener.span())
        elif is_code and starts_line(masker.text, start, "") and not self._in_code(start, closer.end()):
            self._mask_value(start, closer.end())
        else:
            self._mask_formula(opener, closer)

    def _mask_math(self, opener: re.Match[str]) -> None:
        masker = self._masker
        is_display = masker.occupies_lines(*opener.span())
        spans_paragraphs = is_display or (opener[0] == "$$" and starts_line(masker.text, opener.start()))
        find = masker.lookahead.find_next if spans_paragraphs else masker.lookahead.find_in_paragraph
        closer = find(re.escape(opener[0].replace("(", ")").replace("[", "]")), opener.end())
        if not closer:
            return
        if opener[0][-1] in "([" and not is_display:
            has_math_sign = self._occurs_before(_MATH_SIGN, opener.end(), closer)
            if self._occurs_before(_WORD, opener.end(), closer) and not has_math_sign:
                return
        self._mask_formula(opener, closer)

    def _mask_formula(self, opener: re.Match[str], closer: re.Match[str]) -> None:
        """Mask a formula, unless its delimiters are in different blocks and enclose prose."""
        masker, start, end = self._masker, opener.start(), closer.end()
        if self._in_code(start, end):
            return
        if self._encloses_prose(opener, closer):
            masker.write_placeholder(*opener.span())  # So that the core does not pair it either.
        elif ends_sentence(masker.text, start, closer) and not self._is_display(start, end):
            masker.defer_action(start, end, self._add_final_formula)
        else:
            self._mask_value(start, end)

    def _add_final_formula(self, start: int, end: int) -> None:
        self._masker.builder.add_placeholder(start, end)
        self._masker.builder.end_sentence()

    def _is_display(self, start: int, end: int) -> bool:
        return self._masker.occupies_lines(start, end) and "\n" in self._masker.text[start:end]

    def _mask_value(self, start: int, end: int) -> None:
        """Blank a multi-line display, which belongs to no sentence; replace anything else with a placeholder."""
        if self._is_display(start, end):
            self._masker.blank_range(start, end)
        else:
            self._masker.write_placeholder(start, end)
