"""What an edit must know about each format: where text is fixed, what may start a line, and how to escape."""

import json
import re
lazy from html import escape as escape_html

from svw.markup import Block, Prose

MAX_LOOKBEHIND = 5000  # Characters of source in which to find the border of a table.

# Each matches from inside the text of a link to its closing delimiter. No opening delimiter may come first.
_BRACKET_END = re.compile(r"(?:[^\[\]`]++|(`++).*?\1|\[[^\[\]]*+\])*+\]", re.DOTALL)
_BACKTICK_END = r"""[^`]*+(?:`_|(?<![\s(\[{<:'"“‘*_/—-])`)"""
_TAG_END = r"(?i:(?:[^<]++|<(?!/?(?:a|q|link)[\s>]))*+</)"
_LINK_ENDS = frozendict(rst=_BACKTICK_END, python=_BACKTICK_END, html=_TAG_END, asciidoc=r"[^<>]*+>>")
_LATEX_LINK = r"\\(?:(?:href|hyperlink)\{[^}]*+\}|hyperref\[[^\]]*+\]|enquote|textquote)\{(?:[^{}]|\{[^{}]*+\})*+\}"
_TRAILING_MARKUP = re.compile(r"(?:[*_~]|</\w++>)*+\]?")
_BARE_REFERENCE = re.compile(r"[^\W_]++(?:[-_.:+][^\W_]++)*+__?(?!\w)")
_MAX_LINK_LENGTH, _MAX_NAME_LENGTH = 1000, 100
_BLANK_LINE = re.compile(r'\n[ \t\r]*+\n|\r\r|\\n(?:",\s*+")?\\n')
_TABLE_BORDER = re.compile(r"\+[-=:]{2,}+\+|=[ ]++=++\r?\n")
# A word, unless it is the enumerator of a list or the label of an admonition; a quotation; or inline code.
_PROSE_LINE_START = r"""(?x) [*_]*+ (?:
        (?!(?:\w|[ivxlc]++|[IVXLC]++)[.)]|[A-Z]++:|(?:import|export)\s) [^\W\d] | \d++[ ] | ["“‘]\w
      | ``?+[^`] | :[\w:]++` | <(?:code|em|strong|[abi])[ >] | \\(?:emph|text\w++|verb)\b )"""
_LATEX_ESCAPES = frozendict({"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"})


def is_editable_block(prose: Prose, block: Block, source_offset: int) -> bool:
    """Return false for a quotation, a heading, whose text is a link target, and a table with fixed column widths."""
    if block.quoted or block.kind == "heading" or (block.kind == "cell" and prose.format in ("rst", "python")):
        return False
    preceding_text = prose.source[max(source_offset - MAX_LOOKBEHIND, 0) : source_offset].rpartition("\n\n")[2]
    if "-+" not in preceding_text and " =" not in preceding_text:
        return True
    return not _TABLE_BORDER.search(_BLANK_LINE.split(preceding_text)[-1])


def is_inside_link(prose: Prose, block: Block, offset: int) -> bool:
    """Return whether `offset` of the source, which ends a character of `block`, is in the text of a link."""
    source, limit = prose.source, offset + _MAX_LINK_LENGTH
    if prose.format == "latex":
        links = re.compile(_LATEX_LINK).finditer(source, max(offset - _MAX_LINK_LENGTH, 0), limit)
        return any(link.start() < offset < link.end() for link in links)
    # A later bracket may close an array of a notebook, or belong to code.
    trailing_markup = _TRAILING_MARKUP.match(source, prose.get_source_range(block.end - 1, block.end)[1])
    if trailing_markup and _BRACKET_END.match(source, offset, min(trailing_markup.end(), limit)):
        return True
    pattern = re.compile(_LINK_ENDS.get(prose.format, f"{_BACKTICK_END}|{_TAG_END}"), re.DOTALL)
    return pattern.match(source, offset, limit) is not None


def has_bare_reference(prose: Prose, start: int, end: int) -> bool:
    """Return whether `start:end` of the source overlaps a reStructuredText reference such as `guide_`."""
    if prose.format not in ("rst", "python"):
        return False
    return any(match.start() < end for match in _BARE_REFERENCE.finditer(prose.source, start, end + _MAX_NAME_LENGTH))


def can_start_line(source: str, offset: int = 0) -> bool:
    """Return whether `source[offset:]` is still prose, in every format, at the start of a line."""
    return re.compile(_PROSE_LINE_START).match(source, offset) is not None


def escape_text(text: str, format: str) -> str | None:
    """Return `text` as source that displays it literally, or None if `format` cannot escape a character."""
    match format:
        case "markdown" | "mdx":
            return re.sub(r"[\\`*\[\]<>|~{}$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
        case "notebook":
            return json.dumps(escape_text(text, "markdown"), ensure_ascii=False)[1:-1]
        case "rst":
            return re.sub(r"[\\`*|]|_(?!\w)", r"\\\g<0>", text)
        case "html":
            return escape_html(text, quote=False)
        case "latex":
            return re.sub(r"[\\~^#$%&_{}]", lambda match: _LATEX_ESCAPES.get(match[0], f"\\{match[0]}"), text)
        case "python":  # An escape would depend on the literal's quotes and prefix.
            return None if re.search(r"""[\\'"`*|]|_(?!\w)""", text) else text
        case "asciidoc":
            return None if re.search(r"[\\`*^~|\[\]{}<]|::|(?<!\w)[_#+]|\+\+", text) else text
        case "transcript":
            return None if re.search(r"[<>&]", text) else text
    return text
