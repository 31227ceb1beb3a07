"""reStructuredText: a comment is an element of the document tree, so it needs a position that accepts any element.

That is the start of a list item, or the boundary of two elements that are independent of each other, in a body that
has no required structure.
"""

import re

from svw.markup.comments.proposals import (
    Insertion,
    Proposals,
    find_previous_run,
    format_comment,
    get_block_lines,
    get_indentation,
    get_previous_prose_line,
    get_stripped_line,
)
from svw.markup.directives import ADMONITIONS, VERSION_NOTES, parse_names
from svw.markup.lines import LineIndex
from svw.markup.prose import Prose

# The directives whose body has no required structure. The second group is Sphinx's object descriptions.
_CONTAINERS = ADMONITIONS | parse_names("""
    admonition card container dropdown only sidebar tab tab-item topic
    attribute class classmethod cmdoption confval data decorator describe envvar exception function macro member
    method object option property setting staticmethod struct type var
""")

_MARGIN = re.compile(r"\s*+(?:(?:[-*+]|(?P<number>\d++)[.)]|#[.)])\s++)*+")
_LIST_MARKER = re.compile(r"(?:[-*+•‣⁃|]|\(?(?:\d++|[A-Za-z#]|[ivxlcdmIVXLCDM]++)[.)]|:[^:`]++:)(?:\s|$)|(?:--?|/)\w")
_EXPLICIT_MARKUP = re.compile(r"(?:\.\.|__)(?:\s++|$)(?:(?:\w++:)?(?P<name>[\w-]++) ?::)?")
_ADORNMENT = re.compile(r"([^\w\s])\1{2,}+")
_TABLE_BORDER = re.compile(r"=++(?: ++=++)++")


def propose_insertions(prose: Prose, start: int, end: int) -> Proposals:
    lines, comment = prose.lines, format_comment(prose)
    block, first = prose.get_block_at(start), get_block_lines(prose, start)[0]
    previous_prose_line = get_previous_prose_line(prose, start)
    margin = _get_item_margin(lines, first)
    is_item = margin and lines.starts[first - 1] + len(margin) <= prose.get_source_range(block.start, block.end)[0]
    if is_item and not _is_in_simple_table(lines, first):
        hanging_indentation = re.sub(r"\S", " ", margin)
        yield [Insertion(lines.starts[first - 1] + len(margin), f"{comment}\n\n{hanging_indentation}")]
    # The nearest safe position may be above labels and the first line of a directive.
    for line in range(first, previous_prose_line, -1):
        if _accepts_comment(lines, line, previous_prose_line):
            yield [_insert_before_line(prose, line, "ignore")]
            if closing_insertion := _find_closing_insertion(prose, start):
                yield [_insert_before_line(prose, line, "off"), closing_insertion]


def _find_closing_insertion(prose: Prose, start: int) -> Insertion | None:
    """Return an `svw on` between the block at `start` and the next prose, if there is a safe position."""
    block, last = prose.get_block_at(start), get_block_lines(prose, start)[1]
    next_block = next((other for other in prose.blocks if other.start > block.start), None)
    if next_block is None:
        return Insertion(len(prose.source.rstrip()), f"\n\n{format_comment(prose, 'on')}")
    candidates = range(last + 1, get_block_lines(prose, next_block.start)[0] + 1)
    line = next((line for line in candidates if _accepts_comment(prose.lines, line, last)), None)
    return _insert_before_line(prose, line, "on") if line else None


def _insert_before_line(prose: Prose, line: int, directive: str) -> Insertion:
    comment = get_indentation(prose.lines, line) + format_comment(prose, directive)
    return Insertion(prose.lines.starts[line - 1], f"{comment}\n\n")


def _accepts_comment(lines: LineIndex, line: int, previous_prose_line: int) -> bool:
    return _is_element_boundary(lines, line, previous_prose_line) and _has_unstructured_parent(lines, line)


