"""Splits AsciiDoc tables into cells."""

import re
from collections.abc import Iterator
from itertools import cycle, repeat

from svw.markup.offsets import Span

_SEPARATOR_OR_COMMENT = re.compile(r"\|(?<!\\\|)|\n//(?!/).*+")
_SPECIFIER = re.compile(r"(?<!\S)(?P<span>[\d.]{1,5}[*+])?[<^>]?(?:\.[<^>])?(?P<style>[adehlms]?)$")
_MAX_SPECIFIER_LENGTH = 12
_COLUMNS = re.compile(r"""\bcols=(?:["']([^"']*+)|([^,\]]*+))""")
_COLUMN = re.compile(r"\s*+(?:(\d{1,2})\*)?[^a-z]*+([a-z]?)")
_CODE_STYLES = ("l", "m")


def iter_prose_cells(source: str, start: int, end: int, attributes: str) -> Iterator[Span]:
    """Yield the cells in `start:end`, except those with a code style on the cell or its column."""
    column_styles: Iterator[str] = cycle(_parse_column_styles(attributes) or [""])
    style = "l"  # Text before the first separator is not a cell.
    for separator in _SEPARATOR_OR_COMMENT.finditer(source, start, end):
        if separator[0] != "|":
            continue
        specifier = _SPECIFIER.search(source, max(start, separator.start() - _MAX_SPECIFIER_LENGTH), separator.start())
        if style not in _CODE_STYLES:
            yield start, (specifier or separator).start()
        if specifier and specifier["span"]:  # After a span, the cell index no longer determines the column.
            column_styles = repeat("")
        column_style = next(column_styles)
        start, style = separator.end(), (specifier and specifier["style"]) or column_style
    if style not in _CODE_STYLES:
        yield start, end


def _parse_column_styles(attributes: str) -> list[str]:
    columns = _COLUMNS.search(attributes)
    specifiers = map(_COLUMN.match, re.split("[,;]", columns[1] or columns[2] or "") if columns else ())
    return [column[2] for column in specifiers if column for _ in range(int(column[1] or 1))]
