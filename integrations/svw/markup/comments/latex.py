"""LaTeX: TeX discards a comment before it parses anything, so one may follow any sentence."""

from svw.markup.comments.proposals import Insertion, Proposals, format_comment
from svw.markup.prose import Prose
from svw.markup.scanning import ends_line


def propose_insertions(prose: Prose, start: int, end: int) -> Proposals:
    # A comment consumes its line end and the next line's indentation, so the equivalent space must precede it.
    offset = prose.get_source_range(start, end)[1]
    space = " " if prose.source[offset : offset + 1].isspace() else ""
    yield [Insertion(offset, space + format_comment(prose) + ("" if ends_line(prose.source, offset) else "\n"))]
