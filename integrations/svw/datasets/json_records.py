"""Read JSON Lines, or one JSON array of objects."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from svw.datasets.columns import Columns, find_columns
from svw.datasets.rows import LocationFormatter, Rows, make_location_formatter
from svw.datasets.sources import ReadContext
from svw.datasets.streams import Chunk, join_chunks
from svwcore.errors import InputError


def read_json(head: str, chunks: Iterator[Chunk], context: ReadContext) -> Iterator[Rows]:
    is_array = head.lstrip().startswith("[")
    columns = None
    for records, format_location in (_parse_array if is_array else _parse_lines)(chunks, context.source.name):
        if not records:
            continue
        if set(map(type, records)) != {dict}:
            index = next(index for index, record in enumerate(records) if not isinstance(record, dict))
            raise InputError(f'{format_location(index)}: expected an object such as {{"text": "...", "label": "..."}}')
        if columns is None:
            columns = find_columns(list({key: None for record in records for key in record}), context)
            context.log.layout_counts[f"{'JSON' if is_array else 'JSON Lines'}, {columns.describe_roles()}"] += 1
        yield columns.build_rows(partial(_get_cells, records, format_location, columns), format_location, context.log)


def _parse_array(chunks: Iterator[Chunk], filename: str) -> Iterator[tuple[list[Any], LocationFormatter]]:
    records = _parse_json(join_chunks(chunks, filename), filename, 1, "")
    yield records, make_location_formatter(filename, "record", range(1, len(records) + 1))


def _parse_lines(chunks: Iterator[Chunk], filename: str) -> Iterator[tuple[list[Any], LocationFormatter]]:
    for chunk in chunks:
        lines, numbers = chunk.split_nonblank_lines()
        records = []
        with suppress(ValueError, RecursionError):  # One call for all the lines is several times faster.
            records = json.loads(f"[{','.join(lines)}]", strict=False)
        if len(records) != len(lines):
            hint = "; expected one complete object per line, or one array of objects"
            records = [_parse_json(line, filename, number, hint) for number, line in zip(numbers, lines, strict=True)]
        yield records, make_location_formatter(filename, "line", numbers)


def _parse_json(text: str, filename: str, first_line: int, hint: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        location = f"{filename}: line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{location}: not valid JSON ({error.msg}){hint}") from None
    except ValueError, RecursionError:
        raise InputError(f"{filename}: line {first_line}: JSON nested too deeply, or a number too long") from None


def _get_cells(records: list[Any], format_location: LocationFormatter, columns: Columns, key_index: int) -> list[Any]:
    key = columns.names[key_index]
    cells = [record.get(key) for record in records]
    if set(map(type, cells)) == {str}:
        return cells
    for index, cell in enumerate(cells):
        values = cell if isinstance(cell, list) else [cell]
        if any(isinstance(value, dict | list) for value in values):
            raise InputError(f"{format_location(index)}: {key!r} must be a string, a number or a list of them")
        if key_index == columns.text_index:
            cells[index] = "\n\n".join(map(_format_scalar, values))
        else:
            cells[index] = tuple(map(_format_scalar, cell)) if isinstance(cell, list) else _format_scalar(cell)
    return cells


def _format_scalar(value: str | float | None) -> str:
    if value is None or value != value:  # pandas writes a missing value as NaN.
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)
