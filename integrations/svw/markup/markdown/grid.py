"""Pandoc's grid tables, which have the syntax of reStructuredText's and Markdown in their cells."""

from svw.markup.builder import ProseBuilder
from svw.markup.line_table import LineTable
from svw.markup.offsets import SourceMap
from svw.markup.rst.tables import split_grid_table
lazy from svw.markup.markdown import scan_document


def read_grid_table(builder: ProseBuilder, table: str, start: int, end: int) -> None:
    """Read `table`, which was masked at `start:end` of the current frame."""
    lines = LineTable(table)
    for cell in split_grid_table(lines, 0, lines.count):
        rows = (
            ((table[first:last], start + first, start + last), ("\n", start + last, start + last))
            for first, last in cell
        )
        content = SourceMap(segment for row in rows for segment in row)
        if content.text.strip():
            with builder.enter_nested_frame(content.text, content.locate_range):
                scan_document(content.text, builder, "cell")
    builder.start_block()
