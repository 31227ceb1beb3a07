"""The types and line arithmetic that the proposers of all formats share. Lines are 1-based."""

from collections.abc import Iterator
from typing import NamedTuple

from svw.markup.formats import FORMATS
from svw.markup.lines import LineIndex
from svw.markup.offsets import Span
from svw.markup.prose import Prose


class Insertion(NamedTuple):
    offset: int  # In the source.
    text: str


type Proposals = Iterator[list[Insertion]]  # Alternatives, in order of preference.


def format_comment(prose: Prose, directive: str = "ignore") -> str:
    return FORMATS[prose.format].comment_template.format(f"svw {directive}")


def get_block_lines(prose: Prose, offset: int) -> Span:
    """Return the first and last source line of the block at `offset` of `prose.text`."""
    block = prose.get_block_at(offset)
    start, end = prose.get_source_range(block.start, block.end)
    return prose.lines.get_position(start)[0], prose.lines.get_position(end)[0]


def get_previous_prose_line(prose: Prose, offset: int) -> int:
    """Return the last source line of the block before the one at `offset` of `prose.text`, or 0 if there is none."""
    block = prose.get_block_at(offset)
    return get_block_lines(prose, block.start - 1)[1] if block != prose.get_block_at(0) else 0


def get_stripped_line(lines: LineIndex, line: int) -> str:
    """Return the text of `line` without surrounding whitespace, or "" outside the document."""
    return lines.get_line_text(line).strip() if line >= 1 else ""


def get_indentation(lines: LineIndex, line: int) -> str:
    text = lines.get_line_text(line)
    return text[: len(text) - len(text.lstrip())]


def find_previous_run(lines: LineIndex, line: int) -> range:
    """Return the last run of consecutive non-blank lines before `line`. It is empty if there is none."""
    stop = line
    while stop > 1 and not get_stripped_line(lines, stop - 1):
        stop -= 1
    start = stop
    while get_stripped_line(lines, start - 1):
        start -= 1
    return range(start, stop)
