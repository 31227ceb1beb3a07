"""Align rows of values for a terminal."""

from collections.abc import Sequence
from itertools import starmap, zip_longest

from svw.output.formatting import format_line
from svwcore.text.display import measure_column_width


def format_table(rows: Sequence[Sequence[object]]) -> str:
    """Left-align the first column and right-align the others. Rows may differ in length."""
    text_rows = [[format_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(measure_column_width, column)) for column in zip_longest(*text_rows, fillvalue="")]

    def pad_cell(column_index: int, cell: str) -> str:
        padding = " " * (widths[column_index] - measure_column_width(cell))
        return padding + cell if column_index else cell + padding

    return "\n".join("  ".join(["", *starmap(pad_cell, enumerate(row))]).rstrip() for row in text_rows)
