"""Detect a table's separator and header from its first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from svw.datasets.columns import LABEL_NAMES, TEXT_NAMES, Columns, find_columns, match_column_names
from svw.datasets.options import ReadOptions
from svw.datasets.sources import ReadContext
from svwcore.errors import InputError, LimitError

SEPARATOR_NAMES = frozendict({"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"})
MAX_COLUMNS = 20_000  # A spreadsheet has 16,384.
_SAMPLE_ROW_COUNT = 100
_MARKDOWN_RULE = re.compile(r"[ :|]*+-[-: |]*")
_COLUMN_NAME = re.compile(r"\w[\w.-]*+(?: [\w.-]++)?")

type Table = list[list[str]]


class Layout(NamedTuple):
    separator: str
    columns: Columns
    header: list[str] | None
    first_data_index: int


class HeaderCandidate(NamedTuple):
    separator: str
    rows: Table
    header_index: int
    role_count: int  # How many of the text and label columns the header names.
    same_width_count: int  # The rows with as many cells as the header, or 0 for a single column.

    def get_sort_key(self) -> tuple[int, int, bool]:
        # A single-column file still quotes its commas, so the comma breaks that tie.
        return self.role_count, self.same_width_count, not self.same_width_count and self.separator == ","


def detect_layout(head: str, context: ReadContext) -> Layout:
    source, options, log = context
    separator, rows, index, role_count, _ = find_header(head, options)
    header = rows[index] if rows else []
    if len(header) > MAX_COLUMNS:
        raise LimitError(f"{source.name}: {len(header):,} columns; the limit is {MAX_COLUMNS:,}")
    # Spreadsheets pad every row to the widest. A cell in the padding is more often part of a text than a note.
    width = max((number for number, name in enumerate(header, 1) if name.strip()), default=0)
    by_number = (options.text_column or "").isdecimal()
    if by_number and (not role_count or _has_recurring_label_name(rows[index:])):
        numbers = [str(number) for number in range(1, len(header) + 1)]
        columns = find_columns(numbers, context, allow_numbers=True)
        if not _is_nonstandard_header(rows[index:], columns):
            last_index = max(width - 1, columns.label_index or 0, columns.weight_index or 0, *columns.conditions)
            if columns.text_index >= last_index:  # Any later cell is the overflow of an unquoted text.
                columns = columns._replace(names=numbers[: columns.text_index + 1])
            return Layout(separator, columns, None, 0)

    columns = find_columns(header[:width], context, allow_numbers=True)
    _validate_preamble(rows, index, columns.label_index, context)
    if by_number:
        log.add_warning("read the first row of {} file(s) as a header", f"{source.name}: row {index + 1}")
    has_rule = separator == "|" and any(_MARKDOWN_RULE.fullmatch("|".join(row)) for row in rows[index + 1 : index + 2])
    return Layout(separator, columns, header[:width], index + (2 if has_rule else 1))


def create_csv_reader(texts: Iterable[str], separator: str, quoting: bool, strict: bool) -> Any:
    """Return a `csv.reader` over `texts`, each of which consists of complete lines."""
    lines = chain.from_iterable(map(io.StringIO, texts))
    quote = '"' if quoting else None
    return csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict)


def has_content(row: list[str]) -> bool:
    return any(map(str.strip, row))


def find_header(head: str, options: ReadOptions) -> HeaderCandidate:
    candidates = []
    for separator in SEPARATOR_NAMES:
        rows: Table = []
        with suppress(csv.Error):
            reader = create_csv_reader([head], separator, not options.no_quotes, strict=False)
            rows.extend(islice(reader, _SAMPLE_ROW_COUNT))
        nonblank_indices = [index for index, row in enumerate(rows) if has_content(row)]
        width_counts = Counter(len(rows[index]) for index in nonblank_indices if len(rows[index]) > 1)
        candidates.append(HeaderCandidate(separator, rows, 0, 0, -1))
        for preamble_length, index in enumerate(nonblank_indices):
            role_count = _count_named_roles(rows[index][:MAX_COLUMNS], options)
            # Unless only a title precedes it, a row with just "text" or "comment" is more likely data than a header.
            follows_title = preamble_length <= 3 and not any(has_content(row[1:]) for row in rows[:index])
            if role_count == 2 or not preamble_length or (role_count and follows_title):
                candidates.append(HeaderCandidate(separator, rows, index, role_count, width_counts[len(rows[index])]))
    return max(candidates, key=HeaderCandidate.get_sort_key)


def _count_named_roles(row: list[str], options: ReadOptions) -> int:
    def has_column(name: str | None, default_names: tuple[str, ...]) -> bool:
        if name and name.isdecimal():
            return bool(match_column_names(row[int(name) - 1 : int(name)], None, default_names))
        return bool(match_column_names(row, name, default_names))

    return [has_column(options.text_column, TEXT_NAMES), has_column(options.label_column, LABEL_NAMES)].count(True)


def _has_recurring_label_name(rows: Table) -> bool:
    """Return whether a cell of `rows[0]` such as "topic" recurs below, which makes it a class and not a column name."""
    indices = match_column_names(rows[0], None, LABEL_NAMES)
    return any(row[index : index + 1] == [rows[0][index]] for index in indices for row in rows if row != rows[0])


def _is_nonstandard_header(rows: Table, columns: Columns) -> bool:
    """Return whether `rows[0]` is a header such as v1,v2: its label is the only one that occurs once."""
    if (index := columns.label_index) is None or not _COLUMN_NAME.fullmatch(rows[0][columns.text_index].strip()):
        return False
    counts = Counter(row[index].strip() for row in rows if has_content(row[index : index + 1]))
    return len(counts) > 1 and [name for name in counts if counts[name] == 1] == [rows[0][index].strip()]


def _validate_preamble(rows: Table, header_index: int, label_index: int | None, context: ReadContext) -> None:
    labels = [row[label_index].strip() if label_index is not None and label_index < len(row) else "" for row in rows]
    for index, row in enumerate(rows[:header_index]):
        location = f"{context.source.name}: row {index + 1}"
        if labels[index] and labels[index] in labels[header_index + 1 :]:
            raise InputError(f"{location} is data, but the header is below it, in row {header_index + 1}")
        if has_content(row) and not row[0].startswith("sep="):
            context.log.add_warning("skipped {} row(s) above the header", location)