def _get_item_margin(lines: LineIndex, line: int) -> str:
    """Return the indentation and the list markers of `line`, or "" if it starts no list item."""
    margin = _MARGIN.match(lines.get_line_text(line))
    if not margin or not margin[0].strip():
        return ""
    next_text = get_stripped_line(lines, line + 1)
    if margin["number"] and next_text and _measure_indent(lines, line + 1) <= margin.start("number"):
        # docutils reads a paragraph unless the next line has the next number.
        return margin[0] if next_text.startswith((str(int(margin["number"]) + 1), "#")) else ""
    return margin[0]


def _is_element_boundary(lines: LineIndex, line: int, previous_prose_line: int) -> bool:
    """Return whether `line` starts an element that is independent of the previous one."""
    if not get_stripped_line(lines, line):
        return False
    run = find_previous_run(lines, line)
    if run and run.stop == line and not _is_title_or_term(lines, run, previous_prose_line):
        return False
    for index in run:
        # A label, `class`, `index` or an unknown directive may apply to the next element.
        markup = _EXPLICIT_MARKUP.match(get_stripped_line(lines, index))
        if markup and index > previous_prose_line and markup["name"] not in VERSION_NOTES:
            return False
    return not _continues_list(lines, line) and not _is_in_simple_table(lines, line)


def _is_title_or_term(lines: LineIndex, run: range, previous_prose_line: int) -> bool:
    """Return whether `run` is a title or a term, which need no blank line before the next element."""
    if _ADORNMENT.fullmatch(get_stripped_line(lines, run[-1])):
        return run[-1] == previous_prose_line + 1 and len(run) > 1
    return (
        len(run) == 1
        and run[0] == previous_prose_line
        and not _get_item_margin(lines, run[0])
        and _is_term(lines, run[0])
    )


def _continues_list(lines: LineIndex, line: int) -> bool:
    """Return whether `line` and the previous element at its indentation are both items of any kind of list."""
    indent = _measure_indent(lines, line)
    if not _is_list_item(lines, line) or not (previous := _find_previous_line(lines, line, indent)):
        return False
    if _measure_indent(lines, previous) == indent:
        return _is_list_item(lines, previous)
    return bool(_LIST_MARKER.match(get_stripped_line(lines, previous)))  # Another item may follow that marker.


def _has_unstructured_parent(lines: LineIndex, line: int) -> bool:
    indent = _measure_indent(lines, line)
    if not (parent := _find_previous_line(lines, line, indent - 1)):
        return True
    margin = _get_item_margin(lines, parent)
    if len(margin) >= indent:
        return True
    text = lines.get_line_text(parent)[len(margin) :].strip()
    if markup := _EXPLICIT_MARKUP.match(text):
        return markup["name"] in _CONTAINERS
    return not text.startswith((":", "|"))  # Sphinx formats a field by the number of elements in its body.


def _is_in_simple_table(lines: LineIndex, line: int) -> bool:
    """A simple table may contain blank lines. Only its closing border is followed by one."""
    borders = (index for index in range(line - 1, 0, -1) if _TABLE_BORDER.fullmatch(get_stripped_line(lines, index)))
    return (border := next(borders, None)) is not None and bool(get_stripped_line(lines, border + 1))


def _is_list_item(lines: LineIndex, line: int) -> bool:
    text = get_stripped_line(lines, line)
    is_footnote = re.match(r"\.\.\s++\[", text)  # Writers render consecutive footnotes or citations as one list.
    return bool(is_footnote or _LIST_MARKER.match(text)) or _is_term(lines, line)


def _is_term(lines: LineIndex, line: int) -> bool:
    text = get_stripped_line(lines, line)
    if _EXPLICIT_MARKUP.match(text) or _ADORNMENT.fullmatch(text) or not get_stripped_line(lines, line + 1):
        return False
    return _measure_indent(lines, line + 1) > _measure_indent(lines, line)


def _find_previous_line(lines: LineIndex, line: int, max_indent: int) -> int | None:
    candidates = (index for index in range(line - 1, 0, -1) if get_stripped_line(lines, index))
    return next((index for index in candidates if _measure_indent(lines, index) <= max_indent), None)


def _measure_indent(lines: LineIndex, line: int) -> int:
    return len(get_indentation(lines, line).expandtabs())
