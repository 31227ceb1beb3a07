"""Markdown, MDX and notebooks. Site generators derive ids and classes from titles, so no comment goes into one."""

import re
from itertools import takewhile

from svw.markup.comments import html
from svw.markup.comments.proposals import (
    Insertion,
    Proposals,
    find_previous_run,
    format_comment,
    get_block_lines,
    get_previous_prose_line,
    get_stripped_line,
)
from svw.markup.directives import ADMONITIONS, QUOTATIONS, TITLED, VERSION_NOTES, parse_names
from svw.markup.prose import Prose

# The MyST directives whose body is known to be ordinary Markdown.
_CONTAINERS = ADMONITIONS | QUOTATIONS | VERSION_NOTES | TITLED - {"csv-table"}
_CONTAINERS |= parse_names("container div figure grid-item margin only toggle")

_FENCE = re.compile(
    r"[ \t>]*+(?:(?:[-*+]|\d++[.)]) ++)?(?P<fence>```++|~~~++|:::++) *+(?P<info>\{(?P<name>[\w:-]++)\}|.*+)"
)
_NOTEBOOK_LINE_START = re.compile(r'\\n|(?<!\\)"')
_GRID_BORDER = re.compile(r"[ \t>]*+\+[-=:]")
_HTML_HEADING = re.compile(r"<(?:h[1-6]|summary)\b")
# Unlike a tab or a card, these form no group with their siblings, so a comment may precede them.
_STANDALONE_TITLE = re.compile(
    rf"\#{{1,6}}\s|!!!|\?\?\?|(?:```++|:::++) ?\{{?(?:admonition|{'|'.join(sorted(ADMONITIONS))})\b"
)
_SETEXT_UNDERLINE = re.compile(r"=++|-++")
_LABEL_OR_ATTRIBUTES = re.compile(r"\(.*\)=|\{.*\}")  # These apply to the next block.


def propose_insertions(prose: Prose, start: int, end: int, directive: str = "ignore") -> Proposals:
    *previous_lines, line_prefix = _split_lines(prose, prose.get_source_range(start, end)[0])
    kind = prose.get_block_at(start).kind
    if not _is_in_container(previous_lines):
        return
    if any(map(_GRID_BORDER.match, takewhile(str.strip, reversed(previous_lines)))):
        return  # Pandoc's grid tables depend on the column of each border.
    if not _FENCE.match(line_prefix) and (kind != "heading" or _HTML_HEADING.search(line_prefix)):
        yield from html.propose_insertions(prose, start, end, directive)
    elif prose.format != "notebook":
        yield from _propose_before_title(prose, start)


def _split_lines(prose: Prose, end: int) -> list[str]:
    """Return the Markdown lines of the source before `end`. In a notebook, they are mixed with fragments of JSON."""
    return re.split(_NOTEBOOK_LINE_START if prose.format == "notebook" else r"\r\n?|\n", prose.source[:end])


def _is_in_container(previous_lines: list[str]) -> bool:
    """Return whether the innermost directive that is open after `previous_lines`, if any, is in `_CONTAINERS`."""
    stack: list[re.Match[str]] = []
    for fence in filter(None, map(_FENCE.match, previous_lines)):
        if stack and not fence["info"] and fence["fence"].startswith(stack[-1]["fence"]):
            stack.pop()
        else:
            stack.append(fence)
    return not stack or not stack[-1]["name"] or stack[-1]["name"].lower() in _CONTAINERS


def _propose_before_title(prose: Prose, start: int) -> Proposals:
    lines, (line, last) = prose.lines, get_block_lines(prose, start)
    text, previous_prose_line = lines.get_line_text(line), get_previous_prose_line(prose, start)
    is_setext = text == text.lstrip() and _SETEXT_UNDERLINE.fullmatch(lines.get_line_text(last + 1).rstrip())
    if not (is_setext or _STANDALONE_TITLE.match(text)):
        return
    if not previous_prose_line and (is_setext or text.startswith("#")):
        return  # Docusaurus and MkDocs use a heading as the page's title only if nothing precedes it.
    while (run := find_previous_run(lines, line)) and _LABEL_OR_ATTRIBUTES.fullmatch(get_stripped_line(lines, run[-1])):
        line = run[-1]
    separator = "\n" if get_stripped_line(lines, line - 1) else ""
    yield [Insertion(lines.starts[line - 1], f"{separator}{format_comment(prose)}\n\n")]
