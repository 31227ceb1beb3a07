"""Splits reStructuredText tables into cells."""

import re
from collections.abc import Iterator
from itertools import pairwise

from svw.markup.line_table import LineTable
from svw.markup.offsets import Span

type Cell = list[Span]  # One range per line.

_GRID_EDGE = re.compile(r"[|+]")
_COLUMN = re.compile(r"=++")
_CSV_FIELD = re.compile(r'"((?:[^"]++|"")*+)"|([^\s,"][^,\n]*+)')


def split_grid_table(lines: LineTable, first: int, last: int) -> list[Cell]:
    """Return the cells, which may span rows and columns: each extends down until a border crosses it."""
    borders = [text for text in lines.texts[first:last] if text.startswith("+")]
    columns = sorted({edge.start() for border in borders for edge in re.finditer(r"\+", border)})
    column_set = set(columns)
    cells: list[Cell] = []
    open_cells: dict[int, Cell] = {}
    for line in range(first + 1, last):
        text, offset = lines.texts[line], lines.starts[line]
        if text.isascii() or len(text) == len(borders[0]):
            edges = [(edge.start(), edge.start()) for edge in _GRID_EDGE.finditer(text) if edge.start() in column_set]
        else:  # A wide character occupies two columns, so match edges to columns by order.
            edges = list(zip(columns, (edge.start() for edge in re.finditer(r"\|", text)), strict=False))
        for (column, left), (_, right) in pairwise(edges):
            if text[left] == "+" and not text[left + 1 : right].strip("-="):
                open_cells.pop(column, None)
                continue
            if column not in open_cells:
                open_cells[column] = []
                cells.append(open_cells[column])
            open_cells[column].append((offset + left + 1, offset + right))
    return cells


def find_simple_table_end(lines: LineTable, first: int) -> int:
    """Return the line after the closing border, which is the first border followed by a blank line."""
    line = first + 1
    while line < lines.count and not (lines.texts[line].startswith("=") and not lines.texts[line + 1]):
        if lines.texts[line] and lines.indents[line] < lines.indents[first]:
            return line
        line += 1
    return line + 1


def split_simple_table(lines: LineTable, first: int, last: int) -> list[Cell]:
    """Return the cells. Text in the first column starts a row, and the last column may exceed its border."""
    columns = [match.start() for match in _COLUMN.finditer(lines.texts[first])]
    cells: list[Cell] = []
    row: dict[int, Cell] = {}
    for line in range(first + 1, last):
        text, margin = lines.texts[line], lines.indents[line] - lines.indents[first]
        if not text.strip("-= "):
            continue
        if margin < columns[1]:
            row = {}
        origin, width = lines.starts[line] - margin, margin + len(text)
        for index, left in enumerate(columns):
            if left >= width:
                break
            right = min(columns[index + 1], width) if index + 1 < len(columns) else width
            if right > margin:
                if index not in row:
                    row[index] = []
                    cells.append(row[index])
                row[index].append((origin + max(left, margin), origin + right))
    return cells


def split_csv_table(source: str, start: int, end: int) -> Iterator[Cell]:
    for field in _CSV_FIELD.finditer(source, start, end):
        yield [field.span(field.lastindex or 0)]
