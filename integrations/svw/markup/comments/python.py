"""Python: comments enclose the docstring, because `help` would display one inside it."""

import re

from svw.markup.comments.proposals import Insertion, Proposals, format_comment, get_indentation
from svw.markup.lines import BYTE_ORDER_MARK, LineIndex
from svw.markup.prose import Prose
lazy from svw.markup.python import find_docstring_spans


def propose_insertions(prose: Prose, start: int, end: int) -> Proposals:
    lines = prose.lines
    normalized_lines = LineIndex(re.sub("\r\n?", "\n", prose.source.removeprefix(BYTE_ORDER_MARK)))
    line = lines.get_position(prose.get_source_range(start, end)[0])[0]
    for span in find_docstring_spans(normalized_lines.source):
        first, last = (normalized_lines.get_position(offset)[0] for offset in span)
        if first <= line <= last:
            indentation = get_indentation(lines, first)
            # `help` displays the comment directly above a definition that has no docstring.
            precedes_definition = re.match(r"\s*+(?:@|(?:async|class|def)\s)", lines.get_line_text(last + 1))
            separator = "\n" if precedes_definition else ""
            yield [
                Insertion(lines.starts[first - 1], f"{indentation}{format_comment(prose, 'off')}\n"),
                Insertion(lines.get_line_range(last)[1], f"\n{indentation}{format_comment(prose, 'on')}{separator}"),
            ]
