"""AsciiDoc: a comment line is discarded, except that it ends a list after a blank line and consumes a "+" line."""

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
from svw.markup.lines import LineIndex
from svw.markup.prose import Prose

_ITEM = re.compile(r"\s*+(?:[-*.•]++|\w++[.)]|<[\d.]++>)\s|.*(?:::|;;)(?:\s|$)")
_TERM_ENDS = ("::", ";;")
_TERM_WITH_TEXT = re.compile(r"(?:::|;;)\s++\S")
_ATTACHED = re.compile(r"\s|\+$|include::")  # An included file may end with a list.
_CONDITION = re.compile(r"(?:ifn?def|ifeval|endif)::.*\]")
_METADATA = re.compile(r"\[.*\]|\.[^\s.].*|:[\w!-]++:.*")  # Attributes, a title or a setting, above a block.
_DELIMITER = re.compile(r"--|([-.+/=*_])\1{3,}+|```|[|,:!]={3,}+")


def propose_insertions(prose: Prose, start: int, end: int) -> Proposals:
    lines, (first, last) = prose.lines, get_block_lines(prose, start)
    if line := _find_comment_line(prose, first, get_previous_prose_line(prose, start)):
        offset = lines.starts[line - 1]
        yield [Insertion(offset, f"{format_comment(prose)}\n")]
        if _is_wrapped_description(lines, last):
            return
        # The block may share its first line with a term or with other cells.
        yield [
            Insertion(offset, f"{format_comment(prose, 'off')}\n"),
            Insertion(lines.get_line_range(last)[1], f"\n{format_comment(prose, 'on')}"),
        ]


def _find_comment_line(prose: Prose, line: int, previous_prose_line: int) -> int | None:
    """Return the line before which a comment for the block on `line` is safe, or None."""
    lines, text = prose.lines, get_stripped_line(prose.lines, line)
    is_item = _ITEM.match(text)
    if is_item and _is_in_literal_paragraph(lines, line):
        return None
    previous = _find_previous_line(lines, line, _CONDITION)
    context = get_stripped_line(lines, _find_previous_line(lines, line, _CONDITION, _METADATA))
    if context == "+":  # The comment takes the continuation, so only a paragraph's text remains attached.
        return None if is_item or _METADATA.fullmatch(text) else line
    if context.endswith(_TERM_ENDS):  # The comment would become the description of that term.
        return None if is_item else line
    is_adjacent = previous == line - 1
    if not (is_item or is_adjacent) or not _may_be_in_list(lines, previous):
        return line
    # In a list the comment must directly follow the previous line, and a literal paragraph would display it.
    previous_text = get_stripped_line(lines, previous)
    is_syntax = _DELIMITER.fullmatch(previous_text) or _METADATA.fullmatch(previous_text)
    is_paragraph = previous <= previous_prose_line and not _is_wrapped_description(lines, previous)
    return previous + 1 if is_syntax or is_paragraph else None


def _is_in_literal_paragraph(lines: LineIndex, line: int) -> bool:
    """Return whether `line` continues indented text, in which a list marker or a comment is displayed."""
    run = find_previous_run(lines, line + 1)
    return all(get_indentation(lines, index) for index in run) and not _ITEM.match(lines.get_line_text(run[0]))


def _is_wrapped_description(lines: LineIndex, line: int) -> bool:
    """Return whether `line` continues `term:: text` with indentation, which Asciidoctor reads as literal text."""
    for index in reversed(find_previous_run(lines, line + 1)):
        if _ITEM.match(text := lines.get_line_text(index)):
            return index < line and bool(_TERM_WITH_TEXT.search(text) and get_indentation(lines, index + 1))
    return False


def _find_previous_line(lines: LineIndex, line: int, *skipped_patterns: re.Pattern[str]) -> int:
    """Return the last non-blank line before `line` that matches none of `skipped_patterns`, or 0."""
    for index in range(line - 1, 0, -1):
        text = get_stripped_line(lines, index)
        if text and not any(pattern.fullmatch(text) for pattern in skipped_patterns):
            return index
    return 0


def _may_be_in_list(lines: LineIndex, line: int) -> bool:
    """Return False only if the run of lines that ends with `line` is certainly outside every list."""
    run = find_previous_run(lines, line + 1)
    before_run = get_stripped_line(lines, _find_previous_line(lines, run.start, _CONDITION))
    texts = [lines.get_line_text(index).rstrip() for index in run]
    return before_run.endswith((*_TERM_ENDS, "+")) or any(
        _ITEM.match(text) or _DELIMITER.fullmatch(text) or _ATTACHED.match(text) for text in texts
    )
